"""What each model does with one window. A test holds each to its torch module's autograd."""

import numpy as np

from embedcore.training.kernel.descent import Scratch, add_to, copy_row, descend, descend_one, inlined
from embedcore.training.kernel.kernels import Kernel, Window, update
from embedcore.training.kernel.lanes import WIDTH, load, splat, store


@update
def reversed_skipgram(
    V: np.ndarray, U: np.ndarray, scratch: Scratch, window: Window, n: int, targets: np.ndarray, lr: float
) -> float:
    """Each pair is reversed, as in word2vec.c: the outside word's v predicts the centre's u.

    A pair turns up both ways round, so the objective is the same, and a window shares one set of targets.
    """
    for i in range(n):
        copy_row(V, window.rows[i], scratch.inputs, i)
    return descend(scratch, n, V, window.rows, U, targets, lr)


@update
def reversed_positional_skipgram(
    V: np.ndarray, U: np.ndarray, scratch: Scratch, window: Window, n: int, targets: np.ndarray, lr: float
) -> float:
    """U has 2m rows for each word, one for each offset. Reversing a pair mirrors its offset."""
    slots, loss = len(U) // len(V), 0.0
    for i in range(n):
        for k in range(len(targets)):
            window.targets[k] = targets[k] * slots + slots - 1 - window.slots[i]
        copy_row(V, window.rows[i], scratch.inputs, 0)
        loss += descend_one(scratch, V, window.rows[i], U, window.targets[: len(targets)], lr)
    return loss


@inlined
def cbow(
    V: np.ndarray,
    U: np.ndarray,
    scratch: Scratch,
    window: Window,
    n: int,
    targets: np.ndarray,
    lr: float,
    weight: float,
) -> float:
    """h is the sum of the context's vectors, times `weight`. Each of them takes h's whole step."""
    for d in range(0, V.shape[1], WIDTH):
        total = splat(0)
        for i in range(n):
            total += load(V, window.rows[i], d)
        store(scratch.inputs, 0, d, total * splat(weight))
        store(window.step, 0, d, splat(0))
    loss = descend_one(scratch, window.step, 0, U, targets, lr)
    for i in range(n):
        row = window.rows[i]
        for d in range(0, V.shape[1], WIDTH):
            add_to(V, row, d, load(window.step, 0, d))
    return loss


@update
def cbow_mean(
    V: np.ndarray, U: np.ndarray, scratch: Scratch, window: Window, n: int, targets: np.ndarray, lr: float
) -> float:
    return cbow(V, U, scratch, window, n, targets, lr, 1 / n)


@update
def cbow_sum(
    V: np.ndarray, U: np.ndarray, scratch: Scratch, window: Window, n: int, targets: np.ndarray, lr: float
) -> float:
    return cbow(V, U, scratch, window, n, targets, lr, 1.0)


SKIPGRAM = Kernel(reversed_skipgram, predicts_each_word=True)
POSITIONAL_SKIPGRAM = Kernel(reversed_positional_skipgram, predicts_each_word=True, rows_by_offset=True)
CBOW_MEAN = Kernel(cbow_mean, predicts_each_word=False)
CBOW_SUM = Kernel(cbow_sum, predicts_each_word=False)
