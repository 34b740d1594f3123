"""The word-embedding association test (WEAT) of Caliskan, Bryson and Narayanan (2017)."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.errors import InputError
from embedcore.vectors.queries import require_structure, unit_vectors
from embedcore.vectors.vectors import Vectors

MAX_SPLITS = 20_000


@dataclass(frozen=True, eq=False)
class Association:
    leanings: np.ndarray  # for X's words, then Y's: mean cosine to A minus mean cosine to B
    difference: float  # X's mean leaning minus Y's
    effect_size: float  # that, in standard deviations of all the leanings
    p_value: float  # one-sided: the share of other splits into X and Y that differ at least as much
    splits: np.ndarray  # the difference under each split
    exact: bool  # every split was tried


def association(
    vectors: Vectors, x: Sequence[str], y: Sequence[str], a: Sequence[str], b: Sequence[str]
) -> Association:
    """Do the target words X lean to the attribute words A, rather than B, more than the targets Y do?"""
    require_structure(vectors)
    if min(len(x), len(y)) < 2 or not a or not b:
        raise InputError(
            "The test needs two known words in each target list, and one in each attribute list."
        )
    direction = unit_vectors(vectors, a).mean(axis=0) - unit_vectors(vectors, b).mean(axis=0)
    leanings = (unit_vectors(vectors, [*x, *y]) @ direction).astype(np.float64)
    if leanings.std() < 1e-9:
        raise InputError(
            "Every target word leans the same way by the same amount, so there is no effect to size."
        )
    count, exact = len(leanings), math.comb(len(leanings), len(x)) <= MAX_SPLITS
    if exact:
        chosen = np.array(list(itertools.combinations(range(count), len(x))))
    else:
        chosen = np.random.default_rng(0).permuted(np.tile(np.arange(count), (MAX_SPLITS, 1)), axis=1)[
            :, : len(x)
        ]
        chosen[0] = np.arange(len(x))  # the real split counts too, so p is never 0
    totals = leanings[chosen].sum(axis=1)
    splits = totals / len(x) - (leanings.sum() - totals) / len(y)
    p_value = float(np.mean(splits >= splits[0] - 1e-12))
    return Association(
        leanings, float(splits[0]), float(splits[0] / leanings.std(ddof=1)), p_value, splits, exact
    )
