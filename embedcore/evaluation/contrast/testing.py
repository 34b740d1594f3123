"""The test of every word: a first round of deals for all, and longer ones while a p-value is in doubt."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from embedcore.blas import on_one_blas_thread
from embedcore.evaluation.contrast.chance import Bundles, Dealer, Deck, least_p
from embedcore.evaluation.contrast.pooling import Pool
from embedcore.evaluation.contrast.space import Report, Space
from embedcore.evaluation.units.choice import Units
from embedcore.messages import msg

FIRST_DEALS, MORE_DEALS = 999, 5000
MOST_TURNS = 20  # of MORE_DEALS each
MOST_DEALS = FIRST_DEALS + MOST_TURNS * MORE_DEALS
SETTLED = 10  # a word leaves once chance has reached its distance so often
FINE_ENOUGH = 0.01  # the rounds end once the words that chance never reached have this q
BAND = [49, 949]  # the 5th and 95th percentiles among the first deals
MOST_KEPT = 100  # decks, from one round to the next
WORK_AT_ONCE = 40_000  # in bundles times thousands of deals; about a quarter of a second


@dataclass(frozen=True, eq=False)
class Trial:
    pool: Pool
    units: Units
    space: Space
    seed: int

    def bundles(self, word: int, positions: np.ndarray) -> Bundles:
        in_front = int(self.pool.counts[self.pool.front, word])
        return Bundles.of(positions, self.units, in_front, [self.seed, 0, word])

    def dealer(self, turn: int = 0) -> Dealer:
        return Dealer(MORE_DEALS if turn else FIRST_DEALS, [self.seed, 1, turn])


@dataclass(frozen=True, eq=False)
class Outcome:
    """Arrays with an entry for each word."""

    distance: np.ndarray
    band: np.ndarray  # (words, 2): of chance's distances
    reached: np.ndarray  # how many deals gave the distance or more
    deals: np.ndarray
    documents: np.ndarray  # (words, 2): of the first side and the second

    @cached_property
    def p(self) -> np.ndarray:
        """Never below what trying every permutation could give, as random ones might be by luck."""
        least = [least_p(*own) for own in self.documents.tolist()]
        return np.maximum((self.reached + 1) / (self.deals + 1), least)


def false_discovery_rates(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's q."""
    order, q = np.argsort(-p, kind="stable"), np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return np.maximum(q, p)  # whatever the rounding


def _bundled(trial: Trial, words: np.ndarray) -> list[Bundles]:
    corpus = trial.pool.corpus
    positions, ends = np.argsort(corpus.tokens, kind="stable"), corpus.vocabulary.counts.cumsum()
    starts = ends - corpus.vocabulary.counts
    return [trial.bundles(word, positions[starts[word] : ends[word]]) for word in words.tolist()]


class _Rounds:
    def __init__(self, trial: Trial, words: np.ndarray, threads: int, report: Report) -> None:
        self.trial, self.threads, self.report = trial, threads, report
        self.bundles = _bundled(trial, words)
        self.cards = np.array([own.count for own in self.bundles])
        self.decks: dict[int, Deck] = {}  # of the words that go on
        documents = np.array([own.documents for own in self.bundles])[:, :: -1 if trial.pool.front else 1]
        reached, deals = np.zeros((2, len(words)), np.int64)
        self.outcome = Outcome(np.zeros(len(words)), np.zeros((len(words), 2)), reached, deals, documents)

    def play(self) -> Outcome:
        outcome, order = self.outcome, np.argsort(self.cards, kind="stable")
        work = 100 + self.cards + np.array([len(own.positions) for own in self.bundles]) // 3
        self._round(0, order, work, (0.05, 0.85), msg("permuting the units"))
        # Among thousands of words, p = 0.001 is too coarse for any one of them to get a small q.
        work, note = (
            (50 + self.cards) * MORE_DEALS // 1000,
            msg("more permutations for the words that stand out"),
        )
        for turn in range(1, MOST_TURNS + 1):
            order = order[outcome.reached[order] < SETTLED]
            never = max(int(np.count_nonzero(outcome.reached == 0)), 1)
            if not len(order) or len(self.bundles) <= FINE_ENOUGH * never * (outcome.deals.max() + 1):
                break
            self._round(turn, order, work, (1 - 0.15 / turn, 1 - 0.15 / (turn + 1)), note)
        return outcome

    def _round(
        self, turn: int, order: np.ndarray, work: np.ndarray, span: tuple[float, float], note: str
    ) -> None:
        """In short batches, between which it can be cancelled. Each thread's dealer deals the same."""
        dealers, done = [self.trial.dealer(turn) for _ in range(self.threads)], np.cumsum(work[order])
        batches = np.split(np.arange(len(order)), np.flatnonzero(np.diff(done // WORK_AT_ONCE)) + 1)
        with ThreadPoolExecutor(self.threads) as threads:
            for batch in batches:
                self.report(float(np.interp(done[batch[0]], [0, done[-1]], span)), note)
                shares = [order[batch[start :: self.threads]].tolist() for start in range(self.threads)]
                with on_one_blas_thread():
                    list(threads.map(self._deal, dealers, shares, [turn] * self.threads))

    def _deal(self, dealer: Dealer, places: list[int], turn: int) -> None:
        outcome = self.outcome
        for place in places:
            deck = self.decks.pop(place, None) or Deck(self.trial.space, self.bundles[place])
            distances = deck.by_chance(dealer)
            outcome.reached[place] += deck.reached_by(distances)
            outcome.deals[place] += len(distances)
            if turn == 0:
                outcome.distance[place] = deck.distance
                outcome.band[place] = np.sort(distances)[BAND]
            elif outcome.reached[place] < SETTLED and len(self.decks) < MOST_KEPT:
                self.decks[place] = deck


def try_words(trial: Trial, words: np.ndarray, threads: int, report: Report) -> Outcome:
    """The same on any number of threads."""
    report(0, msg("finding each word's documents"))
    return _Rounds(trial, words, threads, report).play()
