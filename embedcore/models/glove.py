"""GloVe (Pennington, Socher and Manning, 2014): dot products are fitted to log counts."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from embedcore.models.base import WordModel, embedding, small_random


class Cells(NamedTuple):
    """Non-zero cells of the co-occurrence matrix X."""

    i: Tensor  # (batch,) the word
    j: Tensor  # (batch,) its context
    x: Tensor  # (batch,) X_ij


class GloVe(WordModel):
    """V holds each word's w and U its context vector w̃. Their biases are b and c."""

    def __init__(self, vocab: int, dim: int, x_max: float, seed: int = 0) -> None:
        super().__init__()
        generator = torch.Generator().manual_seed(seed)
        self.x_max = x_max
        self.V = embedding(small_random(vocab, dim, generator) / 2)
        self.U = embedding(small_random(vocab, dim, generator) / 2)
        self.b = embedding(torch.zeros(vocab, 1))
        self.c = embedding(torch.zeros(vocab, 1))

    def weight(self, x: Tensor) -> Tensor:
        """f(x) = min(1, (x / x_max)^0.75): rare pairs count for little, and common ones never dominate."""
        return (x / self.x_max).pow(0.75).clamp(max=1)

    def loss(self, i: Tensor, j: Tensor, x: Tensor) -> Tensor:
        """J = f(X_ij) (w_i . w̃_j + b_i + c_j - log X_ij)² for each cell."""
        fitted = (self.V(i) * self.U(j)).sum(-1) + self.b(i)[..., 0] + self.c(j)[..., 0]
        return self.weight(x) * (fitted - x.log()) ** 2

    def forward(self, cells: Cells) -> tuple[Tensor, Tensor]:
        return self.loss(*cells).sum(), torch.ones_like(cells.x).sum()

    def tables(self, limit: int | None = None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """w, w̃, and the biases of both."""
        V, U, b, c = (weights.detach()[:limit].cpu().numpy().copy() for weights in self.parameters())
        return V, U, np.hstack([b, c]).T

    def embeddings(self, limit: int | None = None) -> np.ndarray:
        """w + w̃: X is symmetric, so the two differ only by chance, and their sum is less noisy."""
        return np.add(*self.tables(limit)[:2])
