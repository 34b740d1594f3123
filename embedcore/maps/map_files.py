"""A map as a file: a figure for print, one HTML page that works offline, or its coordinates."""

import base64
import html
import json
import os
from functools import partial
from pathlib import Path

import numpy as np

from embedcore.errors import unknown_choice
from embedcore.evaluation.comparison import neighbour_indices
from embedcore.io.safe_csv import to_csv
from embedcore.maps.packing import for_browser, pack_points
from embedcore.maps.projection import Projection
from embedcore.maps.viewer_scene import VIEWER, Scene, viewer_script, viewer_style, viewer_text
from embedcore.messages import msg
from embedcore.resources import storage
from embedcore.vectors.vectors import Vectors

SUFFIXES = (".svg", ".pdf", ".png", ".html", ".tsv")
MAX_WITH_NEIGHBOURS = 20_000  # finding every word's neighbours takes time as the square of their number
PAGE = (VIEWER / "offline.html").read_text("utf-8")


def check_map_path(path: str | os.PathLike[str], suffixes: tuple[str, ...] = SUFFIXES) -> Path:
    path = storage.as_path(path)
    if path.suffix.lower() not in suffixes:
        raise unknown_choice(msg("suffix for a map"), path.suffix, suffixes)
    storage.check_writable(path)
    return path


def scene_file(scene: Scene, suffix: str, title: str, vectors: Vectors | None = None) -> bytes:
    """As .svg, .pdf, .png or .html."""
    if suffix == ".html":
        return map_html(scene, vectors, title=title)
    from embedcore.maps.print_figure import map_figure  # matplotlib takes a second to import

    return map_figure(scene, suffix, title)


def coordinates_tsv(projection: Projection) -> bytes:
    axes = dict(zip("xyz", projection.points.T.astype(np.float64).round(6).tolist(), strict=False))
    return to_csv({"word": projection.words, **axes}, delimiter="\t")


def _embedded(name: str, content: bytes) -> str:
    return f"data:application/gzip;base64,{base64.b64encode(content).decode()}"


def map_html(scene: Scene, vectors: Vectors | None, language: str = "en", title: str = "") -> bytes:
    """The interactive map. With `vectors`, a click shows a word's nearest mapped words, if the map is small.

    For another `language`, the scene comes translated, with its `text`.
    """
    scene = {"text": viewer_text(scene)} | scene
    if vectors is not None and len(scene["words"]) <= MAX_WITH_NEIGHBOURS:
        scene["nearest"] = [row[row >= 0].tolist() for row in neighbour_indices(vectors, scene["words"], 10)]
    data = json.dumps(for_browser(scene, partial(pack_points, tiled=False), _embedded))
    return PAGE.format(
        language=html.escape(language),
        title=html.escape(title or scene["text"]["map"]),
        style=viewer_style(),
        script=viewer_script(),
        data=data.replace("<", "\\u003c"),
    ).encode(errors="replace")
