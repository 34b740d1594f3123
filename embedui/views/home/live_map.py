"""The home page's map: before training, at each snapshot, and after.

It is two components. The large one is the same for every visitor and word, so a browser is sent it once.
The small one carries the chosen word, and the newest frame of a run in progress.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import streamlit as st

from embedcore.maps import viewer_scene
from embedcore.maps.viewer_scene import Scene
from embedcore.vectors.vectors import Vectors, unit_rows_of
from embedcore.vectors.word_table import dense
from embedui.frame import components, url
from embedui.frame.awaiting import submit
from embedui.frame.rerun_queue import RERUN_QUEUE
from embedui.queries.home import latest_frame
from embedui.session.runs import LiveProgress
from embedui.widgets.map_viewer import translated


def highlights(mapped: list[str], vectors: Vectors, word: str, nearest: Sequence[tuple[str, float]]) -> Scene:
    """The word and its neighbours. `guests` pairs each unmapped one with its nearest mapped word."""
    wanted = [word, *(other for other, cosine in nearest if cosine)]
    places = {name: place for place, name in enumerate(mapped)}
    absent = [name for name in wanted if name not in places]
    hosts = []
    if absent:
        cosines = dense(unit_rows_of(vectors, absent) @ unit_rows_of(vectors, mapped).T)
        hosts = cosines.argmax(axis=1).tolist()
    places |= {name: len(mapped) + number for number, name in enumerate(absent)}
    selected, *neighbours = (places[name] for name in wanted)
    return {"selected": selected, "neighbours": neighbours, "guests": list(zip(absent, hosts, strict=True))}


FRAME_WAIT_SECONDS = 0.25
UPDATE_SCRIPT = """
export default function ({ data }) {
  const home = (window.homeMap ??= {});
  home.news = data.news;
  if (data.news.frame) home.live = data.news;
  home.draw?.();
}
"""  # not translated


@cache
def _assets() -> tuple[str, str]:
    mount = Path(__file__).with_name("live_map.js").read_text("utf-8")
    return viewer_scene.viewer_script() + mount, viewer_scene.viewer_style()


def newest_frame(view: str, live: LiveProgress, rows: list[int]) -> str | None:
    """All who watch a run share each frame. A visitor asks for the next only when the last has come."""
    snapshots = live.progress.snapshots
    if not snapshots or len(snapshots[0]) <= rows[-1]:
        return None
    earlier = st.session_state.pop("home-frames", {}).get(view)
    pending = earlier
    if pending is None or pending.finished.is_set():
        pending = submit(latest_frame(snapshots, rows, live.vectors))
    RERUN_QUEUE.wait_for(pending.finished, FRAME_WAIT_SECONDS)
    st.session_state["home-frames"] = {view: pending}
    return pending.result or (earlier.result if earlier else None)


def show(view: str, scene: Scene) -> None:
    """`view` names the vectors. The zoom stays for as long as it does."""

    def selected() -> None:
        if word := st.session_state["home-map"].get("select"):
            url.put(word=word)

    script, style = _assets()
    data = {"scene": translated(scene | {"view": view, "dims": 2}), "style": style}
    components.mount("home_map", script, key="home-map", data=data, on_select_change=selected)


def send_update(view: str, update: Scene, key: str) -> None:
    with st.container(key=f"home-news-{key}"):
        components.mount(
            "home_news", UPDATE_SCRIPT, key=f"news-{key}", data={"news": update | {"view": view}}
        )
