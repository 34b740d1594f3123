"""Continued training: the vocabulary is the union, and the earlier words move slowly.

Only the corpus's words are trained. A small corpus needs many passes to teach a new word, and so many would
overwrite the known ones, which therefore take only a share of each step.
"""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np
from scipy import sparse

from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import Vocabulary
from embedcore.training.loop import Trainer
from embedcore.vectors.linalg import unit_rows
from embedcore.vectors.spellings import row_in_any_case
from embedcore.vectors.vectors import Vectors

PASSES = 3.0  # how many passes' worth a known word learns, at the usual number of epochs
LENGTH = 3.0  # about that of a trained vector, which the learning rate suits


class TablesTrainer(Trainer, Protocol):
    def tables(self) -> tuple[np.ndarray, np.ndarray]:
        """Copies of V (words, dim) and U (words, offsets, dim)."""

    def set_tables(self, V: np.ndarray, U: np.ndarray) -> None: ...


@dataclass(frozen=True, eq=False)
class WarmStart:
    """Earlier vectors, matched to the vocabulary of a new corpus."""

    earlier: Vectors
    vocabulary: Vocabulary
    share: float  # of each step, for a known word

    @cached_property
    def rows(self) -> np.ndarray:
        """The earlier row that each word of the corpus starts from, in any case, or -1."""
        found = (row_in_any_case(self.earlier, word) for word in self.vocabulary.words)
        return np.array([-1 if row is None else row for row in found])

    @cached_property
    def known(self) -> np.ndarray:
        """A zero vector holds nothing to keep, so its word is learned as a new one."""
        return (self.rows >= 0) & (self.earlier.norms[self.rows] > 0)

    @cached_property
    def replaced(self) -> np.ndarray:
        """The earlier row that each word of the corpus takes over, or -1.

        In a lower-cased corpus mr is the earlier Mr. A corpus with capitals tells them apart, so keeps both.
        """
        words = self.vocabulary.words
        if all(word == word.lower() for word in words):
            return self.rows
        return np.array([self.earlier.index.get(word, -1) for word in words])

    @cached_property
    def outside(self) -> np.ndarray | None:
        """The earlier run's U, if the earlier vectors are its V."""
        origin = self.earlier.origin
        return origin.outside if origin.settings.get("output") == "v" else None

    def without_outside(self) -> Self:
        earlier = self.earlier
        return replace(
            self, earlier=Vectors(earlier.words, earlier.matrix, replace(earlier.origin, outside=None))
        )

    @cached_property
    def scale(self) -> float:
        """The factor that brings imported vectors, of any length, to about LENGTH."""
        lengths = self.earlier.norms[self.rows[self.known] if self.known.any() else slice(None)]
        return 1.0 if self.outside is not None or not lengths.any() else LENGTH / lengths[lengths > 0].mean()

    @cached_property
    def _earlier_rows(self) -> np.ndarray:
        """Of each word of the union, or -1. The corpus's come first, where maps and snapshots look."""
        return np.append(self.replaced, np.setdiff1d(np.arange(len(self.earlier)), self.replaced))

    @cached_property
    def words(self) -> list[str]:
        earlier, own = self.earlier.words, self.vocabulary.words
        return [own[i] if row < 0 else earlier[row] for i, row in enumerate(self._earlier_rows.tolist())]

    @cached_property
    def counts(self) -> np.ndarray | None:
        if (earlier := self.earlier.origin.counts) is None:  # the new text's alone would mislead
            return None
        counts = np.where(self._earlier_rows >= 0, earlier[self._earlier_rows], 0)
        counts[: len(self.vocabulary)] += self.vocabulary.counts
        return counts

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(self.earlier.digest.encode())
        for array in (self.outside, self.earlier.origin.counts):
            digest.update(b"|" if array is None else np.ascontiguousarray(array).data)
        return digest.hexdigest()[:24]

    def merged(self, earlier: np.ndarray, trained: np.ndarray, limit: int | None = None) -> np.ndarray:
        """A row for each word of the union."""
        matrix = earlier[self._earlier_rows[:limit]].astype(np.float32, copy=False)
        matrix[: len(trained)] = trained[:limit]
        return matrix


class WarmStartTrainer:
    """Wraps a trainer of the corpus's words, scales down known words' steps, and returns the union."""

    def __init__(self, trainer: TablesTrainer, start: WarmStart, corpus: Corpus, window: int) -> None:
        self._trainer, self._start = trainer, start
        self.items, self.items_per_step = trainer.items, trainer.items_per_step
        self.tokens, self.device = trainer.tokens, trainer.device
        known, rows = start.known, start.rows[start.known]
        self._V, self._U = trainer.tables()
        self._V[known] = start.earlier.matrix[rows] * start.scale
        self._V[~known] += _init_from_contexts(corpus, self._V, known, window)
        if start.outside is not None:
            self._U[known] = start.outside[rows, None]
        self._shares = np.where(known, start.share, 1).astype(np.float32)[:, None]
        # Under CBOW a new word, being the only one free to move, would grow far longer than the rest.
        lengths = np.linalg.norm(self._V[known], axis=1)
        self._longest = np.percentile(lengths, 90) if lengths.any() else np.inf
        trainer.set_tables(self._V, self._U)

    def step(self, items: np.ndarray, lr: float) -> tuple[float, float]:
        result = self._trainer.step(items, lr)
        V, U = self._trainer.tables()
        self._V += self._shares * (V - self._V)
        new = ~self._start.known
        self._V[new] /= np.maximum(np.linalg.norm(self._V[new], axis=1, keepdims=True) / self._longest, 1)
        self._U = U if self._start.outside is None else self._U + self._shares[:, None] * (U - self._U)
        self._trainer.set_tables(self._V, self._U)
        return result

    def embeddings(self, limit: int | None = None) -> np.ndarray:
        return self._start.merged(self._start.earlier.matrix, self._V / np.float32(self._start.scale), limit)

    def trained(self) -> tuple[np.ndarray, Any]:
        """V, and U if the earlier vectors had one: the other words would have none."""
        outside = self._start.outside
        return self.embeddings(), None if outside is None else self._start.merged(outside, self._U.mean(1))


def _init_from_contexts(corpus: Corpus, V: np.ndarray, known: np.ndarray, window: int) -> np.ndarray:
    """Initial vectors of new words: the direction of their mean context, relative to the corpus's."""
    words, tokens = len(V), corpus.tokens
    counts = corpus.vocabulary.counts
    weights = np.zeros(len(counts), np.float32)
    weights[:words] = known * 1e-3 / (1e-3 + counts[:words] / corpus.token_count)
    if not weights.any():
        return np.zeros_like(V[~known])
    places = np.flatnonzero(np.pad(~known, (0, len(counts) - words))[tokens])
    sentences = corpus.sentence_of(places)
    around = sparse.csr_array((words, len(counts)), dtype=np.float32)
    for offset in (*range(-window, 0), *range(1, window + 1)):
        at = places + offset
        inside = (at >= corpus.offsets[sentences]) & (at < corpus.offsets[sentences + 1])
        new, context = tokens[places[inside]], tokens[at[inside]]
        around += sparse.csr_array((weights[context], (new, context)), shape=around.shape)
    usual = np.average(V, axis=0, weights=weights[:words] * counts[:words])
    apart = around[np.flatnonzero(~known)][:, :words] @ (V - usual)
    spread = np.linalg.norm(V[known] - usual, axis=1).mean()
    return np.where(apart.any(axis=1)[:, None], usual + spread * unit_rows(apart), 0).astype(np.float32)
