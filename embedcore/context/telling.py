"""How well a vector for each use tells a word's senses apart, by one classifier and one split for all."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from embedcore.context.labelled import Labelled
from embedcore.context.spread import unit
from embedcore.context.uses import Use

FOLDS = 3


def in_order(labelled: Labelled) -> list[Use]:
    return [use for uses in labelled.values() for use in uses]


def _splits(labelled: Labelled) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each word and fold: the uses to learn from, and those to test. Each sense is dealt out evenly."""
    start = 0
    for uses in labelled.values():
        folds = np.empty(len(uses), int)
        folds[np.argsort([use.sense for use in uses], kind="stable")] = np.arange(len(uses)) % FOLDS
        for fold in np.unique(folds):
            yield start + np.flatnonzero(folds != fold), start + np.flatnonzero(folds == fold)
        start += len(uses)


def _guesses(known: np.ndarray, senses: np.ndarray, asked: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression  # scikit-learn takes a second to import

    centre, size = known.mean(axis=0), np.sqrt(known.var(axis=0).sum())
    if size < 1e-6 or len(set(senses)) < 2:  # nothing tells the uses apart
        return np.full(len(asked), Counter(senses.tolist()).most_common(1)[0][0])
    # Scaled as a whole, so that the penalty weighs the same on any kind of vector.
    model = LogisticRegression(C=30, max_iter=500).fit((known - centre) / size, senses)
    return model.predict((asked - centre) / size)


def right_answers(labelled: Labelled, rows: np.ndarray | None) -> np.ndarray:
    """For each use: whether its sense is guessed from the word's others. No `rows` gives the commonest."""
    senses = np.array([use.sense for use in in_order(labelled)])
    rows = np.zeros((len(senses), 1)) if rows is None else unit(rows.astype(np.float64))
    right = np.zeros(len(senses), bool)
    for known, asked in _splits(labelled):
        right[asked] = _guesses(rows[known], senses[known], rows[asked]) == senses[asked]
    return right
