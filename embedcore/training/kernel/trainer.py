"""Runs a compiled kernel on several threads."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from embedcore.training.kernel import kernels
from embedcore.training.kernel.compiling import compiled
from embedcore.training.kernel.descent import Scratch, aligned_zeros, make_scratch
from embedcore.training.kernel.replicas import Replicas, merge_weights
from embedcore.training.sampling import Sampling
from embedcore.training.settings import WindowSettings

STEP_COST = 400_000_000  # tokens × dimensions × window × targets that one thread takes in one step
TOKENS_FOR_A_MERGE = 5  # for each thread and word, so that merging is a small part of a step


def workspace(
    piece: int, settings: WindowSettings, negatives: int
) -> tuple[kernels.Piece, kernels.Window, Scratch]:
    def ids(*shape: int) -> np.ndarray:
        # Each gets cache lines of its own: threads that write to one line slow each other down.
        return aligned_zeros(1, int(np.prod(shape)))[0, : np.prod(shape)].view(np.int32).reshape(shape)

    span, targets = 2 * settings.window + 1, 1 + negatives
    return (
        kernels.Piece(ids(piece + span), ids(piece + span), ids(piece + span, targets)),
        kernels.Window(ids(span), ids(span), ids(targets), aligned_zeros(1, settings.dim)),
        make_scratch(span, negatives, settings.dim),
    )


class KernelTrainer:
    """Two threads train copies of V and U, which is repeatable. More train the same rows without locks."""

    device = "cpu"

    def __init__(
        self, sampling: Sampling, words: int, settings: WindowSettings, negatives: int, kernel: kernels.Kernel
    ) -> None:
        corpus, self.dim, threads = sampling.corpus, settings.dim, settings.threads
        self._rng = np.random.default_rng([settings.seed, 1])
        self.V = aligned_zeros(words, self.dim)
        self.V[:, : self.dim] = (2 * self._rng.random((words, self.dim), np.float32) - 1) / self.dim
        self.U = aligned_zeros(words * (2 * settings.window if kernel.rows_by_offset else 1), self.dim)

        share = STEP_COST // (max(self.dim, 32) * settings.window * (1 + negatives))
        self._replicas: list[Replicas] = []
        if threads == 2:
            self._replicas = [Replicas(matrix, words) for matrix in (self.V, self.U)]
            windows = corpus.vocabulary.counts[:words] * sampling.keep[:words] / sampling.pieces
            self._pairs_in_a_piece = windows * (settings.window + 1)
            share = max(share, TOKENS_FOR_A_MERGE * words)
        self.items, self.tokens = sampling.pieces, corpus.token_count
        self.items_per_step = threads * max(share // sampling.piece, 1)

        self._text = kernels.Text(
            corpus.tokens, corpus.offsets, sampling.keep, sampling.noise, sampling.piece, sampling.window
        )
        self._workspaces = [workspace(sampling.piece, settings, negatives) for _ in range(threads)]
        self._pool = ThreadPoolExecutor(threads)  # its threads end when it is collected
        idle = self._arguments(0, np.zeros(0, np.int64), 0.0, np.uint64(0))
        self._kernel = compiled(kernels.define_kernel(kernel), idle)

    def _arguments(self, thread: int, pieces: np.ndarray, lr: float, seed: np.uint64) -> tuple[Any, ...]:
        V, U = [replicas.of_thread[thread] for replicas in self._replicas] or (self.V, self.U)
        return V, U, self._text, pieces, *self._workspaces[thread], np.float32(lr), seed

    def step(self, items: np.ndarray, lr: float) -> tuple[float, float]:
        threads = len(self._workspaces)
        seeds = self._rng.integers(2**64, size=threads, dtype=np.uint64)
        running = [
            self._pool.submit(self._kernel, *self._arguments(thread, share, lr, seeds[thread]))
            for thread, share in enumerate(np.array_split(items, threads))
        ]
        losses, terms = zip(*(work.result() for work in running), strict=True)
        if self._replicas:
            weights = merge_weights(self._pairs_in_a_piece * len(items) / threads, lr)
            for replicas in self._replicas:
                replicas.merge(weights, self._pool)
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
        return U.reshape(len(self.V), -1, U.shape[1])[..., : self.dim]

    def trained(self) -> tuple[np.ndarray, np.ndarray]:
        """V, and U averaged over the offsets where there are several."""
        return self.embeddings(), self._by_word(self.U).mean(1)
