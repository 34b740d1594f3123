"""What labelled texts and sentence pairs share: each is two columns of a table."""

import re
import sys
from collections.abc import Iterator

from embedcore.arguments import STRING, TypeCheck, is_integer
from embedcore.errors import InputError
from embedcore.io.decoding import Text
from embedcore.io.source import File, reading_tally, require_memory_to_read
from embedcore.io.table import Table
from embedcore.messages import msg, sentences
from embedcore.resources.limits import MB
from embedcore.text.scripts import to_nfc

Column = str | int | None
COLUMN = TypeCheck(
    lambda value: value is None or STRING.accepts(value) or is_integer(value),
    msg("{name} must be a column's name or its position, not {given}."),
)


def first_lines(file: File) -> list[str]:
    """Enough to find an ASCII marker in any encoding, before the file is decoded."""
    lines = file.head.replace(b"\0", b"").decode(errors="replace").lstrip("\ufeff\ufffd")
    return [line for line in re.split(r"[\r\n]+", lines) if line.strip()][:20]


def whole_lines(text: Text) -> Iterator[str]:
    """A lone CR ends lines only in a file without LF: elsewhere it is a stray inside a sentence."""
    require_memory_to_read(text.name, text.split_bytes(["|||"]))
    whole = "".join(text.lines()).removesuffix("\x1a")
    end = "\n" if "\n" in whole else "\r"
    return map(normalise_cell, whole.removesuffix(end).split(end) if whole else [])


def two_columns_or_more(table: Table, advice: str) -> Table:
    if not any(table.sample):
        raise InputError("{name} is empty: it has no rows of data.", name=table.name)
    if len(table.columns) < 2:
        raise InputError(sentences(msg("{name} has only one column.", name=table.name), advice))
    return table


def paired_cells(table: Table, first: int, second: int) -> list[tuple[int, str, str]]:
    """The line and both cells of each row that has either."""
    if first == second:
        raise InputError(
            "Choose two different columns of {name}, not {column!r} twice.",
            name=table.name,
            column=table.columns[first],
        )
    rows, tally = [], reading_tally(table.name)
    for line, cells in table.rows():
        one, other = normalise_cell(cells[first]), normalise_cell(cells[second])
        if one or other:
            rows.append((line, one, other))
            tally.add(200 + sys.getsizeof(one) + sys.getsizeof(other) + 2 * (len(one) + len(other)))
    return rows


def normalise_cell(cell: str) -> str:
    if len(cell) > MB:  # as words, it would take up to thirty times its size
        require_memory_to_read(msg("a very long text"), 30 * len(cell))
    return to_nfc(" ".join(cell.split()))
