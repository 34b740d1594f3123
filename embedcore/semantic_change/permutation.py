"""The permutation test of each word: its independent units are shuffled between the two sides.

Each side keeps its number of units, so a word that only became more frequent does not seem to have changed.
Stopping is sequential: only the words whose p is still small get more permutations.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from embedcore.evaluation.units.selection import Units
from embedcore.messages import msg
from embedcore.resources.threads import single_threaded_blas
from embedcore.semantic_change.encoded_uses import EncodedUses
from embedcore.semantic_change.space import ContextSpace, PooledCorpus, Report, positions_of
from embedcore.semantic_change.statistic import BinnedUses, Permuter, WordStatistic, block_sizes, min_p_value
from embedcore.semantic_change.strata import Strata

SIGNIFICANCE_LEVEL = 0.05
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
    strata: Strata | None = None
    encoded: EncodedUses | None = None  # describes the uses in place of the space

    @cached_property
    def blocks(self) -> np.ndarray:
        """For each unit, the block within which it is permuted."""
        return self.strata.blocks(self.units) if self.strata else np.zeros(self.units.total, np.int64)

    @cached_property
    def smallest_p(self) -> float:
        exact = min_p_value(*block_sizes(self.blocks, self.units.counts[0]).tolist())
        return max(exact, 1 / (MAX_PERMUTATIONS + 1))

    @property
    def nbytes(self) -> int:
        strata = self.strata.of_token.nbytes if self.strata else 0
        encoded = self.encoded.rows.nbytes if self.encoded else 0
        return self.pool.nbytes + self.space.nbytes + self.units.nbytes + strata + encoded

    def tested_positions(self, words: Sequence[int]) -> list[np.ndarray]:
        """Of each word's uses that its test sees: all, or those that were encoded."""
        if self.encoded:
            return [self.encoded.positions[word] for word in words]
        return positions_of(self.pool.corpus, words)

    def binned_uses(self, word: int, positions: np.ndarray) -> BinnedUses:
        strata = self.strata.of_token[positions] if self.strata else None
        return BinnedUses.of(positions, self.units, self.blocks, strata, [self.seed, 0, word])

    def statistic(self, bins: BinnedUses) -> WordStatistic:
        return WordStatistic((self.encoded or self.space).totals, bins)

    def permuter(self, round_number: int = 0) -> Permuter:
        permutations = PERMUTATIONS_PER_ROUND if round_number else INITIAL_PERMUTATIONS
        return Permuter(
            permutations, [self.seed, 1, round_number], len(self.strata.labels) if self.strata else 0
        )


@dataclass(frozen=True, eq=False)
class PermutationResult:
    """Arrays with an entry for each word."""

    distance: np.ndarray
    baseline: np.ndarray  # the distance at which the shift is 0
    null_range: np.ndarray  # (words, 2): the 5th and 95th percentiles of the null distribution
    exceedances: np.ndarray  # how many permutations gave the distance or more
    permutations: np.ndarray
    documents: np.ndarray  # (words, 2): of the first side and the second
    min_p: np.ndarray  # the smallest p that an exact test of these units could give

    @cached_property
    def p(self) -> np.ndarray:
        """The Monte Carlo p-value."""
        return np.maximum((self.exceedances + 1) / (self.permutations + 1), self.min_p)

    @cached_property
    def q(self) -> np.ndarray:
        """Benjamini and Hochberg's false discovery rates."""
        from scipy.stats import false_discovery_control  # slow to import, until the SVD has done so

        return np.maximum(false_discovery_control(self.p), self.p)  # rounding must not put q below p


class _SequentialTest:
    def __init__(self, design: PermutationDesign, words: np.ndarray, threads: int, report: Report) -> None:
        self.design, self.threads, self.report = design, threads, report
        self.bins = list(map(design.binned_uses, words.tolist(), design.tested_positions(words.tolist())))
        self.sizes = np.array([own.count for own in self.bins])
        self.statistics: dict[int, WordStatistic] = {}  # of the words that are not yet settled
        documents = np.array([own.documents for own in self.bins], int).reshape(-1, 2)[
            :, :: -1 if design.pool.front else 1
        ]
        exceedances, permutations = np.zeros((2, len(words)), np.int64)
        self.result = PermutationResult(
            np.zeros(len(words)),
            np.zeros(len(words)),
            np.zeros((len(words), 2)),
            exceedances,
            permutations,
            documents,
            np.array([own.min_p for own in self.bins]),
        )

    def run(self) -> PermutationResult:
        result, order = self.result, np.argsort(self.sizes, kind="stable")
        if not self.bins:
            return result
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
        result, encoded = self.result, self.design.encoded
        for place in places:
            statistic = self.statistics.pop(place, None) or self.design.statistic(self.bins[place])
            distances = statistic.null_distribution(permuter)
            result.exceedances[place] += statistic.exceedances(distances)
            result.permutations[place] += len(distances)
            if round_number == 0:
                result.distance[place] = statistic.distance
                result.null_range[place] = np.sort(distances)[NULL_PERCENTILES]
                # A word in few units has a null distribution as wide as its change, which would hide that.
                result.baseline[place] = (
                    encoded.extra_error(self.bins[place]) if encoded else result.null_range[place, 1]
                )
            elif (
                result.exceedances[place] < STOP_EXCEEDANCES and len(self.statistics) < MAX_CACHED_STATISTICS
            ):
                self.statistics[place] = statistic


def permutation_test(
    design: PermutationDesign, words: np.ndarray, threads: int, report: Report
) -> PermutationResult:
    """Test the words with these ids. The result is the same on any number of threads."""
    report(0, msg("finding each word's uses"))
    return _SequentialTest(design, words, threads, report).run()
