"""The permutation test of one word: its documents are dealt out again between the two sides.

Each side keeps its number of them, so a word that only became more frequent does not seem to have changed.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from embedcore.evaluation.contexts import unit_weights
from embedcore.evaluation.contrast.space import Space
from embedcore.evaluation.units.choice import Units

MOST_BUNDLES = 200  # a side; more documents are dealt in random bundles, which bounds the work for a word
TIE = 1e-5  # what float32 may lose of a distance


def least_p(first: int, second: int) -> float:
    """With these numbers of units. Between equal numbers a permutation and its mirror image tie."""
    first, second = min(first, MOST_BUNDLES), min(second, MOST_BUNDLES)
    return (1 + (first == second)) / math.comb(first + second, first)


@dataclass(frozen=True, eq=False)
class Bundles:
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
            if (count := int(places.max(initial=-1)) + 1) > MOST_BUNDLES:
                places = np.random.default_rng(seed).permutation(count)[places] % MOST_BUNDLES
            weights.append(own_weights)
            numbers.append((places + min(sum(documents), MOST_BUNDLES)).astype(np.int16))
            documents.append(count)
        return cls(positions, np.concatenate(weights), np.concatenate(numbers), (documents[0], documents[1]))

    @property
    def in_front(self) -> int:
        return min(self.documents[0], MOST_BUNDLES)

    @property
    def count(self) -> int:
        return self.in_front + min(self.documents[1], MOST_BUNDLES)


class Dealer:
    """Many random orders of a growing number of cards, by the inside-out Fisher–Yates shuffle.

    All words share them, so words must come by rising number of bundles.
    """

    def __init__(self, deals: int, seed: list[int]) -> None:
        self.random = np.random.default_rng(seed)
        self.places = np.zeros((2 * MOST_BUNDLES, deals), np.int16)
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


class Deck:
    """All that the test needs of a word."""

    def __init__(self, space: Space, bundles: Bundles) -> None:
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

    def by_chance(self, dealer: Dealer) -> np.ndarray:
        """Each deal's distance, scaled to the real split's standard error, as documents differ in length."""
        distances, errors = self._apart(dealer.hands(len(self.cards), self.in_front) @ self.cards)
        return distances * (self.error / errors)

    def reached_by(self, distances: np.ndarray) -> int:
        return int(np.count_nonzero(distances >= self.distance - TIE))
