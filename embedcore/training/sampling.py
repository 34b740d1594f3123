"""What the kernels and the torch path both draw their windows from."""

import math
from dataclasses import dataclass

import numpy as np

from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class Sampling:
    corpus: Corpus
    keep: np.ndarray  # each word's chance to survive subsampling; 0 below the minimum count
    noise: np.ndarray  # word ids in proportion to the noise distribution
    window: int

    @classmethod
    def of(
        cls, corpus: Corpus, vocabulary: Vocabulary, window: int, subsample: float, power: float = 0.75
    ) -> "Sampling":
        keep = np.zeros(len(corpus.vocabulary), np.float32)
        keep[: len(vocabulary)] = vocabulary.keep_probabilities(subsample)
        size = max(1 << 14, 16 * len(vocabulary))
        noise = np.searchsorted(vocabulary.noise_distribution(power).cumsum(), (np.arange(size) + 0.5) / size)
        return cls(corpus, keep, noise.astype(np.int32), window)

    @property
    def piece(self) -> int:
        """Tokens in a piece. Pieces are shuffled, and windows reach across their ends."""
        return min(max(self.corpus.token_count // 64, 4), 256)

    @property
    def pieces(self) -> int:
        return math.ceil(self.corpus.token_count / self.piece)
