"""The home page's map, in two parts.

The large one is the same for every visitor and every word, so Streamlit sends it to a browser once. The
small one brings the chosen word, and the newest frame of a run in progress.
"""

import hashlib
from functools import cache
from pathlib import Path

import streamlit as st

from embedcore.cost import Cost
from embedcore.limits import MB
from embedcore.maps import map_files
from embedcore.maps.map_files import Scene
from embedcore.messages import msg
from embedcore.vectors.vectors import Vectors
from embedui.frame import components, url
from embedui.frame.awaiting import Request, await_result, submit
from embedui.frame.rerun_queue import RERUN_QUEUE
from embedui.jobs.disk_cache import kept
from embedui.jobs.job_queue import Job
from embedui.session.runs import LiveProgress
from embedui.views.home import scenes
from embedui.widgets.map_viewer import translated

LABEL = msg("Laying out the map")
PATIENCE_SECONDS = 0.25
NEWS = """
export default function ({ data }) {
  const home = (window.homeMap ??= {});
  home.news = data.news;
  if (data.news.frame) home.live = data.news;
  home.draw?.();
}
"""  # not translated


@cache
def _assets() -> tuple[str, str]:
    mount = Path(__file__).with_name("living_map.js").read_text("utf-8")
    return map_files.viewer_script() + mount, map_files.viewer_style()


def _cost(vectors: Vectors) -> Cost:
    return Cost(1.5 + vectors.dim / 2000, 40 * MB + 16 * min(vectors.nonzeros, 1000 * vectors.dim))


def need_scene(vectors: Vectors, examples: list[str]) -> Scene:
    content = ("home", vectors.digest, examples)
    request = Request(LABEL, content, lambda job: scenes.finished(vectors, examples), lambda: _cost(vectors))
    return kept(content, lambda: await_result(request), [vectors])


def newest_frame(view: str, live: LiveProgress, rows: list[int]) -> str | None:
    """All who watch a run share each frame. A visitor asks for the next only when the last has come."""
    snapshots = live.progress.snapshots
    if not snapshots or len(snapshots[0]) <= rows[-1]:
        return None
    earlier: Job | None = st.session_state.pop("home-frames", {}).get(view)
    job = earlier
    if job is None or job.finished.is_set():
        content = ("moment", hashlib.sha256(snapshots[-1].data).hexdigest(), rows)
        job = submit(
            Request(LABEL, content, lambda job: scenes.moment(snapshots, rows), lambda: _cost(live.vectors))
        )
    RERUN_QUEUE.wait_for(job.finished, PATIENCE_SECONDS)
    st.session_state["home-frames"] = {view: job}
    return job.result or (earlier.result if earlier else None)


def show(view: str, scene: Scene) -> None:
    """`view` names the vectors. The zoom stays for as long as it does."""

    def selected() -> None:
        if word := st.session_state["home-map"].get("select"):
            url.put(word=word)

    script, style = _assets()
    data = {"scene": translated(scene | {"view": view, "dims": 2}), "style": style}
    components.mount("home_map", script, key="home-map", data=data, on_select_change=selected)


def tell(view: str, news: Scene, key: str) -> None:
    with st.container(key=f"home-news-{key}"):
        components.mount("home_news", NEWS, key=f"news-{key}", data={"news": news | {"view": view}})
