"""Runs a compiled kernel over windows of text, on several threads.

Two threads each train a copy of V and U, which is repeatable. With four copies or more, merging costs
quality, so more threads share the matrices without locks. They still copy the top of a hierarchical softmax's
tree: every window writes to it, and sharing it makes a thread two to three times as slow.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from embedcore.counts.huffman import Tree
from embedcore.resources.compiling import load_kernel, run_kernel
from embedcore.training.kernel import word2vec
from embedcore.training.kernel.descent import Scratch, aligned_zeros, make_scratch, padded_targets
from embedcore.training.kernel.replicas import Replicas
from embedcore.training.sampling import Sampling
from embedcore.training.settings import WindowSettings

STEP_COST = 400_000_000  # tokens × dimensions × window × targets that one thread takes in one step
TOKENS_PER_MERGE = 5  # for each thread and word, so that merging is a small part of a step
TREE_TARGETS = 12  # about the length of a path
COPIED_NODES = 127
PARTS = 8  # of a thread's share. Threads that share the matrices take them as they come free


def thread_buffers(
    piece: int, settings: WindowSettings, targets: int | Tree
) -> tuple[word2vec.Piece, word2vec.Window, Scratch]:
    def ids(*shape: int) -> np.ndarray:
        # Each gets cache lines of its own: threads that write to one line slow each other down.
        return aligned_zeros(1, int(np.prod(shape)))[0, : np.prod(shape)].view(np.int32).reshape(shape)

    span, most = 2 * settings.window + 1, targets.nodes.shape[1] if isinstance(targets, Tree) else 1 + targets
    return (
        word2vec.Piece(
            ids(piece + span), ids(piece + span), ids(piece + span), ids(piece + span, padded_targets(most))
        ),
        word2vec.Window(ids(span), ids(span), ids(padded_targets(most)), aligned_zeros(1, settings.dim)),
        make_scratch(span, most, settings.dim, may_repeat=not isinstance(targets, Tree)),
    )


def text_of(sampling: Sampling, targets: int | Tree) -> word2vec.Text:
    corpus = sampling.corpus
    drawing = corpus.tokens, corpus.offsets, sampling.keep, sampling.noise, sampling.piece, sampling.window
    if not isinstance(targets, Tree):
        no_tree = np.zeros((0, 0), np.int32), np.zeros((0, 0), np.int8), np.zeros(0, np.int32)
        return word2vec.Text(*drawing, int(targets), *no_tree)
    depth = targets.nodes.shape[1]
    places = np.minimum(np.arange(padded_targets(depth), dtype=np.int32), targets.lengths[:, None] - 1)
    turns = np.pad(targets.signs, ((0, 0), (0, places.shape[1] - depth)))
    return word2vec.Text(*drawing, 0, np.take_along_axis(targets.nodes, places, 1), turns, targets.lengths)


class KernelTrainer:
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
        self._model, self._words, self._rng = kernel, words, np.random.default_rng([settings.seed, 1])
        is_tree, text = isinstance(targets, Tree), text_of(sampling, targets)
        inputs, slots = (
            len(self._for_each_input(np.zeros(words))),
            2 * text.window if kernel.rows_by_offset else 1,
        )
        copied = min(COPIED_NODES, words - 1) if is_tree and threads > 2 else 0
        self.V, U = (
            aligned_zeros(inputs, self.dim),
            aligned_zeros((words + threads * copied) * slots, self.dim),
        )
        self.V[:, : self.dim] = (2 * self._rng.random((inputs, self.dim), np.float32) - 1) / self.dim
        self.U = U[: words * slots]

        pairs = corpus.vocabulary.counts[:words] * sampling.keep[:words] / sampling.pieces * (text.window + 1)
        for_U = np.append(targets.through(pairs), 0) if isinstance(targets, Tree) else pairs
        share = STEP_COST // (
            max(self.dim, 32) * text.window * (TREE_TARGETS if is_tree else 1 + text.negatives)
        )
        self._replicas: list[Replicas] = []
        self._given: list[tuple[Any, ...]] = [(self.V, U, text)] * threads
        self._has_two_copies = threads == 2
        if self._has_two_copies:
            self._copy_matrices(text, self._for_each_input(pairs), for_U)
            share = max(share, TOKENS_PER_MERGE * words)
        elif copied:
            self._copy_top_nodes(text, U, for_U[:copied], threads)
        self.items, self.tokens = sampling.pieces, corpus.token_count
        self.items_per_step = threads * max(share // sampling.piece, 1)

        self._buffers = [
            (*thread_buffers(sampling.piece, settings, targets), *self._extra_buffers(settings.window))
            for _ in range(threads)
        ]
        self._pool = ThreadPoolExecutor(threads)  # its threads end when it is collected
        self._kernel = self._loop(word2vec.path_to_word if is_tree else word2vec.word_and_noise)
        load_kernel(self._kernel, *self._arguments(0, np.zeros(0, np.int64), 0.0, np.uint64(0)))

    def _copy_matrices(self, text: word2vec.Text, for_V: np.ndarray, for_U: np.ndarray) -> None:
        """For two threads. The arrays say how often a piece of text uses each row."""
        self._replicas = [
            Replicas(matrix, aligned_zeros(2 * len(matrix), self.dim), uses)
            for matrix, uses in ((self.V, for_V), (self.U, for_U))
        ]
        self._given = [(*own, text) for own in zip(*(each.of_thread for each in self._replicas), strict=True)]

    def _copy_top_nodes(self, text: word2vec.Text, U: np.ndarray, uses: np.ndarray, threads: int) -> None:
        """Each thread's paths lead through its own copies, which lie after the real rows in `U`."""
        copied, slots = len(uses), len(self.U) // self._words
        self._replicas = [Replicas(U[: copied * slots], U[len(self.U) :], uses)]
        paths = (
            np.where(text.paths < copied, text.paths + self._words + i * copied, text.paths)
            for i in range(threads)
        )
        self._given = [(self.V, U, text._replace(paths=own)) for own in paths]

    def _for_each_input(self, for_each_word: np.ndarray) -> np.ndarray:
        """A number for each row of V: the sum over the words that use it."""
        return for_each_word

    def _loop(self, targets_of: word2vec.TargetsOf) -> Callable[..., tuple[float, int]]:
        return word2vec.define_kernel(self._model, targets_of)

    def _extra_buffers(self, window: int) -> tuple[Any, ...]:
        """What else a thread of that loop works in."""
        return ()

    def _arguments(self, thread: int, pieces: np.ndarray, lr: float, seed: np.uint64) -> tuple[Any, ...]:
        return *self._given[thread], pieces, *self._buffers[thread], np.float32(lr), seed

    def _train(
        self, lr: float, thread: int, parts: Iterable[tuple[np.ndarray, np.uint64]]
    ) -> list[tuple[float, int]]:
        return [
            run_kernel(self._kernel, *self._arguments(thread, pieces, lr, seed)) for pieces, seed in parts
        ]

    def step(self, items: np.ndarray, lr: float) -> tuple[float, float]:
        threads = len(self._buffers)
        shares = np.array_split(items, threads * PARTS if threads > 2 else threads)
        parts = list(zip(shares, self._rng.integers(2**64, size=len(shares), dtype=np.uint64), strict=True))
        # A laptop's cores differ in speed, so fixed shares would leave the fast ones waiting.
        queues: list[Any] = [iter(parts)] * threads if threads > 2 else [[part] for part in parts]
        done = self._pool.map(partial(self._train, lr), range(threads), queues)
        losses, terms = zip(*chain.from_iterable(done), strict=True)
        for replicas in self._replicas:
            replicas.merge(len(items) / threads, lr, self._pool)
        return sum(losses), sum(terms)

    def finish(self) -> None:
        """Give up the threads' copies, before the results are copied out."""
        for replicas in self._replicas if self._has_two_copies else ():
            replicas.settle()
        self._replicas, self._given, self._has_two_copies = [], [], False

    def _current(self, table: int, linear: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """A new array: a linear function of V (table 0) or U (table 1)."""
        if self._has_two_copies:
            return self._replicas[table].current(linear)
        return linear((self.V, self.U)[table]).copy()

    def embeddings(self, limit: int | None = None) -> np.ndarray:
        return self._current(0, lambda V: V[:limit, : self.dim])

    def tables(self) -> tuple[np.ndarray, np.ndarray]:
        return self.embeddings(), self._current(1, self._by_word)

    def set_tables(self, V: np.ndarray, U: np.ndarray) -> None:
        self.V[:, : self.dim] = V
        self._by_word(self.U)[:] = U
        for replicas in self._replicas:
            replicas.restart()

    def _by_word(self, U: np.ndarray) -> np.ndarray:
        return U.reshape(self._words, -1, U.shape[1])[..., : self.dim]

    def outside_embeddings(self) -> np.ndarray:
        """U, averaged over the offsets where there are several."""
        if self._model.rows_by_offset:
            return self._current(1, lambda U: self._by_word(U).mean(1))
        return self._current(1, lambda U: U[:, : self.dim])
