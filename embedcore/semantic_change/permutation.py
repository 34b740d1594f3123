"""The permutation test of each word: its independent units are shuffled between the two sides.

Each side keeps its number of them, so a word that only became more frequent does not seem to have changed.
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

MAX_BINS = 200  # a side; more documents are dealt in random bundles, which bounds the work for a word
TIE = 1e-5  # what float32 may lose of a distance


def min_p_value(first: int, second: int) -> float:
    """With these numbers of units. Between equal numbers a permutation and its mirror image tie."""
    first, second = min(first, MAX_BINS), min(second, MAX_BINS)
    return (1 + (first == second)) / math.comb(first + second, first)


@dataclass(frozen=True, eq=False)
class BinnedUses:
    """A word's uses by document. Those of the pool's front side come first."""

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
    """Many random orders of a growing number of cards, by the inside-out Fisher–Yates shuffle.

    All words share them, so words must come by rising number of bundles.
    """

    def __init__(self, deals: int, seed: list[int]) -> None:
        self.random = np.random.default_rng(seed)
        self.places = np.zeros((2 * MAX_BINS, deals), np.int16)
        self.cards = 0

    def hands(self, cards: int, taken: int) -> np.ndarray:
        """(deals, cards): 1 for the `taken` cards that go to the front."""
        assert cards >= self.cards
        deals = np.arange(self.places.shape[1])
        for new in range(self.cards, cards):
            old = self.random.integers(new + 1, size=len(deals))
            self.places[new] = self.places[old, deals]
            self.places[old, deals] = new
        self.cards = cards
        return (self.places[:cards] < taken).astype(np.float32).T


class WordStatistic:
    """All that the test needs of a word."""

    def __init__(self, space: ContextSpace, bundles: BinnedUses) -> None:
        sums = space.totals(bundles.positions, bundles.weights, bundles.of_use, bundles.count)
        uses = np.bincount(bundles.of_use, bundles.weights)[:, None]
        residuals = sums - uses * sums.sum(axis=0) / uses.sum()
        squares = (residuals**2).sum(axis=1, keepdims=True)
        self.cards = np.hstack([residuals, uses, squares], dtype=np.float32)
        self.whole = self.cards[:, -2:].sum(axis=0)
        self.in_front = bundles.in_front
        (self.distance,), (self.error,) = self._apart(self.cards[: self.in_front].sum(axis=0)[None])

    def _apart(self, front: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From sums of the front's cards: the distance between the sides' means, and its standard error."""
        residuals, (uses, squares) = front[:, :-2], front[:, -2:].T
        other_uses, other_squares = (self.whole - front[:, -2:]).T
        # The back's residuals are the front's, negated.
        distance = np.sqrt(np.einsum("pd,pd->p", residuals, residuals)) * (1 / uses + 1 / other_uses)
        return distance, np.sqrt(squares / uses**2 + np.maximum(other_squares, 0) / other_uses**2) + 1e-12

    def by_chance(self, dealer: Permuter) -> np.ndarray:
        """Each deal's distance, scaled to the real split's standard error, as documents differ in length."""
        distances, errors = self._apart(dealer.hands(len(self.cards), self.in_front) @ self.cards)
        return distances * (self.error / errors)

    def exceedances(self, distances: np.ndarray) -> int:
        return int(np.count_nonzero(distances >= self.distance - TIE))


INITIAL_PERMUTATIONS, PERMUTATIONS_PER_ROUND = 999, 5000
MAX_ROUNDS = 20  # of MORE_DEALS each
MAX_PERMUTATIONS = INITIAL_PERMUTATIONS + MAX_ROUNDS * PERMUTATIONS_PER_ROUND
STOP_EXCEEDANCES = 10  # a word leaves once chance has reached its distance so often
TARGET_Q = 0.01  # the rounds end once the words that chance never reached have this q
NULL_PERCENTILES = [49, 949]  # the 5th and 95th percentiles among the first deals
MAX_CACHED_STATISTICS = 100  # decks, from one round to the next
BATCH_WORK = 40_000  # in bundles times thousands of deals; about a quarter of a second


@dataclass(frozen=True, eq=False)
class PermutationDesign:
    pool: PooledCorpus
    units: Units
    space: ContextSpace
    seed: int

    def bundles(self, word: int, positions: np.ndarray) -> BinnedUses:
        in_front = int(self.pool.counts[self.pool.front, word])
        return BinnedUses.of(positions, self.units, in_front, [self.seed, 0, word])

    def dealer(self, turn: int = 0) -> Permuter:
        return Permuter(PERMUTATIONS_PER_ROUND if turn else INITIAL_PERMUTATIONS, [self.seed, 1, turn])


@dataclass(frozen=True, eq=False)
class PermutationResult:
    """Arrays with an entry for each word."""

    distance: np.ndarray
    band: np.ndarray  # (words, 2): of chance's distances
    reached: np.ndarray  # how many deals gave the distance or more
    deals: np.ndarray
    documents: np.ndarray  # (words, 2): of the first side and the second

    @cached_property
    def p(self) -> np.ndarray:
        """Never below what trying every permutation could give, as random ones might be by luck."""
        least = [min_p_value(*own) for own in self.documents.tolist()]
        return np.maximum((self.reached + 1) / (self.deals + 1), least)


def false_discovery_rates(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's q."""
    order, q = np.argsort(-p, kind="stable"), np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return np.maximum(q, p)  # whatever the rounding


def _binned_uses(trial: PermutationDesign, words: np.ndarray) -> list[BinnedUses]:
    corpus = trial.pool.corpus
    positions, ends = np.argsort(corpus.tokens, kind="stable"), corpus.vocabulary.counts.cumsum()
    starts = ends - corpus.vocabulary.counts
    return [trial.bundles(word, positions[starts[word] : ends[word]]) for word in words.tolist()]


class _SequentialTest:
    def __init__(self, trial: PermutationDesign, words: np.ndarray, threads: int, report: Report) -> None:
        self.trial, self.threads, self.report = trial, threads, report
        self.bundles = _binned_uses(trial, words)
        self.cards = np.array([own.count for own in self.bundles])
        self.decks: dict[int, WordStatistic] = {}  # of the words that go on
        documents = np.array([own.documents for own in self.bundles])[:, :: -1 if trial.pool.front else 1]
        reached, deals = np.zeros((2, len(words)), np.int64)
        self.outcome = PermutationResult(
            np.zeros(len(words)), np.zeros((len(words), 2)), reached, deals, documents
        )

    def play(self) -> PermutationResult:
        outcome, order = self.outcome, np.argsort(self.cards, kind="stable")
        work = 100 + self.cards + np.array([len(own.positions) for own in self.bundles]) // 3
        self._round(0, order, work, (0.05, 0.85), msg("permuting the units"))
        # Among thousands of words, p = 0.001 is too coarse for any one of them to get a small q.
        work, note = (
            (50 + self.cards) * PERMUTATIONS_PER_ROUND // 1000,
            msg("more permutations for the words that stand out"),
        )
        for turn in range(1, MAX_ROUNDS + 1):
            order = order[outcome.reached[order] < STOP_EXCEEDANCES]
            never = max(int(np.count_nonzero(outcome.reached == 0)), 1)
            if not len(order) or len(self.bundles) <= TARGET_Q * never * (outcome.deals.max() + 1):
                break
            self._round(turn, order, work, (1 - 0.15 / turn, 1 - 0.15 / (turn + 1)), note)
        return outcome

    def _round(
        self, turn: int, order: np.ndarray, work: np.ndarray, span: tuple[float, float], note: str
    ) -> None:
        """In short batches, between which it can be cancelled. Each thread's dealer deals the same."""
        dealers, done = [self.trial.dealer(turn) for _ in range(self.threads)], np.cumsum(work[order])
        batches = np.split(np.arange(len(order)), np.flatnonzero(np.diff(done // BATCH_WORK)) + 1)
        with ThreadPoolExecutor(self.threads) as threads:
            for batch in batches:
                self.report(float(np.interp(done[batch[0]], [0, done[-1]], span)), note)
                shares = [order[batch[start :: self.threads]].tolist() for start in range(self.threads)]
                with single_threaded_blas():
                    list(threads.map(self._deal, dealers, shares, [turn] * self.threads))

    def _deal(self, dealer: Permuter, places: list[int], turn: int) -> None:
        outcome = self.outcome
        for place in places:
            deck = self.decks.pop(place, None) or WordStatistic(self.trial.space, self.bundles[place])
            distances = deck.by_chance(dealer)
            outcome.reached[place] += deck.exceedances(distances)
            outcome.deals[place] += len(distances)
            if turn == 0:
                outcome.distance[place] = deck.distance
                outcome.band[place] = np.sort(distances)[NULL_PERCENTILES]
            elif outcome.reached[place] < STOP_EXCEEDANCES and len(self.decks) < MAX_CACHED_STATISTICS:
                self.decks[place] = deck


def permutation_test(
    trial: PermutationDesign, words: np.ndarray, threads: int, report: Report
) -> PermutationResult:
    """The same on any number of threads."""
    report(0, msg("finding each word's documents"))
    return _SequentialTest(trial, words, threads, report).play()
