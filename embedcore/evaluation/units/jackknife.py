"""Intervals from the delete-one-unit jackknife, which holds its level with few units of unequal size."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

MIN_UNITS = 5  # for an interval


class Estimate(NamedTuple):
    """Arrays of one shape. `error` is NaN where there are too few units."""

    value: np.ndarray
    error: np.ndarray
    freedom: np.ndarray  # degrees, of Student's t

    @property
    def margin(self) -> np.ndarray:
        """Half the width of the 95% interval."""
        from scipy import special

        return self.error * special.stdtrit(self.freedom, 0.975)

    @property
    def low(self) -> np.ndarray:
        return self.value - self.margin

    @property
    def high(self) -> np.ndarray:
        return self.value + self.margin

    @property
    def p(self) -> np.ndarray:
        """Two-sided, against a true value of 0."""
        from scipy import special

        return 2 * special.stdtr(self.freedom, -np.abs(self.value) / np.maximum(self.error, 1e-6))

    def minus(self, other: Self) -> "Estimate":
        """The difference of two independent estimates, with Welch's degrees of freedom."""
        ours, theirs = self.error**2 + 1e-24, other.error**2 + 1e-24
        freedom = (ours + theirs) ** 2 / (ours**2 / self.freedom + theirs**2 / other.freedom)
        return Estimate(self.value - other.value, np.sqrt(ours + theirs), freedom)


def jackknife(
    totals: np.ndarray, estimator: Callable[[np.ndarray], np.ndarray], freedom: int, units: int | None = None
) -> Estimate:
    """Estimate by leaving out each unit in turn.

    Args:
        totals: (units, ...) the sums that each unit adds.
        estimator: From (samples, ...) grand totals to (samples, ...) estimates; NaN where undefined.
        freedom: The degrees of freedom.
        units: How many limit the precision, if not all.
    """
    count, whole = len(totals), totals.sum(axis=0, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        value = estimator(whole)[0]
        error = np.full_like(value, np.nan)
        if (count if units is None else units) >= MIN_UNITS:
            error = np.sqrt((count - 1) * estimator(whole - totals).var(axis=0))
    return Estimate(value, error, np.full_like(value, max(freedom, 1)))
