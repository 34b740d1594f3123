"""Linear algebra on plain arrays: row normalisation, orthogonal Procrustes and exact nearest neighbours."""

import numpy as np

from embedcore.vectors.sparse_neighbours import nearest_sparse_rows
from embedcore.vectors.word_table import Matrix

BLOCK_CELLS = 1_000_000


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """A copy scaled to length 1 along the last axis. A zero row stays zero, so its cosines are 0."""
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)


def procrustes_rotation(product: np.ndarray) -> np.ndarray:
    """The R with R·Rᵀ = I that minimises ‖X·R − Y‖ (Schönemann, 1966), given the product XᵀY.

    It is U·Vᵀ, where XᵀY = U·S·Vᵀ, and may include a reflection. Y may have more columns than X.
    """
    u, _, vt = np.linalg.svd(product, full_matrices=False)
    return u @ vt


def nearest_rows(rows: Matrix, k: int, queries: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Each query row's k nearest other rows by Euclidean distance, nearest first: (ids, distances).

    Between unit rows that is the order of the cosine, since |a − b|² = 2 − 2 cos.
    The queries are taken in blocks, so that nothing of size n² is held.
    """
    queries = np.arange(rows.shape[0]) if queries is None else queries
    k, step = min(k, rows.shape[0] - 1), max(BLOCK_CELLS // rows.shape[0], 1)
    if not isinstance(rows, np.ndarray):
        return nearest_sparse_rows(rows.tocsr(), k, queries)
    squares = (rows * rows).sum(axis=1)
    ids, distances = np.zeros((len(queries), k), np.int32), np.zeros((len(queries), k), np.float32)
    for start in range(0, len(queries), step):
        block = queries[start : start + step]
        gaps = squares - 2 * (rows[block] @ rows.T)
        gaps[np.arange(len(block)), block] = np.inf
        closest = np.argpartition(gaps, k, axis=1)[:, :k]
        gaps = np.take_along_axis(gaps, closest, axis=1) + squares[block, None]
        order = np.argsort(gaps, axis=1, kind="stable")
        ids[start : start + step] = np.take_along_axis(closest, order, axis=1)
        distances[start : start + step] = np.sqrt(np.take_along_axis(gaps, order, axis=1).clip(0))
    return ids, distances
