"""Jobs that colour a map, and pack it for the browser."""

import numpy as np

from embedcore.maps import packing, word_colours
from embedcore.maps.viewer_scene import Scene
from embedcore.messages import msg
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.vectors.vectors import Vectors
from embedui.jobs import costs
from embedui.jobs.request import job

COLOURING = msg("Colouring the map")

# On the page's thread: while a queued job ran, the map would leave the screen and lose its zoom.
pack_map = job(key=lambda scene: (scene["digest"],), inline=True)(packing.pack_points)


@job(inline=True)
def pack_vocabulary(vectors: Vectors) -> bytes:
    return packing.compressed(packing.as_lines(vectors.words))


def _column_cost(vectors: Vectors, *_: object) -> Cost:
    return NEGLIGIBLE.plus(1e-5 * len(vectors), 400 * len(vectors))


colour_by_lists = job(
    COLOURING,
    cost=_column_cost,
    key=lambda vectors, rows, lists: (vectors, rows, [(name, hash(words)) for name, words in lists]),
)(word_colours.by_lists)
colour_by_metadata = job(
    COLOURING,
    cost=_column_cost,
    key=lambda vectors, rows, name: (vectors, rows, name, hash(tuple(vectors.origin.metadata[name]))),
)(word_colours.by_metadata)


@job(COLOURING, cost=_column_cost, key=lambda vectors, rows, values, content: (vectors, rows, content))
def colour_by_table(vectors: Vectors, rows: np.ndarray, values: object, content: object) -> Scene:
    """`content` names the file and the column that the `values` came from."""
    return word_colours.colouring(vectors, rows, values, [])


@job(
    msg("Finding clusters"),
    cost=lambda vectors, rows: costs.clusters_cost(vectors, len(rows), word_colours.cluster_count(len(rows))),
)
def colour_by_cluster(vectors: Vectors, rows: np.ndarray) -> Scene:
    return word_colours.by_cluster(vectors, [vectors.words[row] for row in rows])
