"""The bag-of-vectors classifier: add up a text's word vectors, and predict its class from the sum."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from embedcore.models.base import WordModel


class Texts(NamedTuple):
    """Texts of any lengths, end to end, so that one long text pads no other."""

    words: Tensor  # (tokens,)
    owner: Tensor  # (tokens,): the number of the text that each word is in
    size: int

    def add_up(self, rows: Tensor) -> Tensor:
        """From one row a token, the sum for each text: (size, dim)."""
        return rows.new_zeros(self.size, rows.shape[1]).index_add(0, self.owner, rows)


class BagClassifier(WordModel):
    """P(C | D) = softmax(W_c x + b), or with `hidden` units softmax(W_c tanh(W_h x + b_h) + b).

    x is Σ_t E[t], or with `mean` that sum over the number of words. There is a b_h only with `hidden_bias`.
    """

    def __init__(
        self,
        V: nn.Embedding,
        classes: int,
        hidden: int = 0,
        seed: int = 0,
        mean: bool = False,
        hidden_bias: bool = False,
    ) -> None:
        """V is E in the equations. It is given, because it may be pretrained, or shared with other models."""
        super().__init__()
        dim, generator = V.embedding_dim, torch.Generator().manual_seed(seed)
        self.V, self.mean = V, mean
        self.W_h = nn.Parameter(0.1 * torch.randn(hidden, dim, generator=generator)) if hidden else None
        self.b_h = nn.Parameter(torch.zeros(hidden)) if hidden_bias else None
        self.W_c = nn.Parameter(0.01 * torch.randn(classes, hidden or dim, generator=generator))
        self.b = nn.Parameter(torch.zeros(classes))

    def bag(self, texts: Texts) -> Tensor:
        """x. Word order is lost here, and nothing after can recover it."""
        total = texts.add_up(self.V(texts.words))  # (batch, dim)
        if not self.mean:
            return total
        lengths = texts.add_up(total.new_ones(len(texts.words), 1))
        return total / lengths.clamp(min=1)

    def scores(self, bag: Tensor) -> Tensor:
        h = bag if self.W_h is None else torch.tanh(F.linear(bag, self.W_h, self.b_h))
        return h @ self.W_c.T + self.b  # (batch, classes)

    def loss(self, texts: Texts, labels: Tensor) -> Tensor:
        """J = -log P(C | D), for each text."""
        return F.cross_entropy(self.scores(self.bag(texts)), labels, reduction="none")

    def forward(self, batch: tuple[Texts, Tensor]) -> tuple[Tensor, Tensor]:
        losses = self.loss(*batch)
        return losses.sum(), losses.new_full((), len(losses))
