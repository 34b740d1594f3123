"""The map viewer in a page, and the requests for the maps that it shows."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import streamlit as st

from embedcore.maps import map_files
from embedcore.maps.map_files import Scene
from embedcore.maps.projection import PROJECTIONS, Layout, Projection, project_rows
from embedcore.vectors.vectors import Vectors
from embedui.widgets import markup
from embedui.work.jobs import Job
from embedui.work.keeping import kept
from embedui.work.waiting import NotReady, Request, need
from embedui.work.warm_up import MAP_WORKER

MOUNT = """
export default function ({ data, parentElement, setTriggerValue }) {
  let root = parentElement.querySelector(".word-map");
  if (!root) {
    parentElement.appendChild(document.createElement("style")).textContent = data.style;
    root = parentElement.appendChild(document.createElement("div"));
    root.map = new WordMap(root);
  }
  root.style.height = data.height;
  root.map.onSelect = (word) => setTriggerValue("select", word);
  root.map.onLasso = (words) => setTriggerValue("lasso", words);
  root.map.show(data.scene);
  return () => root.map.close();
}
"""


@cache
def _assets() -> tuple[str, str]:
    return map_files.viewer_script() + MOUNT, map_files.viewer_style()


def show_map(
    scene: Scene,
    key: str,
    height: int = 500,
    on_select: Callable[[str], None] | None = None,
    on_lasso: Callable[[list[str]], None] | None = None,
) -> None:
    """The viewer stays mounted from one rerun to the next, so a selection keeps the zoom."""

    def relay(event: str, handler: Callable | None) -> Callable[[], None]:
        return lambda: handler(value) if handler and (value := st.session_state[key].get(event)) else None

    script, style = _assets()
    data = {
        "scene": scene | {"canIsolate": bool(on_lasso)},
        "style": style,
        "height": f"{height / 15:.1f}rem",
    }
    handlers = {"on_select_change": relay("select", on_select), "on_lasso_change": relay("lasso", on_lasso)}
    markup.component("word_map", script)(key=key, data=data, **handlers)


def need_map(vectors: Vectors, rows: Sequence[int], layout: Layout) -> Projection:
    def work(job: Job) -> Projection:
        if layout.method == "umap" and not MAP_WORKER.warm:
            job.report(0, "UMAP is starting. After a fresh install it compiles for a minute or two")
        else:
            job.report(0, f"laying out {len(rows):,} words")
        return project_rows(vectors, rows, layout, MAP_WORKER.embed)

    content = ("map", vectors.digest, hashlib.sha256(np.array(rows).data).hexdigest(), layout)
    request = Request(
        f"{PROJECTIONS[layout.method]} map", content, work, "short" if layout.method == "pca" else "map"
    )
    return kept(content, lambda: need(request), [vectors])


def map_or_stand_in(vectors: Vectors, rows: Sequence[int], layout: Layout) -> tuple[Projection, Scene]:
    """The map and its scene; until UMAP or t-SNE is ready, PCA, labelled as such."""
    try:
        projection, waiting = need_map(vectors, rows, layout), ""
    except NotReady:
        if layout.method == "pca":
            raise
        projection = need_map(vectors, rows, replace(Layout("pca"), dims=layout.dims, metric=layout.metric))
        waiting = f"Until {PROJECTIONS[layout.method]} is ready: "
    scene = map_files.map_scene(projection)
    return projection, scene | {"title": waiting + scene["title"], "view": projection.digest}
