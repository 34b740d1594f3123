"""What every method returns, and every view takes."""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from embedcore.arguments import FLAT_NUMBERS, LIST, NUMBERS, STRING, WHOLE_NUMBER, instance_of
from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg, sentences
from embedcore.text.vocabulary import find_word
from embedcore.vectors.spellings import spelling_hint
from embedcore.vectors.table import Matrix, WordTable, dense
from embedcore.vectors.writers.saving import save_vectors

ANALOGY_RULES = ("3cosadd", "3cosmul")


def analogy_scores(to_a: Any, to_b: Any, to_c: Any, rule: str) -> np.ndarray:
    """Score candidates for "a is to b as c is to ?" from their cosines to a, b and c."""
    if rule == "3cosadd":
        scores = to_b - to_a
        scores += to_c  # in place, as the Google set calls this thousands of times
        return scores
    if rule == "3cosmul":  # Levy and Goldberg (2014), with cosines moved into [0, 1]
        return (1 + to_b) * (1 + to_c) / (2 * (1 + to_a) + 4e-6)
    raise unknown_choice(msg("analogy rule"), rule, ANALOGY_RULES)


class Vectors(WordTable):
    """Words and a dense or sparse matrix with one row for each. Treat both as read-only."""

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    def __repr__(self) -> str:
        return (
            f"<Vectors {self.origin.method}: {len(self):,} words × {self.dim:,} dimensions>"  # not translated
        )

    @cached_property
    def norms(self) -> np.ndarray:
        if self.is_sparse:
            squares = self.matrix.astype(np.float64).power(2).sum(axis=1)
        else:
            squares = np.einsum("ij,ij->i", self.matrix, self.matrix, dtype=np.float64)
        return np.sqrt(squares).astype(self.matrix.dtype)

    @cached_property
    def _inverse_norms(self) -> np.ndarray:
        return np.divide(1, self.norms, out=np.zeros_like(self.norms), where=self.norms > 0)

    @cached_property
    def is_orthogonal(self) -> bool:
        """Whether no two words share a column, as with one-hot vectors: every cosine is then 0."""
        return self.nonzeros <= self.dim and bool((self.matrix != 0).sum(axis=0).max() <= 1)

    def find(self, word: str) -> int | None:
        STRING.require(word=word)
        row = find_word(self.index, word)
        if row is not None or (word.isascii() and word.isalnum()):
            return row
        row = find_word(self.index, unicodedata.normalize("NFC", word))
        if row is None and self.origin.preparation:
            from embedcore.text.cutting import prepared_word  # here, so that training runs without it

            return self.index.get(prepared_word(word, self.origin.preparation) or "")
        return row

    def row(self, word: str) -> int:
        """The word's row, or an InputError that offers close spellings."""
        row = self.find(word)
        if row is None:
            hint = spelling_hint(self.words, word)
            raise InputError(sentences(msg("{word!r} is not in the vocabulary.", word=str(word)), hint))
        return row

    def vector(self, word: str) -> np.ndarray:
        return dense(self.matrix[[self.row(word)]])[0]

    def unit_rows(self, rows: Sequence[int] | np.ndarray) -> Matrix:
        """These rows at length 1, still sparse if the matrix is. A zero row stays zero."""
        NUMBERS.require(rows=rows)
        rows = np.asarray(rows, dtype=np.intp)
        scaled = self.matrix[rows] * self._inverse_norms[rows, None]
        return scaled.tocsr() if self.is_sparse else scaled

    def cosines_to(self, direction: np.ndarray) -> np.ndarray:
        """Every word's cosine to one dense vector."""
        FLAT_NUMBERS.require(direction=direction)
        unit = direction / (np.linalg.norm(direction) or 1)
        return (self.matrix @ unit.astype(self.matrix.dtype)) * self._inverse_norms

    def cosine_table(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        unit = self.unit_rows(rows)
        return dense(unit @ unit.T)

    def best(self, scores: np.ndarray, k: int, exclude: Iterable[int] = ()) -> list[tuple[str, float]]:
        """The k words that score highest, ties in vocabulary order."""
        FLAT_NUMBERS.require(scores=scores)
        WHOLE_NUMBER.require(k=k)
        LIST.require(exclude=exclude)
        if k < 1:
            raise InputError("k must be at least 1, not {k}.", k=k)
        scores = np.asarray(scores)
        excluded = set(exclude)
        wanted = min(int(k) + len(excluded), len(scores))
        rows = np.flatnonzero(scores >= np.partition(scores, -wanted)[-wanted])
        rows = rows[np.argsort(-scores[rows], kind="stable")[:wanted]]
        return [(self.words[row], float(scores[row])) for row in rows if row not in excluded][:k]

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two words; 0 if either is a zero vector."""
        STRING.require(first=first, second=second)
        return float(np.clip(self.cosine_table([self.row(first), self.row(second)])[0, 1], -1, 1))

    def neighbours(self, word: str, k: int = 10) -> list[tuple[str, float]]:
        """The nearest words by cosine. Empty where all other words tie at 0, as one-hot vectors do."""
        WHOLE_NUMBER.require(k=k)
        row = self.row(word)
        cosines = self.cosines_to(self.vector(word))
        cosines[row] = 0
        return self.best(cosines, k, [row]) if cosines.any() else []

    def analogy(self, a: str, b: str, c: str, k: int = 10) -> list[tuple[str, float]]:
        """`a` is to `b` as `c` is to ...: the words nearest b − a + c, without those three."""
        STRING.require(a=a, b=b, c=c)
        WHOLE_NUMBER.require(k=k)
        rows = [self.row(word) for word in (a, b, c)]
        unit_a, unit_b, unit_c = dense(self.unit_rows(rows))
        cosines = self.cosines_to(unit_b - unit_a + unit_c)
        cosines[rows] = 0
        return self.best(cosines, k, rows) if cosines.any() else []

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write to a file, in the format that its suffix names."""
        save_vectors(self, path)


VECTORS = instance_of(
    Vectors, msg("{name} must be Vectors, not {given}: make them with train, load_vectors or Vectors.")
)
