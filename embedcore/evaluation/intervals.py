"""95% confidence intervals for scores and their differences."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

Z = 1.959964
RESAMPLES = 1000


def wilson(right: float, total: int) -> tuple[float, float]:
    """Wilson's (1927) interval for an accuracy. Unlike the normal one, it has a width at 0% and 100%."""
    middle = (right + Z**2 / 2) / (total + Z**2)
    half = Z * math.sqrt(right * (total - right) / total + Z**2 / 4) / (total + Z**2)
    return (middle - half if right else 0.0), (middle + half if right < total else 1.0)


class Difference(NamedTuple):
    """The first score minus the second."""

    value: float
    low: float
    high: float

    @property
    def sign(self) -> int:
        """1 if the first is clearly ahead, -1 if the second is, and 0 if chance could explain the gap."""
        return int(self.low > 0) - int(self.high < 0)


def paired_bootstrap(gap: Callable[[np.ndarray], np.ndarray], items: int) -> Difference:
    """The difference of two scores on the same items. `gap` maps (draws, items) indices to (draws,)."""
    rng = np.random.default_rng(0)
    gaps = np.concatenate([gap(rng.integers(items, size=(RESAMPLES // 20, items))) for _ in range(20)])
    low, high = np.nanpercentile(gaps, [2.5, 97.5]) if np.isfinite(gaps).any() else (math.nan, math.nan)
    return Difference(float(gap(np.arange(items)[None])[0]), float(low), float(high))


def accuracy_difference(first: np.ndarray, second: np.ndarray) -> Difference:
    """The difference of two accuracies on the same items, with Agresti and Min's (2005) interval.

    A bootstrap would be sure of any gap where the items are few and all agree. An item may be partly right,
    as in a tie or a mean over seeds.
    """
    gaps = first.astype(float) - second
    total = len(gaps) + 2  # half an item is added to each of the four outcomes
    middle = float(gaps.sum()) / total
    half = Z * math.sqrt(gaps @ gaps + 1 - total * middle**2) / total
    return Difference(float(gaps.mean()), max(middle - half, -1), min(middle + half, 1))


def difference_over_seeds(first: np.ndarray, second: np.ndarray) -> Difference:
    """`accuracy_difference` for (seeds, items) of right answers, widened to hold each seed's own."""
    gap, by_seed = accuracy_difference(first.mean(0), second.mean(0)), first.mean(1) - second.mean(1)
    return Difference(gap.value, min(gap.low, float(by_seed.min())), max(gap.high, float(by_seed.max())))


def consistent_sign(first: np.ndarray, second: np.ndarray) -> int:
    """1 or -1 if the difference is significant and has that sign with every seed, and else 0."""
    return difference_over_seeds(first, second).sign
