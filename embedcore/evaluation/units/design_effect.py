"""How much more alike a word's contexts are within clusters of documents than between them.

The measure is Kish's design effect: the variance of a word's mean context when whole clusters are sampled,
over its variance when single documents are. It is 1 if the documents of a cluster are independent.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from embedcore.evaluation.context_vectors import (
    Contexts,
    context_vocabulary_size,
    sif_weighted,
    unit_weights,
)
from embedcore.text.corpus import Corpus
from embedcore.vectors.linalg import unit_rows

DIM = 32  # of random word vectors, which keep the overlap of two contexts and need no training
MIN_COUNT, MIN_WORDS = 30, 100  # the sample is of words this frequent, or else of the commonest
MAX_USES_PER_WORD, MIN_USES, MAX_USES = 1000, 20_000, 200_000


class DesignEffects(NamedTuple):
    """A design effect for each sampled word, as its variance over the variance expected by chance."""

    observed: np.ndarray
    expected: np.ndarray

    @property
    def mean(self) -> float:
        return float(self.observed.sum() / total) if (total := self.expected.sum()) > 1e-3 else 1.0

    def error_beside(self, other: "DesignEffects") -> float:
        """The standard error of the difference between the two means, from the spread over words."""
        ours, theirs = (
            (own.observed - own.mean * own.expected) / max(own.expected.sum(), 1e-3) for own in (self, other)
        )
        return float(np.linalg.norm(ours - theirs))


def group_ids(*labels: np.ndarray) -> np.ndarray:
    """A number from 0 for each combination of labels, in rising order of those."""
    numbers = np.zeros(len(labels[0]), np.int64)
    for own in labels:
        numbers = np.unique(numbers * (int(own.max(initial=0)) + 1) + own, return_inverse=True)[1]
    return numbers


def _totals(owners: np.ndarray, rows: np.ndarray) -> np.ndarray:
    shape = int(owners.max()) + 1, len(owners)
    return (
        sparse.csc_array((np.ones(len(owners), np.float32), owners, np.arange(len(owners) + 1)), shape) @ rows
    )


def _sampled_uses(corpus: Corpus) -> np.ndarray:
    """Positions of the uses of words from all over the range of frequencies."""
    counts, random = corpus.vocabulary.counts, np.random.default_rng(0)
    words = random.permutation(min(max(corpus.vocabulary.size_at(MIN_COUNT), MIN_WORDS), len(counts)))
    room = np.clip(corpus.token_count // 4, MIN_USES, MAX_USES)
    words = words[np.cumsum(counts[words].clip(max=MAX_USES_PER_WORD)) <= room]
    chances = np.zeros(len(counts), np.float32)
    chances[words] = MAX_USES_PER_WORD / counts[words].clip(min=1)
    positions = np.flatnonzero((chances > 0)[corpus.tokens])
    return positions[random.random(len(positions), np.float32) < chances[corpus.tokens[positions]]]


class ContextSample:
    """Measures design effects on a sample of words. Labels are given for each document."""

    def __init__(self, corpus: Corpus, offsets: np.ndarray, owners: np.ndarray, shares: np.ndarray) -> None:
        """Document i starts at token `offsets[i]`, and counts as `shares[i]` of document `owners[i]`."""
        vectors = np.random.default_rng(0).standard_normal((context_vocabulary_size(corpus), DIM), np.float32)
        contexts, positions = (
            Contexts(corpus, sif_weighted(corpus, unit_rows(vectors))),
            _sampled_uses(corpus),
        )
        documents, words = np.searchsorted(offsets, positions, "right") - 1, corpus.tokens[positions]
        rows, weights = unit_weights(words * np.int64(len(owners)) + owners[documents], shares[documents])
        # There is one row for each word in each document.
        self.words, self.documents = np.zeros((2, int(rows.max(initial=0)) + 1), np.int64)
        self.words[rows], self.documents[rows] = group_ids(words), owners[documents]
        self.weights = np.bincount(rows, weights, len(self.words)).clip(min=1e-9).astype(np.float32)
        self.sums = contexts.totals(positions, weights, rows, len(self.words)).astype(np.float32)

    def within(self, strata: np.ndarray) -> "Residuals":
        """The contexts' residuals from each word's mean in each stratum."""
        return Residuals(self, group_ids(self.words, strata[self.documents]))


class Residuals:
    def __init__(self, sample: ContextSample, cells: np.ndarray) -> None:
        self.sample, self.cells = sample, cells
        self.parts = sample.weights / np.bincount(cells, sample.weights).astype(np.float32)[cells]
        self.residuals = sample.sums - self.parts[:, None] * _totals(cells, sample.sums)[cells]
        self.squares = np.einsum("ud,ud->u", self.residuals, self.residuals)
        self.cell_squares = np.bincount(cells, self.squares)[cells]
        self.word_squares = np.bincount(sample.words, self.squares).clip(min=1e-3)
        self.alone = self._expected(np.arange(len(cells))) / self.word_squares

    def _expected(self, owners: np.ndarray) -> np.ndarray:
        """Each word's sum of squares over clusters of independent rows, less what the cells' means take."""
        parts = np.bincount(owners, self.parts)[owners]
        return np.bincount(
            self.sample.words, self.squares * (1 - 2 * parts) + self.parts * parts * self.cell_squares
        )

    def effects(self, clusters: np.ndarray) -> DesignEffects:
        owners = group_ids(self.cells * (int(clusters.max()) + 1) + clusters[self.sample.documents])
        totals, words = _totals(owners, self.residuals), np.zeros(int(owners.max()) + 1, np.int64)
        words[owners] = self.sample.words
        observed = np.bincount(words, np.einsum("cd,cd->c", totals, totals)) * self.alone
        return DesignEffects(observed / self.word_squares, self._expected(owners) / self.word_squares)
