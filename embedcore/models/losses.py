"""The ways to score a prediction. Skip-gram and CBOW take any of them.

In each, one vector v predicts n words. Leading dimensions broadcast.
"""

from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from embedcore.counts.huffman import Tree
from embedcore.errors import unknown_choice


class Table(Protocol):
    """U, the vectors of the words that are predicted. An nn.Embedding is one."""

    @property
    def weight(self) -> Tensor:
        """Every word's vector: (..., vocab, dim)."""

    def __call__(self, words: Tensor, /) -> Tensor:
        """These words' vectors."""


class Loss(Protocol):
    @property
    def negatives(self) -> int:
        """k, the noise words that it needs drawn."""

    def __call__(self, v: Tensor, U: Table, targets: Tensor, negatives: Tensor | None) -> Tensor:
        """From v (..., dim), targets (..., n) and negatives (..., k), J for each target: (..., n)."""


@dataclass(frozen=True)
class Softmax:
    """J = -log P(o | c) = -u_o . v + log Σ_w exp(u_w . v)"""

    negatives = 0

    def __call__(self, v: Tensor, U: Table, targets: Tensor, negatives: Tensor | None = None) -> Tensor:
        scores = torch.einsum("...d,...wd->...w", v, U.weight)  # (..., vocab): u_w . v for every word w
        return -scores.log_softmax(-1).gather(-1, targets.expand(*scores.shape[:-1], -1))


@dataclass(frozen=True)
class NegativeSampling:
    """J = -log σ(u_o . v) - Σ_k log σ(-u_k . v)"""

    negatives: int = 5

    def __call__(self, v: Tensor, U: Table, targets: Tensor, negatives: Tensor | None) -> Tensor:
        if negatives is None:
            raise ValueError("Negative sampling needs its negatives drawn.")
        noise = negatives[..., None, :].expand(*targets.shape, -1)
        u = U(torch.cat([targets[..., None], noise], dim=-1))  # (..., n, 1 + k, dim), the true word first
        scores = torch.einsum("...d,...nkd->...nk", v, u)
        return -F.logsigmoid(scores[..., 0]) - F.logsigmoid(-scores[..., 1:]).sum(-1)


class Hierarchical(nn.Module):
    """J = -log P(o | c) = -Σ_n log σ(±u_n . v), over the inner nodes n on the way from the root to o.

    The sign is + for a turn to the left. U's rows belong to the inner nodes, and no word has a u.
    """

    negatives = 0
    nodes: Tensor
    signs: Tensor

    def __init__(self, tree: Tree) -> None:
        super().__init__()
        self.register_buffer("nodes", torch.from_numpy(tree.nodes).long())
        self.register_buffer("signs", torch.from_numpy(tree.signs).float())

    def forward(self, v: Tensor, U: Table, targets: Tensor, negatives: Tensor | None = None) -> Tensor:
        signs = self.signs[targets]  # (..., n, depth): 0 past the end of a path
        scores = torch.einsum("...d,...nkd->...nk", v, U(self.nodes[targets]))
        return -(F.logsigmoid(signs * scores) * signs.abs()).sum(-1)


def make_loss(name: str, targets: int | Tree) -> Loss:
    """`targets` is the number of negatives, or the tree of a hierarchical softmax."""
    if isinstance(targets, Tree):
        return Hierarchical(targets)
    losses: dict[str, Loss] = {"negative": NegativeSampling(targets), "softmax": Softmax()}
    if name not in losses:
        raise unknown_choice("loss", name, losses)
    return losses[name]
