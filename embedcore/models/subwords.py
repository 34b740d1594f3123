"""Subwords (Bojanowski et al., 2017): skip-gram, in which a word's v is built from its character n-grams."""

import numpy as np
import torch
from torch import Tensor, nn

from embedcore.models.base import embedding, small_random
from embedcore.models.losses import Loss
from embedcore.models.skipgram import ReversedSkipGram, SkipGram
from embedcore.vectors.subwords import NgramComposition


class MeanOfPieces(nn.Module):
    """Stands where skip-gram has the table V. Z holds the words' own vectors, then the n-grams'."""

    rows: Tensor  # (vocab, most pieces): each word's rows of Z
    shares: Tensor  # (vocab, most pieces): 1/n for each of its n pieces; then zeros

    def __init__(self, pieces: NgramComposition, dim: int, seed: int) -> None:
        super().__init__()
        self.Z = embedding(small_random(pieces.shares.shape[1], dim, torch.Generator().manual_seed(seed)))
        lengths = np.diff(pieces.shares.indptr)
        present = np.arange(lengths.max()) < lengths[:, None]
        rows, shares = np.zeros(present.shape, np.int64), np.zeros(present.shape, np.float32)
        rows[present], shares[present] = pieces.shares.indices, pieces.shares.data
        self.register_buffer("rows", torch.from_numpy(rows))
        self.register_buffer("shares", torch.from_numpy(shares))

    def forward(self, words: Tensor) -> Tensor:
        """v = (1/n) Σ_g z_g, over the word itself and its n-grams."""
        return (self.shares[words][..., None] * self.Z(self.rows[words])).sum(-2)


class WholeStepMean(MeanOfPieces):
    """Trained as in fastText: each piece takes v's whole step, not 1/n of it."""

    def forward(self, words: Tensor) -> Tensor:
        shares, z = self.shares[words][..., None], self.Z(self.rows[words])
        unmoved = z.detach()
        return (shares * unmoved + (shares > 0) * (z - unmoved)).sum(-2)


class SubwordSkipGram(SkipGram):
    V: MeanOfPieces  # type: ignore[assignment]
    mean = MeanOfPieces

    def __init__(self, pieces: NgramComposition, dim: int, criterion: Loss, seed: int = 0) -> None:
        super().__init__(pieces.shares.shape[0], dim, criterion, seed)
        self.pieces = pieces
        self.V = self.mean(pieces, dim, seed)

    def table(self) -> np.ndarray:
        return self.V.Z.weight.detach().cpu().numpy().copy()

    def embeddings(self, limit: int | None = None) -> np.ndarray:
        return self.pieces.shares[:limit] @ self.table()


class ReversedSubwordSkipGram(SubwordSkipGram, ReversedSkipGram):
    """The form that the fast paths train."""

    mean = WholeStepMean
