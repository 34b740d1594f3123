"""A run's snapshots as the frames of an animation, on one pair of axes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.errors import Unsuited
from embedcore.vectors.linalg import unit_rows
from embedcore.vectors.vectors import Vectors


@dataclass(frozen=True, eq=False)
class Animation:
    words: list[str]
    epochs: np.ndarray
    frames: np.ndarray  # (frames, words, dims)
    recorded: int  # how many of the first words the snapshots hold


def animate(vectors: Vectors, rows: Sequence[int], dims: int = 2) -> Animation:
    """Every frame's unit vectors, less their mean, seen along the last frame's principal axes.

    The view is linear and fixed, so words that move apart or together on screen did so in training.
    """
    snapshots = vectors.origin.snapshots
    if snapshots is None:
        raise Unsuited(
            "These vectors have no training animation: only a run that was trained here, epoch by "
            "epoch, saves frames."
        )
    recorded = snapshots.frames.shape[1]
    rows = [row for row in rows if row < recorded]
    if len(rows) < 2:
        raise Unsuited(
            "Training saved frames for only the first {recorded:,} words of the run, and an animation "
            "needs at least two of those words.",
            recorded=recorded,
        )
    frames = unit_rows(snapshots.frames[:, rows].astype(np.float32))
    frames -= frames.mean(axis=1, keepdims=True)  # all words drift together at first, which hides the rest
    axes = np.linalg.svd(frames[-1], full_matrices=False)[2][:dims]
    points = np.pad(frames @ axes.T, ((0, 0), (0, 0), (0, dims - len(axes))))
    return Animation([vectors.words[row] for row in rows], snapshots.epochs, points, recorded)


def snapshot(vectors: Vectors, frame: int) -> Vectors:
    assert vectors.origin.snapshots
    matrix = vectors.origin.snapshots.frames[frame].astype(np.float32)
    return Vectors(vectors.words[: len(matrix)], matrix)
