"""How a map is being looked at, and where that puts its words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.maps.map_files import Scene


@dataclass(frozen=True)
class View:
    """As `WordMap.view` in viewer/map.js reports it. The defaults are the viewer's own."""

    region: Sequence[float] | None = None  # left, bottom, right, top; None is all
    yaw: float = 0.5
    pitch: float = 0.35
    time: float = 0  # in frames of a film
    matches: Sequence[int] = ()  # the words that a search found
    level: int = 0  # of the regions that are named

    def flattened(self, points: np.ndarray) -> np.ndarray:
        """(..., dims) to (..., 2), as viewer/camera.js turns them."""
        if points.shape[-1] == 2:
            return points
        x, y, z = np.moveaxis(points, -1, 0)
        depth = z * math.cos(self.yaw) - x * math.sin(self.yaw)
        across = x * math.cos(self.yaw) + z * math.sin(self.yaw)
        return np.stack([across, y * math.cos(self.pitch) - depth * math.sin(self.pitch)], axis=-1)

    def path(self, scene: Scene) -> np.ndarray:
        """(moments, words, 2), up to the moment in view. A still map has one."""
        frames = np.array(scene.get("frames") or [scene["points"]], float)
        frames = frames.reshape(len(frames), -1, scene["dims"])
        time = min(max(self.time, 0), len(frames) - 1)
        before, after = frames[math.floor(time)], frames[math.ceil(time)]
        now = before + (after - before) * (time % 1)
        return self.flattened(np.array([*frames[: math.ceil(time)], now]))

    def regions(self, scene: Scene) -> list[tuple[str, int]]:
        """Their names hold for a film's last moment only."""
        levels, is_early = scene.get("regions", []), self.time < len(scene.get("frames", ())) - 1
        return [] if is_early or not 0 <= self.level < len(levels) else levels[self.level]

    def holds(self, points: np.ndarray) -> np.ndarray:
        if self.region is None:
            return np.ones(len(points), bool)
        return np.asarray(((points >= self.region[:2]) & (points <= self.region[2:])).all(axis=1))
