"""The map viewer in a page."""

from collections.abc import Callable, Sequence
from functools import cache

import streamlit as st

from embedcore.maps import viewer_scene
from embedcore.maps.projection import PROJECTIONS, Layout, Projection
from embedcore.maps.viewer_scene import VIEWER_TEXT, Scene
from embedcore.messages import msg
from embedcore.vectors.vectors import Vectors
from embedui.frame import components, language
from embedui.frame.awaiting import await_result
from embedui.frame.downloads import Download
from embedui.frame.sections import NotReady
from embedui.queries.files import map_file
from embedui.queries.maps import compute_map
from embedui.widgets import figure_menu

K = 10  # neighbours marked around the chosen word
FILL_HEIGHT = "min(100vh - 15.5rem, 75vw)"  # not translated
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
  root.map.onSelect = (word) => setTriggerValue("select", word);
  root.map.onLasso = (words) => setTriggerValue("lasso", words);
  root.map.show(data.scene);
  return () => root.map.close();
}
"""  # not translated


@cache
def _assets() -> tuple[str, str]:
    return viewer_scene.viewer_script() + MOUNT, viewer_scene.viewer_style()


def translated(scene: Scene) -> Scene:
    return language.all_shown(scene | {"text": VIEWER_TEXT})


def offline_map(scene: Scene, vectors: Vectors, stem: str) -> Download:
    """The scene as one HTML file, in the visitor's language."""
    make = language.in_this_language(
        lambda: viewer_scene.map_html(translated(scene), vectors, language.current())
    )
    return map_file(f"{stem}.html", make, len(scene["words"]), vectors)


def show_map(
    scene: Scene,
    key: str,
    height: int = 500,
    on_select: Callable[[str], None] | None = None,
    on_lasso: Callable[[list[str]], None] | None = None,
    title: str = "",
    runs: Sequence[str] | None = None,
    grows: bool = False,
) -> None:
    """The viewer stays mounted from one rerun to the next, so a selection keeps the zoom.

    One that `grows` is taller than `height` where the window has the room.
    """

    def relay(event: str, handler: Callable | None) -> Callable[[], None]:
        return lambda: handler(value) if handler and (value := st.session_state[key].get(event)) else None

    script, style = _assets()
    data = {
        "scene": translated(scene) | {"canIsolate": bool(on_lasso)},
        "figure": figure_menu.register(
            key, title or viewer_scene.map_title(scene["words"]), runs, scene=scene
        ),
        "style": style,
        "height": f"max({height / 15:.1f}rem, {FILL_HEIGHT if grows else '0px'})",
    }
    handlers = {"on_select_change": relay("select", on_select), "on_lasso_change": relay("lasso", on_lasso)}
    components.mount("word_map", script, key=key, data=data, **handlers)


def map_or_pca(
    vectors: Vectors, rows: Sequence[int], layout: Layout, brief: bool = False
) -> tuple[Projection, Scene]:
    """The map and its scene; until UMAP or t-SNE is ready, PCA, labelled as such.

    A `brief` title says nothing of the axes, as for a map that will be rotated.
    """
    try:
        projection, ready = await_result(compute_map(vectors, rows, layout)), True
    except NotReady:
        if layout.method == "pca":
            raise
        projection, ready = (
            await_result(compute_map(vectors, rows, Layout("pca", layout.dims, metric=layout.metric))),
            False,
        )
    scene = viewer_scene.map_scene(projection)
    title = PROJECTIONS[projection.method] if brief else scene["title"]
    if not ready:
        title = msg("Until {method} is ready: {title}", method=PROJECTIONS[layout.method], title=title)
    return projection, scene | {"title": title, "view": projection.digest}


def selection(vectors: Vectors, projection: Projection, word: str | None) -> Scene:
    """The word, and its nearest among the mapped words by cosine in the original space.

    Sparse rows that share no dimension with it all tie at 0, and are left out.
    """
    if word not in projection.words:
        return {}
    place = projection.words.index(word)
    cosines = vectors.cosines_to(vectors.vector(word))[[vectors.index[name] for name in projection.words]]
    nearest = (-cosines).argsort(kind="stable")[: K + 1].tolist()
    neighbours = [i for i in nearest if i != place and (cosines[i] or not vectors.is_sparse)]
    return {"selected": place, "neighbours": neighbours[:K]}
