"""What skip-gram and CBOW share: two vectors for each word, and a loss."""

import numpy as np
import torch
from torch import Tensor

from embedcore.models.base import WindowModel, embedding, small_random
from embedcore.models.losses import Loss


class Word2Vec(WindowModel):
    """V holds the vectors that predict, and U those of the words predicted: `slots` rows for each word."""

    def __init__(self, vocab: int, dim: int, criterion: Loss, seed: int = 0, slots: int = 1) -> None:
        super().__init__()
        self.criterion = criterion
        self.slots = slots
        self.V = embedding(small_random(vocab, dim, torch.Generator().manual_seed(seed)))
        self.U = embedding(torch.zeros(vocab * slots, dim))

    def outside_vectors(self) -> Tensor:
        """(vocab, dim), averaged over the offsets where there are several."""
        return self.U.weight.detach().unflatten(0, (-1, self.slots)).mean(1)

    def outside_embeddings(self) -> np.ndarray:
        return self.outside_vectors().cpu().numpy()
