"""A small search engine: documents and a query become vectors, and cosine ranks them."""

from collections.abc import Sequence

import numpy as np

from embedcore.counts.weighting import idf, tf
from embedcore.vectors.table import dense
from embedcore.vectors.vectors import Vectors, has_direction, unit_rows_of

Words = Sequence[str]


def _cosines(rows: np.ndarray) -> np.ndarray:
    """The last row's cosine to each of the others; 0 for an empty row."""
    unit = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)
    return unit[:-1] @ unit[-1]


def bags(texts: Sequence[Words]) -> tuple[list[str], np.ndarray]:
    """Each text as the sum of its words' one-hot vectors."""
    words = list(dict.fromkeys(word for text in texts for word in text))
    column = {word: j for j, word in enumerate(words)}
    counts = np.zeros((len(texts), len(words)))
    for i, text in enumerate(texts):
        np.add.at(counts[i], [column[word] for word in text], 1)
    return words, counts


def by_counts(documents: Sequence[Words], query: Words) -> np.ndarray:
    return _cosines(bags([*documents, query])[1])


def by_tfidf(documents: Sequence[Words], query: Words) -> np.ndarray:
    counts = bags([*documents, query])[1]
    return _cosines(tf(counts) * idf(np.count_nonzero(counts[:-1], axis=0), len(documents)))


def by_vectors(documents: Sequence[Words], query: Words, vectors: Vectors) -> np.ndarray:
    """Each text as the average of its words' unit vectors.

    A word without a vector gets a one-hot dimension of its own: it matches only itself, and still counts.
    """
    texts = [*documents, query]
    unknown = set(without_vectors(texts, vectors))
    known = [unit_rows_of(vectors, [word for word in text if word not in unknown]) for text in texts]
    _, one_hot = bags([[word for word in text if word in unknown] for text in texts])
    return _cosines(np.hstack([np.array([dense(rows.sum(axis=0)) for rows in known]), one_hot]))


def without_vectors(texts: Sequence[Words], vectors: Vectors) -> list[str]:
    words = dict.fromkeys(word for text in texts for word in text)
    return [word for word in words if not has_direction(vectors, word)]
