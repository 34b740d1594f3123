"""A copy of some rows for each thread, merged at fixed times."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial

import numpy as np

from embedcore.resources.compiling import load_kernel, run_kernel
from embedcore.training.kernel.simd import WIDTH, load, splat, store

# These are in summed learning rates, over the pairs that a word has been trained on.
SETTLING = 60  # takes its row 63% of the way to rest
DUE = 1  # makes it worth merging. Merging is bound by memory, and most words are too rare to need it often
LONGEST_WAIT = 4  # steps
RUN = 64  # rows that go to one thread together


def merge_rows(
    merged: np.ndarray,
    copies: np.ndarray,
    pairs: np.ndarray,
    rate: float,
    unmerged: np.ndarray,
    step: int,
    thread: int,
) -> None:
    """A rare word's moves add up. A frequent word comes to rest in every copy, so it takes their mean.

    In between, each of n copies closes 1 - e^-h of the gap, and one thread with all their text would have
    closed 1 - e^-nh.
    """
    rows, n = len(merged), len(copies) // len(merged)
    for run in range(rows // (n * RUN) + 1):
        start, has_turn = (n * run + thread) * RUN, (step + run) % LONGEST_WAIT == 0
        for row in range(start, min(start + RUN, rows)):
            unmerged[row] += rate * pairs[row]
            if unmerged[row] < DUE and not has_turn:
                continue
            h, unmerged[row] = max(unmerged[row] / SETTLING, 1e-6), 0
            weight = splat((1 - math.exp(-n * h)) / (n * (1 - math.exp(-h))))
            for d in range(0, merged.shape[1], WIDTH):
                old, moves = load(merged, row, d), splat(0)
                for copy in range(n):
                    moves += load(copies, copy * rows + row, d) - old
                new = old + weight * moves
                store(merged, row, d, new)
                for copy in range(n):
                    store(copies, copy * rows + row, d, new)


class Replicas:
    def __init__(self, matrix: np.ndarray, copies: np.ndarray, pairs: np.ndarray) -> None:
        """`copies` is room for them, end to end. `pairs` is how many each word has in an average piece."""
        self._merged, self.of_thread = matrix, copies.reshape(-1, *matrix.shape)
        self._by_word = matrix.reshape(len(pairs), -1), copies.reshape(len(self.of_thread) * len(pairs), -1)
        self._pairs, self._unmerged, self._steps = pairs.astype(float), np.zeros(len(pairs)), 0
        self.restart()
        load_kernel(merge_rows, *self._by_word, self._pairs, 0.0, self._unmerged, 0, 0)

    def merge(self, pieces: float, lr: float, pool: Executor) -> None:
        """After each thread has trained on so many pieces."""
        self._steps += 1
        given = *self._by_word, self._pairs, float(pieces * lr), self._unmerged, self._steps
        list(pool.map(partial(run_kernel, merge_rows, *given), range(len(self.of_thread))))

    def current(self, linear: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """A linear function of the matrix, with the moves of two threads. Looking must not change the run."""
        total = np.subtract(linear(self.of_thread[0]), linear(self._merged))
        total += linear(self.of_thread[1])
        return total

    def settle(self) -> None:
        """Make the matrix itself current."""
        np.subtract(self.of_thread[0], self._merged, out=self._merged)
        self._merged += self.of_thread[1]

    def restart(self) -> None:
        """After the matrix itself was written to."""
        self.of_thread[:], self._unmerged[:] = self._merged, 0
