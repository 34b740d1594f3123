"""CBOW (Mikolov et al., 2013): the words of a window, pooled, predict its centre."""

import torch
from torch import Tensor, nn

from embedcore.models.base import Windows
from embedcore.models.losses import Loss
from embedcore.models.word2vec import Word2Vec


class CBOW(Word2Vec):
    def __init__(self, vocab: int, dim: int, criterion: Loss, seed: int = 0, combine: str = "mean") -> None:
        super().__init__(vocab, dim, criterion, seed)
        self.combine = combine

    def embed(self, outside: Tensor) -> Tensor:
        return self.V(outside)  # (batch, 2m, dim)

    def context(self, outside: Tensor, present: Tensor) -> Tensor:
        """h = Σ_j v_j, or that sum over n. No hidden layer, and no word order."""
        total = (self.embed(outside) * present[..., None]).sum(1)  # (batch, dim)
        return total / present.sum(1, keepdim=True).clamp(min=1) if self.combine == "mean" else total

    def forward(self, windows: Windows) -> tuple[Tensor, Tensor]:
        centre, outside, present, negatives = windows
        has_context = present.any(1)
        h = self.context(outside, present)
        losses = self.criterion(h, self.U, centre[:, None], negatives)[:, 0]
        return (losses * has_context).sum(), has_context.sum()


class WholeStepCBOW(CBOW):
    """The mean, trained as in word2vec.c: each of the n context words takes h's whole step, not 1/n of it."""

    def context(self, outside: Tensor, present: Tensor) -> Tensor:
        h = super().context(outside, present)
        if h.requires_grad:
            h.register_hook(lambda gradient: gradient * present.sum(1, keepdim=True))
        return h


class PositionalCBOW(CBOW):
    """After Ling et al. (2015): h = Σ_j P_j v_j, with one projection for each offset."""

    def __init__(
        self, vocab: int, dim: int, criterion: Loss, slots: int, seed: int = 0, combine: str = "mean"
    ) -> None:
        super().__init__(vocab, dim, criterion, seed, combine)
        self.P = nn.Parameter(torch.eye(dim).repeat(slots, 1, 1))  # it starts out as plain CBOW

    def embed(self, outside: Tensor) -> Tensor:
        return torch.einsum("bjd,jde->bje", self.V(outside), self.P)
