"""A word's closeness to other words, or its place on an axis, over several periods or groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from embedcore.errors import InputError
from embedcore.evaluation.context_vectors import unit_weights
from embedcore.evaluation.units.selection import Units
from embedcore.resources.threads import single_threaded_blas
from embedcore.semantic_change.evidence import word_id
from embedcore.semantic_change.permutation import MAX_BINS
from embedcore.semantic_change.space import ContextSpace
from embedcore.text.corpus import Corpus
from embedcore.vectors.linalg import unit_rows

RESAMPLES, MIN_DOCUMENTS = 2000, 5


@dataclass(frozen=True)
class Target:
    """Words to be close to. With `away` it is an axis, which runs from those words to these."""

    towards: tuple[str, ...]
    away: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Trend:
    word: str
    uses: list[int]  # in each group
    documents: list[int]
    values: np.ndarray  # (groups, targets); NaN without a use
    low: np.ndarray  # of the 95% interval; NaN with too few documents
    high: np.ndarray


def row_in_space(space: ContextSpace, word: str, like: Corpus) -> int | None:
    """A word's row, or None if it is absent or too rare to have a vector."""
    try:
        found = word_id(space.corpus, word, like, with_hint=False)
    except InputError:
        return None
    return found if found < space.size else None


def _direction(space: ContextSpace, target: Target, like: Corpus) -> np.ndarray:
    def end(words: Sequence[str]) -> np.ndarray:
        rows = [row for word in words if (row := row_in_space(space, word, like)) is not None]
        return unit_rows(space.profiles[rows].sum(axis=0))

    direction = end(target.towards) - end(target.away)
    if np.linalg.norm(direction) < 1e-6:
        raise InputError("The two ends of the axis are the same, so it has no direction.")
    return unit_rows(direction)


def bootstrap_interval(sums: np.ndarray, weights: np.ndarray, seed: list[int]) -> np.ndarray:
    """(2, targets): a 95% interval for `sums.sum(0) / weights.sum()`, from resampling the documents."""
    random = np.random.default_rng(seed)
    totals = np.column_stack([sums, weights])
    if len(totals) > MAX_BINS:
        bins = np.zeros((MAX_BINS, totals.shape[1]))
        np.add.at(bins, random.permutation(len(totals)) % MAX_BINS, totals)
        totals = bins
    count = len(totals)
    with single_threaded_blas():
        drawn = random.multinomial(count, np.full(count, 1 / count), RESAMPLES) @ totals
    # Plain percentiles are too narrow for few documents, so they are widened as a t interval is.
    tail = special.ndtr(np.sqrt(count / (count - 1)) * special.stdtrit(count - 1, 0.025))
    return np.quantile(drawn[:, :-1] / drawn[:, -1:], [tail, 1 - tail], axis=0)


def trend_of(
    space: ContextSpace, units: Units, like: Corpus, typed: str, targets: Sequence[Target], seed: int
) -> Trend:
    """Closeness is how far the word's mean use lies towards a target, beyond the mean use of all words.

    Unlike a cosine, that does not shrink in a group where the word is rare.
    """
    word = word_id(space.corpus, typed, like)
    directions = np.array([_direction(space, target, like) for target in targets])
    positions = np.flatnonzero((space.corpus.tokens == word) & (units.of_token >= 0))
    groups = np.searchsorted(np.cumsum(units.counts), units.of_token[positions], side="right")
    values, low, high = np.full((3, len(units.counts), len(targets)), np.nan)
    documents = [0] * len(units.counts)
    for group in np.unique(groups).tolist():
        own = positions[groups == group]
        places, weights = unit_weights(units.of_token[own], units.shares[own])
        scores = (space.along(own, directions) - directions @ space.centre) * weights[:, None]
        sums = np.column_stack([np.bincount(places, column) for column in scores.T])
        values[group], documents[group] = sums.sum(axis=0) / weights.sum(dtype=float), len(sums)
        if len(sums) >= MIN_DOCUMENTS:
            low[group], high[group] = bootstrap_interval(sums, np.bincount(places, weights), [seed, group])
    uses = np.bincount(groups, minlength=len(documents)).tolist()
    return Trend(space.corpus.vocabulary.words[word], uses, documents, values, low, high)
