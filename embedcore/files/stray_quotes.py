"""Telling a quoted cell of several lines from whole rows that lie between two stray quotes.

Both are valid CSV, so only the content tells them apart: the rows have labels or ids like their neighbours'.
"""

import itertools
import re
from collections import Counter
from collections.abc import Sequence

LONGEST_LABEL = 60
Row = list[str]


def are_whole_rows(joined: Row, lines: Sequence[Row], neighbours: Sequence[Row], delimiter: str) -> bool:
    """`joined` is the record as CSV reads it, and `lines` has the cells of each of its lines alone."""
    width = Counter(map(len, neighbours or [joined])).most_common(1)[0][0]
    if width < 2 or any(len(cells) < width or (delimiter == "\t" and len(cells) > width) for cells in lines):
        return False
    if len(joined) != width:
        return all(len(cells) == width for cells in lines)
    opened = next((i for i, cell in enumerate(joined) if "\n" in cell or "\r" in cell), 0)
    rows = [joined, *(cells for cells in neighbours if len(cells) == width)]
    columns = {i: _Column([cells[i] for cells in rows], delimiter) for i in range(width) if i != opened}
    # At each line end, the quotes would hide the last cells of one row and the first cells of the next.
    evidence = sum(
        max(column.evidence(below[i] if i < opened else above[i - width]) for i, column in columns.items())
        for above, below in itertools.pairwise(lines)
    )
    # A program that quotes other cells rightly leaves no stray quotes, so one number is then too little.
    quotes_others = any(delimiter in cell or "\n" in cell for cells in neighbours for cell in cells)
    return evidence >= max(len(lines) - 1, 1 + quotes_others)


class _Column:
    def __init__(self, cells: list[str], delimiter: str) -> None:
        self.values = {cell for cell in cells if len(cell) <= LONGEST_LABEL}
        self.repeats = len(self.values) <= len(cells) / 2 + 1
        # Text seldom holds a tab, so prose across one is another cell. Across a comma it is not.
        self.takes_prose = delimiter == "\t" and 2 * sum(" " in cell for cell in cells) >= len(cells)

    def evidence(self, cell: str) -> int:
        """That the cell belongs here: 2 for a known label, 1 for a number that fits, or else 0."""
        if not cell.strip():
            return 0
        if self.takes_prose:
            return 2
        if cell in self.values:
            return 2 if any(map(str.isalpha, cell)) else int(self.repeats)
        if self.repeats or len(cell) > LONGEST_LABEL or not any(map(str.isdigit, cell)):
            return 0
        return int(_shape(cell) in map(_shape, self.values))


def _shape(cell: str) -> str:
    return re.sub(r"\d", "0", cell)
