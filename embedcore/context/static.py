"""What static vectors can say of a use: the word's one vector, or the mean of those around it."""

from collections.abc import Sequence

import numpy as np

from embedcore.context.uses import Use
from embedcore.text.cutting import prepared_tokens
from embedcore.vectors.table import dense
from embedcore.vectors.text_vectors import AS_TYPED, Averager
from embedcore.vectors.vectors import Vectors

WINDOW = 10  # words on each side


def _tokens(vectors: Vectors, text: str) -> list[str]:
    return prepared_tokens(text, vectors.origin.preparation or AS_TYPED)


def context_words(vectors: Vectors, use: Use) -> list[str]:
    before, after = (_tokens(vectors, side) for side in use.around)
    return before[-WINDOW:] + after[:WINDOW]


def _means(vectors: Vectors, bags: list[list[str]]) -> np.ndarray:
    words = [word for bag in bags for word in bag]
    offsets = np.cumsum([0, *map(len, bags)])
    return dense(Averager(vectors, words).means(np.arange(len(words)), offsets)[0])


def word_rows(vectors: Vectors, uses: Sequence[Use]) -> np.ndarray:
    """The vector of the word as each use spells it. It is zero where there is none."""
    return _means(vectors, [_tokens(vectors, use.word) for use in uses])


def context_means(vectors: Vectors, uses: Sequence[Use]) -> np.ndarray:
    """Frequent words are weighted down. A use with no known word around it gets zeros."""
    return _means(vectors, [context_words(vectors, use) for use in uses])
