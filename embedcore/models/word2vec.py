"""What skip-gram and CBOW share: two vectors for each word, and two ways to score a prediction."""

import torch
from torch import Tensor
from torch.nn import functional as F

from embedcore.models.base import WindowModel, embedding, small_random


def softmax_loss(scores: Tensor, target: Tensor) -> Tensor:
    """J = -log P(o | c) = -u_o . v + log Z, from the scores of all words (..., vocab)."""
    return -torch.take_along_dim(scores.log_softmax(-1), target[..., None], dim=-1)[..., 0]


def negative_sampling_loss(scores: Tensor) -> Tensor:
    """J = -log σ(u_o . v) - Σ_k log σ(-u_k . v), from scores (..., 1 + k) with the true word's first."""
    return -F.logsigmoid(scores[..., 0]) - F.logsigmoid(-scores[..., 1:]).sum(-1)


class Word2Vec(WindowModel):
    """V holds the vectors that predict, and U those of the words predicted: `slots` rows for each word."""

    def __init__(self, vocab: int, dim: int, seed: int = 0, slots: int = 1) -> None:
        super().__init__()
        self.slots = slots
        self.V = embedding(small_random(vocab, dim, torch.Generator().manual_seed(seed)))
        self.U = embedding(torch.zeros(vocab * slots, dim))

    def outside_vectors(self) -> Tensor:
        """(vocab, dim), averaged over the offsets where there are several."""
        return self.U.weight.detach().unflatten(0, (-1, self.slots)).mean(1)

    def predict(self, v: Tensor, target: Tensor, negatives: Tensor | None) -> Tensor:
        """The loss of predicting `target` from v. Leading dimensions broadcast."""
        if negatives is None:
            scores = v @ self.U.weight.T  # (..., vocab): u_w . v for every word w
            return softmax_loss(scores, target)
        u = self.U(torch.cat([target[..., None], negatives], dim=-1))  # (..., 1 + k, dim)
        return negative_sampling_loss(torch.einsum("...d,...kd->...k", v, u))
