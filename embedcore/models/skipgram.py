"""Skip-gram (Mikolov et al., 2013): the centre word predicts each word of its window."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from embedcore.models.base import Windows
from embedcore.models.word2vec import Word2Vec


class SkipGram(Word2Vec):
    def loss(self, centre: Tensor, outside: Tensor, negatives: Tensor | None = None) -> Tensor:
        """J = -log P(o | c), or its stand-in, for each outside word o."""
        v = self.V(centre)  # (batch, dim)
        return self.criterion(v, self.U, outside, negatives)  # (batch, 2m)

    def forward(self, windows: Windows) -> tuple[Tensor, Tensor]:
        losses = self.loss(windows.centre, windows.outside, windows.negatives)
        return (losses * windows.present).sum(), windows.present.sum()


class ReversedSkipGram(SkipGram):
    """The form that the fast paths train, as in word2vec.c: each outside word predicts the centre.

    A pair turns up both ways round, so the objective is the same. But now a whole window shares one
    target and its negatives, and 1 + k rows of U serve it.
    """

    def loss(self, centre: Tensor, outside: Tensor, negatives: Tensor | None = None) -> Tensor:
        v = self.V(outside)  # (batch, 2m, dim)
        return self.criterion(v, self.U, centre[:, None, None], _for_every_offset(negatives))[..., 0]


class PositionalSkipGram(SkipGram):
    """Structured skip-gram (Ling et al., 2015): one U for each offset, so word order counts."""

    def loss(self, centre: Tensor, outside: Tensor, negatives: Tensor | None = None) -> Tensor:
        """J = -log P_j(o | c), for the word o at each offset j."""
        v = self.V(centre)[:, None]  # (batch, 1, dim)
        U = ByOffset(self.U, self.slots)
        return self.criterion(v, U, outside[..., None], _for_every_offset(negatives))[..., 0]


class ReversedPositionalSkipGram(PositionalSkipGram):
    """Reversed for the same reason. Seen from the word at offset j, the centre stands at -j."""

    def loss(self, centre: Tensor, outside: Tensor, negatives: Tensor | None = None) -> Tensor:
        v = self.V(outside)  # (batch, 2m, dim)
        U = ByOffset(self.U, self.slots, mirrored=True)
        return self.criterion(v, U, centre[:, None, None], _for_every_offset(negatives))[..., 0]


@dataclass(frozen=True)
class ByOffset:
    """A table that holds `slots` rows for each word, seen as one table for each offset."""

    rows: nn.Embedding
    slots: int
    mirrored: bool = False

    @property
    def weight(self) -> Tensor:
        tables = self.rows.weight.unflatten(0, (-1, self.slots)).transpose(0, 1)  # (2m, vocab, dim)
        return tables.flip(0) if self.mirrored else tables

    def __call__(self, words: Tensor) -> Tensor:
        """`words` is (batch, 2m or 1, n, k)."""
        offsets = torch.arange(self.slots, device=words.device)[:, None, None]
        return self.rows(words * self.slots + (offsets.flip(0) if self.mirrored else offsets))


def _for_every_offset(negatives: Tensor | None) -> Tensor | None:
    return None if negatives is None else negatives[:, None]
