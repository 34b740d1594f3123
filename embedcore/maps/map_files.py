"""A map as the viewer takes it, and as files."""

import html
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from embedcore.evaluation.comparison import nearest_places
from embedcore.files.safe_csv import to_csv
from embedcore.maps.layout import PROJECTIONS
from embedcore.maps.projection import Projection
from embedcore.maps.viewer_text import VIEWER_TEXT
from embedcore.messages import msg, msg_n
from embedcore.vectors.vectors import Vectors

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
        title = msg("{method} · axes hold {shares} of the variance", method=method, shares=shares)
    else:
        title = msg("{method} · the axes have no meaning", method=method)
    points = projection.points
    scene = {"words": projection.words, "dims": points.shape[1], "points": flat_points(points)}
    return scene | {"title": title, "notes": projection.notes}


def coordinates_tsv(projection: Projection) -> bytes:
    axes = dict(zip("xyz", projection.points.T.astype(np.float64).round(6).tolist(), strict=False))
    return to_csv({"word": projection.words, **axes}, delimiter="\t")


def map_html(scene: Scene, vectors: Vectors, language: str = "en") -> bytes:
    """One file that needs no network. It carries each word's nearest mapped words, for clicks.

    For another `language`, the scene comes translated, with its `text`.
    """
    nearest = [row[row >= 0].tolist() for row in nearest_places(vectors, scene["words"], 10)]
    scene = {"text": VIEWER_TEXT} | scene | {"nearest": nearest}
    data = json.dumps(scene).replace("<", "\\u003c")
    return PAGE.format(
        language=html.escape(language),
        title=html.escape(scene["text"]["map"]),
        style=viewer_style(),
        script=viewer_script(),
        data=data,
    ).encode()
