"""One update of the subword model under the full softmax, with its gradients derived by hand."""

from dataclasses import dataclass

import numpy as np

from embedcore.trace.gradients import SoftmaxTrace, trace_softmax
from embedcore.vectors.subwords import NgramComposition


@dataclass(frozen=True, eq=False)
class SubwordUpdate:
    v: np.ndarray
    trace: SoftmaxTrace
    grad_Z: np.ndarray
    Z: np.ndarray  # after the step
    U: np.ndarray


def starting_table(V: np.ndarray, pieces: NgramComposition, seed: int) -> np.ndarray:
    """The words' own vectors, then a row for each n-gram. Two decimals, so that a mean is easy to check."""
    rng = np.random.default_rng([seed, len(pieces.ngrams)])
    return np.vstack([V, rng.uniform(-1, 1, (len(pieces.ngrams), V.shape[1])).round(2)])


def subword_update(Z: np.ndarray, U: np.ndarray, rows: list[int], o: int, lr: float) -> SubwordUpdate:
    """`rows` are those of the centre word's pieces: the word itself, and each of its n-grams."""
    # -- mean
    n = len(rows)
    v = Z[rows].sum(axis=0) / n
    # -- predict
    trace = trace_softmax(v, U, o)  # from here on, just as in skip-gram
    # -- piece gradients
    grad_Z = np.zeros_like(Z)
    np.add.at(grad_Z, rows, trace.grad_v / n)  # dv/dz_g = 1/n, for every piece alike
    # -- update
    Z, U = Z - lr * grad_Z, U - lr * trace.grad_U
    # -- end
    return SubwordUpdate(v, trace, grad_Z, Z, U)
