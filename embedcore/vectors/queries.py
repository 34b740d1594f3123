"""Questions to ask of vectors, beyond a word's neighbours."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.errors import InputError
from embedcore.vectors.table import dense
from embedcore.vectors.vectors import Vectors, analogy_scores

TERM = re.compile(r"(?:(\d+\.?\d*|\.\d+)\s*[*×]\s*)?(.+)")


def require_structure(vectors: Vectors) -> None:
    if vectors.is_orthogonal:
        raise InputError(
            "No two of these words share a dimension, as with one-hot vectors, so every answer ties at 0."
        )


def unit_vectors(vectors: Vectors, words: Sequence[str]) -> np.ndarray:
    return dense(vectors.unit_rows([vectors.row(word) for word in words]))


@dataclass(frozen=True, eq=False)
class Ranking:
    vectors: Vectors
    scores: np.ndarray
    excluded: list[int]

    def top(self, k: int) -> list[tuple[str, float]]:
        return self.vectors.best(self.scores, k, self.excluded)

    def rank(self, word: str) -> int | None:
        """1 for the best answer; None for a query word that was left out."""
        row = self.vectors.row(word)
        if row in self.excluded:
            return None
        better = self.scores > self.scores[row]
        better[self.excluded] = False
        return 1 + int(better.sum())


def rank_analogy(
    vectors: Vectors, a: str, b: str, c: str, rule: str = "3cosadd", allow_query: bool = False
) -> Ranking:
    require_structure(vectors)
    to_a, to_b, to_c = (vectors.cosines_to(vectors.vector(word)) for word in (a, b, c))
    excluded = [] if allow_query else [vectors.row(word) for word in (a, b, c)]
    return Ranking(vectors, analogy_scores(to_a, to_b, to_c, rule), excluded)


def parse_sum(text: str, vectors: Vectors) -> list[tuple[float, str]]:
    """`king - man + 0.5*woman` as (weight, word) terms. It is only ever split, never run as code.

    A sign within a word of the vocabulary, as in e-mail, stays in the word.
    """
    pieces: list[str] = []
    for chunk in text.replace("−", "-").split():
        pieces += [chunk] if chunk in vectors and len(chunk) > 1 else filter(None, re.split(r"([+-])", chunk))
    terms: list[tuple[float, list[str]]] = [(1.0, [])]
    for piece in pieces:
        if piece not in ("+", "-"):
            terms[-1][1].append(piece)
        elif terms[-1][1]:
            terms.append((float(f"{piece}1"), []))
        else:
            terms[-1] = (terms[-1][0] * float(f"{piece}1"), [])
    parsed = []
    for sign, words in terms:
        if not (match := TERM.fullmatch(" ".join(words))):
            raise InputError("Write words joined by + and -, such as king - man + woman. A word is missing.")
        if " " in match[2] and match[2] not in vectors:
            raise InputError(f"Put + or - between the words of {match[2]!r}.")
        parsed.append((sign * min(float(match[1] or 1), 1e6), match[2]))
    return parsed


def rank_sum(vectors: Vectors, terms: Sequence[tuple[float, str]], allow_query: bool = False) -> Ranking:
    """Words by their cosine to a weighted sum of unit vectors."""
    require_structure(vectors)
    weights, words = zip(*terms, strict=True)
    total = np.array(weights) @ unit_vectors(vectors, words)
    if np.linalg.norm(total) < 1e-6:
        raise InputError("The terms cancel: their sum is the zero vector, which has no direction.")
    return Ranking(
        vectors, vectors.cosines_to(total), [] if allow_query else [vectors.row(word) for word in words]
    )


def odd_one_out(vectors: Vectors, words: Sequence[str]) -> list[tuple[str, float]]:
    """Each word's mean cosine to the others, lowest first."""
    require_structure(vectors)
    if len(words) < 3:
        raise InputError("An odd one out needs at least three different words.")
    cosines = vectors.cosine_table([vectors.row(word) for word in words])
    means = (cosines.sum(axis=1) - cosines.diagonal()) / (len(words) - 1)
    return sorted(zip(words, means.tolist(), strict=True), key=lambda item: item[1])


def along_axis(vectors: Vectors, words: Sequence[str], low: Sequence[str], high: Sequence[str]) -> np.ndarray:
    """Each word's cosine to the direction from the `low` words to the `high` words."""
    require_structure(vectors)
    if not low or not high:
        raise InputError("An axis needs a word at each end.")
    direction = unit_vectors(vectors, high).mean(axis=0) - unit_vectors(vectors, low).mean(axis=0)
    if np.linalg.norm(direction) < 1e-6:
        raise InputError("The two ends of an axis are the same, so it has no direction.")
    return unit_vectors(vectors, words) @ direction / np.linalg.norm(direction)
