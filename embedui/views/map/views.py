"""The Map page's three views."""

from dataclasses import replace
from functools import partial

import streamlit as st

from embedcore.maps import map_files
from embedcore.maps.film import film
from embedcore.maps.layout import Layout
from embedcore.maps.map_files import Scene
from embedcore.maps.projection import Projection
from embedcore.maps.quality import agreement, aligned, map_quality
from embedcore.text.concordance import concordance
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import OUTSIDE
from embedui.figures.text import example_sentences
from embedui.frame import url
from embedui.frame.literal import plain, quoted
from embedui.frame.sections import section
from embedui.views.map import colouring
from embedui.views.map.controls import isolate, label_size
from embedui.widgets import markup
from embedui.widgets.map_viewer import K, map_or_stand_in, selection, show_map
from embedui.widgets.pickers import known_words, split_words
from embedui.work.choices import Choice
from embedui.work.keeping import compute_and_keep
from embedui.work.maps import need_map
from embedui.work.waiting import compute


def _select(word: str) -> None:
    url.put(word=word)


def _labels() -> Scene:
    return {"labelSize": label_size()}


def _word_panel(choice: Choice, vectors: Vectors, projection: Projection, word: str, marked: Scene) -> None:
    if marked:
        nearest = [
            (projection.words[i], vectors.similarity(word, projection.words[i])) for i in marked["neighbours"]
        ]
        st.caption(f"Nearest among the mapped words, in all {vectors.dim:,} dimensions:")
    else:
        nearest = vectors.neighbours(word, K)
        st.caption(f"{quoted(word)} is not on this map. Its nearest words are:")
    if nearest:
        markup.neighbour_table(
            nearest, "neighbours", _select, colours=dict.fromkeys(range(K), OUTSIDE) if marked else None
        )
    st.button(
        "Map its neighbourhood",
        on_click=lambda: url.put(scope="around", around=word, count=None, isolate=None),
    )
    if corpus := choice.corpus():
        markup.show(example_sentences(concordance(corpus, word, 3, 5)), "examples", save=False)


def _trust(vectors: Vectors, projection: Projection, marked: Scene) -> Scene:
    quality = compute_and_keep("Checking the map", map_quality, vectors, projection)
    if quality is None:
        return {}
    text = (
        f"**Trustworthiness {quality.trustworthiness:.3f}** (1 is perfect). The map keeps "
        f"{quality.kept.mean():.0%} "
        f"of each word's {quality.k} true neighbours beside it"
    )
    if not marked:
        st.write(f"{text}.")
        return {}
    strangers = quality.false_neighbours(marked["selected"]).tolist()
    names = plain(", ".join(projection.words[i] for i in strangers[:5]))
    misleading = f" :violet[Near it only on the map: {names}.]" if strangers else ""
    st.write(
        f"{text}, and {quality.kept[marked['selected']]:.0%} for "
        f"{quoted(projection.words[marked['selected']])}.{misleading}"
    )
    return {"strangers": strangers}


def one_map(choice: Choice, vectors: Vectors, rows: list[int], layout: Layout, colour: str) -> None:
    left, right = st.columns([3, 1])
    canvas, below, word = left.container(), left.container(), None
    with right, section():
        word = vectors.words[
            choice.row(vectors, url.text("Word", "word", choice.examples[0], label_visibility="collapsed"))
        ]
    with below:
        projection, scene = map_or_stand_in(vectors, rows, layout)
        marked = selection(vectors, projection, word)
        with section():
            marked |= _trust(vectors, projection, marked)
        with section():
            scene |= colouring.colours(colour, vectors, projection, word)
        for note in projection.notes:
            st.caption(note)
        with st.container(horizontal=True):
            if url.get("isolate"):
                st.button("Show all words again", type="primary", on_click=lambda: url.put(isolate=None))
            st.download_button(
                "Coordinates (TSV)",
                partial(map_files.coordinates_tsv, projection),
                "map.tsv",
                on_click="ignore",
            )
            st.download_button(
                "Offline map (HTML)",
                partial(map_files.map_html, scene | marked, vectors),
                "map.html",
                on_click="ignore",
            )
    with canvas:
        show_map(scene | marked | _labels(), "map", 500, _select, partial(isolate, vectors))
    if word is not None:
        with right:
            _word_panel(choice, vectors, projection, word, marked)


def two_seeds(choice: Choice, vectors: Vectors, rows: list[int], layout: Layout, colour: str) -> None:
    seeds = (layout.seed, layout.seed + 1)
    first, second = (need_map(vectors, rows, replace(layout, seed=seed)) for seed in seeds)
    second = replace(second, points=aligned(second.points, first.points))
    row = vectors.find(url.get("word", choice.examples[0]))
    word, columns = None if row is None else vectors.words[row], st.columns(2)
    for column, projection, seed in zip(columns, (first, second), seeds, strict=True):
        scene = map_files.map_scene(projection) | selection(vectors, projection, word) | _labels()
        canvas = column.container()
        with column, section():
            scene |= colouring.colours(colour, vectors, projection, word)
        with canvas:
            show_map(
                scene | {"title": f"Seed {seed} · {scene['title']}", "view": projection.digest},
                f"map-{seed - seeds[0]}",
                500,
                _select,
            )
    shared = compute("Comparing the maps", _agreement, first, second)
    st.write(
        "The same vectors, laid out twice, and the second turned to fit the first. A word's nearest points "
        "are "
        f"**{shared:.0%} the same** in both. "
        + (
            "PCA has no seed."
            if first.method == "pca"
            else "Whatever differs is an accident of the layout, not a fact about words."
        )
    )


def _agreement(first: Projection, second: Projection) -> float:
    return agreement(first.points, second.points, min(K, len(first.words) // 2))


def training_film(choice: Choice, vectors: Vectors, rows: list[int], layout: Layout, colour: str) -> None:
    reel = compute("Making the film", film, vectors, rows, layout.dims)
    canvas = st.container()
    usual = [word for word in choice.examples if word in reel.words][:4] or reel.words[:2]
    followed = known_words(
        split_words(url.text("Words that leave trails", "trails", ", ".join(usual))), vectors
    )
    followed = [vectors.words[vectors.row(word)] for word in followed]
    if absent := [word for word in followed if word not in reel.words]:
        st.caption(f"Not among this film's {len(reel.words):,} words: {plain(', '.join(absent))}")
    last, flat = Projection(reel.words, reel.frames[-1], "pca"), map_files.flat_points(reel.frames)
    size = len(flat) // len(reel.frames)
    scene = {
        "words": reel.words,
        "dims": layout.dims,
        "frames": [flat[start : start + size] for start in range(0, len(flat), size)],
        "captions": [f"epoch {epoch:.2f}" for epoch in reel.epochs],
        "followed": [reel.words.index(word) for word in followed if word in reel.words],
        "title": "Every moment on the last moment's PCA axes, so all motion is real",
        "view": last.digest,
    }
    with section():
        scene |= colouring.colours(colour, vectors, last, followed[0] if followed else None)
    with canvas:
        show_map(scene | _labels(), "film", 490)
