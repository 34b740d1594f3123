"""One map, the same map from two seeds, and training as an animation."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from embedcore.evaluation.comparison import real_neighbours
from embedcore.maps import viewer_scene
from embedcore.maps.map_files import coordinates_tsv
from embedcore.maps.projection import Layout, Projection
from embedcore.maps.quality import MAX_EXACT, aligned, word_quality
from embedcore.maps.viewer_scene import Scene
from embedcore.messages import msg, msg_n
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import OUTSIDE
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.downloads import table_file
from embedui.frame.escaping import plain, quoted
from embedui.frame.language import shown, tr
from embedui.frame.sections import NotReady, section
from embedui.queries.maps import (
    MapSoFar,
    animate_training,
    compare_maps,
    compute_map,
    measure_quality,
    need_map,
)
from embedui.session.vectors_ref import VectorsRef
from embedui.views.map import captions, colouring, lasso
from embedui.views.map.colouring import Colouring
from embedui.views.map.controls import MappedWords, label_size, offer_all_words
from embedui.widgets import markup, source_sentences
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem
from embedui.widgets.map_viewer import K, mapped_cosines, offline_map, scene_so_far, selection, show_map
from embedui.widgets.pickers import known_words, split_words


def _select(word: str) -> None:
    url.put(word=word)


def _labels() -> Scene:
    return {"labelSize": label_size()}


def _mapped_neighbours(vectors: Vectors, words: list[str], marked: Scene, chosen_by: str) -> None:
    word = words[marked["selected"]]
    nearest = [words[i] for i in marked["neighbours"]]
    if not nearest:
        st.caption(shown(captions.about_no_neighbours(word, len(words))))
        return
    cosine = tr("cosine")
    columns = {
        tr("nearest of the {mapped:,} mapped", mapped=len(words)): nearest,
        cosine: [vectors.similarity(word, other) for other in nearest],
    }
    markup.table(
        columns,
        "neighbours",
        _select,
        bars=[cosine],
        colours=dict.fromkeys(range(K), OUTSIDE),
        title=tr("Mapped words nearest to “{word}”", word=word),
    )
    searched = captions.about_search(chosen_by, len(words), len(vectors))
    measured = msg_n(
        "Cosines are computed in the embedding's {count:,} dimension, not on the map.",
        "Cosines are computed in all {count:,} dimensions of the embedding, not on the map.",
        vectors.dim,
    )
    st.caption(tr("{first} {second}", first=searched, second=measured))


def _word_panel(
    ref: VectorsRef, vectors: Vectors, words: list[str], word: str, marked: Scene, chosen_by: str
) -> None:
    if "selected" in marked:
        _mapped_neighbours(vectors, words, marked, chosen_by)
    else:
        st.caption(
            tr(
                "{word} is not on this map, so its neighbours come from all {total:,} words.",
                word=quoted(word),
                total=len(vectors),
            )
        )
        if "guest" in marked:
            nearest = quoted(words[marked["guest"][1]])
            st.caption(tr("It is drawn as a ring beside its nearest mapped word, {word}.", word=nearest))
        markup.neighbour_table(real_neighbours(vectors, word, K), "neighbours", _select, word=word)
    if st.button(tr("Map its neighbourhood")):  # a callback would miss a word that was just typed
        url.put(scope="around", around=word, count=None, isolate=None)
        st.rerun()
    source_sentences.word_buttons([ref], [word])
    source_sentences.show_examples(ref, word, 3)


def _trustworthiness(
    vectors: Vectors, projection: Projection, selected: int | None, cosines: np.ndarray
) -> Scene:
    quality = await_result(measure_quality(vectors, projection))
    own = quality
    if selected is not None and len(projection.words) > MAX_EXACT:
        own = word_quality(projection.points, selected, cosines)
    st.write(shown(captions.about_trustworthiness(quality, projection.words, selected, own)))
    if own is None or selected is None:
        return {}
    return {"strangers": own.false_neighbours(selected).tolist()}


def _notes(projection: Projection) -> None:
    for note in projection.notes:
        st.caption(shown(note))


def _downloads(ref: VectorsRef, vectors: Vectors, projection: Projection, scene: Scene) -> None:
    stem = f"{file_stem(ref.label)}_{projection.method}-map"
    coordinates = partial(coordinates_tsv, projection)
    table = table_file(f"{stem}.tsv", coordinates, *projection.points.shape)
    with st.container(horizontal=True):
        download_button(tr("Coordinates (TSV)"), table)
        download_button(tr("Offline map (HTML)"), offline_map(scene, vectors, stem))


def _coloured(
    found: MapSoFar, colour: Colouring, vectors: Vectors, word: str | None
) -> tuple[MapSoFar, Scene]:
    """The map and its colours. Until a new stage or colouring has them, the last stays on screen."""
    colours, (digest, earlier, earlier_colours) = {}, st.session_state.get("map-shown", (None, None, {}))
    with section():
        try:
            colours = colouring.colours(colour, vectors, found.projection, word)
        except NotReady:
            if digest == vectors.digest and (earlier.view == found.view or earlier.is_preview):
                return earlier, earlier_colours
    st.session_state["map-shown"] = vectors.digest, found, colours
    return found, colours


def _lassoed(vectors: Vectors, projection: Projection) -> Scene:
    if not (found := lasso.selection(lasso.SELECTED, vectors)):
        return {}
    places = np.flatnonzero(np.isin(viewer_scene.rows_of(vectors, projection), found.rows))
    lasso.show_selection(found, len(places))
    return {"highlighted": places}


def show_projection(
    ref: VectorsRef, vectors: Vectors, mapped: MappedWords, layout: Layout, colour: Colouring
) -> None:
    left, right = st.columns([3, 1])
    canvas, below, word = left.container(), left.container(), None
    progress, selected = right.container(key="map-progress"), right.container()
    with right, section():
        typed = url.text(tr("Word"), "word", ref.examples[0], label_visibility="collapsed")
        word = ref.spelling(vectors, typed)
    with progress:
        offer_all_words(vectors, mapped, layout)
        found = need_map(vectors, mapped.rows, layout)
    with below:
        quality = st.container()
        found, colours = _coloured(found, colour, vectors, word)
        projection = found.projection
        cosines = np.zeros(0) if word is None else mapped_cosines(vectors, projection, word)
        marked = selection(vectors, projection, word, cosines)
        if not marked and cosines.any():  # it is drawn beside its nearest mapped word
            marked = {"guest": (word, int(cosines.argmax()))}
        if found.finished:
            with quality, section():
                marked |= _trustworthiness(vectors, projection, marked.get("selected"), cosines)
        with selected:
            marked |= _lassoed(vectors, projection)
        scene = scene_so_far(found, layout) | colours | marked | {"digest": projection.digest}
        _notes(projection)
        _downloads(ref, vectors, projection, scene)
    with canvas:
        on_lasso = partial(lasso.select, vectors)
        show_map(scene | _labels(), "map", 440, _select, on_lasso, grows=True, vocabulary=vectors)
    if word is not None:
        # Where zero vectors were left out, the rest are no longer just the first so many.
        chosen_by = mapped.chosen_by if len(projection.words) == len(mapped.rows) else "list"
        with right, st.container(key="map-word"):
            _word_panel(ref, vectors, projection.words, word, marked, chosen_by)


def show_two_seeds(
    ref: VectorsRef, vectors: Vectors, mapped: MappedWords, layout: Layout, colour: Colouring
) -> None:
    seeds = (layout.seed, layout.seed + 1)
    first, second = (
        await_result(compute_map(vectors, mapped.rows, replace(layout, seed=seed))) for seed in seeds
    )
    rotated = replace(second, points=aligned(second.points, first.points))
    columns, summary, word = st.columns(2), st.container(), None
    with section():
        typed = url.text(tr("Word"), "word", ref.examples[0], width=250)
        word = ref.spelling(vectors, typed)
        if word not in first.words:
            st.caption(tr("{word} is not among the mapped words.", word=quoted(word)))
        source_sentences.word_buttons([ref], [word])
    for i, (column, projection) in enumerate(zip(columns, (first, rotated), strict=True)):
        scene = viewer_scene.map_scene(projection) | selection(vectors, projection, word) | _labels()
        scene["title"] = msg("Seed {seed} · {title}", seed=seeds[i], title=scene["title"])
        canvas = column.container()
        with column, section():
            scene |= colouring.colours(colour, vectors, projection, word)
        with canvas:
            show_map(scene | {"view": projection.digest}, f"map-{i}", 500, _select)
    with summary:
        shared = await_result(compare_maps(first, second, min(K, len(first.words) // 2)))
        seeded = {first.method, second.method} != {"pca"}
        st.write(shown(captions.about_seeds(shared, len(first.words), seeded)))
        _notes(first)


def _followed(ref: VectorsRef, vectors: Vectors, animated: list[str]) -> list[str]:
    default = [word for word in ref.examples if word in animated][:4] or animated[:2]
    typed = split_words(url.text(tr("Words that leave trails"), "trails", ", ".join(default)))
    followed = [vectors.words[vectors.row(word)] for word in known_words(typed, vectors, build=False)]
    if absent := [plain(word) for word in followed if word not in animated]:
        st.caption(
            tr("Not among this animation's {total:,} words: {words}", total=len(animated), words=absent)
        )
    return followed


def show_training_animation(
    ref: VectorsRef, vectors: Vectors, mapped: MappedWords, layout: Layout, colour: Colouring
) -> None:
    animation = await_result(animate_training(vectors, mapped.rows.tolist(), layout.dims))
    canvas = st.container()
    followed = _followed(ref, vectors, animation.words)
    source_sentences.word_buttons([ref], followed)
    if missing := captions.about_missing_snapshots(
        len(animation.words), len(mapped.rows), animation.recorded
    ):
        st.caption(shown(missing))
    last, flat = (
        Projection(animation.words, animation.frames[-1], "pca"),
        viewer_scene.flat_points(animation.frames),
    )
    size = len(flat) // len(animation.frames)
    scene = {
        "words": animation.words,
        "dims": layout.dims,
        "frames": [flat[start : start + size] for start in range(0, len(flat), size)],
        "captions": [msg("epoch {epoch:.2f}", epoch=epoch) for epoch in animation.epochs],
        "followed": [animation.words.index(word) for word in followed if word in animation.words],
        "title": msg("PCA of centred unit vectors. The axes and colours come from the last frame"),
        "view": last.digest,
    }
    with section():
        scene |= colouring.colours(colour, vectors, last, followed[0] if followed else None)
    with canvas:
        show_map(scene | _labels(), "film", 490, title=tr("A frame of the training animation"), grows=True)
