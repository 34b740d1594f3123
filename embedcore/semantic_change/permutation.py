"""The permutation test of each word: its independent units are shuffled between the two sides.

Each side keeps its number of units, so a word that only became more frequent does not seem to have changed.
The statistic is the studentised distance between the word's mean contexts. Stopping is sequential: only
the words whose p is still small get more permutations.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from embedcore.evaluation.context_vectors import unit_weights
from embedcore.evaluation.units.selection import Units
from embedcore.messages import msg
from embedcore.resources.threads import single_threaded_blas
from embedcore.semantic_change.space import ContextSpace, PooledCorpus, Report

MAX_BINS = 200  # a side; more units are permuted in random bins, which bounds the work for a word
TIE = 1e-5  # distances this close are equal, within float32 rounding


def min_p_value(first: int, second: int) -> float:
    """The smallest p that these numbers of units allow. If they are equal, swapping the sides is a tie."""
    first, second = min(first, MAX_BINS), min(second, MAX_BINS)
    return (1 + (first == second)) / math.comb(first + second, first)


@dataclass(frozen=True, eq=False)
class BinnedUses:
    """A word's uses, each in the bin of its unit. Those of the pool's front side come first."""

    positions: np.ndarray
    weights: np.ndarray
    of_use: np.ndarray
    documents: tuple[int, int]  # that hold the word, front and back

    @classmethod
    def of(cls, positions: np.ndarray, units: Units, in_front: int, seed: list[int]) -> Self:
        """The first `in_front` uses are the front side's."""
        documents: list[int] = []
        numbers, weights = [], []
        for own in (positions[:in_front], positions[in_front:]):
            places, own_weights = unit_weights(units.of_token[own], units.shares[own])
            if (count := int(places.max(initial=-1)) + 1) > MAX_BINS:
                places = np.random.default_rng(seed).permutation(count)[places] % MAX_BINS
            weights.append(own_weights)
            numbers.append((places + min(sum(documents), MAX_BINS)).astype(np.int16))
            documents.append(count)
        return cls(positions, np.concatenate(weights), np.concatenate(numbers), (documents[0], documents[1]))

    @property
    def in_front(self) -> int:
        return min(self.documents[0], MAX_BINS)

    @property
    def count(self) -> int:
        return self.in_front + min(self.documents[1], MAX_BINS)


class Permuter:
    """Random permutations of a growing number of bins, by the inside-out Fisher–Yates shuffle.

    All words share the permutations, so words must come in order of their number of bins.
    """

    def __init__(self, permutations: int, seed: list[int]) -> None:
        self.random = np.random.default_rng(seed)
        self.places = np.zeros((2 * MAX_BINS, permutations), np.int16)
        self.size = 0

    def assignments(self, size: int, in_front: int) -> np.ndarray:
        """(permutations, size): 1 for the `in_front` bins that each permutation gives to the front side."""
        assert size >= self.size
        permutations = np.arange(self.places.shape[1])
        for new in range(self.size, size):
            old = self.random.integers(new + 1, size=len(permutations))
            self.places[new] = self.places[old, permutations]
            self.places[old, permutations] = new
        self.size = size
        return (self.places[:size] < in_front).astype(np.float32).T


class WordStatistic:
    """A word's observed statistic, and the sums for each bin from which any permutation's follows."""

    def __init__(self, space: ContextSpace, bins: BinnedUses) -> None:
        sums = space.totals(bins.positions, bins.weights, bins.of_use, bins.count)
        uses = np.bincount(bins.of_use, bins.weights)[:, None]
        residuals = sums - uses * sums.sum(axis=0) / uses.sum()
        squares = (residuals**2).sum(axis=1, keepdims=True)
        self.sums = np.hstack([residuals, uses, squares], dtype=np.float32)
        self.totals = self.sums[:, -2:].sum(axis=0)
        self.in_front = bins.in_front
        (self.distance,), (self.error,) = self._distance(self.sums[: self.in_front].sum(axis=0)[None])

    def _distance(self, front: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From the front side's totals: the distance between the sides' means, and its standard error."""
        residuals, (uses, squares) = front[:, :-2], front[:, -2:].T
        other_uses, other_squares = (self.totals - front[:, -2:]).T
        # The back's residuals are the front's, negated.
        distance = np.sqrt(np.einsum("pd,pd->p", residuals, residuals)) * (1 / uses + 1 / other_uses)
        return distance, np.sqrt(squares / uses**2 + np.maximum(other_squares, 0) / other_uses**2) + 1e-12

    def null_distribution(self, permuter: Permuter) -> np.ndarray:
        """Each permutation's distance, rescaled to the observed standard error, as units differ in size."""
        distances, errors = self._distance(permuter.assignments(len(self.sums), self.in_front) @ self.sums)
        return distances * (self.error / errors)

    def exceedances(self, distances: np.ndarray) -> int:
        return int(np.count_nonzero(distances >= self.distance - TIE))


INITIAL_PERMUTATIONS, PERMUTATIONS_PER_ROUND = 999, 5000
MAX_ROUNDS = 20  # after the first, of PERMUTATIONS_PER_ROUND each
MAX_PERMUTATIONS = INITIAL_PERMUTATIONS + MAX_ROUNDS * PERMUTATIONS_PER_ROUND
STOP_EXCEEDANCES = 10  # a word is settled once so many permutations reach its distance
TARGET_Q = 0.01  # the rounds end once the words with no exceedance have this q
NULL_PERCENTILES = [49, 949]  # the 5th and 95th percentiles among the initial permutations
MAX_CACHED_STATISTICS = 100  # kept from one round to the next
BATCH_WORK = 40_000  # in bins times thousands of permutations; about a quarter of a second


@dataclass(frozen=True, eq=False)
class PermutationDesign:
    """What every word's test shares."""

    pool: PooledCorpus
    units: Units
    space: ContextSpace
    seed: int

    def binned_uses(self, word: int, positions: np.ndarray) -> BinnedUses:
        in_front = int(self.pool.counts[self.pool.front, word])
        return BinnedUses.of(positions, self.units, in_front, [self.seed, 0, word])

    def permuter(self, round_number: int = 0) -> Permuter:
        return Permuter(
            PERMUTATIONS_PER_ROUND if round_number else INITIAL_PERMUTATIONS, [self.seed, 1, round_number]
        )


@dataclass(frozen=True, eq=False)
class PermutationResult:
    """Arrays with an entry for each word."""

    distance: np.ndarray
    null_range: np.ndarray  # (words, 2): the 5th and 95th percentiles of the null distribution
    exceedances: np.ndarray  # how many permutations gave the distance or more
    permutations: np.ndarray
    documents: np.ndarray  # (words, 2): of the first side and the second

    @cached_property
    def p(self) -> np.ndarray:
        """The Monte Carlo p-value, but never below the smallest that an exact test could give."""
        least = [min_p_value(*own) for own in self.documents.tolist()]
        return np.maximum((self.exceedances + 1) / (self.permutations + 1), least)

    @cached_property
    def q(self) -> np.ndarray:
        """Benjamini and Hochberg's false discovery rates."""
        from scipy.stats import false_discovery_control  # slow to import, until the SVD has done so

        return np.maximum(false_discovery_control(self.p), self.p)  # rounding must not put q below p


def _binned_uses(design: PermutationDesign, words: np.ndarray) -> list[BinnedUses]:
    corpus = design.pool.corpus
    positions, ends = np.argsort(corpus.tokens, kind="stable"), corpus.vocabulary.counts.cumsum()
    starts = ends - corpus.vocabulary.counts
    return [design.binned_uses(word, positions[starts[word] : ends[word]]) for word in words.tolist()]


class _SequentialTest:
    def __init__(self, design: PermutationDesign, words: np.ndarray, threads: int, report: Report) -> None:
        self.design, self.threads, self.report = design, threads, report
        self.bins = _binned_uses(design, words)
        self.sizes = np.array([own.count for own in self.bins])
        self.statistics: dict[int, WordStatistic] = {}  # of the words that are not yet settled
        documents = np.array([own.documents for own in self.bins])[:, :: -1 if design.pool.front else 1]
        exceedances, permutations = np.zeros((2, len(words)), np.int64)
        self.result = PermutationResult(
            np.zeros(len(words)), np.zeros((len(words), 2)), exceedances, permutations, documents
        )

    def run(self) -> PermutationResult:
        result, order = self.result, np.argsort(self.sizes, kind="stable")
        work = 100 + self.sizes + np.array([len(own.positions) for own in self.bins]) // 3
        self._round(0, order, work, (0.05, 0.85), msg("permuting the units"))
        # Among thousands of words, p = 0.001 is too coarse for any one of them to get a small q.
        work, note = (
            (50 + self.sizes) * PERMUTATIONS_PER_ROUND // 1000,
            msg("more permutations for the words that stand out"),
        )
        for round_number in range(1, MAX_ROUNDS + 1):
            order = order[result.exceedances[order] < STOP_EXCEEDANCES]
            never = max(int(np.count_nonzero(result.exceedances == 0)), 1)
            if not len(order) or len(self.bins) <= TARGET_Q * never * (result.permutations.max() + 1):
                break
            self._round(
                round_number, order, work, (1 - 0.15 / round_number, 1 - 0.15 / (round_number + 1)), note
            )
        return result

    def _round(
        self, round_number: int, order: np.ndarray, work: np.ndarray, span: tuple[float, float], note: str
    ) -> None:
        """It can be cancelled between batches. Every thread draws the same permutations."""
        permuters, done = (
            [self.design.permuter(round_number) for _ in range(self.threads)],
            np.cumsum(work[order]),
        )
        batches = np.split(np.arange(len(order)), np.flatnonzero(np.diff(done // BATCH_WORK)) + 1)
        with ThreadPoolExecutor(self.threads) as threads:
            for batch in batches:
                self.report(float(np.interp(done[batch[0]], [0, done[-1]], span)), note)
                shares = [order[batch[start :: self.threads]].tolist() for start in range(self.threads)]
                with single_threaded_blas():
                    list(threads.map(self._test_words, permuters, shares, [round_number] * self.threads))

    def _test_words(self, permuter: Permuter, places: list[int], round_number: int) -> None:
        result = self.result
        for place in places:
            statistic = self.statistics.pop(place, None) or WordStatistic(self.design.space, self.bins[place])
            distances = statistic.null_distribution(permuter)
            result.exceedances[place] += statistic.exceedances(distances)
            result.permutations[place] += len(distances)
            if round_number == 0:
                result.distance[place] = statistic.distance
                result.null_range[place] = np.sort(distances)[NULL_PERCENTILES]
            elif (
                result.exceedances[place] < STOP_EXCEEDANCES and len(self.statistics) < MAX_CACHED_STATISTICS
            ):
                self.statistics[place] = statistic


def permutation_test(
    design: PermutationDesign, words: np.ndarray, threads: int, report: Report
) -> PermutationResult:
    """Test the words with these ids. The result is the same on any number of threads."""
    report(0, msg("finding each word's documents"))
    return _SequentialTest(design, words, threads, report).run()
