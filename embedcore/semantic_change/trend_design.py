"""What every word's trend shares: the periods, the groups and the independent units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from embedcore.arguments import LIST
from embedcore.errors import Unsuited
from embedcore.evaluation.units.design_effect import group_ids
from embedcore.evaluation.units.selection import Units, choose_units
from embedcore.messages import msg
from embedcore.semantic_change.permutation import PermutationDesign
from embedcore.text.corpus import Corpus
from embedcore.text.groupings import Grouping, grouping_by
from embedcore.text.periods import Cuts, Periods, cut_periods
from embedcore.text.table.scales import NUMBER

MAX_GROUPS, MAX_PERIODS = 12, 1000


def _categories(grouping: Grouping, chosen: Cuts) -> tuple[list[str], None, np.ndarray]:
    """As `_with_gaps`, for values without an order. `chosen` lists those to show."""
    if chosen is not None and not LIST.accepts(chosen):
        cut_periods(grouping, chosen)  # which refuses them
    values: Any = grouping.values if chosen is None else chosen
    places = list(dict.fromkeys(place for value in values for place in grouping.find(value)))
    return [grouping.values[place] for place in places], None, grouping.regrouped([[i] for i in places])


def _with_gaps(periods: Periods) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The labels and middles, those of empty periods too, and each sentence's period or -1."""
    labels, middles = [*periods.labels, *periods.gaps], np.array([*periods.middles, *periods.gaps.values()])
    order = np.argsort(middles)
    return [labels[i] for i in order], middles[order], np.append(np.argsort(order), -1)[periods.of_sentence]


@dataclass(frozen=True, eq=False)
class TrendDesign:
    by: str  # the label of what the periods come from
    periods: list[str]
    middles: np.ndarray | None  # of the periods, or None if they are categories without an order
    is_dated: bool  # so that `middles` are years
    groups: list[str]  # one, with no name, if there is no grouping
    of_sentence: np.ndarray  # group × len(periods) + period, or -1
    missing: int  # documents without a value
    point_units: Units
    slope_units: Units

    @classmethod
    def of(cls, corpus: Corpus, by: str, cuts: Cuts, group: str | None, unit: str, blocks: bool) -> Self:
        grouping = grouping_by(by, corpus.originals, corpus.offsets)
        is_ordered = grouping.is_ordered or grouping.question
        labels, middles, periods = (
            _with_gaps(cut_periods(grouping, cuts)) if is_ordered else _categories(grouping, cuts)
        )
        if not 2 <= len(labels) <= MAX_PERIODS:
            raise Unsuited(
                "A trend needs 2 to {most:,} periods or groups, but “{by}” gives {count:,}.",
                most=MAX_PERIODS,
                by=grouping.label,
                count=len(labels),
            )
        names, groups = [""], np.zeros_like(periods)
        is_missing = grouping.of_sentence < 0
        if group is not None:
            lines = grouping_by(group, corpus.originals, corpus.offsets)
            if len(lines.values) > MAX_GROUPS:
                raise Unsuited(
                    "“{column}” has {count:,} values, and a trend draws at most {most} groups.",
                    column=lines.label,
                    count=len(lines.values),
                    most=MAX_GROUPS,
                )
            names, groups = [lines.describe([i]) for i in range(len(lines.values))], lines.of_sentence
            is_missing |= groups < 0
        cells = np.where((periods < 0) | (groups < 0), -1, groups * len(labels) + periods)
        if cells.max() < 0:
            raise Unsuited("No document has both a period and a group.")
        missing = len(np.unique(corpus.sentence_documents[is_missing]))
        units = _units(corpus, cells, len(labels), unit, blocks)
        is_dated = grouping.scale not in (None, NUMBER)
        return cls(grouping.label, labels, middles, is_dated, names, cells, missing, *units)

    @classmethod
    def of_sides(cls, design: PermutationDesign, labels: Sequence[str]) -> Self:
        """The two sides of a contrast, as two categories."""
        sides = design.pool.side_of_sentence
        return cls(msg("side"), list(labels), None, False, [""], sides, 0, design.units, design.units)

    @property
    def nbytes(self) -> int:
        return self.of_sentence.nbytes + self.point_units.nbytes + self.slope_units.nbytes


def _numbered(labels: np.ndarray) -> np.ndarray:
    """From 0 with no gaps, where -1 stays."""
    return group_ids(labels + 1) - int(labels.min() < 0)


def _units(corpus: Corpus, cells: np.ndarray, periods: int, unit: str, blocks: bool) -> tuple[Units, Units]:
    """Those of the points and those of the slopes. A slope's are whole across periods.

    They differ only where the text is in blocks, as each period then needs enough blocks of its own.
    """
    whole = choose_units(corpus, [corpus], _numbered(cells // periods), unit, blocks, cells % periods)
    is_one_each = whole.total <= len(np.unique(cells[cells >= 0])) and whole.column is None
    if whole.name != "block" and not is_one_each:
        return whole, whole
    own = choose_units(corpus, [corpus], _numbered(cells), whole.column or unit, blocks)
    return replace(own, asked=unit, column_effect=whole.column_effect or own.column_effect), whole
