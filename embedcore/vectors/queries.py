"""Questions to ask of vectors, beyond a word's neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.errors import InputError, Unsuited
from embedcore.messages import msg
from embedcore.vectors.table import Matrix, dense
from embedcore.vectors.vectors import Vectors, analogy_scores

TIE = 1e-6  # scores this close differ only by rounding


class NoAnswer(Unsuited):
    """No word is at fault, but the question has no answer in these vectors."""


def require_structure(vectors: Vectors) -> None:
    if vectors.is_orthogonal:
        raise NoAnswer(
            msg(
                "No two of these words share a dimension, as with one-hot vectors, so every answer ties at 0."
            )
        )


def unit_rows_of(vectors: Vectors, words: Sequence[str]) -> Matrix:
    """Sparse if the vectors are, so a list may have any length."""
    return vectors.unit_rows([vectors.row(word) for word in words])


def unit_vectors(vectors: Vectors, words: Sequence[str]) -> np.ndarray:
    return dense(unit_rows_of(vectors, words))


@dataclass(frozen=True, eq=False)
class Ranking:
    vectors: Vectors
    scores: np.ndarray
    excluded: list[int]

    @property
    def candidates(self) -> int:
        return len(self.scores) - len(set(self.excluded))

    def top(self, k: int) -> list[tuple[str, float]]:
        return self.vectors.best(self.scores, k, self.excluded)

    def score(self, word: str) -> float:
        return float(self.scores[self.vectors.row(word)])

    def rank(self, word: str) -> int | None:
        """1 for the best answer; None for a query word that was left out."""
        row = self.vectors.row(word)
        if row in self.excluded:
            return None
        better = self.scores > self.scores[row] + TIE
        better[self.excluded] = False
        return 1 + int(better.sum())

    def ties(self, word: str) -> int:
        """How many other candidates share the word's rank."""
        row = self.vectors.row(word)
        level = np.abs(self.scores - self.scores[row]) <= TIE
        level[[row, *self.excluded]] = False
        return int(level.sum())


def rank_neighbours(vectors: Vectors, word: str) -> Ranking:
    require_structure(vectors)
    return Ranking(vectors, vectors.cosines_to(vectors.vector(word)), [vectors.row(word)])


def rank_analogy(
    vectors: Vectors, a: str, b: str, c: str, rule: str = "3cosadd", allow_query: bool = False
) -> Ranking:
    require_structure(vectors)
    to_a, to_b, to_c = (vectors.cosines_to(vectors.vector(word)) for word in (a, b, c))
    excluded = [] if allow_query else [vectors.row(word) for word in (a, b, c)]
    return Ranking(vectors, analogy_scores(to_a, to_b, to_c, rule), excluded)


def rank_sum(vectors: Vectors, terms: Sequence[tuple[float, str]], allow_query: bool = False) -> Ranking:
    """Words by their cosine to a weighted sum of unit vectors."""
    require_structure(vectors)
    weights, words = zip(*terms, strict=True)
    total = np.array(weights) @ unit_vectors(vectors, words)
    if np.linalg.norm(total) < 1e-6:
        raise NoAnswer(
            msg("The terms cancel or are zero: their sum is the zero vector, which has no direction.")
        )
    return Ranking(
        vectors, vectors.cosines_to(total), [] if allow_query else [vectors.row(word) for word in words]
    )


def odd_one_out(vectors: Vectors, words: Sequence[str]) -> list[tuple[str, float]]:
    """Each word's mean cosine to the others, lowest first."""
    require_structure(vectors)
    if len(words) < 3:
        raise NoAnswer(msg("An odd one out needs at least three different words."))
    cosines = vectors.cosine_table([vectors.row(word) for word in words])
    means = (cosines.sum(axis=1) - cosines.diagonal()) / (len(words) - 1)
    return sorted(zip(words, means.tolist(), strict=True), key=lambda item: item[1])


def arrow_cosine(vectors: Vectors, a: str, b: str, c: str, d: str) -> float | None:
    """Of the arrows a → b and c → d, which an analogy takes to be parallel. None if one has no length."""
    rows = unit_vectors(vectors, [a, b, c, d])
    first, second = rows[1] - rows[0], rows[3] - rows[2]
    lengths = np.linalg.norm([first, second], axis=1)
    return float(first @ second / lengths.prod()) if lengths.min() > TIE else None


def along_axis(vectors: Vectors, words: Sequence[str], low: Sequence[str], high: Sequence[str]) -> np.ndarray:
    """Each word's cosine to the direction from the `low` words to the `high` words."""
    require_structure(vectors)
    if not low or not high:
        raise InputError("An axis needs a word at each end.")
    direction = unit_rows_of(vectors, high).mean(axis=0) - unit_rows_of(vectors, low).mean(axis=0)
    if np.linalg.norm(direction) < 1e-6:
        raise NoAnswer(msg("The two ends of an axis point the same way, so it has no direction."))
    return unit_rows_of(vectors, words) @ direction / np.linalg.norm(direction)
