"""Incremental t-SNE: each snapshot of a run starts from the layout of the one before. Nothing is compiled.

It takes the cost of van der Maaten and Hinton (2008) on each word's nearest few, and adds soft walls, so
that the words fill a wide frame.
"""

import hashlib
import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from embedcore.counts.example_words import content_words
from embedcore.resources.threads import single_threaded_blas
from embedcore.training.loop import SNAPSHOT_WORDS
from embedcore.vectors.linalg import nearest_rows, unit_rows
from embedcore.vectors.word_table import Matrix

WORDS = 800
NEIGHBOURS = 12
FRAME = np.array([1000, 500])  # a frame's points are whole numbers from 0 to these
WALLS = np.array([18, 8], np.float32)
STIFFNESS = 0.1  # of the walls
EXAGGERATION = 1.5  # of attraction, which opens gaps between groups
STEPS = 400  # in all
STEPS_PER_SNAPSHOT = 20
BLOCK = 128  # words


class LayoutState(NamedTuple):
    points: np.ndarray
    velocity: np.ndarray

    @property
    def frame(self) -> np.ndarray:
        low, extent = self.points.min(axis=0), np.ptp(self.points, axis=0)
        return np.rint((self.points - low) / np.maximum(extent, 1e-9) * FRAME).astype(np.int16)


_layouts: LRUCache[bytes, LayoutState] = LRUCache(200)  # by a digest of the snapshots that led to each
_lock = threading.Lock()


def rows_to_show(words: Sequence[str], examples: Sequence[str]) -> list[int]:
    """The frequent words that carry meaning, and the examples, as far as snapshots hold them."""
    return list(_rows_to_show(tuple(words[:SNAPSHOT_WORDS]), tuple(examples)))


@lru_cache(8)  # a class asks at every rerun
def _rows_to_show(recorded: tuple[str, ...], examples: tuple[str, ...]) -> list[int]:
    shown = {*content_words(recorded)[:WORDS], *examples}
    return [row for row, word in enumerate(recorded) if word in shown]


def initial_state(count: int) -> LayoutState:
    """Untrained vectors are random, and so is their map."""
    points = np.random.default_rng(0).uniform(-0.6, 0.6, (count, 2)).astype(np.float32) * WALLS
    return LayoutState(points, np.zeros_like(points))


def frames_of(snapshots: Sequence[np.ndarray] | np.ndarray, rows: Sequence[int]) -> list[np.ndarray]:
    """A frame for each snapshot. Layouts are cached, so during a run only new snapshots are optimised."""
    states, digest = [initial_state(len(rows))], hashlib.sha256(repr(len(rows)).encode())
    for snapshot in snapshots[1:]:
        digest.update((vectors := np.ascontiguousarray(snapshot[rows])).data)
        with _lock:
            if (key := digest.digest()) not in _layouts:
                unit = unit_rows(vectors.astype(np.float32))
                centred = unit_rows(unit - unit.mean(axis=0))  # all words drift together at first
                _layouts[key] = _optimise(states[-1], centred, STEPS_PER_SNAPSHOT)
            states.append(_layouts[key])
    return [state.frame for state in states]


def static_frame(unit: Matrix) -> np.ndarray:
    """The layout of vectors that have no snapshots."""
    return _optimise(initial_state(unit.shape[0]), unit, STEPS).frame


@single_threaded_blas()  # the others would spin on the cores that train
def _optimise(state: LayoutState, unit: Matrix, steps: int) -> LayoutState:
    (points, velocity), count = state, len(state.points)
    if count < 3:
        return state
    nearest = nearest_rows(unit, min(NEIGHBOURS, max(count // 4, 2)))[0]
    edges = np.repeat(np.arange(count), nearest.shape[1]), nearest.ravel()
    p = np.tile(1 / np.arange(1, nearest.shape[1] + 1, dtype=np.float32), count)  # by rank
    p /= 2 * p.sum()
    for _ in range(steps):
        push = count * _negative_gradient(points, *edges, p) - STIFFNESS * (points / WALLS) ** 5
        velocity = 0.8 * velocity + push.clip(-1, 1)
        points = points + velocity
    return LayoutState(points, velocity)


def _negative_gradient(y: np.ndarray, first: np.ndarray, second: np.ndarray, p: np.ndarray) -> np.ndarray:
    """Minus the gradient: sum over j of (p_ij - q_ij) w_ij (y_j - y_i), where w = 1 / (1 + distance²)."""
    force = _repulsion(y) / EXAGGERATION
    gaps = y.take(second, axis=0) - y.take(first, axis=0)
    weights = p / (1 + gaps[:, 0] ** 2 + gaps[:, 1] ** 2)
    for axis, pulls in enumerate(weights * gaps.T):
        force[:, axis] += np.bincount(first, pulls, len(y)) - np.bincount(second, pulls, len(y))
    return force


def _repulsion(y: np.ndarray) -> np.ndarray:
    """Sum over j of q_ij w_ij (y_i - y_j). Each pair is taken once, in blocks that fit the CPU's cache."""
    squares, ones = (y * y).sum(axis=1), np.ones(len(y), y.dtype)
    left, right = np.c_[y, ones, squares + 1], np.c_[-2 * y, squares, ones]  # their product: 1 + distance²
    total, sums = -len(y), np.zeros((len(y), 3), y.dtype)  # of w, less its diagonal; of w² y and w²
    for start in range(0, len(y), BLOCK):
        stop = start + BLOCK
        w = left[start:] @ right[start:stop].T
        np.reciprocal(w, out=w)
        by_row = w @ ones[start:stop]
        total += by_row.sum() + by_row[BLOCK:].sum()
        w *= w
        sums[start:] += w @ left[start:stop, :3]
        sums[start:stop] += w[BLOCK:].T @ left[stop:, :3]
    return (sums[:, 2:] * y - sums[:, :2]) / total
