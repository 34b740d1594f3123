"""What the models share: a table of word vectors, and one shape of batch."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn


class Windows(NamedTuple):
    centre: Tensor  # (batch,)
    outside: Tensor  # (batch, 2m): the words at offsets -m ... -1, 1 ... m
    present: Tensor  # (batch, 2m): False past the end of the sentence, or of the window drawn
    negatives: Tensor | None  # (batch, k) noise words; None where the loss asks for none


def embedding(initial: Tensor) -> nn.Embedding:
    """A trainable table whose gradient holds only the rows that were looked up."""
    return nn.Embedding.from_pretrained(initial, freeze=False, sparse=True)


def small_random(rows: int, dim: int, generator: torch.Generator) -> Tensor:
    return torch.empty(rows, dim).uniform_(-1 / dim, 1 / dim, generator=generator)


class WordModel(nn.Module):
    """A model that embeds words with V, one row a word."""

    V: nn.Embedding

    def embeddings(self, limit: int | None = None) -> np.ndarray:
        return self.V.weight.detach()[:limit].cpu().numpy().copy()


class WindowModel(WordModel):
    """A model that learns from windows of running text."""

    def forward(self, windows: Windows) -> tuple[Tensor, Tensor]:
        """The summed loss of a batch, and the number of terms in the sum."""
        raise NotImplementedError
