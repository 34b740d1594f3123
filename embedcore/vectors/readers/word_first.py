"""A table whose header says where the words are, as when pandas adds them after the numbers."""

import itertools
import re
from collections.abc import Iterable, Iterator

from embedcore.files.delimited import Record
from embedcore.files.headers import column_cells, is_number
from embedcore.files.source import warn
from embedcore.messages import msg
from embedcore.vectors.readers.labels import WORD_COLUMNS

TOP_ROWS = 20
TALLY = re.compile(r"counts?|freq(uency)?|rank|id|index|cluster|词频", re.IGNORECASE)


def named_word_column(header: list[str]) -> int | None:
    return next((i for i, name in enumerate(header) if name.strip('" ').lower() in WORD_COLUMNS), None)


def word_first(table: Iterable[Record], name: str) -> Iterator[Record]:
    """Each row as its word and its numbers, without row numbers or other columns of text."""
    rows = iter(table)
    top = list(itertools.islice(rows, TOP_ROWS))
    header, body = top[0][1] if top else [], [cells for _, cells in top[1:]]
    words_at = named_word_column(header)
    # In a file without a header, "word" is a word. R gives the row numbers no cell in the header.
    if words_at is None or not body or len(body[0]) != len(header) or _is_data(header):
        return itertools.chain(top, rows)
    columns = {i: column_cells(body, i) for i in range(len(header)) if i != words_at}
    texts = [i for i, cells in columns.items() if cells and not any(map(_is_coordinate, cells))]
    if len(texts) == len(columns):
        return itertools.chain(top, rows)
    if texts:
        warn(
            msg(
                "{name}: columns of text were left out: {columns}.",
                name=name,
                columns=[header[i] for i in texts[:5]],
            )
        )
    # Count vectors may have a column for the word "count", but then their other columns are whole too.
    tallies = [i for i in columns if TALLY.fullmatch(header[i].strip('" ')) and _are_whole(columns[i])]
    others = [i for i in columns.keys() - {*texts, *tallies} if header[i].strip()]
    if not others or any(_are_whole(columns[i]) for i in others):
        tallies = []
    if tallies:
        warn(
            msg(
                "{name}: these columns are no dimensions, and were left out: {columns}.",
                name=name,
                columns=[header[i] for i in tallies],
            )
        )
    dropped = {words_at, *texts, *tallies}
    if words_at and all(map(str.isdecimal, columns[0])) and (words_at == 1 or not header[0].strip()):
        dropped.add(0)
    dropped |= {i for i, cells in columns.items() if not cells and not header[i].strip()}
    if dropped == {0}:
        return itertools.chain(top, rows)

    def arranged(cells: list[str]) -> list[str]:
        word = cells[words_at] if words_at < len(cells) else ""
        return [word, *(cell for i, cell in enumerate(cells) if i not in dropped)]

    return ((line, arranged(cells)) for line, cells in itertools.chain(top, rows))


def _are_whole(cells: list[str]) -> bool:
    return all(cell.strip().isdecimal() for cell in cells)


def _is_data(row: list[str]) -> bool:
    return any(is_number(cell) and not cell.strip().isdecimal() for cell in row)


def _is_coordinate(cell: str) -> bool:
    """NaN counts, so that it is refused by name."""
    return is_number(cell.replace("−", "-")) or cell.lower().lstrip("-") in ("nan", "na", "inf")
