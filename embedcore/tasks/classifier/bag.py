"""A trained bag of vectors, from strings to scores. Imports torch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import torch

from embedcore.models.base import embedding
from embedcore.models.classifier import BagClassifier
from embedcore.tasks.objective import SentenceBatcher
from embedcore.text.corpus import Corpus
from embedcore.text.preparation import DEFAULT_PREPARATION, Preparation
from embedcore.text.segmentation import prepared_tokens
from embedcore.vectors.origin import Origin
from embedcore.vectors.vectors import Vectors


@dataclass(frozen=True, eq=False)
class BagModel:
    KIND: ClassVar = "bag"

    module: BagClassifier
    vectors: Vectors

    @property
    def preparation(self) -> Preparation:
        return self.vectors.origin.preparation or DEFAULT_PREPARATION

    @property
    def nbytes(self) -> int:
        return 2 * self.vectors.nbytes

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: value.numpy() for name, value in self.module.state_dict().items()}

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, np.ndarray], words: list[str], mean: bool, origin: Origin
    ) -> Self:
        state = {name: torch.tensor(array) for name, array in arrays.items()}
        hidden = len(state["W_h"]) if "W_h" in state else 0
        module = BagClassifier(embedding(state["V.weight"]), len(state["b"]), hidden, 0, mean, "b_h" in state)
        module.load_state_dict(state)
        return cls(module, Vectors(words, module.embeddings(), origin))

    @torch.no_grad()
    def scores(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """(texts, classes) scores, and whether each text has a word whose vector is not zero."""
        words = (prepared_tokens(text, self.preparation) for text in texts)
        corpus = Corpus.from_sentences([*words, self.vectors.words[:1]])  # a corpus cannot be empty
        index, norms = self.vectors.index, self.vectors.norms
        batcher = SentenceBatcher(corpus, index, "cpu")
        bags = map(self.module.bag, batcher.in_parts(np.arange(len(texts))))
        known = np.append(0, np.cumsum(norms[batcher.rows] > 0))[batcher.offsets[:-1]]
        return torch.cat(list(map(self.module.scores, bags))).numpy(), np.diff(known) > 0
