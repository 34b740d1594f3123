"""Jobs for maps, and the worker process that runs UMAP and t-SNE."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from embedcore.maps.animation import animate
from embedcore.maps.clusters import clusters, regions
from embedcore.maps.projection import PROJECTIONS, Layout, Projection, project_rows
from embedcore.maps.quality import map_agreement, map_quality
from embedcore.maps.viewer_scene import Scene, View
from embedcore.maps.worker import MapWorker
from embedcore.messages import msg, msg_n
from embedcore.resources.cost import Cost
from embedcore.resources.limits import MB, limits
from embedcore.vectors.vectors import Vectors
from embedui.frame import language
from embedui.frame.language import shown
from embedui.jobs import costs
from embedui.jobs.disk_cache import is_public
from embedui.jobs.job_queue import QUEUE
from embedui.jobs.request import Request, current_job, job

MAP_WORKER = MapWorker(yields=True)


def _end_idle_process() -> None:
    if limits().map_idle_seconds and QUEUE.is_idle("map"):
        MAP_WORKER.rest()


QUEUE.make_room = _end_idle_process


def _embed(rows: np.ndarray, layout: Layout) -> np.ndarray:
    points = MAP_WORKER.embed(rows, layout)
    if idle := limits().map_idle_seconds:
        timer = threading.Timer(idle + 0.1, MAP_WORKER.rest, [idle])
        timer.daemon = True
        timer.start()
    return points


@job(
    lambda vectors, rows, layout: msg("{method} map", method=PROJECTIONS[layout.method]),
    cost=lambda vectors, rows, layout: costs.map_cost(vectors, len(rows), layout),
    key=lambda vectors, rows, layout: (vectors.digest, np.array(rows), layout),
    persist=lambda vectors, *_: is_public(vectors),
)
def compute_map(vectors: Vectors, rows: Sequence[int], layout: Layout) -> Projection:
    running = current_job()
    if layout.method != "pca":
        compiles = layout.method == "umap" and not MAP_WORKER.is_compiled()
        running.on_stop, running.is_clock_paused = MAP_WORKER.kill, lambda: compiles
    if layout.method == "umap" and not MAP_WORKER.warm:
        running.report(0, msg("UMAP is starting. After a fresh install it compiles for about half a minute"))
    else:
        running.report(0, msg_n("projecting {count:,} word", "projecting {count:,} words", len(rows)))
    return project_rows(vectors, rows, layout, _embed)


measure_quality = job(
    msg("Measuring the map's trustworthiness"),
    cost=lambda vectors, projection: costs.neighbours_cost(len(projection.words), vectors),
    persist=is_public,
)(map_quality)
name_regions = job(
    msg("Naming the regions"),
    cost=lambda vectors, projection: costs.clusters_cost(vectors, len(projection.words), 1),
    persist=is_public,
)(regions)
find_clusters = job(
    msg("Finding clusters"),
    cost=lambda vectors, words, count: costs.clusters_cost(vectors, len(words), count),
)(clusters)
animate_training = job(msg("Making the animation"), cost=lambda vectors, *_: costs.animation_cost(vectors))(
    animate
)


@job(msg("Comparing the maps"), cost=lambda first, *_: costs.agreement_cost(len(first.words)))
def compare_maps(first: Projection, second: Projection, k: int) -> float:
    return map_agreement(first.points, second.points, k)


@job(
    msg("Drawing the map"),
    cost=lambda draw, scene, *_: Cost(2, 100 * MB + 1000 * len(scene["words"])),
    key=lambda draw, *content: content,
)
def _print_map(draw: Callable[[], bytes], scene: Scene, *content: object) -> str:
    return draw().decode()


def print_map(scene: Scene, title: str, view: Mapping[str, Any], source: str) -> Request[str]:
    """As an SVG, in the visitor's language."""

    @language.in_this_language
    def draw() -> bytes:
        from embedcore.maps.print_figure import map_figure  # matplotlib takes a second to import

        return map_figure(scene, ".svg", title, View(**view), source, shown)

    return _print_map(draw, scene, title, view, source, language.current())
