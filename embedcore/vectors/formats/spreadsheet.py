"""Vectors as a table: a column of words, and one column for each dimension."""

import io
import itertools
import re
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache, partial

from embedcore.errors import InputError
from embedcore.io.decoding import Text, decode
from embedcore.io.delimited import guess_delimiter, records
from embedcore.io.headers import column_cells, is_number
from embedcore.io.registry import CONTENT
from embedcore.io.safe_csv import csv_cell, csv_line, unescape_formula
from embedcore.io.source import CHUNK_BYTES, File, check_size, reading_tally, warn
from embedcore.io.table import Record
from embedcore.messages import msg, msg_n
from embedcore.vectors.formats import VectorFile, VectorFormat
from embedcore.vectors.formats.collector import (
    RowCollector,
    drop_totals_row,
    is_total,
    skip_total,
    trim_words,
)
from embedcore.vectors.formats.labels import WORD_COLUMNS
from embedcore.vectors.formats.lines import (
    BLOCK_CELLS,
    as_block,
    has_rows_of_numbers,
    not_a_number,
    number_lines,
    refuse_cut_number,
    writable_words,
    wrong_width,
)
from embedcore.vectors.formats.regular_rows import RegularRows
from embedcore.vectors.word_table import WordTable

# Every byte is a character in it, and delimiters, quotes and line ends are where they are in any other.
BYTE_FOR_BYTE = "latin-1"
TOP_ROWS = 20
ENDS_IN_CELL = re.compile(rb'[,;|] *"?[-+]?[\d.][-+\d.,eE]*"?[,;\s]*$|\t"[-+\d.eE]+"\s*$')
SPACED_DECIMAL_COMMAS = re.compile(rb"[^,;] -?\d+,\d+( +-?\d+(,\d+)?)+\s*$")
COUNT_COLUMN = re.compile(r"counts?|freq(uency)?|rank|id|index|cluster|词频", re.IGNORECASE)


def named_word_column(header: list[str]) -> int | None:
    return next((i for i, name in enumerate(header) if name.strip('" ').lower() in WORD_COLUMNS), None)


def _arranged(rows: Iterator[Record], words_at: int, dropped: set[int]) -> Iterator[Record]:
    """Each row as its word and its numbers, without row numbers or other columns of text."""

    def arranged(cells: list[str]) -> list[str]:
        word = cells[words_at] if words_at < len(cells) else ""
        return [word, *(cell for i, cell in enumerate(cells) if i not in dropped)]

    return rows if dropped == {0} else ((line, arranged(cells)) for line, cells in rows)


def _word_and_dropped_columns(top: list[Record], name: str) -> tuple[int, set[int]]:
    """The word's column is among those that are dropped."""
    header, body = top[0][1] if top else [], [cells for _, cells in top[1:]]
    words_at = named_word_column(header)
    # In a file without a header, "word" is a word. R gives the row numbers no cell in the header.
    if words_at is None or not body or len(body[0]) != len(header) or _is_data(header):
        return 0, {0}
    columns = {i: column_cells(body, i) for i in range(len(header)) if i != words_at}
    texts = [i for i, cells in columns.items() if cells and not any(map(_is_coordinate, cells))]
    if len(texts) == len(columns):
        return 0, {0}
    if texts:
        warn(
            msg(
                "{name}: columns of text were left out: {columns}.",
                name=name,
                columns=[header[i] for i in texts[:5]],
            )
        )
    # Count vectors may have a column for the word "count", but then their other columns are whole too.
    tallies = [i for i in columns if COUNT_COLUMN.fullmatch(header[i].strip('" ')) and _are_whole(columns[i])]
    others = [i for i in columns.keys() - {*texts, *tallies} if header[i].strip()]
    if not others or any(_are_whole(columns[i]) for i in others):
        tallies = []
    if tallies:
        warn(
            msg(
                "{name}: these columns are not dimensions of the vectors, and were left out: {columns}.",
                name=name,
                columns=[header[i] for i in tallies],
            )
        )
    dropped = {words_at, *texts, *tallies}
    if words_at and all(map(str.isdecimal, columns[0])) and (words_at == 1 or not header[0].strip()):
        dropped.add(0)
    dropped |= {i for i, cells in columns.items() if not cells and not header[i].strip()}
    return words_at, dropped


def _are_whole(cells: list[str]) -> bool:
    return all(cell.strip().isdecimal() for cell in cells)


def _is_data(row: list[str]) -> bool:
    return any(is_number(cell) and not cell.strip().isdecimal() for cell in row)


def _is_coordinate(cell: str) -> bool:
    """NaN counts, so that it is refused by name."""
    return is_number(cell.replace("−", "-")) or cell.lower().lstrip("-") in ("nan", "na", "inf")


def _read_csv(source: VectorFile) -> WordTable:
    text, limit = decode(first_rows(source.file, source.limit, None)), source.limit
    names = next(text.lines(), "").rstrip("\r\n").split(",")
    is_own = len(names) > 1 and names == _csv_header(len(names) - 1)
    delimiter = "," if is_own else guess_delimiter(text)
    # embedcore quotes a word that has spaces at an end, so bare padding is another program's.
    quoted = cache(lambda: {number for number, line in enumerate(text.lines(), 1) if line.startswith('"')})
    regular = RegularRows(text, delimiter) if RegularRows.suits(text, delimiter) else None
    table = records(text.lines(), delimiter)
    vectors = read_spreadsheet(table, text.name, limit, quoted if is_own else None, regular)
    if len(vectors) != limit:
        refuse_cut_number(text.name, text.data)
    return vectors


def read_spreadsheet(
    table: Iterable[Record],
    name: str,
    limit: int | None,
    exact_lines: Callable[[], Container[int]] | None = None,
    regular: RegularRows | None = None,
) -> WordTable:
    """`exact_lines` is for a file that embedcore wrote: the lines whose words are not to be trimmed."""
    remaining = iter(table)
    top = list(itertools.islice(remaining, TOP_ROWS))
    named_at, dropped = _word_and_dropped_columns(top, name)
    top = [(line, _trimmed(cells)) for line, cells in _arranged(iter(top), named_at, dropped)]
    # A spreadsheet may have empty columns on the left, and pandas writes a column of row numbers.
    words_at = _word_column([cells for _, cells in top[len(top) // 2 :]])
    top = [(line, cells[words_at:]) for line, cells in top]
    start = next((i for i, (_, cells) in enumerate(top) if _is_vector(cells, i == 0)), None)
    if start is None:
        raise InputError(
            "{name} is not a table of word vectors: no row is a word followed by numbers.", name=name
        )
    dim = len(top[start][1]) - 1
    if start and len(top[start - 1][1]) > dim + 1:
        dim = len(top[start - 1][1]) - 1
    for line, cells in top[:start]:
        if 2 * sum(_number(cell) is not None and "." in cell for cell in cells[1:]) >= dim:
            raise _bad_row(name, line, cells, dim)
    warn_of_rows_above(name, start)
    rows, exact_rows = RowCollector(name, dim, limit), set[int]()
    first, labels = top[start:], len(dropped) + words_at
    if regular and max(dropped) < len(dropped) and regular.start_at(first[0][0]):  # the labels all come first
        for part in regular.read(labels - 1 if words_at else named_at, labels, dim):
            exact_rows.update(len(rows.words) + row for row in part.quoted if exact_lines)
            rows.add(part.words[: rows.room], part.numbers[: rows.room])
        first, remaining = [], regular.rest()
    later = ((line, _trimmed(cells)[words_at:]) for line, cells in _arranged(remaining, named_at, dropped))
    body = itertools.islice(itertools.chain(first, later), rows.room)
    while batch := list(itertools.islice(body, max(1, BLOCK_CELLS // dim))):
        words: list[str] = []
        numbers = []
        for line, cells in batch:
            if _is_partial_total(cells, dim):
                skip_total(name, line, cells[0])
                continue
            if exact_lines and line in exact_lines():
                exact_rows.add(len(rows.words) + len(words))
            numbers.append(_numbers(name, line, cells, dim))
            words.append(cells[0])
        rows.add(words, as_block(numbers, dim))
    rows.words = list(map(unescape_formula, trim_words(name, rows.words, exact_rows)))
    drop_totals_row(rows, in_spreadsheet=exact_lines is None)
    return rows.table()


def warn_of_rows_above(name: str, count: int) -> None:
    """One row is a header."""
    if count > 1:
        warn(
            msg_n(
                "{name}: {count:,} row above the vectors was skipped.",
                "{name}: {count:,} rows above the vectors were skipped.",
                count,
                name=name,
            )
        )


def _is_partial_total(cells: list[str], dim: int) -> bool:
    """A row of totals with empty cells cannot be a word's vector."""
    is_named = bool(cells) and is_total(cells[0]) and not cells[0].islower()
    return is_named and sum(map(bool, map(str.strip, cells[1:]))) < dim


def _trimmed(cells: list[str]) -> list[str]:
    while len(cells) > 1 and not cells[-1].strip():
        cells.pop()
    return cells


def _number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None


def _word_column(rows: list[list[str]]) -> int:
    """The second column if it holds words and the first holds only numbers or nothing."""
    if all(len(cells) > 2 and (not cells[0].strip() or cells[0].strip().isdecimal()) for cells in rows):
        return int(any(_number(cells[1]) is None for cells in rows))
    return 0


def _is_vector(cells: list[str], is_first: bool) -> bool:
    numbers = [cell.strip() for cell in cells[1:]]
    is_numbering = numbers in ([str(i + first) for i in range(len(numbers))] for first in (0, 1))
    if not numbers or (is_first and is_numbering and cells[0].strip().lower() in ("", "word", "token")):
        return False
    return all(_number(cell) is not None for cell in numbers)


def _numbers(name: str, line: int, cells: list[str], dim: int) -> list[float]:
    numbers = [number for cell in cells[1:] if (number := _number(cell)) is not None]
    if len(numbers) != dim or len(cells) != dim + 1:
        raise _bad_row(name, line, cells, dim)
    return numbers


def _bad_row(name: str, line: int, cells: list[str], dim: int) -> InputError:
    odd = next((cell for cell in cells[1:] if _number(cell) is None), None)
    if odd is None:
        return wrong_width(name, line, max(len(cells) - 1, 0), dim)
    if odd.strip():
        return not_a_number(name, line, odd)
    return InputError(
        "{name}: line {line} has an empty cell (NaN) in place of a number.", name=name, line=line
    )


def rows_needed(limit: int | None) -> int | None:
    """The rows to read for `limit` vectors, with room for titles and a header."""
    return limit and limit + 2 * TOP_ROWS


def first_rows(file: File, limit: int | None, delimiter: str | None) -> File:
    """The start of the file, with at least `limit` vectors, so that the rest need not be decoded."""
    if limit is None:
        return file
    if not delimiter:
        with file.opened() as stream:
            start = stream.read(CHUNK_BYTES)
        delimiter = guess_delimiter(Text(file.name, start[: start.rfind(b"\n") + 1] or start, BYTE_FOR_BYTE))
    kept, tally = io.BytesIO(), reading_tally(file.name)

    def copied(text: io.TextIOWrapper) -> Iterator[str]:
        held = ""
        while piece := text.readline(CHUNK_BYTES):  # in pieces, as one line may be the whole file
            tally.add(3 * kept.write(piece.encode(BYTE_FOR_BYTE)))
            check_size(file.name, kept.tell())
            held += piece
            if len(piece) < CHUNK_BYTES or piece.endswith("\n"):
                yield held
                held = ""

    with file.opened() as stream:
        rows = records(copied(io.TextIOWrapper(stream, BYTE_FOR_BYTE, newline="")), delimiter)
        next(itertools.islice(rows, rows_needed(limit), None), None)
    return File(file.name, partial(io.BytesIO, kept.getvalue()), kept.tell())


def has_own_header(source: VectorFile) -> bool:
    """Whether it starts as the CSV files that embedcore writes."""
    return bool(source.top and re.match(rb"word,dim_1\b", source.top[0]))


def names_word_column(source: VectorFile) -> bool:
    """Whether it starts with a table's header that has a column named word."""
    for mark in "\t;,":
        rows = [line.decode("latin-1").split(mark) for line in source.top[:2]]
        if len(rows) == 2 and 2 < len(rows[0]) <= len(rows[1]):
            place = named_word_column(rows[0])
            # With tabs and the word first, it is GloVe's format.
            if place is not None and (place > 0 or mark != "\t"):
                return True
    return False


def _is_csv(source: VectorFile) -> bool:
    if source.header or not source.top or b"\0" in source.file.head:
        return False
    if has_own_header(source) or names_word_column(source) or re.match(rb'"?sep=', source.top[0]):
        return True
    ends = [line[-200:] for line in source.top if ENDS_IN_CELL.search(line[-200:])]
    return 2 * len(ends) >= len(source.top) and not any(map(SPACED_DECIMAL_COMMAS.search, ends))


def _csv_header(dim: int) -> list[str]:
    return ["word", *(f"dim_{i + 1}" for i in range(dim))]


def _write_csv(vectors: WordTable) -> Iterator[bytes]:
    yield csv_line(_csv_header(vectors.dim)).encode("utf-8-sig")
    words = writable_words(vectors.words, "", "CSV")
    for word, numbers in zip(words, number_lines(vectors, b","), strict=True):
        yield b"%b,%b\r\n" % (csv_cell(word).encode(), numbers)


CSV = VectorFormat(
    label=msg("CSV"),
    suffixes=(".csv",),
    precedence=CONTENT + 10,
    sniff=_is_csv,
    holds_vectors=has_rows_of_numbers,
    read=_read_csv,
    write=_write_csv,
)
