"""SIMD for the kernels: eight float32 lanes as one value, and a few of those as a tile in the registers.

Where an operation takes a tuple in place of a number, it gives or takes a tile, with lanes for each member.
The definitions here say what each does. `simd_lowering.py` gives the compiler the instructions.
"""

from typing import Any

import numpy as np

from embedcore.resources.compiling import LOWERINGS

LOWERINGS.append(f"{__name__}_lowering")
WIDTH = 8
Lanes = np.ndarray  # (WIDTH,), or (members, WIDTH) for a tile. They add, subtract, multiply and divide
Places = tuple[int, ...]  # its length is known to the compiler


def counted_from(first: int, offsets: Places) -> Places:
    return tuple(first + offset for offset in offsets)


def take(numbers: np.ndarray, places: Places) -> Places:
    return tuple(numbers[place] for place in places)


def load(matrix: np.ndarray, rows: int | Places, column: int) -> Lanes:
    return matrix[np.array(rows), column : column + WIDTH].copy()


def store(matrix: np.ndarray, rows: int | Places, column: int, value: Lanes) -> None:
    matrix[np.array(rows), column : column + WIDTH] = value


def add_to(matrix: np.ndarray, rows: int | Places, column: int, value: Lanes) -> None:
    """A row that is named twice gets both."""
    np.add.at(matrix[:, column : column + WIDTH], np.array(rows), value)


def prefetch(matrix: np.ndarray, rows: int | Places, column: int) -> None:
    """Ask for the cache line of matrix[row, column], to be written soon. It changes no value."""


def splat(value: Any) -> Lanes:
    """One number in every lane."""
    return np.repeat(np.asarray(value, np.float32)[..., None], WIDTH, axis=-1)


def splat_cells(matrix: np.ndarray, rows: int | Places, columns: int | Places) -> Lanes:
    return splat(matrix[np.array(rows), np.array(columns)])


def zeros(like: Places) -> Lanes:
    return np.zeros((len(like), WIDTH), np.float32)


def plus_members(start: Lanes, tile: Lanes) -> Lanes:
    return start + tile.sum(axis=0)


def if_positive(test: Lanes, then: Lanes, otherwise: Lanes) -> Lanes:
    """NaN counts as positive, so that it reaches the loss and stops the run."""
    return np.where(test <= 0, otherwise, then)


def absolute(value: Lanes) -> Lanes:
    return np.abs(value)


def totals(tile: Lanes | tuple[Lanes, ...]) -> Lanes:
    """Lane k is the sum of member k's lanes. Any further lanes are 0."""
    return np.pad(np.sum(tile, axis=1), (0, WIDTH - len(tile)))
