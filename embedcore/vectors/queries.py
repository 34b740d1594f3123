"""Questions to ask of vectors, beyond a word's neighbours."""

from collections.abc import Callable, Sequence

import numpy as np

from embedcore.errors import InputError, Unsuited
from embedcore.messages import msg
from embedcore.vectors.linalg import unit_rows
from embedcore.vectors.vectors import (
    Vectors,
    analogy_scores,
    cosines_between,
    has_direction,
    rows_among,
    unit_rows_of,
    unit_vectors,
)

TIE = 1e-6  # scores this close differ only by rounding
CosinesTo = Callable[[np.ndarray], np.ndarray]  # of the words being scored, to one vector


class NoAnswer(Unsuited):
    """No word is at fault, but the question has no answer in these vectors."""


def _no_direction(word: str) -> NoAnswer:
    return NoAnswer(msg("The vector of {word!r} is zero, so it has no direction to compare.", word=word))


def require_structure(vectors: Vectors, words: Sequence[str] = ()) -> None:
    """`words` are those that the question is about."""
    if vectors.is_orthogonal:
        raise NoAnswer(
            msg(
                "No two of these words share a dimension, as with one-hot vectors, so every answer ties at 0."
            )
        )
    for word in words:
        if not has_direction(vectors, vectors.spelling(word)):
            raise _no_direction(word)


class Ranking:
    """The vocabulary by a score. A word built from n-grams is not listed, but has the rank it would take."""

    def __init__(
        self, vectors: Vectors, scoring: Callable[[CosinesTo], np.ndarray], left_out: Sequence[str]
    ) -> None:
        self.vectors = vectors
        self.scoring = scoring
        self.scores = scoring(vectors.cosines_to)
        self.left_out = [vectors.spelling(word) for word in left_out]
        self.excluded = rows_among(vectors, left_out)
        self.unranked = np.union1d(np.array(self.excluded, np.intp), vectors.zero_rows)

    @property
    def candidates(self) -> int:
        return len(self.scores) - len(self.unranked)

    def top(self, k: int) -> list[tuple[str, float]]:
        return self.vectors.best(self.scores, k, self.excluded)

    def score(self, word: str) -> float:
        if rows := rows_among(self.vectors, [word]):
            return float(self.scores[rows[0]])
        unit = unit_vectors(self.vectors, [word])
        return float(self.scoring(lambda direction: unit @ unit_rows(direction))[0])

    def rank(self, word: str) -> int | None:
        """1 for the best answer; None for a query word that was left out."""
        if self.vectors.spelling(word) in self.left_out:
            return None
        if not has_direction(self.vectors, word):
            raise _no_direction(word)
        better = self.scores > self.score(word) + TIE
        better[self.unranked] = False
        return 1 + int(better.sum())

    def ties(self, word: str) -> int:
        """How many other candidates share the word's rank."""
        level = np.abs(self.scores - self.score(word)) <= TIE
        level[rows_among(self.vectors, [word])] = level[self.unranked] = False
        return int(level.sum())


def rank_neighbours(vectors: Vectors, word: str) -> Ranking:
    require_structure(vectors)
    return Ranking(vectors, lambda cosines_to: cosines_to(vectors.vector(word)), [word])


def rank_analogy(
    vectors: Vectors, a: str, b: str, c: str, rule: str = "3cosadd", allow_query: bool = False
) -> Ranking:
    require_structure(vectors, (a, b, c))

    def scoring(cosines_to: CosinesTo) -> np.ndarray:
        to_a, to_b, to_c = (cosines_to(vectors.vector(word)) for word in (a, b, c))
        return analogy_scores(to_a, to_b, to_c, rule)

    return Ranking(vectors, scoring, [] if allow_query else [a, b, c])


def rank_sum(vectors: Vectors, terms: Sequence[tuple[float, str]], allow_query: bool = False) -> Ranking:
    """Words by their cosine to a weighted sum of unit vectors."""
    require_structure(vectors)
    weights, words = zip(*terms, strict=True)
    total = np.array(weights) @ unit_vectors(vectors, words)
    if np.linalg.norm(total) < 1e-6:
        raise NoAnswer(
            msg("The terms cancel or are zero: their sum is the zero vector, which has no direction.")
        )
    require_structure(vectors, words)
    return Ranking(vectors, lambda cosines_to: cosines_to(total), [] if allow_query else words)


def odd_one_out(vectors: Vectors, words: Sequence[str]) -> list[tuple[str, float]]:
    """Each word's mean cosine to the others, lowest first."""
    require_structure(vectors, words)
    if len(words) < 3:
        raise NoAnswer(msg("An odd one out needs at least three different words."))
    cosines = cosines_between(vectors, words)
    means = (cosines.sum(axis=1) - cosines.diagonal()) / (len(words) - 1)
    return sorted(zip(words, means.tolist(), strict=True), key=lambda item: item[1])


def offset_cosine(vectors: Vectors, a: str, b: str, c: str, d: str) -> float | None:
    """The cosine of the offsets b − a and d − c, which an analogy takes as parallel. None if one is zero."""
    rows = unit_vectors(vectors, [a, b, c, d])
    first, second = rows[1] - rows[0], rows[3] - rows[2]
    lengths = np.linalg.norm([first, second], axis=1)
    return float(first @ second / lengths.prod()) if lengths.min() > TIE else None


def axis_direction(vectors: Vectors, low: Sequence[str], high: Sequence[str]) -> np.ndarray:
    """The unit vector from the `low` words to the `high` words."""
    if not low or not high:
        raise InputError("An axis needs a word at each end.")
    direction = unit_rows_of(vectors, high).mean(axis=0) - unit_rows_of(vectors, low).mean(axis=0)
    if np.linalg.norm(direction) < 1e-6:
        raise NoAnswer(msg("The two ends of an axis have the same vector, so the axis has no direction."))
    return unit_rows(direction)


def along_axis(vectors: Vectors, words: Sequence[str], low: Sequence[str], high: Sequence[str]) -> np.ndarray:
    """Each word's cosine to the direction from the `low` words to the `high` words."""
    require_structure(vectors, [*words, *low, *high])
    direction = axis_direction(vectors, low, high)
    return unit_rows_of(vectors, words) @ direction
