"""Where two representations of the same words agree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.errors import InputError
from embedcore.vectors.nearest import nearest_rows
from embedcore.vectors.queries import require_structure
from embedcore.vectors.vectors import Vectors


def shared_words(models: Sequence[Vectors], limit: int) -> list[str]:
    """The first model's first words that all the models have, with a vector other than zero."""
    shared = []
    for word in models[0].words:
        if all(word in model.index and model.norms[model.index[word]] > 0 for model in models):
            shared.append(word)
            if len(shared) == limit:
                break
    return shared


@dataclass(frozen=True, eq=False)
class Overlap:
    words: list[str]
    nearest: tuple[np.ndarray, np.ndarray]  # in each model, (words, k) places in `words`
    shared: np.ndarray  # for each word, how many of its k neighbours both models list

    @property
    def k(self) -> int:
        return self.nearest[0].shape[1]


def neighbour_overlap(first: Vectors, second: Vectors, limit: int = 2000, k: int = 10) -> Overlap:
    """Neighbours are sought among the shared words only, so that both models have the same candidates."""
    require_structure(first)
    require_structure(second)
    words = shared_words([first, second], limit)
    if len(words) < 3:
        raise InputError(f"These two share {len(words)} words, too few to compare neighbours.")
    k = min(k, (len(words) - 1) // 2)
    a, b = (
        nearest_rows(model.unit_rows([model.index[word] for word in words]), k)[0]
        for model in (first, second)
    )
    return Overlap(words, (a, b), (a[:, :, None] == b[:, None, :]).sum(axis=(1, 2)))
