"""A map as the viewer takes it, and as files."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from embedcore.files.safe_csv import to_csv
from embedcore.maps.layout import PROJECTIONS
from embedcore.maps.projection import Projection
from embedcore.vectors.nearest import nearest_rows
from embedcore.vectors.vectors import Vectors

VIEWER = Path(__file__).with_name("viewer")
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


def map_scene(projection: Projection) -> Scene:
    dims, title = projection.points.shape[1], PROJECTIONS[projection.method]
    if projection.explained:
        title += (
            " · axes hold " + ", ".join(f"{share:.1%}" for share in projection.explained) + " of the variance"
        )
    else:
        title += " · the axes have no meaning"
    return {"words": projection.words, "dims": dims, "points": flat_points(projection.points), "title": title}


def coordinates_tsv(projection: Projection) -> bytes:
    axes = dict(zip("xyz", projection.points.T.astype(np.float64).round(6).tolist(), strict=False))
    return to_csv({"word": projection.words, **axes}, delimiter="\t")


def map_html(scene: Scene, vectors: Vectors) -> bytes:
    """One file that needs no network. It carries each word's nearest mapped words, for clicks."""
    nearest, _ = nearest_rows(vectors.unit_rows([vectors.row(word) for word in scene["words"]]), 10)
    data = json.dumps(scene | {"nearest": nearest.tolist()}).replace("<", "\\u003c")
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Word map</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<style>{viewer_style()}</style>"
        '<body style="margin:0;font-family:sans-serif"><div id="view" style="height:100vh"></div>'
        f"<script>{viewer_script()}\nconst map = new "
        f'WordMap(document.getElementById("view"));\nmap.show({data});</script></html>'
    ).encode()
