"""A map as the viewer takes it, and the viewer's camera."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from embedcore.maps.projection import PROJECTIONS, Coordinates, Projection
from embedcore.messages import msg, msg_n
from embedcore.vectors.vectors import Vectors

VIEWER_TEXT = {
    "map": msg("Map of words"),
    "search": msg("Search the map"),
    "matches": msg("Matches on this map: {count}"),  # the viewer fills it in
    "stretched": msg("stretched {factor}× to fit"),  # likewise
    "lasso": msg("Lasso"),
    "lassoHint": msg("Draw around words to select them. On the map, Enter selects all that are in view"),
    "legendHint": msg("Legend: press an entry to show only its points"),
    "density": msg("where points crowd, stronger colour means higher density"),
    "unmapped": msg("not on this map"),
    "loading": msg("Loading…"),
    "failed": msg("A part of the map could not be loaded. Reload the page."),
    "zoomIn": msg("Zoom in"),
    "zoomOut": msg("Zoom out"),
    "fit": msg("Fit all"),
    "saveHint": msg("Save as an image"),
    "play": msg("Play"),
    "pause": msg("Pause"),
    "moment": msg("Frame of the animation"),
    "turning": msg("drag to rotate, shift-drag to move"),
}
DOCUMENT_TEXT = {
    "map": msg("Map of documents"),
    "lassoHint": msg("Draw around documents to select them. On the map, Enter selects all that are in view"),
}
SCRIPTS = ("camera.js", "names.js", "density.js", "paint.js", "gestures.js", "map.js")
VIEWER = Path(__file__).with_name("viewer")
Scene = dict[str, Any]  # described at the top of viewer/map.js


def viewer_script() -> str:
    return "\n".join((VIEWER / name).read_text("utf-8") for name in SCRIPTS)


def viewer_style() -> str:
    return (VIEWER / "map.css").read_text("utf-8")


def is_of_documents(scene: Scene) -> bool:
    return scene.get("kind") == "documents"


def viewer_text(scene: Scene) -> dict[str, str]:
    return {**VIEWER_TEXT, **(DOCUMENT_TEXT if is_of_documents(scene) else {})}


def points_of(scene: Scene) -> np.ndarray:
    """(points, dims). An animation's are those of its last frame."""
    return np.reshape(scene["frames"][-1] if "frames" in scene else scene["points"], (-1, scene["dims"]))


def flat_points(points: np.ndarray) -> list[float]:
    """Coordinates at a precision that a screen can show, to keep the JSON small."""
    return (
        np.rint(points.astype(np.float64) * (30_000 / (np.abs(points).max() or 1)))
        .astype(int)
        .ravel()
        .tolist()
    )


def map_title(words: Sequence[str]) -> str:
    return msg_n("Map of {count:,} word", "Map of {count:,} words", len(words))


def documents_title(count: int) -> str:
    return msg_n("Map of {count:,} document", "Map of {count:,} documents", count)


def scene_title(scene: Scene) -> str:
    return documents_title(len(scene["words"])) if is_of_documents(scene) else map_title(scene["words"])


def rows_of(vectors: Vectors, projection: Projection) -> np.ndarray:
    """Each mapped word's row in the vectors."""
    if projection.rows is not None:
        return projection.rows
    return np.array([vectors.index[word] for word in projection.words], np.intp)


def axes_title(projection: Projection | Coordinates) -> str:
    method = PROJECTIONS[projection.method]
    if not projection.explained:
        return msg("{method} · the axes have no meaning", method=method)
    shares = [f"{share:.1%}" for share in projection.explained]
    return msg("{method} · the axes explain {shares} of the variance", method=method, shares=shares)


def map_scene(projection: Projection) -> Scene:
    points = projection.points
    scene = {"words": projection.words, "dims": points.shape[1], "points": points}
    return scene | {"title": axes_title(projection), "notes": projection.notes}


@dataclass(frozen=True)
class View:
    """The camera, as `WordMap.view` in viewer/map.js reports it. The defaults are the viewer's own."""

    region: Sequence[float] | None = None  # left, bottom, right, top; None is all
    yaw: float = 0.5
    pitch: float = 0.35
    time: float = 0  # in frames of an animation
    matches: Sequence[int] = ()  # the words that a search found
    shades: Sequence[int] = ()  # those that the legend lets through; with none, all
    level: int = 0  # of the regions that are named

    def flattened(self, points: np.ndarray) -> np.ndarray:
        """(..., dims) to (..., 2), as viewer/camera.js rotates them."""
        if points.shape[-1] == 2:
            return points
        x, y, z = np.moveaxis(points, -1, 0)
        depth = z * math.cos(self.yaw) - x * math.sin(self.yaw)
        across = x * math.cos(self.yaw) + z * math.sin(self.yaw)
        return np.stack([across, y * math.cos(self.pitch) - depth * math.sin(self.pitch)], axis=-1)

    def path(self, scene: Scene) -> np.ndarray:
        """(frames, words, 2), up to the time in view. A still map has one frame."""
        frames = np.array(scene.get("frames") or [points_of(scene)], float)
        frames = frames.reshape(len(frames), -1, scene["dims"])
        time = min(max(self.time, 0), len(frames) - 1)
        before, after = frames[math.floor(time)], frames[math.ceil(time)]
        now = before + (after - before) * (time % 1)
        return self.flattened(np.array([*frames[: math.ceil(time)], now]))

    def regions(self, scene: Scene) -> list[tuple[str, int]]:
        """The named regions at this zoom level, unless the legend filters or an animation has not ended."""
        levels, is_early = scene.get("regions", []), self.time < len(scene.get("frames", ())) - 1
        return [] if is_early or self.shades or not 0 <= self.level < len(levels) else levels[self.level]

    def holds(self, points: np.ndarray) -> np.ndarray:
        if self.region is None:
            return np.ones(len(points), bool)
        return np.asarray(((points >= self.region[:2]) & (points <= self.region[2:])).all(axis=1))
