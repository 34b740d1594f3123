"""Truncated SVD: from long sparse rows to short dense ones."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from embedcore.cost import Cost

_lock = threading.Lock()
_users: set[int] = set()  # the threads that are factorising
_blas_limit = contextlib.ExitStack()


@contextlib.contextmanager
def on_one_blas_thread() -> Iterator[None]:
    """The limit belongs to the whole process, so the last to leave lifts it. Nobody waits for another."""
    from threadpoolctl import threadpool_limits

    try:
        with _lock:
            if not _users:
                _blas_limit.enter_context(threadpool_limits(1, "blas"))
            _users.add(threading.get_ident())
        yield
    finally:
        with _lock:
            _users.discard(threading.get_ident())
            if not _users:
                _blas_limit.close()


@dataclass(frozen=True)
class Factors:
    left: np.ndarray  # (words, rank)
    singular_values: np.ndarray  # (rank,), largest first

    def vectors(self, dim: int, exponent: float) -> np.ndarray:
        """U·Sᵖ. Dimensions past the matrix's rank hold nothing, and are zero."""
        values = self.singular_values[:dim]
        weights = np.where(values > 1e-6 * values[0], values**exponent, 0)
        vectors = np.zeros((len(self.left), dim), np.float32)
        vectors[:, : len(values)] = self.left[:, :dim] * weights
        return vectors


def factorising_cost(rows: int, columns: int, cells: float, rank: int) -> Cost:
    """Ten products of the matrix with its probes, and as many factorisations of those."""
    probes, longer = min(rank, rows, columns) + _spare(min(rows, columns)), max(rows, columns)
    seconds = (6 * cells * probes + 0.45 * longer * probes**2 + 150 * longer * probes) / 1e9
    return Cost(seconds, 20 * longer * probes + 20 * probes**2 + 12 * rows * rank)


def _spare(smaller: int) -> int:
    """With as many probes as the matrix is wide, the result is exact; small matrices can afford that."""
    return smaller if smaller <= 300 else 10


def factorise(matrix: sparse.csr_array, rank: int, seed: int = 0) -> Factors:
    from sklearn.utils.extmath import randomized_svd  # scikit-learn takes a second to import

    smaller = min(matrix.shape)
    # Rounding follows the number of BLAS threads, and a seed must repeat on any number of cores.
    with on_one_blas_thread():
        left, values, _ = randomized_svd(
            matrix, min(rank, smaller), n_oversamples=_spare(smaller), n_iter=4, random_state=seed
        )
    left[np.diff(matrix.indptr) == 0] = 0  # rounding must not give a word with no contexts a direction
    return Factors(left, values)
