"""Runs a compiled kernel on several threads, in the torch module's own memory."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from embedcore.models.word2vec import Word2Vec
from embedcore.training import kernels
from embedcore.training.descent import Scratch, aligned_zeros, make_scratch
from embedcore.training.sampling import Sampling
from embedcore.training.settings import Settings

STEP_COST = 400_000_000  # tokens × dimensions × window × targets that one thread takes in one step


def share_memory(embedding: torch.nn.Embedding) -> np.ndarray:
    """Move the weights into padded, aligned rows that torch and the kernel both see."""
    padded = aligned_zeros(embedding.num_embeddings, embedding.embedding_dim)
    view = torch.from_numpy(padded)[:, : embedding.embedding_dim]
    embedding.weight.data = view.copy_(embedding.weight.data)
    return padded


def workspace(piece: int, settings: Settings) -> tuple[kernels.Piece, kernels.Window, Scratch]:
    def ids(*shape: int) -> np.ndarray:
        # Each gets cache lines of its own: threads that write to one line slow each other down.
        return aligned_zeros(1, int(np.prod(shape)))[0, : np.prod(shape)].view(np.int32).reshape(shape)

    span, targets = 2 * settings.window + 1, 1 + settings.negatives
    return (
        kernels.Piece(ids(piece + span), ids(piece + span), ids(piece + span, targets)),
        kernels.Window(ids(span), ids(span), ids(targets), aligned_zeros(1, settings.dim)),
        make_scratch(span, settings.negatives, settings.dim),
    )


class KernelTrainer:
    """The threads update shared rows without locks (Hogwild), so only one thread is repeatable."""

    device = "cpu"

    def __init__(self, model: Word2Vec, sampling: Sampling, settings: Settings, update: str) -> None:
        corpus = sampling.corpus
        self.model, self.items, self.tokens = model, sampling.pieces, corpus.token_count
        cost = sampling.piece * max(settings.dim, 32) * settings.window * (1 + settings.negatives)
        self.items_per_step = settings.threads * max(STEP_COST // cost, 1)
        text = kernels.Text(
            corpus.tokens, corpus.offsets, sampling.keep, sampling.noise, sampling.piece, sampling.window
        )
        self._shared = (share_memory(model.V), share_memory(model.U), text)
        self._kernel = kernels.kernel_for(getattr(kernels, update))
        self._workspaces = [workspace(sampling.piece, settings) for _ in range(settings.threads)]
        self._pool = ThreadPoolExecutor(settings.threads)  # its threads end when it is collected
        self._rng = np.random.default_rng([settings.seed, 1])
        self._run(0, np.zeros(0, np.int64), 0.0, np.uint64(0))  # compile now, before the clock starts

    def _run(self, thread: int, pieces: np.ndarray, lr: float, seed: np.uint64) -> tuple[float, int]:
        return self._kernel(*self._shared, pieces, *self._workspaces[thread], np.float32(lr), seed)

    def step(self, items: np.ndarray, lr: float) -> tuple[float, float]:
        threads = len(self._workspaces)
        seeds = self._rng.integers(2**64, size=threads, dtype=np.uint64)
        shares = np.array_split(items, threads)
        losses, terms = zip(
            *self._pool.map(self._run, range(threads), shares, [lr] * threads, seeds), strict=True
        )
        return sum(losses), sum(terms)

    def embeddings(self, limit: int | None = None) -> np.ndarray:
        return self.model.embeddings(limit)
