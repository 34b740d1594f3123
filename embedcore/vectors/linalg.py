"""Exact nearest neighbours among many rows, a block at a time so that nothing of size n² is held."""

import numpy as np
from scipy import sparse

from embedcore.vectors.word_table import Matrix, dense

BLOCK_CELLS = 1_000_000


def nearest_rows(rows: Matrix, k: int, queries: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Each query row's k nearest other rows by Euclidean distance, nearest first: (ids, distances).

    Between unit rows that is the order of the cosine, since |a − b|² = 2 − 2 cos.
    """
    queries = np.arange(rows.shape[0]) if queries is None else queries
    k, step = min(k, rows.shape[0] - 1), max(BLOCK_CELLS // rows.shape[0], 1)
    squares = np.asarray((rows * rows).sum(axis=1))
    transposed = rows.T.tocsr() if sparse.issparse(rows) else rows.T
    ids, distances = np.zeros((len(queries), k), np.int32), np.zeros((len(queries), k), np.float32)
    for start in range(0, len(queries), step):
        block = queries[start : start + step]
        gaps = squares - 2 * dense(rows[block] @ transposed)
        gaps[np.arange(len(block)), block] = np.inf
        closest = np.argpartition(gaps, k, axis=1)[:, :k]
        gaps = np.take_along_axis(gaps, closest, axis=1) + squares[block, None]
        order = np.argsort(gaps, axis=1, kind="stable")
        ids[start : start + step] = np.take_along_axis(closest, order, axis=1)
        distances[start : start + step] = np.sqrt(np.take_along_axis(gaps, order, axis=1).clip(0))
    return ids, distances
