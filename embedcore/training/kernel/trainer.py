"""Runs a compiled kernel over windows of text, on several threads.

With four copies or more, merging costs quality, so more threads share one matrix without locks.
"""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

import numpy as np

from embedcore.counts.huffman import Tree
from embedcore.resources.compiling import load_kernel, run_kernel
from embedcore.training.kernel import word2vec
from embedcore.training.kernel.descent import GROUP, Scratch, aligned_zeros, make_scratch
from embedcore.training.kernel.simd import WIDTH, load, splat, store
from embedcore.training.sampling import Sampling
from embedcore.training.settings import WindowSettings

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
    """A copy of `matrix` for each of two threads, merged after every step, which is repeatable.

    With four copies or more, merging costs quality, so more threads share one matrix without locks.
    """

    def __init__(self, matrix: np.ndarray, words: int) -> None:
        self.of_thread = aligned_zeros(2 * len(matrix), matrix.shape[1]).reshape(2, *matrix.shape)
        self.of_thread[:] = matrix
        self._by_word = [rows.reshape(words, -1) for rows in (matrix, *self.of_thread)]
        load_kernel(merge_rows, *self._by_word, np.zeros(0, np.float32), 0, 0)

    def merge(self, weights: np.ndarray, pool: Executor) -> None:
        ends = [0, len(weights) // 2, len(weights)]
        list(pool.map(lambda *rows: run_kernel(merge_rows, *self._by_word, weights, *rows), ends, ends[1:]))


STEP_COST = 400_000_000  # tokens × dimensions × window × targets that one thread takes in one step
TOKENS_PER_MERGE = 5  # for each thread and word, so that merging is a small part of a step


def thread_buffers(
    piece: int, settings: WindowSettings, targets: int | Tree
) -> tuple[word2vec.Piece, word2vec.Window, Scratch]:
    def ids(*shape: int) -> np.ndarray:
        # Each gets cache lines of its own: threads that write to one line slow each other down.
        return aligned_zeros(1, int(np.prod(shape)))[0, : np.prod(shape)].view(np.int32).reshape(shape)

    span = 2 * settings.window + 1
    drawn, most = (1, targets.nodes.shape[1]) if isinstance(targets, Tree) else (1 + targets, 1 + targets)
    return (
        word2vec.Piece(ids(piece + span), ids(piece + span), ids(piece + span, drawn)),
        word2vec.Window(ids(span), ids(span), ids(most), aligned_zeros(1, settings.dim)),
        make_scratch(span, most, settings.dim, may_repeat=drawn > 1),
    )


def text_of(sampling: Sampling, targets: int | Tree) -> word2vec.Text:
    paths, turns, depths = np.zeros((0, 0), np.int32), np.zeros((0, 0), np.int8), np.zeros(0, np.int32)
    if isinstance(targets, Tree):
        padding = (0, 0), (0, -targets.nodes.shape[1] % GROUP)
        paths, turns, depths = targets.nodes, np.pad(targets.signs, padding), targets.lengths
    corpus = sampling.corpus
    drawing = sampling.keep, sampling.noise, sampling.piece, sampling.window
    return word2vec.Text(corpus.tokens, corpus.offsets, *drawing, paths, turns, depths)


class KernelTrainer:
    """Two threads train copies of V and U, which is repeatable. More train the same rows without locks."""

    device = "cpu"

    def __init__(
        self,
        sampling: Sampling,
        words: int,
        settings: WindowSettings,
        targets: int | Tree,
        kernel: word2vec.Kernel,
    ) -> None:
        """`targets` is the number of negatives, or the tree of a hierarchical softmax."""
        corpus, self.dim, threads = sampling.corpus, settings.dim, settings.threads
        self._model = kernel
        self._rng = np.random.default_rng([settings.seed, 1])
        inputs = len(self._for_each_input(np.zeros(words)))
        self.V = aligned_zeros(inputs, self.dim)
        self.V[:, : self.dim] = (2 * self._rng.random((inputs, self.dim), np.float32) - 1) / self.dim
        self.U = aligned_zeros(words * (2 * settings.window if kernel.rows_by_offset else 1), self.dim)
        self._words = words

        self._buffers = [
            (*thread_buffers(sampling.piece, settings, targets), *self._extra_buffers(settings.window))
            for _ in range(threads)
        ]
        width = 2 * GROUP if isinstance(targets, Tree) else 1 + targets
        share = STEP_COST // (max(self.dim, 32) * settings.window * width)
        self._replicas: list[Replicas] = []
        if threads == 2:
            self._replicas = [Replicas(self.V, inputs), Replicas(self.U, words)]
            windows = corpus.vocabulary.counts[:words] * sampling.keep[:words] / sampling.pieces
            pairs = windows * (settings.window + 1)
            for_U = np.append(targets.through(pairs), 0) if isinstance(targets, Tree) else pairs
            self._pairs_in_a_piece = self._for_each_input(pairs), for_U
            share = max(share, TOKENS_PER_MERGE * words)
        self.items, self.tokens = sampling.pieces, corpus.token_count
        self.items_per_step = threads * max(share // sampling.piece, 1)

        self._text = text_of(sampling, targets)
        self._pool = ThreadPoolExecutor(threads)  # its threads end when it is collected
        self._kernel = self._loop(
            word2vec.path_to_word if isinstance(targets, Tree) else word2vec.word_and_noise
        )
        load_kernel(self._kernel, *self._arguments(0, np.zeros(0, np.int64), 0.0, np.uint64(0)))

    def _for_each_input(self, for_each_word: np.ndarray) -> np.ndarray:
        """A number for each row of V: the sum over the words that use it."""
        return for_each_word

    def _loop(self, targets_of: word2vec.Targets) -> Callable[..., tuple[float, int]]:
        return word2vec.define_kernel(self._model, targets_of)

    def _extra_buffers(self, window: int) -> tuple[Any, ...]:
        """What else a thread of that loop works in."""
        return ()

    def _arguments(self, thread: int, pieces: np.ndarray, lr: float, seed: np.uint64) -> tuple[Any, ...]:
        V, U = [replicas.of_thread[thread] for replicas in self._replicas] or (self.V, self.U)
        return V, U, self._text, pieces, *self._buffers[thread], np.float32(lr), seed

    def step(self, items: np.ndarray, lr: float) -> tuple[float, float]:
        threads = len(self._buffers)
        seeds = self._rng.integers(2**64, size=threads, dtype=np.uint64)
        running = [
            self._pool.submit(run_kernel, self._kernel, *self._arguments(thread, share, lr, seeds[thread]))
            for thread, share in enumerate(np.array_split(items, threads))
        ]
        losses, terms = zip(*(work.result() for work in running), strict=True)
        if self._replicas:
            for replicas, pairs in zip(self._replicas, self._pairs_in_a_piece, strict=True):
                replicas.merge(merge_weights(pairs * len(items) / threads, lr), self._pool)
        return sum(losses), sum(terms)

    def embeddings(self, limit: int | None = None) -> np.ndarray:
        return self.V[:limit, : self.dim].copy()

    def tables(self) -> tuple[np.ndarray, np.ndarray]:
        return self.embeddings(), self._by_word(self.U).copy()

    def set_tables(self, V: np.ndarray, U: np.ndarray) -> None:
        self.V[:, : self.dim] = V
        self._by_word(self.U)[:] = U
        for replicas, matrix in zip(self._replicas, (self.V, self.U), strict=False):
            replicas.of_thread[:] = matrix

    def _by_word(self, U: np.ndarray) -> np.ndarray:
        return U.reshape(self._words, -1, U.shape[1])[..., : self.dim]

    def outside_embeddings(self) -> np.ndarray:
        """U, averaged over the offsets where there are several."""
        return self._by_word(self.U).mean(1)
