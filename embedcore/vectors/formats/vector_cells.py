"""A table with each vector in one cell, as pandas writes a column of lists or arrays."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable

from embedcore.errors import InputError
from embedcore.io.decoding import decode
from embedcore.io.delimited import records
from embedcore.io.headers import is_number
from embedcore.io.registry import CONTENT
from embedcore.io.safe_csv import unescape_formula
from embedcore.io.source import warn
from embedcore.io.table import Record, unnamed_column
from embedcore.messages import msg
from embedcore.vectors.formats import VectorFile, VectorFormat
from embedcore.vectors.formats.collector import (
    RowCollector,
    drop_totals_row,
    is_total,
    skip_total,
    trim_words,
)
from embedcore.vectors.formats.labels import WORD_COLUMNS, distinct_names, word_column
from embedcore.vectors.formats.lines import BLOCK_CELLS, NUMBER, as_block, not_a_number, wrong_width
from embedcore.vectors.formats.spreadsheet import TOP_ROWS, first_rows, has_own_header, warn_of_rows_above
from embedcore.vectors.word_table import WordTable

# [1, 2], [1 2], (1, 2), {1,2}, c(1, 2), array([1, 2], dtype=float32), tensor([[1, 2]])
BRACKETED = re.compile(r"(?s)(?:\w+\()?\[+([^\[\]]*)\]+(?:,[^\[\]]*)?\)?|c?\((.*)\)|\{(.*)\}")
NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
ELLIPSIS = "..."


def _fields(cell: str) -> tuple[list[str], bool]:
    """The cell's numbers as they are written, and whether they were in brackets."""
    cell = NUMPY_SCALAR.sub(r"\1", cell.strip()).replace("−", "-")
    if found := BRACKETED.fullmatch(cell):
        cell = found[found.lastindex or 0]
    fields = re.split(r"\s*,\s*|\s+", cell.strip().removesuffix(",").rstrip())
    return fields if fields != [""] else [], found is not None


def _is_vector(cell: str) -> bool:
    if not re.search(r"[\s,\[]", cell):
        return False
    fields, is_bracketed = _fields(cell)
    if not fields or not all(field == ELLIPSIS or NUMBER.fullmatch(field.encode()) for field in fields):
        return False
    # Without brackets, 0,5 and 1,234.5 are single numbers.
    return is_bracketed or sum("." in field for field in fields) > 1


def _is_data(cell: str) -> bool:
    """A faulty first vector must not pass for a header."""
    return _is_vector(cell) or re.search(r"^\s*\[|\d\.\d+[\s,]+-?\d", cell) is not None


def _vector_columns(rows: Iterable[Record]) -> list[int]:
    top = [cells for _, cells in itertools.islice(rows, TOP_ROWS) if len(cells) > 1]
    hits = Counter(i for cells in top for i, cell in enumerate(cells) if _is_vector(cell))
    columns = sorted(i for i, count in hits.items() if 2 * count >= len(top))
    if columns in ([0], [1]) and len(top[-1]) > 2 * columns[0] + 1:
        others = (cell for i, cell in enumerate(top[-1]) if i not in columns)
        if all(map(is_number, others)):
            return []  # among columns of numbers, (3, 4) is a word
    return columns


def has_vector_cells(rows: Iterable[Record]) -> bool:
    return bool(_vector_columns(rows))


def cell_delimiter(source: VectorFile) -> str | None:
    """None unless the file is such a table."""
    if source.header or b"\0" in source.file.head or has_own_header(source):
        return None
    lines = [line.decode("latin-1") + "\n" for line in source.sample]
    for delimiter in "\t;,":
        top = list(itertools.islice(records(lines, delimiter), TOP_ROWS))
        if 2 * sum(len(cells) > 1 for _, cells in top) < len(top):
            continue
        # A word, a tab and numbers with spaces between them are word2vec text.
        is_text = delimiter == "\t" and all(
            len(cells) < 3 and not re.search(r"[,\[({]", cells[-1]) for _, cells in top
        )
        if not is_text and has_vector_cells(top):
            return delimiter
    return None


def read_vector_cells(table: Iterable[Record], name: str, limit: int | None) -> WordTable:
    remaining = iter(table)
    top = list(itertools.islice(remaining, TOP_ROWS))
    if not (places := _vector_columns(top)):
        raise InputError("{name} holds no vectors.", name=name)
    at = places[0]
    start = next(i for i, (_, cells) in enumerate(top) if at < len(cells) and _is_data(cells[at]))
    warn_of_rows_above(name, start)
    width = len(top[start][1])
    header = (top[start - 1][1] if start else []) + [""] * width
    names = distinct_names([cell.strip() or unnamed_column(i + 1) for i, cell in enumerate(header[:width])])
    if len(places) > 1:
        warn(
            msg(
                "{name}: the vectors were taken from {column!r}, not from {others}. "
                "To change that, keep only one of these columns.",
                name=name,
                column=names[at],
                others=[names[i] for i in places[1:] if i < width],
            )
        )
    columns: dict[int, list[str]] = {i: [] for i in sorted(set(range(width)) - set(places))}
    rows = RowCollector(name, max(1, len(_fields(top[start][1][at])[0])), limit)
    body = itertools.islice(itertools.chain(top[start:], remaining), limit)
    while batch := list(itertools.islice(body, max(1, BLOCK_CELLS // rows.dim))):
        numbers = []
        for line, cells in batch:
            if any(map(str.strip, cells[width:])):
                raise InputError(
                    "{name}: line {line} has more cells than the first row.", name=name, line=line
                )
            cells = cells + [""] * (width - len(cells))
            if not cells[at].strip() and (total := next(filter(is_total, cells), None)):
                skip_total(name, line, total)
                continue
            numbers.append(_numbers(name, line, cells[at], rows.dim))
            for i, column in columns.items():
                column.append(unescape_formula(cells[i]))
        rows.add([""] * len(numbers), as_block(numbers, rows.dim))
    if not columns:
        raise InputError("{name} has numbers, but its words are all empty.", name=name)
    labels = {names[i]: cells for i, cells in columns.items()}
    rows.words = trim_words(name, labels.pop(_chosen_words(name, labels)))
    drop_totals_row(rows, in_spreadsheet=True)
    named = {names[i] for i in columns if header[i].strip()}  # pandas' row numbers have no name
    return rows.table(
        {column: cells[: len(rows.words)] for column, cells in labels.items() if column in named}
    )


def _chosen_words(name: str, labels: dict[str, list[str]]) -> str:
    chosen = word_column(labels)
    others = [
        column
        for column, cells in labels.items()
        if column != chosen and any(cells) and not all(map(is_number, cells))
    ]
    if others and chosen.lower() not in WORD_COLUMNS:
        warn(
            msg(
                "{name}: the words were taken from {column!r}, not from {others}. "
                "To change that, give their column the name word.",
                name=name,
                column=chosen,
                others=others[:5],
            )
        )
    return chosen


def _numbers(name: str, line: int, cell: str, dim: int) -> list[float]:
    fields, _ = _fields(cell)
    if ELLIPSIS in fields:
        raise InputError(
            "{name}: the vector on line {line} was shortened with ... when it was printed, so numbers are "
            "missing. Turn each array into a list with tolist() before saving.",
            name=name,
            line=line,
        )
    try:
        numbers = list(map(float, fields))
    except ValueError:
        raise not_a_number(name, line, next(f for f in fields if not NUMBER.fullmatch(f.encode()))) from None
    if len(numbers) != dim:
        raise wrong_width(name, line, len(numbers), dim)
    return numbers


def _read(source: VectorFile) -> WordTable:
    delimiter = cell_delimiter(source)
    assert delimiter
    text = decode(first_rows(source.file, source.limit, delimiter))
    return read_vector_cells(records(text.lines(), delimiter), source.file.name, source.limit)


VECTOR_CELLS = VectorFormat(
    label=msg("CSV"),
    suffixes=(".csv", ".tsv"),
    precedence=CONTENT + 20,
    sniff=lambda source: cell_delimiter(source) is not None,
    read=_read,
)
