"""A word's closeness to other words, or its place on an axis, and which side of a contrast lies nearer.

Closeness is how far the word's mean use lies towards a target's contexts, beyond the mean use of all words.
Unlike a cosine, that does not shrink where the word is rare.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from embedcore.errors import InputError, Unsuited
from embedcore.evaluation.units.jackknife import jackknife
from embedcore.messages import msg
from embedcore.semantic_change.permutation import PermutationDesign
from embedcore.semantic_change.space import ContextSpace, find_id, word_id
from embedcore.text.corpus import Corpus
from embedcore.vectors.linalg import unit_rows

MAX_NAMED = 3


class Target(NamedTuple):
    """Words to be close to. With `away` it is an axis, which runs from those words to these."""

    towards: tuple[str, ...]
    away: tuple[str, ...] = ()

    def without(self, words: Sequence[str]) -> "Target":
        return Target(*(tuple(word for word in end if word not in words) for end in self))

    @property
    def name(self) -> str:
        towards, away = (", ".join(words[:MAX_NAMED]) + "…" * (len(words) > MAX_NAMED) for words in self)
        return msg("from {left} to {right}", left=away, right=towards) if away else towards


def row_in_space(space: ContextSpace, word: str, like: Corpus) -> int | None:
    """A word's row, or None if it is absent or too rare to have a vector."""
    found = find_id(space.corpus, word, like)
    return found if found is not None and found < space.size else None


def missing_words(space: ContextSpace, targets: Sequence[Target], like: Corpus) -> list[str]:
    words = dict.fromkeys(word for target in targets for end in target for word in end)
    return [word for word in words if row_in_space(space, word, like) is None]


def direction_of(space: ContextSpace, target: Target, like: Corpus) -> np.ndarray:
    def end(words: Sequence[str]) -> np.ndarray:
        rows = [row for word in words if (row := row_in_space(space, word, like)) is not None]
        if words and not rows:
            raise Unsuited(
                "These words are absent from the text, or too rare to have a vector: {words}. Give others.",
                words=list(words[: 3 * MAX_NAMED]),
            )
        return unit_rows(space.profiles[rows].sum(axis=0))

    if not target.towards:
        raise Unsuited("Give at least one word to measure the closeness to.")
    direction = end(target.towards) - end(target.away)
    if np.linalg.norm(direction) < 1e-6:
        raise InputError("The two ends of the axis are the same, so it has no direction.")
    return unit_rows(direction)


def closeness_of_uses(space: ContextSpace, positions: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """(uses, directions)"""
    if not len(positions):
        return np.zeros((0, len(directions)))
    return space.along(positions, directions) - directions @ space.centre


@dataclass(frozen=True)
class Direction:
    """The result of `Contrast.direction`.

    Attributes:
        first: The word's closeness to the list on the first side.
        second: The same on the second. With strata, both sides are given the same mix of them.
        difference: `first` less `second`, so it is positive if the first side lies nearer.
        low: The lower end of its 95% interval, or NaN with fewer than 5 units on a side.
        high: The upper end.
        p: Two-sided, against no difference.
        missing: The list's words that have no vector.
    """

    first: float
    second: float
    difference: float
    low: float
    high: float
    p: float
    missing: list[str]


def _side_means(totals: np.ndarray) -> np.ndarray:
    """From (samples, sides, strata, [weight, sum]) to each side's mean, and their difference."""
    weights, sums = totals[..., 0].round(9), totals[..., 1]
    shares = weights[:, ::-1] / weights.sum(axis=1, keepdims=True).clip(min=1e-9)
    means = (shares * sums).sum(axis=2) / (shares * weights).sum(axis=2)
    return np.column_stack([means, means[:, 0] - means[:, 1]])


def direction_between(design: PermutationDesign, typed: str, target: Target) -> Direction:
    pool, space, like = design.pool, design.space, design.pool.sides[0]
    word, direction = word_id(pool.corpus, typed, like), direction_of(space, target, like)
    bins = design.binned_uses(word, positions := np.flatnonzero(pool.corpus.tokens == word))
    strata = np.unique(np.zeros_like(positions) if bins.strata is None else bins.strata, return_inverse=True)[
        1
    ]
    scores = closeness_of_uses(space, positions, direction[None])[:, 0]
    totals = np.zeros((bins.count, 2, strata.max() + 1, 2))
    cells = bins.of_use, pool.side_of(positions), strata
    np.add.at(totals, cells, np.column_stack([bins.weights, bins.weights * scores]))
    fewest = min(bins.in_front, bins.count - bins.in_front)
    found = jackknife(totals, _side_means, fewest - 1, fewest)
    if not np.isfinite(found.value).all():
        raise Unsuited("{word!r} is not used on both sides, so they cannot be compared.", word=typed)
    first, second, difference = found.value.tolist()
    interval = float(found.low[2]), float(found.high[2]), float(found.p[2])
    return Direction(first, second, difference, *interval, missing_words(space, [target], like))
