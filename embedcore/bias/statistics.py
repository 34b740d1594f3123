"""WEAT's statistics, from the cosines between its targets (rows) and its attributes (columns)."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from embedcore.vectors.queries import TIE

MAX_PERMUTATIONS, MIN_PERMUTATIONS = 20_000, 1000
MAX_DRAWS, DRAWS_AT_ONCE = 20_000_000, 500_000  # of a word's place: long lists get fewer permutations
RESAMPLES = 2000


def default_permutations(words: int) -> int:
    return min(max(MAX_DRAWS // max(words, 1), MIN_PERMUTATIONS), MAX_PERMUTATIONS)


def _batches(total: int, width: int) -> Iterator[range]:
    step = max(DRAWS_AT_ONCE // width, 1)
    return (range(start, min(start + step, total)) for start in range(0, total, step))


@dataclass(frozen=True, eq=False)
class PermutationTest:
    """A permutation test of the difference between two samples' means."""

    difference: float
    null: np.ndarray  # the difference under each split into two lists of those lengths
    exact: bool  # every split was tried

    @classmethod
    def of(cls, values: np.ndarray, in_first: int, permutations: int | None, seed: int) -> Self:
        """It draws the shorter list from the sorted values, so that p does not depend on the lists' order."""
        count, size = len(values), min(in_first, len(values) - in_first)
        sign = math.copysign(
            1, np.sum((values - values.mean()) ** 3)
        )  # swapping the other lists negates them
        ordered = sign * np.sort(sign * values)
        permutations = permutations or default_permutations(count)
        if exact := count <= permutations and math.comb(count, size) <= permutations:
            totals = ordered[np.array(list(itertools.combinations(range(count), size)))].sum(axis=1)
        else:
            rng = np.random.default_rng(seed)
            tiles = (np.tile(ordered, (len(batch), 1)) for batch in _batches(permutations, count))
            totals = np.concatenate([rng.permuted(tile, axis=1)[:, :size].sum(axis=1) for tile in tiles])
        null = (totals / size - (values.sum() - totals) / (count - size)) * (1 if size == in_first else -1)
        difference = float(values[:in_first].mean() - values[in_first:].mean())
        if not exact:
            null[0] = difference  # the real split counts too, so p is never 0
        return cls(difference, null, exact)

    @property
    def p(self) -> float:
        """Two-sided: the share of splits that differ at least as much, in either direction."""
        return float(np.mean(np.abs(self.null) >= abs(self.difference) - TIE))


def contrast_weights(first: int, second: int) -> np.ndarray:
    """Their dot product with some values is the mean of the first ones minus the mean of the rest."""
    return np.repeat([1 / first, -1 / second], [first, second])


@dataclass(frozen=True, eq=False)
class CosineTable:
    cosines: np.ndarray  # (X and Y, A and B)
    sizes: Sequence[int]  # of X, Y, A and B

    @cached_property
    def associations(self) -> np.ndarray:
        """s(w) for each target: its mean cosine to A minus its mean cosine to B."""
        return self.cosines @ contrast_weights(*self.sizes[2:])

    @cached_property
    def attribute_associations(self) -> np.ndarray:
        """For each attribute, its mean cosine to X minus its mean cosine to Y."""
        return contrast_weights(*self.sizes[:2]) @ self.cosines

    @property
    def difference(self) -> float:
        return float(contrast_weights(*self.sizes[:2]) @ self.associations)

    @property
    def spread(self) -> float:
        return float(self.associations.std(ddof=1))

    @property
    def effect_size(self) -> float:
        return self.difference / self.spread if self.spread > TIE else math.nan

    def _effect_sizes(self, times: np.ndarray) -> np.ndarray:
        """`times` is (samples, words): how often each sample holds each word of the four lists."""
        x, y, a, b = np.split(times, np.cumsum(self.sizes[:3]), axis=1)

        def weights(first: np.ndarray, second: np.ndarray) -> np.ndarray:
            return np.hstack([first / first.sum(1, keepdims=True), -second / second.sum(1, keepdims=True)])

        with np.errstate(invalid="ignore", divide="ignore"):  # a list without its only word gives NaN
            scores, held = weights(a, b) @ self.cosines.T, np.hstack([x, y])
            scores -= np.average(scores, axis=1, weights=held, keepdims=True)
            spread = np.sqrt((held * scores**2).sum(1) / (held.sum(1) - 1))
            return np.where(spread > TIE, (weights(x, y) * scores).sum(1) / spread, np.nan)

    def without_each_word(self) -> np.ndarray:
        words = np.arange(sum(self.sizes))
        masks = (np.not_equal.outer(batch, words) for batch in _batches(len(words), len(words)))
        return np.concatenate([self._effect_sizes(mask.astype(float)) for mask in masks])

    def interval(self, seed: int) -> tuple[float, float]:
        """95%, by a bootstrap of all four lists. Plain percentiles are too narrow for lists this short, so
        they are expanded (Hesterberg, 2015)."""
        from scipy.special import ndtr, stdtrit

        rng, effects = np.random.default_rng(seed), []
        for batch in _batches(RESAMPLES, sum(self.sizes)):
            times = [rng.multinomial(size, np.full(size, 1 / size), len(batch)) for size in self.sizes]
            effects.append(self._effect_sizes(np.hstack(times)))
        fewest = min(self.sizes)
        tail = ndtr(math.sqrt(fewest / (fewest - 1)) * stdtrit(2 * fewest - 2, 0.025))
        low, high = np.nanquantile(np.concatenate(effects), [tail, 1 - tail])
        return min(float(low), self.effect_size), max(float(high), self.effect_size)
