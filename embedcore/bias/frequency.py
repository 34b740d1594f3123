"""How much of an effect goes with word frequency, which also shapes cosines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from embedcore.bias.statistics import CosineTable
from embedcore.messages import msg
from embedcore.vectors.origin import INIT
from embedcore.vectors.row_order import may_end_in_common_words
from embedcore.vectors.vectors import Vectors

MIN_RANKED = 5000  # a shorter file is more likely a selection of words than a vocabulary by frequency
MIN_TARGETS = 6


class FrequencyCheck(NamedTuple):
    by_rank: bool  # the vectors have no counts, so a word's row stands in for its frequency rank
    values: np.ndarray  # each target's count or rank; NaN if it was built from n-grams
    correlation: float  # of association and log frequency, within X and within Y
    adjusted: float  # the effect size between words of equal frequency

    @property
    def described(self) -> str:
        if self.by_rank:
            return msg(
                "With the logarithm of each target's rank in the file as a covariate, the effect size was "
                "{size:.2f}.",
                size=self.adjusted,
            )
        return msg(
            "With the logarithm of each target's count as a covariate, the effect size was {size:.2f}.",
            size=self.adjusted,
        )


def check_frequency(vectors: Vectors, targets: Sequence[str], table: CosineTable) -> FrequencyCheck | None:
    """An analysis of covariance. None where the frequencies are unknown, or do not vary within the lists."""
    counts = vectors.origin.counts
    if INIT in vectors.origin.settings:  # its counts leave out the earlier corpus
        return None
    if counts is None and (len(vectors) < MIN_RANKED or may_end_in_common_words(vectors)):
        return None
    rows = np.array([vectors.index.get(word, -1) for word in targets])
    values = np.where(rows >= 0, rows + 1 if counts is None else counts[rows], np.nan)
    known, in_x = values > 0, np.arange(len(rows)) < table.sizes[0]
    if known.sum() < MIN_TARGETS or len(set(in_x[known])) < 2:
        return None
    # By Zipf's law, log frequency falls as log rank rises.
    both = np.column_stack([np.log(values[known]) * (-1 if counts is None else 1), table.associations[known]])
    in_x = in_x[known]
    x, y = both[in_x].mean(axis=0), both[~in_x].mean(axis=0)
    frequency, association = (both - np.where(in_x[:, None], x, y)).T
    if min(frequency.std(), association.std()) < 1e-9:
        return None
    slope = frequency @ association / (frequency @ frequency)
    adjusted = (table.difference - slope * (x[0] - y[0])) / table.spread
    return FrequencyCheck(
        counts is None, values, float(np.corrcoef(frequency, association)[0, 1]), float(adjusted)
    )
