"""A map as the viewer takes it, the viewer's camera, and the map as HTML and TSV."""

import html
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from embedcore.evaluation.comparison import neighbour_indices
from embedcore.io.safe_csv import to_csv
from embedcore.maps.projection import PROJECTIONS, Projection
from embedcore.messages import msg, msg_n
from embedcore.vectors.vectors import Vectors

VIEWER_TEXT = {
    "map": msg("Map of words"),
    "search": msg("Search the map"),
    "matches": msg("Matches on this map: {count}"),  # the viewer fills it in
    "stretched": msg("stretched {factor}× to fit"),  # likewise
    "lasso": msg("Lasso"),
    "lassoHint": msg("Draw around some words to map only those"),
    "zoomIn": msg("Zoom in"),
    "zoomOut": msg("Zoom out"),
    "fit": msg("Fit all"),
    "saveHint": msg("Save as an image"),
    "play": msg("Play"),
    "pause": msg("Pause"),
    "moment": msg("Frame of the animation"),
    "turning": msg("drag to rotate, shift-drag to move"),
}


VIEWER = Path(__file__).with_name("viewer")
PAGE = (VIEWER / "offline.html").read_text("utf-8")
Scene = dict[str, Any]  # described at the top of viewer/map.js


def viewer_script() -> str:
    return "\n".join((VIEWER / name).read_text("utf-8") for name in ("camera.js", "paint.js", "map.js"))


def viewer_style() -> str:
    return (VIEWER / "map.css").read_text("utf-8")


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


def map_scene(projection: Projection) -> Scene:
    method = PROJECTIONS[projection.method]
    if projection.explained:
        shares = [f"{share:.1%}" for share in projection.explained]
        title = msg("{method} · the axes explain {shares} of the variance", method=method, shares=shares)
    else:
        title = msg("{method} · the axes have no meaning", method=method)
    points = projection.points
    scene = {"words": projection.words, "dims": points.shape[1], "points": flat_points(points)}
    return scene | {"title": title, "notes": projection.notes}


def coordinates_tsv(projection: Projection) -> bytes:
    axes = dict(zip("xyz", projection.points.T.astype(np.float64).round(6).tolist(), strict=False))
    return to_csv({"word": projection.words, **axes}, delimiter="\t")


def map_html(scene: Scene, vectors: Vectors, language: str = "en") -> bytes:
    """The interactive map as one offline file, with each word's nearest mapped words for clicks.

    For another `language`, the scene comes translated, with its `text`.
    """
    nearest = [row[row >= 0].tolist() for row in neighbour_indices(vectors, scene["words"], 10)]
    scene = {"text": VIEWER_TEXT} | scene | {"nearest": nearest}
    data = json.dumps(scene).replace("<", "\\u003c")
    return PAGE.format(
        language=html.escape(language),
        title=html.escape(scene["text"]["map"]),
        style=viewer_style(),
        script=viewer_script(),
        data=data,
    ).encode()


@dataclass(frozen=True)
class View:
    """The camera, as `WordMap.view` in viewer/map.js reports it. The defaults are the viewer's own."""

    region: Sequence[float] | None = None  # left, bottom, right, top; None is all
    yaw: float = 0.5
    pitch: float = 0.35
    time: float = 0  # in frames of an animation
    matches: Sequence[int] = ()  # the words that a search found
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
        frames = np.array(scene.get("frames") or [scene["points"]], float)
        frames = frames.reshape(len(frames), -1, scene["dims"])
        time = min(max(self.time, 0), len(frames) - 1)
        before, after = frames[math.floor(time)], frames[math.ceil(time)]
        now = before + (after - before) * (time % 1)
        return self.flattened(np.array([*frames[: math.ceil(time)], now]))

    def regions(self, scene: Scene) -> list[tuple[str, int]]:
        """The named regions at this zoom level. An animation has them only in its last frame."""
        levels, is_early = scene.get("regions", []), self.time < len(scene.get("frames", ())) - 1
        return [] if is_early or not 0 <= self.level < len(levels) else levels[self.level]

    def holds(self, points: np.ndarray) -> np.ndarray:
        if self.region is None:
            return np.ones(len(points), bool)
        return np.asarray(((points >= self.region[:2]) & (points <= self.region[2:])).all(axis=1))
