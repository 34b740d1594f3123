"""The counted vectors of the first assignment of Stanford's CS224n, as it has been set since 2024."""

import numpy as np

from embedcore.counts.svd import factorise
from embedcore.counts.workbench import Counting, CountTable
from embedcore.vectors.vectors import Vectors

COUNTING = Counting(window=4, markers=True, min_count=1, first=150)
WORDS = (
    "movie", "book", "mysterious", "story", "fascinating", "good", "interesting", "large", "massive", "huge",
)  # fmt: skip


def two_dimensions(table: CountTable) -> Vectors:
    """U·S of the raw counts. An axis may point either way, and does as in scikit-learn's TruncatedSVD."""
    points = factorise(table.raw.matrix, 2).vectors(2, exponent=1)
    right = table.raw.matrix.T @ points  # V·S²
    strongest = right[np.abs(right).argmax(axis=0), [0, 1]]
    return Vectors(table.raw.words, np.where(strongest < 0, -points, points))
