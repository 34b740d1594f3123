"""Cosine similarity, and an analogy."""

import itertools
import math
import string
import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
from numpy.random import RandomState

from embedcore.classroom.exercises.problem import (
    WORDS,
    Given,
    NumericProblem,
    TextProblem,
    draw_index,
    require_short,
    vectors_table,
)
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.vectors.vectors import Vectors


@cache
def _of_whole_length(dim: int, largest: int) -> np.ndarray:
    """Every vector of whole numbers up to `largest` whose length is whole too, but none on an axis."""
    vectors = np.array(list(itertools.product(range(-largest, largest + 1), repeat=dim)))
    lengths = np.sqrt((vectors**2).sum(axis=1))
    return vectors[(lengths == lengths.round()) & (np.count_nonzero(vectors, axis=1) > 1)]


@dataclass(frozen=True, eq=False)
class Cosine(NumericProblem):
    name = "cosine"
    title = msg("Cosine similarity")
    a: np.ndarray
    b: np.ndarray

    @classmethod
    def draw(cls, rng: RandomState, level: int) -> Self:
        vectors = _of_whole_length(*[(3, 8), (4, 6), (5, 4)][level])
        return cls(vectors[draw_index(rng, len(vectors))], vectors[draw_index(rng, len(vectors))])

    @property
    def text(self) -> str:
        return msg(
            "Compute the cosine similarity of the vectors of “{first}” and “{second}”.",
            first=WORDS[0],
            second=WORDS[1],
        )

    @property
    def given(self) -> list[Given]:
        return [vectors_table(msg("word vectors"), WORDS[:2], np.array([self.a, self.b]))]

    @property
    def lengths(self) -> tuple[int, int]:
        return math.isqrt(self.a @ self.a), math.isqrt(self.b @ self.b)

    @property
    def is_suitable(self) -> bool:
        return abs(self.a @ self.b) < math.prod(self.lengths)  # not parallel, which is easy to guess

    def solve(self) -> float:
        return Vectors(["a", "b"], np.array([self.a, self.b], np.float64)).similarity("a", "b")

    def slips(self) -> dict[str, np.ndarray | float]:
        dot, (first, second), cosine = float(self.a @ self.b), self.lengths, self.answer
        slips: dict[str, np.ndarray | float] = {
            msg("That is the dot product. It must be divided by the two lengths."): dot,
            msg("The dot product is divided by the first length only. Divide by both."): dot / first,
            msg("The dot product is divided by the second length only. Divide by both."): dot / second,
            msg("The square roots are missing from the lengths."): cosine / (first * second),
            msg("The lengths are added. They must be multiplied."): dot / (first + second),
            msg("That is the cosine distance, which is 1 minus the cosine similarity."): 1 - cosine,
        }
        if dot < 0:
            slips[msg("The sign is lost. A cosine is negative when the dot product is.")] = -cosine
        return slips


QUERY = 3  # the words A, B and C


@dataclass(frozen=True, eq=False)
class Analogy(TextProblem):
    """The words are letters, so that their meanings give nothing away."""

    name = "analogy"
    title = msg("An analogy")
    matrix: np.ndarray  # its rows have one length, so scaling them to length 1 changes no ranking

    @classmethod
    def draw(cls, rng: RandomState, level: int) -> Self:
        length, candidates = [(3, 5), (7, 6), (9, 7)][level]
        vectors = _of_whole_length(3, 8)
        vectors = vectors[(vectors**2).sum(axis=1) == length**2]
        return cls(vectors[rng.permutation(len(vectors))[: QUERY + candidates]])

    @property
    def words(self) -> list[str]:
        return list(string.ascii_uppercase[: len(self.matrix)])

    @property
    def length(self) -> int:
        return math.isqrt(self.matrix[0] @ self.matrix[0])

    @property
    def text(self) -> str:
        return msg(
            "The letters stand for words, and every vector has length {length}. A is to B as C is to which "
            "word? Solve the analogy by vector arithmetic and cosine similarity (3CosAdd).",
            length=self.length,
        )

    @property
    def given(self) -> list[Given]:
        return [vectors_table(msg("word vectors"), self.words, self.matrix)]

    @property
    def form(self) -> str:
        return msg("Type one letter.")

    @cached_property
    def vectors(self) -> Vectors:
        return Vectors(self.words, self.matrix.astype(np.float64))

    @property
    def target(self) -> np.ndarray:
        a, b, c = self.matrix[:QUERY]
        return b - a + c

    def _nearest(self, direction: np.ndarray) -> str | None:
        """The candidate nearest a vector, unless several tie."""
        dots = self.matrix[QUERY:] @ direction
        return self.words[QUERY + int(dots.argmax())] if (dots == dots.max()).sum() == 1 else None

    @cached_property
    def answer(self) -> str:
        return self.vectors.analogy("A", "B", "C", k=1)[0][0]

    @property
    def _slips(self) -> list[tuple[str | None, str]]:
        a, b, c = self.matrix[:QUERY]
        return [
            (self._nearest(a - b + c), msg("That word is nearest A − B + C. The offset must be B − A.")),
            (self._nearest(b + c), msg("That word is nearest B + C. The term −A is missing.")),
        ]

    @property
    def mistakes(self) -> dict[str, str]:
        own = msg("The query's own words, A, B and C, are left out of the candidates.")
        return dict.fromkeys(self.words[:QUERY], own) | {word: slip for word, slip in self._slips if word}

    @property
    def is_fair(self) -> bool:
        words = {self._nearest(self.target), *(word for word, _ in self._slips)}
        return None not in words and len(words) == 1 + len(self._slips)

    def read(self, typed: str) -> str:
        word = unicodedata.normalize("NFKC", require_short(typed)).strip(" \t\r\n.。'\"“”‘’").upper()
        if word not in self.words:
            raise InputError("The answer must be one of the letters A to {last}.", last=self.words[-1])
        return word
