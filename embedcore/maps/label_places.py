"""Where a printed map's labels go, so that none covers another. Lengths are in points, and y grows down."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

DIRECTIONS = [(math.cos(turn * math.pi / 8), math.sin(turn * math.pi / 8)) for turn in range(16)]
# Beside the dot first, then above and below, then the diagonals.
ORDER = (0, 8, 12, 4, 14, 2, 10, 6, 15, 1, 9, 7, 13, 3, 11, 5)
NEAR = 5
RINGS = (NEAR, 12, 21, 32, 45, 60, 80, 105)


@dataclass(frozen=True)
class Place:
    left: float
    top: float
    width: float
    height: float
    side: float  # -1 is left of its dot, and 1 is right
    leader: tuple[float, float] | None  # where a line from a distant dot ends


class Sheet:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self._taken = np.empty((0, 4))  # left, top, right, bottom

    def keep_clear(self, dots: np.ndarray, radius: float) -> None:
        self._taken = np.vstack([self._taken, np.hstack([dots - radius, dots + radius])])

    def insist(self, dot: np.ndarray, width: float, height: float) -> Place | None:
        """The nearest free place, on rings further and further out."""
        return self._first(dot, width, height, [(ring, turn) for ring in RINGS for turn in ORDER], 0.5)

    def offer(self, dot: np.ndarray, width: float, height: float) -> Place | None:
        """Only right beside the dot, and with air around it."""
        return self._first(dot, width, height, [(3.5, 0)], 3.5)

    def centre(self, dot: np.ndarray, width: float, height: float) -> Place | None:
        """Centred just above or below the dot, moved sideways if the sheet's edge requires it."""
        inside = np.array([min(max(dot[0], width / 2 + 1), self.width - width / 2 - 1), dot[1]])
        return self._first(inside, width, height, [(ring, turn) for ring in (0, 12) for turn in (12, 4)], 1)

    def _first(
        self, dot: np.ndarray, width: float, height: float, tries: Sequence[tuple[float, int]], air: float
    ) -> Place | None:
        for distance, turn in tries:
            across, down = DIRECTIONS[turn]
            x, y = dot[0] + across * distance, dot[1] + down * distance
            # The box touches that point with its nearest edge or corner.
            side, level = (max(-1.0, min(1.0, 1.5 * part)) for part in (across, down))
            left, top = x + (side - 1) * width / 2, y + (level - 1) * height / 2
            box = np.array([left, top, left + width, top + height])
            if left < 0 or top < 0 or box[2] > self.width or box[3] > self.height:
                continue
            meets = (self._taken[:, :2] < box[2:] + air) & (self._taken[:, 2:] > box[:2] - air)
            if not meets.all(axis=1).any():
                self._taken = np.vstack([self._taken, box])
                return Place(left, top, width, height, side, (x, y) if distance > NEAR else None)
        return None
