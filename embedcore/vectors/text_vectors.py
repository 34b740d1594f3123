"""One vector for a whole text: the mean of its words', with frequent words weighted down."""

import itertools
from array import array
from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
from scipy import sparse

from embedcore.limits import require_cells
from embedcore.messages import msg
from embedcore.text.cutting import prepared_tokens
from embedcore.text.preparation import Preparation
from embedcore.text.vocabulary import find_word
from embedcore.vectors.table import WordTable, dense

SMOOTHING = 1e-3  # a, in Arora, Liang and Ma (2017)
AS_TYPED = Preparation(lowercase=False)  # for vectors that do not say how their text was prepared


def word_weights(vectors: WordTable) -> np.ndarray:
    """a / (a + P(w)); or 1, for vectors that have no counts."""
    counts = vectors.origin.counts
    if counts is None or not counts.any():
        return np.ones(len(vectors))
    return SMOOTHING / (SMOOTHING + counts / counts.sum())


def row_finder(vectors: WordTable) -> Callable[[str], int]:
    """It gives -1 for an unknown word."""
    return cache(lambda word: -1 if (row := find_word(vectors.index, word)) is None else row)


def weighted_bags(vectors: WordTable, rows: np.ndarray, offsets: np.ndarray) -> sparse.csr_array:
    """(texts, words), whose product with the matrix is each text's mean. Rows of -1 are left out."""
    known = rows >= 0
    offsets = np.concatenate([[0], np.cumsum(known)])[offsets]
    lengths, rows = np.diff(offsets), rows[known]
    shares = (word_weights(vectors)[rows] / np.repeat(lengths, lengths)).astype(vectors.matrix.dtype)
    return sparse.csr_array((shares, rows, offsets), shape=(len(lengths), len(vectors)))


def embed(vectors: WordTable, texts: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    """A row for each text, and the numbers of the texts that have no known word."""
    preparation = vectors.origin.preparation or AS_TYPED
    words = [prepared_tokens(text, preparation) for text in texts]
    if vectors.is_sparse:
        advice = msg("Embed fewer texts at once, or use dense vectors such as svd.")
        require_cells(len(words), vectors.dim, advice, msg("A row for each text would be too large."))
    rows = np.asarray(array("i", map(row_finder(vectors), itertools.chain.from_iterable(words))))
    bags = weighted_bags(vectors, rows, np.cumsum([0, *map(len, words)]))
    return dense(bags @ vectors.matrix), np.flatnonzero(np.diff(bags.indptr) == 0)
