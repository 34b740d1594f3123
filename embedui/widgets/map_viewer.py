"""The map viewer in a page."""

import base64
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import streamlit as st

from embedcore.maps import packing, viewer_scene
from embedcore.maps.map_files import map_html
from embedcore.maps.projection import PROJECTIONS, Layout, Projection
from embedcore.maps.viewer_scene import Scene
from embedcore.messages import msg
from embedcore.vectors.vectors import Vectors
from embedui.frame import components, language
from embedui.frame.awaiting import await_result
from embedui.frame.downloads import Download
from embedui.frame.streamlit_internals import serve_file
from embedui.queries.files import map_file
from embedui.queries.map_scenes import pack_map, pack_vocabulary
from embedui.queries.maps import MapSoFar, need_map
from embedui.widgets import figure_menu

K = 10  # neighbours marked around the chosen word
FILL_HEIGHT = "min(100vh - 15.5rem - var(--above-map, 0rem), 130vw)"  # not translated
MOUNT = """
export default function ({ data, parentElement, setTriggerValue }) {
  let root = parentElement.querySelector(".word-map");
  if (!root) {
    parentElement.appendChild(document.createElement("style")).textContent = data.style;
    root = parentElement.appendChild(document.createElement("div"));
    root.map = new WordMap(root);
    root.save = document.createElement("button");
    root.map.part("[data-tool=save]").replaceWith(root.save);
    root.save.onclick = () => window.figureMenu?.attach(root.save, parentElement);
  }
  const { figure } = data, subject = { map: root.map };
  Object.assign(root.save, { className: "wv-opens", textContent: figure.label, figure, subject });
  root.style.height = data.height;
  const send = (name, event) => setTriggerValue(name, { ...event, digest: root.map.scene.digest });
  root.map.onSelect = (place, word) => send("select", { place, word });
  root.map.onLasso = (bits) => send("lasso", { bits });
  root.map.show(data.scene);
  return () => root.map.close();
}
"""  # not translated


@cache
def _assets() -> tuple[str, str]:
    return viewer_scene.viewer_script() + MOUNT, viewer_scene.viewer_style()


def translated(scene: Scene) -> Scene:
    """Labels are the visitor's own text, and stay as they are."""
    data = {name: scene[name] for name in ("words", "points", "regions", "named", "tiling") if name in scene}
    own = {name: part for name, part in scene.items() if name not in data}
    return language.all_shown(own | {"text": viewer_scene.viewer_text(scene)}) | data


def offline_map(scene: Scene, vectors: Vectors | None, stem: str) -> Download:
    """The scene as one HTML file, in the visitor's language. With `vectors`, a click shows neighbours."""
    make = language.in_this_language(lambda: map_html(translated(scene), vectors, language.current()))
    return map_file(f"{stem}.html", make, scene["words"], vectors)


def show_map(
    scene: Scene,
    key: str,
    height: int = 500,
    on_select: Callable[[str], None] | None = None,
    on_lasso: Callable[[list[str]], None] | None = None,
    title: str = "",
    runs: Sequence[str] | None = None,
    grows: bool = False,
    on_point: Callable[[int], None] | None = None,
    on_points: Callable[[list[int]], None] | None = None,
    vocabulary: Vectors | None = None,
) -> None:
    """The viewer stays mounted from one rerun to the next, so a selection keeps the zoom.

    `on_select` and `on_lasso` are given words, and `on_point` and `on_points` their positions. The search
    also finds the unmapped words of a `vocabulary`. A map that `grows` is taller where there is room.
    """

    def address(name: str, content: bytes) -> str:
        return serve_file(f"{key}-{name}", content, "application/gzip")

    sent = packing.for_browser(scene, lambda whole: await_result(pack_map(whole)), address)
    if vocabulary is not None and len(vocabulary) > len(scene["words"]):
        sent["vocabulary"] = address("vocabulary", await_result(pack_vocabulary(vocabulary)))
    # A click can be on its way while the next stage of a map is sent, and its position is one in the last.
    earlier = st.session_state.get(f"{key}-words", {})
    last = [digest for digest in earlier if digest != sent["digest"]][-1:]
    labels = {digest: earlier[digest] for digest in last} | {sent["digest"]: scene["words"]}
    st.session_state[f"{key}-words"] = labels

    def selected() -> None:
        if not (event := st.session_state[key].get("select")) or not (words := labels.get(event["digest"])):
            return
        if on_select:
            on_select(event["word"] if event["place"] is None else words[event["place"]])
        if on_point and event["place"] is not None and event["digest"] == sent["digest"]:
            on_point(event["place"])

    def lassoed() -> None:
        if not (event := st.session_state[key].get("lasso")) or not (words := labels.get(event["digest"])):
            return
        bits = np.unpackbits(np.frombuffer(base64.b64decode(event["bits"]), np.uint8))
        places = np.flatnonzero(bits[: len(words)]).tolist()
        if on_lasso:
            on_lasso([words[i] for i in places])
        if on_points and event["digest"] == sent["digest"]:
            on_points(places)

    script, style = _assets()
    data = {
        "scene": translated(sent) | {"hasLasso": bool(on_lasso or on_points)},
        "figure": figure_menu.register(key, title or viewer_scene.scene_title(scene), runs, scene=scene),
        "style": style,
        "height": f"max({height / 15:.1f}rem, {FILL_HEIGHT if grows else '0px'})",
    }
    components.mount("word_map", script, key, data, on_select_change=selected, on_lasso_change=lassoed)


def scene_so_far(found: MapSoFar, layout: Layout, brief: bool = False) -> Scene:
    """Until UMAP or t-SNE is ready, its title says what stands in for it.

    A `brief` title says nothing of the axes, as for a map that will be rotated.
    """
    projection, method = found.projection, PROJECTIONS[layout.method]
    scene = viewer_scene.map_scene(projection)
    title = PROJECTIONS[projection.method] if brief else scene["title"]
    if found.is_preview:
        title = msg("Until {method} is ready: {title}", method=method, title=title)
    elif not found.finished:
        title = msg("The first {count:,} words so far: {title}", count=len(projection.words), title=title)
    return scene | {"title": title, "view": found.view, "isPreview": found.is_preview}


def map_or_pca(
    vectors: Vectors, rows: Sequence[int], layout: Layout, brief: bool = False
) -> tuple[Projection, Scene]:
    found = need_map(vectors, rows, layout)
    return found.projection, scene_so_far(found, layout, brief)


def mapped_cosines(vectors: Vectors, projection: Projection, word: str) -> np.ndarray:
    return vectors.cosines_to(vectors.vector(word))[viewer_scene.rows_of(vectors, projection)]


def selection(
    vectors: Vectors, projection: Projection, word: str | None, cosines: np.ndarray | None = None
) -> Scene:
    """The word, and its nearest among the mapped words by cosine in the original space.

    Sparse rows that share no dimension with it all tie at 0, and are left out. `cosines` spares a caller
    that has `mapped_cosines` a second pass over the vectors.
    """
    rows = viewer_scene.rows_of(vectors, projection)
    if word is None or not len(places := np.flatnonzero(rows == vectors.index.get(word, -1))):
        return {}
    place, cosines = int(places[0]), mapped_cosines(vectors, projection, word) if cosines is None else cosines
    contenders = np.flatnonzero(cosines >= np.partition(cosines, -min(K + 1, len(rows)))[-K - 1 :][0])
    nearest = contenders[np.argsort(-cosines[contenders], kind="stable")[: K + 1]].tolist()
    neighbours = [i for i in nearest if i != place and (cosines[i] or not vectors.is_sparse)]
    return {"selected": place, "neighbours": neighbours[:K]}
