"""Truncated SVD: from long sparse rows to short dense ones."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from embedcore.resources.cost import Cost
from embedcore.resources.threads import single_threaded_blas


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


def truncated_svd_cost(rows: int, columns: int, cells: float, rank: int) -> Cost:
    """Ten products of the matrix with the random probes, and as many factorisations of the results."""
    probes, longer = min(rank, rows, columns) + _oversamples(min(rows, columns)), max(rows, columns)
    seconds = (6 * cells * probes + 0.45 * longer * probes**2 + 150 * longer * probes) / 1e9
    return Cost(seconds, 20 * longer * probes + 20 * probes**2 + 12 * rows * rank)


def _oversamples(smaller: int) -> int:
    """With as many probes as the matrix is wide, the result is exact; small matrices can afford that."""
    return smaller if smaller <= 300 else 10


def truncated_svd(matrix: sparse.csr_array, rank: int, seed: int = 0) -> Factors:
    from sklearn.utils.extmath import randomized_svd  # scikit-learn takes a second to import

    smaller = min(matrix.shape)
    # Rounding follows the number of BLAS threads, and a seed must repeat on any number of cores.
    with single_threaded_blas():
        left, values, _ = randomized_svd(
            matrix, min(rank, smaller), n_oversamples=_oversamples(smaller), n_iter=4, random_state=seed
        )
    left[np.diff(matrix.indptr) == 0] = 0  # rounding must not give a word with no contexts a direction
    return Factors(left, values)
