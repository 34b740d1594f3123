"""One GloVe update, on one cell of the count matrix, with its gradients derived by hand. All float64."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from embedcore.counts.cooccurrence import cooccurrence
from embedcore.trace.lesson import Lesson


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


class CellLesson:
    """A lesson's text as GloVe sees it. It starts from skip-gram's vectors, and biases of 0."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson, self.words = lesson, lesson.words
        self.window, self.lr = lesson.settings.window, lesson.settings.lr
        self.X = cooccurrence(lesson.corpus, len(self.words), self.window, "harmonic").astype(np.float64)
        first = lesson.update(0)
        self.first_cell = first.c, first.o
        self.start = Parameters(*first.before, *np.zeros((2, len(self.words))))

    def row(self, i: int) -> np.ndarray:
        return self.X[[i]].toarray()[0]

    def meetings(self, i: int, j: int) -> dict[int, int]:
        """By distance, how often j stands that far from i."""
        tokens = self._lesson.corpus.tokens
        distances = (abs(a - b) for a, b in self._lesson.pairs if tokens[a] == i and tokens[b] == j)
        return dict(sorted(Counter(distances).items()))
