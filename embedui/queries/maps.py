"""Requests for maps, and the process that draws them."""

import hashlib
import threading
from collections.abc import Sequence
from functools import partial

import numpy as np

from embedcore.maps.projection import PROJECTIONS, Layout, Projection, project_rows
from embedcore.maps.worker import MapWorker
from embedcore.messages import msg, msg_n
from embedcore.resources.limits import limits
from embedcore.vectors.vectors import Vectors
from embedui.frame.awaiting import Request, await_result
from embedui.jobs import costs
from embedui.jobs.disk_cache import derived, kept
from embedui.jobs.job_queue import QUEUE, Job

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


def need_map(vectors: Vectors, rows: Sequence[int], layout: Layout) -> Projection:
    def work(job: Job) -> Projection:
        if layout.method != "pca":
            compiles = layout.method == "umap" and not MAP_WORKER.is_compiled()
            job.on_stop, job.is_excused = MAP_WORKER.kill, lambda: compiles
        if layout.method == "umap" and not MAP_WORKER.warm:
            job.report(0, msg("UMAP is starting. After a fresh install it compiles for about half a minute"))
        else:
            job.report(0, msg_n("laying out {count:,} word", "laying out {count:,} words", len(rows)))
        return project_rows(vectors, rows, layout, _embed)

    content = ("map", vectors.digest, hashlib.sha256(np.array(rows).data).hexdigest(), layout)
    label = msg("{method} map", method=PROJECTIONS[layout.method])
    request = Request(label, content, work, partial(costs.map_cost, vectors, len(rows), layout))
    return derived(kept(content, lambda: await_result(request), [vectors]), [vectors])
