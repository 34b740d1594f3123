"""One GloVe update, on one cell of the count matrix, with its gradients derived by hand. All float64."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Parameters(NamedTuple):
    V: np.ndarray  # (vocab, dim) each word's w
    U: np.ndarray  # (vocab, dim) its w̃, for when it is the context
    b: np.ndarray  # (vocab,) each word's bias
    c: np.ndarray  # (vocab,) its bias b̃ as a context


@dataclass(frozen=True, eq=False)
class CellTrace:
    i: int
    j: int
    x: float  # X_ij
    weight: float
    fitted: float
    error: float
    loss: float
    slope: float  # dJ/dfitted, which is also the gradient of either bias
    grad_w: np.ndarray
    grad_context: np.ndarray


def cell_weight(x: np.ndarray | float, x_max: float) -> np.ndarray:
    return np.minimum(1, (x / x_max) ** 0.75)


def trace_cell(theta: Parameters, i: int, j: int, x: float, x_max: float) -> CellTrace:
    weight = float(cell_weight(x, x_max))
    # -- fit
    fitted = float(theta.V[i] @ theta.U[j] + theta.b[i] + theta.c[j])
    error = fitted - float(np.log(x))
    # -- loss
    loss = weight * error**2
    # -- gradients
    slope = 2 * weight * error  # the gradient of both biases
    grad_w = slope * theta.U[j]  # each vector's gradient lies along the other
    grad_context = slope * theta.V[i]
    # -- end
    return CellTrace(i, j, x, weight, fitted, error, loss, slope, grad_w, grad_context)


def descend(theta: Parameters, trace: CellTrace, lr: float) -> Parameters:
    V, U, b, c = (table.copy() for table in theta)
    # -- update
    V[trace.i] -= lr * trace.grad_w
    U[trace.j] -= lr * trace.grad_context
    b[trace.i] -= lr * trace.slope
    c[trace.j] -= lr * trace.slope
    # -- end
    return Parameters(V, U, b, c)
