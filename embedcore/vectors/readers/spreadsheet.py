"""Vectors as a table: the word in the first column, and one column for each dimension."""

import itertools
from collections.abc import Container, Iterable

from embedcore.errors import InputError
from embedcore.files.decoding import Text
from embedcore.files.delimited import Record, guess_delimiter, records
from embedcore.files.safe_csv import restored
from embedcore.files.source import warn
from embedcore.messages import msg_n
from embedcore.vectors.readers.lines import as_block, not_a_number, refuse_cut_number, wrong_width
from embedcore.vectors.readers.rows import Rows
from embedcore.vectors.readers.tidying import check_last_row, is_total, skip_total, trim_words
from embedcore.vectors.readers.word_first import TOP_ROWS, word_first
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.writers.lines import csv_header
from embedcore.vectors.writers.rows import BLOCK_CELLS


def read_csv(text: Text, limit: int | None) -> Vectors:
    names = next(text.lines(), "").rstrip("\r\n").split(",")
    if len(names) < 2 or names != csv_header(len(names) - 1):
        vectors = read_spreadsheet(records(text.lines(), guess_delimiter(text)), text.name, limit)
    else:
        # embedcore quotes a word that has spaces at an end, so bare padding is another program's.
        quoted = {number for number, line in enumerate(text.lines(), 1) if line.startswith('"')}
        vectors = read_spreadsheet(records(text.lines(), ","), text.name, limit, quoted)
    if len(vectors) != limit:
        refuse_cut_number(text.name, text.data)
    return vectors


def read_spreadsheet(
    table: Iterable[Record], name: str, limit: int | None, exact_lines: Container[int] | None = None
) -> Vectors:
    """`exact_lines` is for a file that embedcore wrote: the lines whose words are not to be trimmed."""
    remaining = ((line, _trimmed(cells)) for line, cells in word_first(table, name))
    top = list(itertools.islice(remaining, TOP_ROWS))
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
    rows, exact_rows = Rows(name, dim, limit), set()
    body = itertools.chain(top[start:], ((line, cells[words_at:]) for line, cells in remaining))
    body = itertools.islice(body, limit)  # type: ignore[assignment]
    while batch := list(itertools.islice(body, max(1, BLOCK_CELLS // dim))):
        words: list[str] = []
        numbers = []
        for line, cells in batch:
            if _is_partial_total(cells, dim):
                skip_total(name, line, cells[0])
                continue
            if exact_lines and line in exact_lines:
                exact_rows.add(len(rows.words) + len(words))
            numbers.append(_numbers(name, line, cells, dim))
            words.append(cells[0])
        rows.add(words, as_block(numbers, dim))
    rows.words = list(map(restored, trim_words(name, rows.words, exact_rows)))
    check_last_row(rows, in_spreadsheet=exact_lines is None)
    return rows.vectors()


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
