"""Jobs for maps, and the worker process that runs UMAP and t-SNE."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from embedcore.maps.animation import animate
from embedcore.maps.clusters import regions
from embedcore.maps.projection import (
    FIRST_STAGE,
    PROJECTIONS,
    Layout,
    Projection,
    Report,
    Rows,
    Stage,
    is_staged,
    project_rows,
)
from embedcore.maps.quality import map_agreement, map_quality
from embedcore.maps.viewer_scene import Scene, View
from embedcore.maps.worker import MapWorker
from embedcore.messages import msg
from embedcore.resources.cost import Cost
from embedcore.resources.limits import MB, limits
from embedcore.vectors.vectors import Vectors
from embedui.frame import language, tab_state
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown
from embedui.frame.sections import NotReady
from embedui.jobs import costs
from embedui.jobs.disk_cache import is_public
from embedui.jobs.job_queue import QUEUE
from embedui.jobs.request import Request, current_job, job

MAP_WORKER = MapWorker(yields=True)
MOST_STORED_AS_JSON = 20_000  # words; the worker keeps the points of larger maps


def _end_idle_process() -> None:
    if limits().map_idle_seconds and QUEUE.is_idle("map"):
        MAP_WORKER.rest()


QUEUE.make_room = _end_idle_process


def embed_in_job(rows: np.ndarray, layout: Layout, report: Report) -> np.ndarray:
    """Runs UMAP or t-SNE in the worker process, for the current job."""
    running, compiles = current_job(), layout.method == "umap" and not MAP_WORKER.is_compiled()
    running.on_stop, running.is_clock_paused = MAP_WORKER.kill, lambda: compiles
    if layout.method == "umap" and not MAP_WORKER.warm:
        running.report(0, msg("UMAP is starting. After a fresh install it compiles for about half a minute"))
    else:
        report(0, None)
    points = MAP_WORKER.embed(rows, layout, report)
    if idle := limits().map_idle_seconds:
        timer = threading.Timer(idle + 0.1, MAP_WORKER.rest, [idle])
        timer.daemon = True
        timer.start()
    return points


def report_stage(stage: Stage) -> None:
    """Shows the stage on the current job's progress bar, and stops the job if it was cancelled."""
    current_job().report(stage.fraction, stage.note)


@job(
    lambda vectors, rows, layout: msg("{method} map", method=PROJECTIONS[layout.method]),
    cost=lambda vectors, rows, layout: costs.map_cost(vectors, len(rows), layout),
    key=lambda vectors, rows, layout: (vectors.digest, np.asarray(rows, np.int64), layout),
    public=lambda vectors, *_: is_public(vectors),
    persist=lambda vectors, rows, _: len(rows) <= MOST_STORED_AS_JSON and is_public(vectors),
)
def compute_map(vectors: Vectors, rows: Rows, layout: Layout) -> Projection:
    """While it runs, the job's `live` is the newest stage."""
    show = partial(setattr, current_job(), "live")
    return project_rows(vectors, rows, layout, embed_in_job, report_stage, show)


@dataclass(frozen=True)
class MapSoFar:
    projection: Projection
    finished: bool
    is_preview: bool  # it is PCA, as no stage of the map has come yet
    view: str  # the same for all that are in one frame of coordinates: a map's stages, and its end


def need_map(vectors: Vectors, rows: Rows, layout: Layout) -> MapSoFar:
    """The best map there is now. Until it is finished, progress shows and each stage reruns the page."""
    request, is_drawn = compute_map(vectors, rows, layout), False
    stages: dict[str, Projection] = tab_state.get_or_create("map_stage", dict)  # it stays after Cancel

    def on_stage(stage: Projection) -> None:
        newest = stages.get(request.key)
        if newest is None or len(newest.words) < len(stage.words):
            stages.clear()
            stages[request.key] = stage
            if is_drawn:
                st.rerun()

    try:
        projection = await_result(request, live=on_stage)
    except NotReady:
        if layout.method == "pca":
            raise
    else:
        stages.pop(request.key, None)
        return MapSoFar(projection, True, False, request.key)
    is_drawn = True
    if stage := stages.get(request.key):
        return MapSoFar(stage, False, False, request.key)
    first = rows[:FIRST_STAGE] if is_staged(len(rows), layout) else rows
    preview = await_result(compute_map(vectors, first, Layout("pca", layout.dims, metric=layout.metric)))
    return MapSoFar(preview, False, True, preview.digest)


measure_quality = job(
    msg("Measuring the map's trustworthiness"),
    cost=lambda vectors, projection: costs.quality_cost(len(projection.words), vectors),
    persist=is_public,
)(map_quality)
name_regions = job(
    msg("Naming the regions"),
    cost=lambda vectors, projection: costs.clusters_cost(vectors, len(projection.words), 1),
    persist=is_public,
)(regions)
animate_training = job(msg("Making the animation"), cost=lambda vectors, *_: costs.animation_cost(vectors))(
    animate
)


@job(msg("Comparing the maps"), cost=lambda first, *_: costs.agreement_cost(len(first.words)))
def compare_maps(first: Projection, second: Projection, k: int) -> float:
    return map_agreement(first.points, second.points, k)


@job(
    msg("Drawing the map"),
    cost=lambda draw, scene, *_: Cost(2 + len(scene["words"]) / 1e5, 110 * MB + 300 * len(scene["words"])),
    key=lambda draw, scene, *content: (*scene, *scene.values(), *content),  # a repr would shorten arrays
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
