"""Which rows and columns of a count matrix to show, when there is room for only a corner of it."""

from collections.abc import Sequence

import numpy as np

from embedcore.counts.workbench import CountTable
from embedcore.vectors.table import dense
from embedcore.vectors.vectors import Vectors

OPENING_ROWS, MAX_ROWS, MAX_COLUMNS = 6, 12, 14


def rows_of(vectors: Vectors, words: Sequence[str]) -> list[int]:
    """The row of each known word, once."""
    return list(dict.fromkeys(vectors.row(word) for word in words if word in vectors))


def opening_words(vectors: Vectors, examples: Sequence[str]) -> list[str]:
    """The rows shown until words are typed: the corpus's examples, or else words past the commonest."""
    start = min(len(vectors) // 20, 100)
    rows = rows_of(vectors, examples) or range(start, len(vectors))
    return [vectors.words[row] for row in rows[:OPENING_ROWS]]


def surprise(table: CountTable, rows: Sequence[int]) -> np.ndarray:
    """These rows' counts, discounted by how common each context is."""
    return dense(table.raw.matrix[rows]) / table.corpus.vocabulary.counts[table.basis] ** 0.6


def telling_columns(table: CountTable, rows: Sequence[int]) -> list[int]:
    """The first two contexts, then each row's strongest among the rest."""
    if table.raw.dim <= MAX_COLUMNS:
        return list(range(table.raw.dim))
    strongest = np.argsort(-surprise(table, rows), axis=1, kind="stable")[:, :MAX_COLUMNS]
    return sorted(list(dict.fromkeys([0, 1, *strongest.T.ravel().tolist()]))[:MAX_COLUMNS])


def sentence_columns(tfidf: Vectors, rows: Sequence[int]) -> list[int]:
    """The first few sentences in which each row has any weight."""
    each = max(MAX_COLUMNS // len(rows), 1)
    return sorted({int(j) for row in rows for j in tfidf.matrix[[row]].indices[:each]}) or [0]
