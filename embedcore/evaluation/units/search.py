"""Looking for the column or the block length that holds the dependence between documents."""

import math
from collections.abc import Mapping

import numpy as np

from embedcore.evaluation.units.dependence import Dependence, Effects, combined
from embedcore.evaluation.units.documents import Documents

FEWEST_UNITS = 10  # dependence never makes fewer blocks than this in a group
TOLERANCE, STANDARD_ERRORS = 0.02, 3  # a design effect must exceed another by both to count as larger
# What may be left of the groups' difference. Fewer blocks give coarser p-values, which bear a little more.
UNEXPLAINED, MANY_BLOCKS = 0.015, 100
NESTED = 0.75  # the share of the text whose value in a column must tell its group
MOST_STRATA = 50
LARGEST_SOURCE = 1000  # documents; with no second group to tell, larger values are taken for categories


def _exceeds(larger: Effects, smaller: Effects) -> bool:
    margin = max(TOLERANCE * smaller.mean, STANDARD_ERRORS * larger.error_beside(smaller))
    return larger.mean - smaller.mean > margin


def _nested_share(documents: Documents, values: np.ndarray) -> float:
    """From 0, where every group has the values in the same shares, to 1, where no two groups share one."""
    totals, known = np.bincount(documents.groups, documents.lengths), values >= 0
    shares = documents.lengths / totals[documents.groups]
    cells, largest = combined(values + 1, documents.groups), np.zeros(values.max() + 1)
    np.maximum.at(largest, values[known], np.bincount(cells, shares)[cells[known]])
    return float(largest.sum() + shares[~known].sum() - 1) / (len(totals) - 1)


class UnitSearch:
    """Each step may make `units`, which numbers each document's, coarser."""

    def __init__(self, documents: Documents, sample: Dependence, units: np.ndarray) -> None:
        self.documents, self.sample, self.units = documents, sample, units
        self.strata = groups = documents.groups
        self.residuals, self.pooled = sample.within(groups), sample.within(0 * groups)
        self.between = self.pooled.effects(groups).mean if groups.any() else math.inf

    def _is_enough(self, effects: Effects, tolerance: float = UNEXPLAINED) -> bool:
        """Whether units explain all that the groups differ by, as rows do after a random split of rows."""
        return self.between <= (1 + tolerance) * effects.mean

    def by_column(self, columns: Mapping[str, np.ndarray]) -> tuple[str | None, float | None]:
        """The finest column that holds about as much dependence as any, and its design effect."""
        documents, alone, found = self.documents, self.residuals.effects(self.units), []
        for name, values in {} if self._is_enough(alone) else columns.items():
            clusters = documents.clusters(values, self.units)
            counts = documents.count(clusters)
            if counts.sum() in (len(counts), self.units.max() + 1):
                continue
            if not _exceeds(effects := self.residuals.effects(clusters), alone):
                continue
            if self._is_sampled(values, counts, effects):
                found.append((name, clusters, effects))
            elif counts.max() <= MOST_STRATA:  # a table sorted by genre has no runs of related rows for that
                self.strata = combined(self.strata, clusters)
        if not found:
            return None, None
        most = max((effects for *_, effects in found), key=lambda effects: effects.mean)
        found.sort(key=lambda candidate: -candidate[1].max())
        name, self.units, effects = next(own for own in found if not _exceeds(most, own[-1]))
        return name, effects.mean

    def _is_sampled(self, values: np.ndarray, counts: np.ndarray, effects: Effects) -> bool:
        """Whether each group has several values of its own, like speakers, and not one or the same ones."""
        if len(counts) == 1:
            return bool(counts[0] >= FEWEST_UNITS and len(values) <= LARGEST_SOURCE * counts[0])
        if 2 * np.count_nonzero(counts > 1) <= len(counts):
            return False
        if _nested_share(self.documents, values) >= NESTED:
            return True
        # Two files may each number their reviews from 1. Then a value means nothing across the groups,
        # and joining its documents from all of them adds next to nothing to the design effect.
        across = self.pooled.effects(np.where(values >= 0, values + self.units.max() + 1, self.units))
        return bool(counts.min() >= FEWEST_UNITS) and across.mean - 1 < 1.25 * (effects.mean - 1)

    def by_blocks(self) -> float | None:
        """The shortest blocks beyond which longer ones find no more dependence, and their design effect."""
        documents, residuals = self.documents, self.residuals
        if self.strata is not documents.groups:
            residuals = self.sample.within(self.strata)
        counts, sizes = documents.count(self.units), np.bincount(documents.groups, documents.lengths)
        fewest, length, tolerance = np.minimum(counts, FEWEST_UNITS), (sizes / counts).min(), UNEXPLAINED
        levels = [(self.units, residuals.effects(self.units))]
        while (counts > fewest).any() and not self._is_enough(levels[-1][1], tolerance):
            length *= 2
            counts = np.maximum((sizes // length).astype(np.int64), fewest)
            tolerance = UNEXPLAINED * math.sqrt(max(MANY_BLOCKS / counts.max(), 1))
            blocks = documents.blocks(self.units, counts)
            levels.append((blocks, residuals.effects(blocks)))
        place = next(
            place
            for place, (_, effects) in enumerate(levels)
            if not any(_exceeds(longer, effects) for _, longer in levels[place + 1 :])
        )
        self.units, effects = levels[place]
        return effects.mean / levels[0][1].mean if place else None
