"""Comparing two embeddings of the same words: neighbour overlap, and movement in continued training."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from embedcore.errors import InputError
from embedcore.messages import msg_n
from embedcore.vectors.linalg import nearest_rows
from embedcore.vectors.queries import require_structure
from embedcore.vectors.row_order import evenly_spread, has_known_order, is_alphabetical
from embedcore.vectors.vectors import Vectors

NO_WORD = -1
OVERLAP_WORDS = 2000


def real_neighbours(vectors: Vectors, word: str, k: int) -> list[tuple[str, float]]:
    """Up to k neighbours. Sparse rows that share no dimension with the word's are left out."""
    return [(name, cosine) for name, cosine in vectors.neighbours(word, k) if cosine or not vectors.is_sparse]


def neighbour_indices(vectors: Vectors, words: Sequence[str], k: int) -> np.ndarray:
    """(words, k): each word's `real_neighbours` among `words`, as indices, padded with NO_WORD."""
    unit = vectors.unit_rows([vectors.index[word] for word in words])
    places, _ = nearest_rows(unit, k)
    if vectors.is_sparse:
        for column in places.T:
            column[(unit * unit[column]).sum(axis=1) == 0] = NO_WORD
    return places


def shared_words(models: Sequence[Vectors], limit: int) -> list[str]:
    """The leading words that all the models have, with a vector other than zero.

    A model that knows its words' frequencies sets the order, if there is one.
    """
    leader = min(models, key=lambda model: (not has_known_order(model), is_alphabetical(model)))
    shared = (
        word
        for word in leader.words
        if all(word in model.index and model.norms[model.index[word]] > 0 for model in models)
    )
    if not is_alphabetical(leader):
        return list(islice(shared, limit))
    words = list(shared)
    return [words[place] for place in evenly_spread(len(words), limit)]


@dataclass(frozen=True, eq=False)
class Overlap:
    words: list[str]
    nearest: tuple[np.ndarray, np.ndarray]  # in each model, (words, k) places in `words`, or NO_WORD
    shared: np.ndarray  # for each word, how many of its k neighbours both models list

    @property
    def k(self) -> int:
        return self.nearest[0].shape[1]

    @property
    def by_chance(self) -> np.ndarray:
        """How many each word would share on average, if lists of the same lengths were drawn at random."""
        first, second = (np.count_nonzero(places != NO_WORD, axis=1) for places in self.nearest)
        return first * second / (len(self.words) - 1)


def neighbour_overlap(first: Vectors, second: Vectors, limit: int = OVERLAP_WORDS, k: int = 10) -> Overlap:
    """Neighbours are sought among the shared words only, so that both models have the same candidates."""
    require_structure(first)
    require_structure(second)
    words = shared_words([first, second], limit)
    if len(words) < 3:
        raise InputError(
            msg_n(
                "The two embeddings share {count} word, too few to compare neighbours.",
                "The two embeddings share {count} words, too few to compare neighbours.",
                len(words),
            )
        )
    k = min(k, (len(words) - 1) // 2)
    a, b = (neighbour_indices(model, words, k) for model in (first, second))
    in_both = (a[:, :, None] == b[:, None, :]).any(axis=2) & (a != NO_WORD)
    return Overlap(words, (a, b), in_both.sum(axis=1))


@dataclass(frozen=True)
class Movement:
    new: list[str]  # in the order of the later vectors
    moved: int  # known words whose vector changed at all
    kept: int
    furthest: list[tuple[str, float]]  # with the cosine between before and after, the lowest first


def movement(before: Vectors, after: Vectors, k: int) -> Movement:
    known = [word for word in after.words if word in before.index]
    earlier, later = (np.array([vectors.index[word] for word in known], int) for vectors in (before, after))
    changed = np.flatnonzero(
        (before.matrix[earlier].astype(after.matrix.dtype) != after.matrix[later]).any(1)
    )
    cosines = (before.unit_rows(earlier[changed]) * after.unit_rows(later[changed])).sum(1).clip(-1, 1)
    furthest = [(known[changed[i]], float(cosines[i])) for i in np.argsort(cosines, kind="stable")[:k]]
    new = [word for word in after.words if word not in before.index]
    return Movement(new, len(changed), len(known) - len(changed), furthest)
