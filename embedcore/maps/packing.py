"""A scene in the form that a browser is sent: JSON, and for a large map compressed binary files.

A large map's coordinates take two bytes each. Its labels come in three files, so that none is fetched before
it is needed: the first few; tiles of neighbouring points, for a zoomed view; and all of them, for a search.
"""

import gzip
import hashlib
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from embedcore.maps.viewer_scene import Scene, points_of

MAX_PLAIN = 5000  # points that are sent as JSON, with all their labels
TILE_POINTS = 1500
GRID = 2**16 - 1
ARRAYS = {"shades": "u1", "highlighted": "<u4"}


def compressed(data: bytes) -> bytes:
    return gzip.compress(data, 1, mtime=0)


def as_lines(labels: Sequence[str]) -> bytes:
    """One label a line, which is how the viewer searches them."""
    text = "\n".join(labels)
    if text.count("\n") >= len(labels):
        text = "\n".join(label.replace("\n", " ") for label in labels)
    return text.encode(errors="replace")


def _as_json(value: object) -> bytes:
    return compressed(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace"))


def digest_of(scene: Scene) -> str:
    """Names the scene's words and points."""
    return (
        scene.get("digest")
        or (hashlib.sha256(as_lines(scene["words"]) + points_of(scene).tobytes()).hexdigest()[:24])
    )


@dataclass(frozen=True)
class PackedPoints:
    files: dict[str, bytes]
    tiling: dict[str, Any]  # read by `unpack` in viewer/map.js, and by `Names` in viewer/names.js


def pack_points(scene: Scene, tiled: bool = True) -> PackedPoints:
    """The files of a scene's words and points. A map that holds its own files needs no tiles."""
    words, points = scene["words"], points_of(scene)
    low = points.min(axis=0)
    step = float((points - low).max()) / GRID or 1
    grid = np.rint((points - low) / step).astype("<u2")
    files = {
        "points": compressed(grid.tobytes()),
        "first": _as_json(words[:MAX_PLAIN]),
        "index": compressed(as_lines(words)),
    }
    tiling = {"low": low.tolist(), "step": step}
    if tiled:
        side = math.ceil(math.sqrt(len(words) / TILE_POINTS))
        columns, strips = _equal_parts(np.arange(len(words)), grid[:, 0], side)
        rows, parts = zip(*(_equal_parts(strip, grid[strip, 1], side) for strip in strips), strict=True)
        members = (ids[ids >= MAX_PLAIN].tolist() for strip in parts for ids in strip)
        tiles = [_as_json([ids, [words[i] for i in ids]]) for ids in members]
        joined = b"".join(tiles)
        # Streamlit names a large file by samples of it, such as its end. A gzip file ends in a checksum too.
        files["tiles"] = joined + hashlib.sha256(joined).digest()
        tiling |= {"columns": columns, "rows": rows, "offsets": np.cumsum([0, *map(len, tiles)]).tolist()}
    return PackedPoints(files, tiling)


def _equal_parts(ids: np.ndarray, values: np.ndarray, count: int) -> tuple[list[int], list[np.ndarray]]:
    """The edges that cut `values` into parts of about one size, and each part's ids."""
    edges = np.quantile(values if len(values) else [0], np.arange(1, count) / count).astype(int)
    part = np.searchsorted(edges, values, side="right")
    return edges.tolist(), [ids[part == number] for number in range(count)]


def for_browser(
    scene: Scene, pack: Callable[[Scene], PackedPoints], address: Callable[[str, bytes], str]
) -> Scene:
    """`address` is given a file's name and content, and returns where the browser can fetch it."""
    scene = scene | {"digest": digest_of(scene)}
    if len(scene["words"]) <= MAX_PLAIN or "frames" in scene:
        return _plain(scene)
    packed, words = pack(scene), scene["words"]
    files = packed.files | {
        name: compressed(np.asarray(scene[name], kind).tobytes())
        for name, kind in ARRAYS.items()
        if name in scene
    }
    small = _plain({name: part for name, part in scene.items() if name not in ("words", "points", *ARRAYS)})
    marked = [small.get("selected"), *small.get("neighbours", ()), *small.get("strangers", ())]
    return small | {
        "count": len(words),
        "files": {name: address(name, content) for name, content in files.items()},
        "tiling": packed.tiling,
        "named": [(i, words[i]) for i in marked if i is not None],
    }


def _plain(scene: Scene) -> Scene:
    """With lists for arrays, and coordinates at a precision that a screen can show."""
    if isinstance(points := scene.get("points"), np.ndarray):
        decimals = 5 - math.ceil(math.log10(np.ptp(points) or 1))
        scene = scene | {"points": points.astype(np.float64).round(decimals).ravel()}
    return {
        name: part.tolist() if isinstance(part, np.ndarray | np.generic) else part
        for name, part in scene.items()
    }
