"""Skip-gram (Mikolov et al., 2013): the centre word predicts each word of its window."""

import torch
from torch import Tensor

from embedcore.models.base import Windows
from embedcore.models.word2vec import Word2Vec, negative_sampling_loss, softmax_loss


class SkipGram(Word2Vec):
    def loss(self, centre: Tensor, outside: Tensor, negatives: Tensor | None = None) -> Tensor:
        """J for each (centre, outside) pair: -log P(o | c), or its negative-sampling stand-in."""
        return self.predict(self.V(centre), outside, negatives)

    def forward(self, windows: Windows) -> tuple[Tensor, Tensor]:
        centre, outside, present, negatives = windows
        if negatives is None:
            scores = self.V(centre) @ self.U.weight.T  # (batch, vocab): one softmax serves the whole window
            losses = -scores.log_softmax(-1).gather(1, outside)
        else:
            # Every pair turns up both ways round, so it may be reversed: a window then shares its targets.
            losses = self.loss(outside, centre[:, None], negatives[:, None])
        return (losses * present).sum(), present.sum()


class PositionalSkipGram(Word2Vec):
    """Structured skip-gram (Ling et al., 2015): one U for each offset, so word order counts."""

    def forward(self, windows: Windows) -> tuple[Tensor, Tensor]:
        centre, outside, present, negatives = windows
        if negatives is None:
            U = self.U.weight.unflatten(0, (-1, self.slots))  # (vocab, 2m, dim)
            losses = softmax_loss(torch.einsum("bd,wjd->bjw", self.V(centre), U), outside)
        else:
            # Reversed as in SkipGram: seen from the word at offset j, the centre stands at -j.
            mirrored = torch.arange(self.slots, device=centre.device).flip(0)
            targets = torch.cat([centre[:, None], negatives], dim=1)  # (batch, 1 + k)
            u = self.U(targets[:, None, :] * self.slots + mirrored[:, None])  # (batch, 2m, 1 + k, dim)
            losses = negative_sampling_loss(torch.einsum("bjd,bjkd->bjk", self.V(outside), u))
        return (losses * present).sum(), present.sum()
