"""SIMD for the kernels: eight float32 lanes as one value.

These definitions say what each operation does. `simd_lowering.py` gives the compiler an instruction for each.
"""

import numpy as np

from embedcore.resources.compiling import LOWERINGS

LOWERINGS.append(f"{__name__}_lowering")
WIDTH = 8
Lanes = np.ndarray  # they add, subtract, multiply and divide


def load(matrix: np.ndarray, row: int, column: int) -> Lanes:
    return matrix[row, column : column + WIDTH].copy()


def store(matrix: np.ndarray, row: int, column: int, value: Lanes) -> None:
    matrix[row, column : column + WIDTH] = value


def prefetch(matrix: np.ndarray, row: int, column: int) -> None:
    """Ask for matrix[row, column]'s cache line, to be written soon. It changes no value."""


def splat(value: float) -> Lanes:
    return np.full(WIDTH, value, np.float32)


def if_positive(test: Lanes, then: Lanes, otherwise: Lanes) -> Lanes:
    """NaN counts as positive, so that it reaches the loss and stops the run."""
    return np.where(test <= 0, otherwise, then)


def totals(six: tuple[Lanes, ...]) -> Lanes:
    """Lane k is the sum of the lanes of six[k]. The last two lanes are 0."""
    return np.pad(np.sum(six, axis=1), (0, WIDTH - len(six)))
