"""Each use of a word, described by the vectors of the words around it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from embedcore.text.corpus import Corpus
from embedcore.vectors.linalg import unit_rows

WINDOW, MAX_WORDS = 5, 20_000
SIF_A = 0.01  # a in the weight a / (a + P(w)) of Arora, Liang and Ma
BATCH_USES = 4000
OFFSETS = np.array([*range(-WINDOW, 0), *range(1, WINDOW + 1)])
DISTANCE_WEIGHTS = (1 / np.abs(OFFSETS)).astype(np.float32)


def lengths_of(matrix: np.ndarray) -> np.ndarray:
    """The norms along the last axis, kept above zero for division."""
    return np.maximum(np.sqrt(np.einsum("...d,...d->...", matrix, matrix)), 1e-12)


def context_vocabulary_size(corpus: Corpus) -> int:
    """How many of the most frequent words get a vector."""
    return min(corpus.vocabulary.size_at(corpus.vocabulary.default_min_count), MAX_WORDS)


def sif_weighted(corpus: Corpus, vectors: np.ndarray) -> np.ndarray:
    """The vectors times their smooth inverse frequency, and then a row of zeros for padding."""
    shares = corpus.vocabulary.counts[: len(vectors)] / corpus.token_count
    weighted = np.zeros((len(vectors) + 1, vectors.shape[1]), np.float32)
    weighted[:-1] = vectors * (SIF_A / (SIF_A + shares))[:, None]
    return weighted


@dataclass(frozen=True, eq=False)
class Contexts:
    corpus: Corpus
    weighted: np.ndarray  # (size + 1, dim), as `sif_weighted` gives

    @property
    def size(self) -> int:
        return len(self.weighted) - 1

    def windows(self, positions: np.ndarray) -> np.ndarray:
        """(uses, 2 × WINDOW): the words around each, within its sentence. `size` stands for none."""
        corpus, around = self.corpus, positions[:, None] + OFFSETS
        sentences = corpus.sentence_of(positions)[:, None]
        inside = (around >= corpus.offsets[sentences]) & (around < corpus.offsets[sentences + 1])
        return np.where(inside, np.minimum(corpus.tokens.take(around, mode="clip"), self.size), self.size)

    def sums(self, windows: np.ndarray) -> np.ndarray:
        starts = np.arange(0, windows.size + 1, len(OFFSETS))
        weights = np.tile(DISTANCE_WEIGHTS, len(windows))
        return (
            sparse.csr_array((weights, windows.ravel(), starts), (len(windows), self.size + 1))
            @ self.weighted
        )

    def uses(self, positions: np.ndarray) -> np.ndarray:
        """(uses, dim): the weighted mean of the vectors around each, at unit length."""
        return unit_rows(self.sums(self.windows(positions)))

    def totals(
        self, positions: np.ndarray, weights: np.ndarray, owners: np.ndarray, count: int
    ) -> np.ndarray:
        """(count, dim): the weighted sum of the uses that each owner has."""
        totals = np.zeros((count, self.weighted.shape[1]))
        for part in batch_slices(len(positions)):
            sums = self.sums(self.windows(positions[part]))
            gather = (weights[part] / lengths_of(sums), owners[part], np.arange(len(sums) + 1))
            totals += sparse.csc_array(gather, (count, len(sums))) @ sums
        return totals

    def along(self, positions: np.ndarray, directions: np.ndarray) -> np.ndarray:
        """(uses, directions): each use's dot product with each."""
        parts = batch_slices(len(positions))
        return np.concatenate([np.einsum("ud,kd->uk", self.uses(positions[p]), directions) for p in parts])


def unit_weights(units: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each use's unit, renumbered from 0, and its weight. `shares` is 1 over its number of copies.

    A document that repeats a word mostly repeats its context, so n uses in one unit count as √n.
    """
    places = np.unique(units, return_inverse=True)[1]
    counts = np.bincount(places, shares).clip(min=1)
    return places, (counts**-0.5).astype(np.float32)[places] * shares


def batch_slices(count: int) -> Iterator[slice]:
    """Batches of uses, which bound the memory for a frequent word."""
    return (slice(start, start + BATCH_USES) for start in range(0, count, BATCH_USES))
