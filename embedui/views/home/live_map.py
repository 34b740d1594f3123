"""The home page's map: before training, at each snapshot of it, and after."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import streamlit as st

from embedcore.errors import Unsuited
from embedcore.maps import incremental_tsne, viewer_scene
from embedcore.maps.clusters import regions
from embedcore.maps.projection import Projection, require_mappable
from embedcore.maps.viewer_scene import Scene
from embedcore.messages import msg, msg_n
from embedcore.resources.cost import Cost
from embedcore.resources.limits import MB
from embedcore.vectors.vectors import Vectors, unit_rows_of
from embedcore.vectors.word_table import dense
from embedui.frame import components, url
from embedui.frame.awaiting import Request, await_result, submit
from embedui.frame.rerun_queue import RERUN_QUEUE
from embedui.jobs.disk_cache import kept
from embedui.jobs.job_queue import Job
from embedui.session.runs import LiveProgress
from embedui.widgets.map_viewer import translated

MAX_FRAMES = 11


def pack_frame(frame: np.ndarray) -> str:
    """Half the size of JSON's numbers, and no work to send again."""
    return base64.b64encode(frame.astype("<i2").tobytes()).decode()


def _title(words: Sequence[str]) -> str:
    return msg_n(
        "t-SNE of {count:,} word. Any other is set beside its nearest here. The axes have no meaning",
        "t-SNE of {count:,} words. Any other is set beside its nearest here. The axes have no meaning",
        len(words),
    )


def untrained_scene(words: list[str], goes_on: bool) -> Scene:
    return {
        "words": words,
        "packed": [pack_frame(incremental_tsne.initial_state(len(words)).frame)],
        "title": msg("No word has its place yet") if goes_on else msg("Before training, vectors are random"),
        "liveTitle": _title(words),
    }


def latest_frame(snapshots: Sequence[np.ndarray], rows: list[int]) -> str:
    return pack_frame(incremental_tsne.frames_of(snapshots, rows)[-1])


def trained_scene(vectors: Vectors, examples: list[str]) -> Scene:
    """With the frames of its training, if it kept snapshots."""
    rows = [row for row in incremental_tsne.rows_to_show(vectors.words, examples) if vectors.norms[row] > 0]
    require_mappable(vectors, rows, Unsuited)
    words, snapshots = [vectors.words[row] for row in rows], vectors.origin.snapshots
    if snapshots is None or snapshots.frames.shape[1] <= rows[-1]:
        frames, captions = [incremental_tsne.static_frame(vectors.unit_rows(rows))], []
    else:
        every = incremental_tsne.frames_of(snapshots.frames, rows)
        chosen = np.unique(np.linspace(0, len(every) - 1, MAX_FRAMES).round().astype(int))
        frames = [every[i] for i in chosen]
        captions = [msg("epoch {epoch:.2f}", epoch=float(snapshots.epochs[i])) for i in chosen]
    scene = {
        "words": words,
        "packed": list(map(pack_frame, frames)),
        "captions": captions,
        "title": _title(words),
    }
    return scene | regions(vectors, Projection(words, frames[-1], "tsne")) | {"isFinal": True}


def highlights(mapped: list[str], vectors: Vectors, word: str, nearest: Sequence[tuple[str, float]]) -> Scene:
    """The word and its neighbours. Those that the map lacks are `guests`, each of its nearest there."""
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


LABEL = msg("Laying out the map")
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


def _cost(vectors: Vectors) -> Cost:
    return Cost(1.5 + vectors.dim / 2000, 40 * MB + 16 * min(vectors.nonzeros, 1000 * vectors.dim))


def need_scene(vectors: Vectors, examples: list[str]) -> Scene:
    content = ("home", vectors.digest, examples)
    request = Request(LABEL, content, lambda job: trained_scene(vectors, examples), lambda: _cost(vectors))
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
            Request(LABEL, content, lambda job: latest_frame(snapshots, rows), lambda: _cost(live.vectors))
        )
    RERUN_QUEUE.wait_for(job.finished, FRAME_WAIT_SECONDS)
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


def send_update(view: str, news: Scene, key: str) -> None:
    with st.container(key=f"home-news-{key}"):
        components.mount("home_news", UPDATE_SCRIPT, key=f"news-{key}", data={"news": news | {"view": view}})
