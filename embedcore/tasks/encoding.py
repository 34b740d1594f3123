"""From a corpus's sentences to batches of a model's rows."""

from collections.abc import Iterator, Mapping

import numpy as np
import torch

from embedcore.models.classifier import Texts
from embedcore.tasks.settings import SCORING_TOKENS
from embedcore.text.corpus import Corpus


class Encoder:
    """Words that are not in `index` are dropped: the model has no vector for them."""

    def __init__(self, corpus: Corpus, index: Mapping[str, int], device: str) -> None:
        rows = np.array([index.get(word, -1) for word in corpus.vocabulary.words])[corpus.tokens]
        self.rows, self.device = rows[rows >= 0], device
        self.offsets = np.concatenate([[0], np.cumsum(rows >= 0)])[corpus.offsets]
        self.lengths = np.diff(self.offsets)

    def __call__(
        self, sentences: np.ndarray, keep: float = 1, rng: np.random.Generator | None = None
    ) -> Texts:
        """With `rng`, each word is kept only with probability `keep`."""
        lengths = self.lengths[sentences]
        owner = np.repeat(np.arange(len(sentences)), lengths)
        positions = np.arange(len(owner)) + (self.offsets[sentences] - (lengths.cumsum() - lengths))[owner]
        kept = rng.random(len(owner)) < keep if rng else slice(None)
        words, owners = (torch.as_tensor(a[kept], device=self.device) for a in (self.rows[positions], owner))
        return Texts(words, owners, len(sentences))

    def in_parts(self, sentences: np.ndarray) -> Iterator[Texts]:
        """By tokens, as all the long texts may stand together."""
        part = self.lengths[sentences].cumsum() // SCORING_TOKENS
        return map(self, np.split(sentences, np.flatnonzero(np.diff(part)) + 1))


def in_batches(items: np.ndarray, size: int) -> list[np.ndarray]:
    """Batches of about `size`, with no small one left over."""
    return np.array_split(items, max(round(len(items) / size), 1))
