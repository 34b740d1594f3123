"""The word-embedding association test (WEAT) of Caliskan, Bryson and Narayanan (2017)."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.vectors.queries import NoAnswer, require_structure
from embedcore.vectors.vectors import Vectors, unit_rows_of
from embedcore.vectors.word_table import matrix_bytes

MAX_SPLITS, MIN_SPLITS = 20_000, 1000
MAX_NAMED = 12
MAX_DRAWS, DRAWS_AT_ONCE = 20_000_000, 1_000_000  # of a word's place: long lists get fewer splits


@dataclass(frozen=True, eq=False)
class PermutationTest:
    """A permutation test of the difference between two samples' means."""

    difference: float
    splits: np.ndarray  # the difference under each split into two lists of those lengths
    exact: bool  # every split was tried

    @classmethod
    def of(cls, values: np.ndarray, in_first: int) -> Self:
        difference = float(values[:in_first].mean() - values[in_first:].mean())
        exact = len(values) <= MAX_SPLITS and math.comb(len(values), in_first) <= MAX_SPLITS
        splits = _splits(values, in_first, exact)
        if not exact:
            splits[0] = difference  # the real split counts too, so p is never 0
        return cls(difference, splits, exact)

    @property
    def p_value(self) -> float:
        """Two-sided: the share of splits that differ at least as much, in either direction."""
        return self._share_beyond(abs(self.difference))

    @property
    def lowest_p_value(self) -> float:
        """The p of the most extreme split. Short lists cannot give a small one."""
        return self._share_beyond(np.abs(self.splits).max())

    def _share_beyond(self, size: float) -> float:
        return float(np.mean(np.abs(self.splits) >= size - 1e-6))  # a tie, up to float32's rounding


@dataclass(frozen=True, eq=False)
class Association:
    leanings: np.ndarray  # for X's words, then Y's: mean cosine to A minus mean cosine to B
    effect_size: float  # X's mean leaning minus Y's, in standard deviations of all the leanings
    targets: PermutationTest  # Caliskan's
    attributes: PermutationTest  # of the same difference

    @property
    def p_value(self) -> float:
        """The larger of the two tests' p. Targets that cluster differ along almost any direction."""
        return max(self.targets.p_value, self.attributes.p_value)


def split_count(words: int) -> int:
    """How many random splits the test draws."""
    return min(max(MAX_DRAWS // max(words, 1), MIN_SPLITS), MAX_SPLITS)


def association_cost(vectors: Vectors, targets: int, attributes: int) -> Cost:
    words = targets + attributes
    rows = matrix_bytes(vectors.matrix) if vectors.is_sparse else 8 * words * vectors.dim
    seconds = sum(split_count(count) * count for count in (targets, attributes)) / 4e7 + words / 2e5
    return NEGLIGIBLE.plus(seconds, 3 * rows + 200 * words + 24 * DRAWS_AT_ONCE)


def _splits(values: np.ndarray, in_first: int, exact: bool) -> np.ndarray:
    """It draws the shorter list from the sorted values, so that p does not depend on the lists' order."""
    count, size = len(values), min(in_first, len(values) - in_first)
    ordered = np.sort(values)
    if exact:
        totals = ordered[np.array(list(itertools.combinations(range(count), size)))].sum(axis=1)
    else:
        rng, splits, rows = np.random.default_rng(0), split_count(count), max(DRAWS_AT_ONCE // count, 1)
        batches = (np.tile(ordered, (min(rows, splits - done), 1)) for done in range(0, splits, rows))
        totals = np.concatenate([rng.permuted(batch, axis=1)[:, :size].sum(axis=1) for batch in batches])
    differences = totals / size - (values.sum() - totals) / (count - size)
    return differences if size == in_first else -differences


def association_test(
    vectors: Vectors, x: Sequence[str], y: Sequence[str], a: Sequence[str], b: Sequence[str]
) -> Association:
    """WEAT: do the targets X and Y differ in their association with the attributes A and B?"""
    require_structure(vectors, [*x, *y, *a, *b])
    if min(len(x), len(y)) < 2 or not a or not b:
        raise NoAnswer(
            msg("The test needs two known words in each target list, and one in each attribute list.")
        )
    in_y = set(map(vectors.spelling, y))
    if shared := [word for word in x if vectors.spelling(word) in in_y]:
        named = shared[:MAX_NAMED] + ["…"] * (len(shared) > MAX_NAMED)
        raise InputError(
            "A target word belongs in one list only. The target lists X and Y both have: {words}.",
            words=named,
        )
    direction = unit_rows_of(vectors, a).mean(axis=0) - unit_rows_of(vectors, b).mean(axis=0)
    leanings = (unit_rows_of(vectors, [*x, *y]) @ direction).astype(np.float64)
    if leanings.std() < 1e-6:
        raise NoAnswer(
            msg(
                "Every target word has the same association with the attributes, so the effect size"
                " is undefined."
            )
        )
    by_targets = PermutationTest.of(leanings, len(x))
    between = unit_rows_of(vectors, x).mean(axis=0) - unit_rows_of(vectors, y).mean(axis=0)
    by_attributes = PermutationTest.of((unit_rows_of(vectors, [*a, *b]) @ between).astype(np.float64), len(a))
    return Association(
        leanings, float(by_targets.difference / leanings.std(ddof=1)), by_targets, by_attributes
    )
