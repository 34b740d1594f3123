"""Which column of a table holds the labels."""

import re
from dataclasses import dataclass, field

from embedcore.files import headers
from embedcore.files.source import warn
from embedcore.files.table import Table
from embedcore.messages import msg

LABEL_WORDS = ("label", "sentiment", "class", "rating")
ABOUT_LABELS = re.compile(r"confidence|prob(ability)?|counts?|num|date|time")  # as in rating_count
MOST_CLASSES = 1000  # further values are not counted
UNNAMED = (3, 0)


@dataclass
class Candidate:
    index: int
    name: str
    values: set[str] = field(default_factory=set)
    filled: int = 0

    @property
    def naming(self) -> tuple[int, int]:
        """Lower is likelier: airline_sentiment, then topic, then starrating, then any other name."""
        name = self.name.lower()
        words = {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", self.name)}
        if any(map(ABOUT_LABELS.fullmatch, words)) or not self.filled:
            return UNNAMED
        ranks = [(0, i) for i, word in enumerate(LABEL_WORDS) if words & {word, word + "s", word + "es"}]
        ranks += [(1, i) for i, known in enumerate(headers.LABEL_NAMES) if name == known]
        ranks += [(2, i) for i, word in enumerate(LABEL_WORDS) if word in name.replace("operating", "")]
        return min(ranks, default=UNNAMED)

    @property
    def has_classes(self) -> bool:
        """Whether its values vary, and come again."""
        return 1 < len(self.values) <= min(self.filled / 2, MOST_CLASSES)

    @property
    def is_unique(self) -> bool:
        return len(self.values) in (self.filled, MOST_CLASSES + 1)


def label_index(table: Table, text: int) -> int:
    """A column whose name holds a word such as sentiment; else the one with the fewest values that vary."""
    candidates = [Candidate(i, name) for i, name in enumerate(table.columns) if i != text]
    if len(candidates) == 1:
        return candidates[0].index
    rows = _count(table, candidates)

    def unlikeliness(column: Candidate) -> tuple[object, ...]:
        is_prose = table.wordiness[column.index] > 4 and not column.has_classes
        return (
            column.naming == UNNAMED or is_prose,
            not column.has_classes,
            2 * column.filled < rows,
            column.naming,
            column.is_unique,
            len(column.values) == 1,
            len(column.values),
            -column.index,
        )

    best, *others = sorted(candidates, key=unlikeliness)
    if best.naming != UNNAMED:
        others = [other for other in others if other.naming != UNNAMED]
    if rivals := [other.name for other in others if other.has_classes and 2 * other.filled >= rows]:
        warn(
            msg(
                "{name}: the labels were taken from {column!r}, not from {others}. "
                "To change that, choose the label column (label_column= in Python).",
                name=table.name,
                column=best.name,
                others=rivals[:5],
            )
        )
    return best.index


def _count(table: Table, candidates: list[Candidate]) -> int:
    """Count every row, as a file that is sorted by label starts with one label. Gives the number of rows."""
    rows = 0
    for _, cells in table.records():
        if any(cells[len(table.columns) :]):
            continue  # its cells are out of place
        rows += 1
        for column in candidates:
            if column.index < len(cells) and (cell := cells[column.index].strip()):
                column.filled += 1
                if len(column.values) <= MOST_CLASSES:
                    column.values.add(cell)
    return rows
