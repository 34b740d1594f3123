"""One word's test statistic: the studentised distance between its mean uses on the two sides.

With strata it is the mean of the differences within them, each weighted by n₁n₂ / (n₁ + n₂), as in the
Cochran–Mantel–Haenszel test. The sides are called front and back, by their order in the pooled corpus.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from embedcore.evaluation.context_vectors import unit_weights
from embedcore.evaluation.units.selection import Units

MAX_BINS = 200  # a side; more units are permuted in random bins, which bounds the work for a word
TIE = 1e-5  # distances this close are equal, within float32 rounding
# From uses' positions, weights and owners, and the number of owners: each owner's weighted sum of uses.
Totals = Callable[[np.ndarray, np.ndarray, np.ndarray, int], np.ndarray]


def min_p_value(*blocks: tuple[int, int]) -> float:
    """The smallest p that units allow, given how many each side has in each block of the permutation.

    If the sides have as many in every block, swapping them is a tie.
    """
    sizes = [(min(first, MAX_BINS), min(second, MAX_BINS)) for first, second in blocks if first and second]
    assignments = math.prod(math.comb(first + second, first) for first, second in sizes)
    return min((1 + all(first == second for first, second in sizes)) / assignments, 1)


def block_sizes(blocks: np.ndarray, first: int) -> np.ndarray:
    """(blocks, 2): how many of the `first` members, and how many of the others, are in each block."""
    count = int(blocks.max(initial=0)) + 1
    return np.column_stack([np.bincount(own, minlength=count) for own in (blocks[:first], blocks[first:])])


def _bins(blocks: np.ndarray, seed: list[int]) -> np.ndarray:
    """A bin for each of a side's units, given their blocks. No bin spans two blocks."""
    if (count := len(blocks)) <= MAX_BINS:
        return np.arange(count)
    sizes = np.bincount(blocks)
    room = -(-MAX_BINS * sizes // count)
    ranks = np.argsort(np.argsort(blocks * count + np.random.default_rng(seed).permutation(count)))
    return (room.cumsum() - room)[blocks] + ranks % room[blocks]


@dataclass(frozen=True, eq=False)
class BinnedUses:
    """A word's uses, each in the bin of its unit. The front side's uses and bins come first."""

    positions: np.ndarray
    weights: np.ndarray
    of_use: np.ndarray
    strata: np.ndarray | None  # of each use
    blocks: np.ndarray  # of each bin
    in_front: int  # bins
    documents: tuple[int, int]  # the units that hold the word, front and back

    @classmethod
    def of(
        cls,
        positions: np.ndarray,
        units: Units,
        blocks: np.ndarray,
        strata: np.ndarray | None,
        seed: list[int],
    ) -> Self:
        """`positions` rise, and `blocks` has each unit's."""
        held = units.of_token[positions]
        is_first = held < units.counts[0]
        starts_first = units.of_token[0] < units.counts[0]
        split = int(np.count_nonzero(is_first == starts_first))
        weights, of_use, of_bin, documents = [], [], list[np.ndarray](), []
        for own in (slice(split), slice(split, None)):
            places, own_weights = unit_weights(held[own], units.shares[positions[own]])
            of_unit = np.zeros(int(places.max(initial=-1)) + 1, np.int64)
            of_unit[places] = blocks[held[own]]
            bins = _bins(of_unit, seed)
            of_use.append((bins[places] + sum(len(before) for before in of_bin)).astype(np.int16))
            of_bin.append(np.zeros(int(bins.max(initial=-1)) + 1, np.int32))
            of_bin[-1][bins] = of_unit
            weights.append(own_weights)
            documents.append(len(of_unit))
        joined = [np.concatenate(parts) for parts in (weights, of_use, of_bin)]
        return cls(
            positions, joined[0], joined[1], strata, joined[2], len(of_bin[0]), (documents[0], documents[1])
        )

    @property
    def count(self) -> int:
        return len(self.blocks)

    @cached_property
    def sizes(self) -> np.ndarray:
        return block_sizes(self.blocks, self.in_front)

    @property
    def min_p(self) -> float:
        return min_p_value(*self.sizes.tolist())

    @property
    def balanced_weights(self) -> np.ndarray:
        """Weights under which both sides have one mix of strata, so their means differ by the distance."""
        if self.strata is None:
            return self.weights
        is_front = self.of_use < self.in_front
        shares = np.bincount(self.strata, self.weights * is_front)[self.strata]
        shares /= np.bincount(self.strata, self.weights)[self.strata]
        balanced = self.weights * np.where(is_front, 1 - shares, shares)
        return balanced if balanced.sum() > TIE else self.weights


class Permuter:
    """Random permutations of a growing number of bins, by the inside-out Fisher–Yates shuffle.

    All words share the permutations, so words must come in order of their number of bins.
    """

    def __init__(self, permutations: int, seed: list[int], blocks: int = 0) -> None:
        self.random = np.random.default_rng(seed)
        self.places = np.zeros((2 * (MAX_BINS + blocks), permutations), np.int16)
        self.size = 0

    def assignments(self, blocks: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """(permutations, bins): 1 for the bins that each permutation gives to the front side.

        `blocks` has each bin's, and `sizes` how many bins each side has in each block.
        """
        size = len(blocks)
        assert size >= self.size
        permutations = np.arange(self.places.shape[1])
        for new in range(self.size, size):
            old = self.random.integers(new + 1, size=len(permutations))
            self.places[new] = self.places[old, permutations]
            self.places[old, permutations] = new
        self.size = size
        if len(sizes) == 1:
            return (self.places[:size] < int(sizes[0, 0])).astype(np.float32).T
        # A permutation of all the bins also orders each block's at random. Its first go to the front.
        keys = np.add(self.places[:size].T, blocks * size, order="C", dtype=np.int32)
        last = sizes.sum(axis=1).cumsum() - sizes[:, 1] - 1
        limits = np.where(last >= 0, np.sort(keys)[:, last], -1)
        return (keys <= limits.take(blocks, axis=1)).astype(np.float32)


class WordStatistic:
    """A word's observed statistic, and the sums for each bin from which any permutation's follows."""

    def __init__(self, totals: Totals, bins: BinnedUses) -> None:
        self.blocks, self.sizes = bins.blocks, bins.sizes
        parts = (
            self._plain(totals, bins) if bins.strata is None else self._stratified(totals, bins, bins.strata)
        )
        self.dim, self.count = parts[0].shape[1], parts[1].shape[1]
        self.sums = np.hstack(parts, dtype=np.float32)
        self.totals = self.sums[:, self.dim :].sum(axis=0)
        (length,), (error,), (weight,) = self._measured(self.sums[: bins.in_front].sum(axis=0)[None])
        self.distance, self.error = length / max(weight, 1e-3), error / max(weight, 1e-3)

    def _plain(self, totals: Totals, bins: BinnedUses) -> list[np.ndarray]:
        """For each bin: its residual from the word's mean, its weight, and the residual's square."""
        sums = totals(bins.positions, bins.weights, bins.of_use, bins.count)
        uses = np.bincount(bins.of_use, bins.weights)[:, None]
        residuals = sums - uses * sums.sum(axis=0) / uses.sum()
        self.pairs: tuple[np.ndarray | slice, ...] = slice(None), slice(None)
        return [residuals, uses, (residuals**2).sum(axis=1, keepdims=True)]

    def _stratified(self, totals: Totals, bins: BinnedUses, strata: np.ndarray) -> list[np.ndarray]:
        """The same within strata. A bin that spans several has a product of residuals for each pair."""
        present, strata = np.unique(strata, return_inverse=True)
        cells, of_use = np.unique(bins.of_use * np.int64(count := len(present)) + strata, return_inverse=True)
        owners, strata = np.divmod(cells, count)
        residuals, weights = (
            totals(bins.positions, bins.weights, of_use, len(cells)),
            np.bincount(of_use, bins.weights),
        )
        members = (strata == np.arange(count)[:, None]).astype(float)
        residuals -= weights[:, None] * (members @ residuals / (members @ weights)[:, None])[strata]
        uses, squares = np.zeros((2, bins.count, count))
        uses[owners, strata], squares[owners, strata] = weights, np.einsum("cd,cd->c", residuals, residuals)
        self.pairs = slice(None), slice(None)
        if len(cells) == bins.count:
            return [residuals, uses, squares]
        first, second = np.nonzero(np.triu(np.ones((count, count), bool)))
        dense = np.zeros((bins.count, count, residuals.shape[1]), np.float32)
        dense[owners, strata] = residuals
        products = (dense @ dense.swapaxes(1, 2))[:, first, second] * np.where(first == second, 1, 2)
        occurs = products.any(axis=0)
        self.pairs = first[occurs], second[occurs]
        return [dense.sum(axis=1), uses, products[:, occurs]]

    def _measured(self, front: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """From the front side's sums: its residual's length, that one's standard error, and the weight.

        The back's residual is the front's, negated. Either, over the weight, is the sides' difference.
        """
        residuals, own = front[:, : self.dim], front[:, self.dim :]
        uses, squares, others = own[:, : self.count], own[:, self.count :], self.totals - own
        ours, theirs = uses / self.totals[: self.count], others[:, : self.count] / self.totals[: self.count]
        first, second = self.pairs
        variances = theirs[:, first] * theirs[:, second] * squares
        variances += ours[:, first] * ours[:, second] * others[:, self.count :]
        return (
            np.sqrt(np.einsum("pd,pd->p", residuals, residuals)),
            np.sqrt(np.maximum(np.einsum("ps->p", variances), 1e-8)),
            np.einsum("ps,ps->p", uses, theirs),
        )

    def null_distribution(self, permuter: Permuter) -> np.ndarray:
        """Each permutation's distance, rescaled to the observed standard error, as units differ in size."""
        lengths, errors, _ = self._measured(permuter.assignments(self.blocks, self.sizes) @ self.sums)
        return lengths * (self.error / errors)

    def exceedances(self, distances: np.ndarray) -> int:
        return int(np.count_nonzero(distances >= self.distance - TIE))
