"""Each row's approximate nearest neighbours, by an inverted file. Only the worker process imports this.

k-means divides the rows into cells, and a row is compared with the members of its nearest few cells, by
matrix products. The result does not depend on the number of threads.
"""

from collections.abc import Callable
from concurrent.futures import Executor

import numba
import numpy as np
from scipy import sparse

from embedcore.vectors.linalg import BLOCK_CELLS, unit_rows

CELL_ROWS = 300  # on average
PROBES, WIDE_PROBES, WIDE = 4, 3, 150  # the cells that a row searches: fewer past so many dimensions
SAMPLE_ROWS, KMEANS_STEPS = 24, 3  # k-means sees so many rows a cell
NEARBY_CELLS = 64  # a row's probes are chosen among so many around its own cell


@numba.njit(nogil=True, cache=True)
def _insert(
    products: np.ndarray,
    halves: np.ndarray,
    queries: np.ndarray,
    candidates: np.ndarray,
    ids: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Insert the candidates into each query's sorted list of the best."""
    last = ids.shape[1] - 1
    for i in range(len(queries)):
        query = queries[i]
        floor = scores[query, last]
        for j in range(len(candidates)):
            score = products[i, j] - halves[j]
            if score > floor:
                place = last
                while place and scores[query, place - 1] < score:
                    ids[query, place], scores[query, place] = ids[query, place - 1], scores[query, place - 1]
                    place -= 1
                ids[query, place], scores[query, place] = candidates[j], score
                floor = scores[query, last]


class _Search:
    """The k nearest targets found so far for each row. A score is x·y − |y|²/2, which falls with distance."""

    def __init__(self, rows: np.ndarray, targets: np.ndarray, k: int) -> None:
        self.rows, self.targets = rows, targets
        self.halves = np.einsum("ij,ij->i", targets, targets) / 2
        self.ids = np.full((len(rows), k), -1, np.int32)
        self.scores = np.full((len(rows), k), -np.inf, np.float32)

    def compare(self, queries: np.ndarray, candidates: np.ndarray) -> None:
        """Threads may call it at once, with different queries."""
        targets, halves = self.targets[candidates].T, self.halves[candidates]
        step = max(BLOCK_CELLS // 4 // max(len(candidates), 1), 16)
        for start in range(0, len(queries), step):
            block = queries[start : start + step]
            _insert(self.rows[block] @ targets, halves, block, candidates, self.ids, self.scores)


def _members(cells: np.ndarray, count: int) -> list[np.ndarray]:
    """The rows that name each cell."""
    order = np.argsort(cells.astype(np.min_scalar_type(count)), kind="stable")  # a radix sort
    return np.split(order, np.cumsum(np.bincount(cells, minlength=count))[:-1])


def nearest_targets(rows: np.ndarray, centres: np.ndarray, pool: Executor) -> np.ndarray:
    halves, step = np.einsum("ij,ij->i", centres, centres) / 2, max(BLOCK_CELLS // 4 // len(centres), 16)

    def of_block(start: int) -> np.ndarray:
        scores = rows[start : start + step] @ centres.T
        return np.subtract(scores, halves, out=scores).argmax(axis=1)

    return np.concatenate(list(pool.map(of_block, range(0, len(rows), step))))


def _kmeans(rows: np.ndarray, count: int, rng: np.random.Generator, pool: Executor) -> np.ndarray:
    sample = rows[rng.choice(len(rows), min(count * SAMPLE_ROWS, len(rows)), replace=False)]
    centres, lengths = sample[:count], np.linalg.norm(sample, axis=1)
    for _ in range(KMEANS_STEPS):
        _, cells, sizes = np.unique(
            nearest_targets(sample, centres, pool), return_inverse=True, return_counts=True
        )
        shares = (1 / sizes[cells]).astype(np.float32)
        means = sparse.csr_array((shares, (cells, np.arange(len(sample)))))
        # A diffuse cell's mean is short, and near everything. At its members' length, cells stay even.
        centres = unit_rows(means @ sample) * (means @ lengths)[:, None]
    return centres


def neighbour_graph(
    rows: np.ndarray, k: int, seed: int, pool: Executor, report: Callable[[float], None]
) -> tuple[np.ndarray, np.ndarray]:
    """(ids, squared Euclidean distances), each (rows, k), nearest first. A row is its own first neighbour."""
    centres = _kmeans(rows, max(len(rows) // CELL_ROWS, 1), np.random.default_rng(seed), pool)
    cells = _members(nearest_targets(rows, centres, pool), len(centres))
    nearby = _Search(centres, centres, min(NEARBY_CELLS, len(centres)))
    nearby.compare(np.arange(len(centres)), np.arange(len(centres)))
    probes = _Search(rows, centres, min(WIDE_PROBES if rows.shape[1] > WIDE else PROBES, len(centres)))
    list(pool.map(probes.compare, cells, nearby.ids.astype(np.intp)))

    search = _Search(rows, rows, k)
    for done, probed in enumerate(probes.ids.T):  # in a round each row is in one call, so threads never meet
        list(pool.map(search.compare, _members(probed, len(centres)), cells))
        report((done + 1) / probes.ids.shape[1])
    if len(short := np.flatnonzero(search.ids[:, -1] < 0)):  # their cells held too few rows
        search.scores[short] = -np.inf
        search.compare(short, np.arange(len(rows)))
    distances = 2 * (search.halves[:, None] - search.scores).clip(0)
    distances[:, 0] = 0
    return search.ids, distances
