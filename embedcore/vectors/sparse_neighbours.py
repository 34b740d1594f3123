"""Exact nearest neighbours among sparse rows, through an inverted index."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from embedcore.resources.compiling import run_kernel
from embedcore.resources.machine import cpu_count
from embedcore.resources.threads import in_waves

QUERIES_AT_ONCE = 128


class Rows(NamedTuple):
    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> "Rows":
        values = matrix.data.astype(np.float32, copy=False)
        return cls(matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), values)


def find_nearest(
    rows: Rows,
    index: Rows,
    squares: np.ndarray,
    queries: np.ndarray,
    work: np.ndarray,
    ids: np.ndarray,
    gaps: np.ndarray,
) -> int:
    """Fill in each query's nearest rows, and their |b|² − 2 a·b. Among equals the earlier row wins."""
    last = ids.shape[1] - 1
    for q in range(len(queries)):
        for row in range(len(work)):
            work[row] = squares[row]
        for cell in range(rows.starts[queries[q]], rows.starts[queries[q] + 1]):
            column, factor = rows.columns[cell], np.float32(2) * rows.values[cell]
            for other in range(index.starts[column], index.starts[column + 1]):
                work[index.columns[other]] -= factor * index.values[other]
        work[queries[q]] = worst = np.inf
        for row in range(len(work)):
            if work[row] < worst:
                place = last
                while place and work[row] < gaps[q, place - 1]:
                    ids[q, place], gaps[q, place] = ids[q, place - 1], gaps[q, place - 1]
                    place -= 1
                ids[q, place], gaps[q, place] = row, work[row]
                worst = gaps[q, last]
    return len(queries)


def nearest_sparse_rows(
    matrix: sparse.csr_array, k: int, queries: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    rows, index = Rows.of(matrix), Rows.of(matrix.T.tocsr())
    squares, queries = np.asarray((matrix * matrix).sum(axis=1), np.float32), queries.astype(np.int64)
    ids, gaps = np.zeros((len(queries), k), np.int32), np.full((len(queries), k), np.inf, np.float32)

    def search(start: int) -> int:
        own = slice(start, start + QUERIES_AT_ONCE)
        return run_kernel(
            find_nearest, rows, index, squares, queries[own], squares.copy(), ids[own], gaps[own]
        )

    list(in_waves(search, range(0, len(queries) if k else 0, QUERIES_AT_ONCE), cpu_count()))
    return ids, np.sqrt((gaps + squares[queries, None]).clip(0))
