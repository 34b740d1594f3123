"""Two repeatable threads: each trains a copy of the vectors, and the copies are merged after every step.

With four copies or more, merging costs quality, so more threads share one matrix without locks.
"""

from concurrent.futures import Executor

import numpy as np

from embedcore.training.kernel.compiling import compiled
from embedcore.training.kernel.descent import aligned_zeros
from embedcore.training.kernel.lanes import WIDTH, load, splat, store

SETTLING = 60  # the summed learning rate, over a word's pairs, that takes its row 63% of the way to rest


def merge_weights(pairs: np.ndarray, lr: float) -> np.ndarray:
    """How much of the copies' summed moves each word takes, if each copy trained it on `pairs` pairs.

    A rare word's moves add up. A frequent word comes to rest in both copies, so their sum would overshoot
    and it takes their mean. In between, each copy closes 1 - e^-h of the gap, and one thread with all their
    text would have closed 1 - e^-2h.
    """
    return ((1 + np.exp(-pairs * lr / SETTLING)) / 2).astype(np.float32)


def merge_rows(
    merged: np.ndarray, a: np.ndarray, b: np.ndarray, weights: np.ndarray, start: int, stop: int
) -> None:
    for row in range(start, stop):
        for d in range(0, merged.shape[1], WIDTH):
            old = load(merged, row, d)
            new = old + splat(weights[row]) * ((load(a, row, d) - old) + (load(b, row, d) - old))
            store(merged, row, d, new)
            store(a, row, d, new)
            store(b, row, d, new)


class Replicas:
    """`of_thread[t]` is thread t's copy of `matrix`, which has one row or several for each word."""

    def __init__(self, matrix: np.ndarray, words: int) -> None:
        self.of_thread = aligned_zeros(2 * len(matrix), matrix.shape[1]).reshape(2, *matrix.shape)
        self.of_thread[:] = matrix
        self._by_word = [rows.reshape(words, -1) for rows in (matrix, *self.of_thread)]
        self._merge = compiled(merge_rows, (*self._by_word, np.zeros(0, np.float32), 0, 0))

    def merge(self, weights: np.ndarray, pool: Executor) -> None:
        ends = [0, len(weights) // 2, len(weights)]
        list(pool.map(lambda *rows: self._merge(*self._by_word, weights, *rows), ends, ends[1:]))
