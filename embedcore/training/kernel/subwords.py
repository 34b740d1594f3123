"""The subword model's kernel: skip-gram's update, on vectors that are built as their words come into reach.

A word's pieces are read once, as it enters the widest window, and take its summed steps as it leaves.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from embedcore.counts.huffman import Tree
from embedcore.resources.compiling import inlined
from embedcore.training.kernel import word2vec
from embedcore.training.kernel.descent import Scratch, aligned_zeros, flush_loss
from embedcore.training.kernel.simd import WIDTH, add_to, load, splat, store
from embedcore.training.kernel.trainer import KernelTrainer
from embedcore.training.kernel.word2vec import SKIPGRAM, Piece, Text, Window, prefetch_row, reversed_skipgram
from embedcore.training.sampling import Sampling
from embedcore.training.settings import WindowSettings
from embedcore.vectors.subwords import NgramComposition


class Ring(NamedTuple):
    """The words in reach of one thread, at their place in the piece modulo a power of two."""

    now: np.ndarray
    at_entry: np.ndarray
    # Word w is the sum of shares[g] * Z[rows[g]], for g from starts[w] to starts[w + 1].
    starts: np.ndarray
    rows: np.ndarray
    shares: np.ndarray


@inlined
def enter(Z: np.ndarray, ring: Ring, word: int, place: int) -> None:
    at = place & (len(ring.now) - 1)
    for d in range(0, Z.shape[1], WIDTH):
        store(ring.now, at, d, splat(0))
    for g in range(ring.starts[word], ring.starts[word + 1]):
        row, share = ring.rows[g], splat(ring.shares[g])
        for d in range(0, Z.shape[1], WIDTH):
            add_to(ring.now, at, d, share * load(Z, row, d))
    for d in range(0, Z.shape[1], WIDTH):
        store(ring.at_entry, at, d, load(ring.now, at, d))


@inlined
def leave(Z: np.ndarray, ring: Ring, word: int, place: int) -> None:
    """Each piece takes the word's whole step, as in fastText."""
    at = place & (len(ring.now) - 1)
    for d in range(0, Z.shape[1], WIDTH):
        store(ring.now, at, d, load(ring.now, at, d) - load(ring.at_entry, at, d))
    for g in range(ring.starts[word], ring.starts[word + 1]):
        row = ring.rows[g]
        for d in range(0, Z.shape[1], WIDTH):
            add_to(Z, row, d, load(ring.now, at, d))


@cache
def define_kernel(targets_of: word2vec.TargetsOf) -> Callable[..., tuple[float, int]]:
    def train_pieces(
        Z: np.ndarray,
        U: np.ndarray,
        text: Text,
        numbers: np.ndarray,
        piece: Piece,
        window: Window,
        scratch: Scratch,
        ring: Ring,
        lr: float,
        state: np.uint64,
    ) -> tuple[float, int]:
        loss, terms, m = 0.0, 0, text.window
        for number in numbers:
            first, last, length, state = word2vec.draw_piece(text, number, piece, state)
            for t in range(-m, length + m):
                if t + m < length:
                    enter(Z, ring, piece.words[t + m], t + m)
                    following = piece.words[min(t + m + 1, length - 1)]
                    for g in range(ring.starts[following], ring.starts[following + 1]):
                        prefetch_row(Z, ring.rows[g])
                if first <= t < last:
                    targets = targets_of(text, piece, t, last, scratch)
                    state = word2vec.next_state(state)
                    n = word2vec.open_window(piece, t, m, window, state)
                    if n > 0:
                        for i in range(n):
                            slot = window.slots[i]
                            window.rows[i] = (t - m + slot + (slot >= m)) & (len(ring.now) - 1)
                        reversed_skipgram(ring.now, U, scratch, window, n, targets, lr)
                        terms += n
                if t >= m:
                    leave(Z, ring, piece.words[t - m], t - m)
            loss += flush_loss(scratch)
        return loss, terms

    train_pieces.__qualname__ = f"subwords_{targets_of.__name__}"
    return train_pieces


class SubwordTrainer(KernelTrainer):
    """Its V is the table Z of the words' own vectors and the n-grams'."""

    def __init__(
        self, sampling: Sampling, pieces: NgramComposition, settings: WindowSettings, targets: int | Tree
    ) -> None:
        self.pieces = pieces
        super().__init__(sampling, pieces.shares.shape[0], settings, targets, SKIPGRAM)

    def _for_each_input(self, for_each_word: np.ndarray) -> np.ndarray:
        return for_each_word @ (self.pieces.shares > 0)

    def _loop(self, targets_of: word2vec.TargetsOf) -> Callable[..., tuple[float, int]]:
        return define_kernel(targets_of)

    def _extra_buffers(self, window: int) -> tuple[Any, ...]:
        size, shares = 1 << (2 * window).bit_length(), self.pieces.shares
        starts, rows = shares.indptr.astype(np.int64), shares.indices.astype(np.int32, copy=False)
        return (
            Ring(aligned_zeros(size, self.dim), aligned_zeros(size, self.dim), starts, rows, shares.data),
        )

    def embeddings(self, limit: int | None = None) -> np.ndarray:
        shares = self.pieces.shares[:limit]
        return self._current(0, lambda Z: (shares @ Z)[:, : self.dim])

    def table(self) -> np.ndarray:
        return super().embeddings()
