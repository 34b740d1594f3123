"""Precision, recall and F1 for each class, beside the baseline's, with a paired interval."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from embedcore.evaluation.intervals import RESAMPLES

if TYPE_CHECKING:
    import pandas as pd

# A text's cell, for one class: 4 if it is of the class, + 2 if the model says so, + 1 if the baseline does.
CELLS = np.arange(8)
IS_TRUE, OURS, THEIRS = (CELLS & bit > 0 for bit in (4, 2, 1))
ADDED_TEXTS = 0.5  # to each cell, so that a few texts on which both agree give no certainty


def confusion_matrix(truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Counts of texts, by true class and then predicted class."""
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


def _scores(cells: np.ndarray, says: np.ndarray) -> np.ndarray:
    """Precision, recall and F1, from (…, 8) counts. Precision is 0 for a class that is never predicted."""
    hits, said, true = cells @ (IS_TRUE & says), cells @ says, cells @ IS_TRUE
    return np.array([hits / np.where(said > 0, said, 1), hits / true, 2 * hits / (said + true)])


def _row(cells: np.ndarray) -> list[float]:
    if not (support := cells @ IS_TRUE):
        return [*[np.nan] * 3, 0, *[np.nan] * 6]
    ours, theirs = _scores(cells, OURS), _scores(cells, THEIRS)
    # The Bayesian bootstrap (Rubin, 1981) reweights the texts, and both models get the same weights.
    draws = np.random.default_rng(0).gamma(cells + ADDED_TEXTS, size=(4 * RESAMPLES, len(cells)))
    low, high = np.percentile(_scores(draws, OURS)[2] - _scores(draws, THEIRS)[2], [2.5, 97.5])
    gap = ours[2] - theirs[2]
    return [*ours, support, *theirs, gap, min(low, gap), max(high, gap)]


def class_report(
    truth: np.ndarray, predicted: np.ndarray, baseline: np.ndarray, classes: Sequence[Any]
) -> "pd.DataFrame":
    """The arrays hold positions in `classes`. A class with no test text has no scores."""
    import pandas as pd

    rows = [
        _row(np.bincount(4 * (truth == i) + 2 * (predicted == i) + (baseline == i), minlength=len(CELLS)))
        for i in range(len(classes))
    ]
    measures = ["precision", "recall", "f1"]
    columns = [*measures, "support", *(f"baseline_{name}" for name in measures), "difference", "low", "high"]
    return pd.DataFrame(rows, pd.Index(classes, name="class", tupleize_cols=False), columns)
