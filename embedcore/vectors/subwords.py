"""The character n-grams of a run, from which any word's vector is built."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Subwords:
    ngrams: list[str]  # those found in the vocabulary
    rows: np.ndarray  # each n-gram's row of the table; those found in the very same words share one
    table: np.ndarray  # (rows, dim): the words' own vectors first
    shortest: int
    longest: int
