"""One vector for a whole text: the mean of its words', with frequent words weighted down."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from embedcore.messages import msg
from embedcore.resources.limits import require_cells
from embedcore.text.preparation import Preparation
from embedcore.text.segmentation import prepared_tokens
from embedcore.vectors.spellings import find_row
from embedcore.vectors.word_table import Matrix, WordTable, dense, matrix_bytes

SMOOTHING = 1e-3  # a, in Arora, Liang and Ma (2017)
AS_TYPED = Preparation(lowercase=False)  # for vectors that do not say how their text was prepared


def word_weights(vectors: WordTable) -> np.ndarray:
    """a / (a + P(w)); or 1, for vectors that have no counts."""
    counts = vectors.origin.counts
    if counts is None or not counts.any():
        return np.ones(len(vectors))
    return SMOOTHING / (SMOOTHING + counts / counts.sum())


class TextAverager:
    """Averages texts that are given as places in `words`. With n-grams, the unseen words count too."""

    def __init__(self, vectors: WordTable, words: Sequence[str]) -> None:
        self.matrix = vectors.matrix
        rows = [find_row(vectors, word) for word in words]
        self.built = np.zeros((0, vectors.dim), vectors.matrix.dtype)
        self.rows = np.array([-1 if row is None else row for row in rows], np.intp)  # -1: it has no vector
        if subwords := vectors.origin.subwords:
            unseen = np.flatnonzero(self.rows < 0)
            keeps_case = vectors.origin.preparation or subwords.has_capitals
            built = subwords.build([words[i] if keeps_case else words[i].lower() for i in unseen.tolist()])
            is_built = built.any(axis=1)
            self.built = built[is_built]
            self.rows[unseen[is_built]] = len(vectors) + np.arange(len(self.built))
        # An unseen word is as rare as can be, so it keeps its whole weight.
        self.weights = np.pad(word_weights(vectors), (0, len(self.built)), constant_values=1)

    @property
    def nbytes(self) -> int:
        return matrix_bytes(self.matrix) + self.rows.nbytes + self.weights.nbytes + self.built.nbytes

    def means(self, tokens: np.ndarray, offsets: np.ndarray) -> tuple[Matrix, np.ndarray]:
        """A row for each text, and how many of its tokens have a vector."""
        rows, size, matrix = self.rows[tokens], self.matrix.shape[0], self.matrix
        known = rows >= 0
        offsets = np.concatenate([[0], np.cumsum(known)])[offsets]
        lengths, rows = np.diff(offsets), rows[known]
        shares = (self.weights[rows] / np.repeat(lengths, lengths)).astype(matrix.dtype)
        bags = sparse.csr_array((shares, rows, offsets), shape=(len(lengths), len(self.weights)))
        if not len(self.built):
            return bags @ matrix, lengths
        return bags[:, :size] @ matrix + bags[:, size:] @ self.built, lengths


def embed(vectors: WordTable, texts: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    """A row for each text, and the numbers of the texts that have no known word."""
    preparation = vectors.origin.preparation or AS_TYPED
    words = [prepared_tokens(text, preparation) for text in texts]
    if vectors.is_sparse:
        advice = msg("Embed fewer texts at once, or use dense vectors such as svd.")
        require_cells(len(words), vectors.dim, advice, msg("The matrix of text vectors would be too large."))
    places: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    tokens = np.asarray(array("i", map(places.__getitem__, itertools.chain.from_iterable(words))))
    means, lengths = TextAverager(vectors, list(places)).means(tokens, np.cumsum([0, *map(len, words)]))
    return dense(means), np.flatnonzero(lengths == 0)
