"""Two sets of vectors without their text: Procrustes alignment, and the words that moved most."""

import numpy as np
import streamlit as st

from embedcore.counts.example_words import content_words
from embedcore.errors import InputError
from embedcore.evaluation.alignment import Displacement
from embedcore.messages import msg
from embedcore.vectors.alignment import require_dense
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import CENTRE, NEUTRAL, OUTSIDE
from embedui.figures.plane import Plane, projection_2d
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.comparison import align_vectors, measure_displacement
from embedui.session import runs
from embedui.session.session_workspace import get_session
from embedui.session.vectors_ref import VectorsRef
from embedui.views.contrast import captions
from embedui.widgets import markup
from embedui.widgets.exports import vector_downloads
from embedui.widgets.markup import long_table
from embedui.widgets.pickers import first_words, known_words, select_fitted, vector_options
from embedui.widgets.word_lists import ask_words

OTHER_SEED = f"{runs.DEFAULT}:seed=1"
VOCABULARY_SIZES, DEFAULT_VOCABULARY_SIZE = (500, 2000, 10_000, 50_000), 2000
MOVED_DRAWN, OTHERS_DRAWN, MAX_DRAWN = 2, 8, 40
NEAREST = 6


def show_alignment() -> None:
    options = vector_options([OTHER_SEED, url.get("turned"), url.get("onto")])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        refs = [
            VectorsRef(select_fitted(label, name, options, default, 230, 300, resets=["moved"]))
            for label, name, default in (
                (tr("Rotate"), "turned", OTHER_SEED),
                (tr("Align to"), "onto", runs.DEFAULT),
            )
        ]
        asked = ask_words(tr("Words"), "drawn", resets=["moved"], placeholder=tr("any words"))
        sizes = {size: f"{size:,}" for size in VOCABULARY_SIZES}
        among = url.select(
            tr("Words to rank"),
            "among",
            sizes,
            DEFAULT_VOCABULARY_SIZE,
            disabled=bool(asked.words),
            width=110,
        )
    first, second = (ref.vectors() for ref in refs)
    require_dense(first, second)
    if first.dim > second.dim:
        first, second, refs = second, first, refs[::-1]
        st.caption(
            tr(
                "The two embeddings were swapped, because only the one with fewer dimensions can be "
                "rotated without loss."
            )
        )
    found = await_result(measure_displacement(first, second))
    places = _places_of(asked.words, first, second, found)
    order = places[np.argsort(found.after[places], kind="stable")] if len(places) else found.most_moved(among)
    words = [first.words[row] for row in found.rows[order, 0]]
    left, right = st.columns([5, 2], gap="medium")
    with right:
        columns = {
            tr("words that moved most"): words,
            tr("cosine after alignment"): found.after[order].tolist(),
        }
        title = tr("The words that moved most, with no significance test")
        long_table(columns, "moved", title, lambda word: url.put(moved=word), digits=2, height=250)
        if not len(places):
            st.caption(shown(captions.about_ranked(found, len(order))))
        word = url.get_choice("moved", words, words[0])
        _neighbours(word, first, second)
    with left:
        if len(places):
            drawn = order[: len(first_words(words, MAX_DRAWN))].tolist()
        else:
            drawn = [*order[:MOVED_DRAWN], *_examples(refs[1], first, found)]
        _before_and_after(first, second, found, list(dict.fromkeys([order[words.index(word)], *drawn])))
        same_text = _share_a_corpus(refs)
        st.write(
            shown(captions.about_rotation(found)),
            shown(captions.about_moved(words, found.after[order], same_text)),
        )
        st.warning(shown(captions.NO_TEST))
        with st.container(horizontal=True), section():
            _download(first, second, refs)


def _share_a_corpus(refs: list[VectorsRef]) -> bool:
    is_from_scratch = all(ref.spec and not ref.spec.init for ref in refs)
    return is_from_scratch and refs[0].source == refs[1].source


def _places_of(words: list[str], first: Vectors, second: Vectors, found: Displacement) -> np.ndarray:
    rows = [first.row(word) for word in known_words(words, first, second, build=False)]
    places = np.flatnonzero(np.isin(found.rows[:, 0], rows))
    if words and not len(places):
        raise InputError("None of these words is in both embeddings. Type other words, or clear the box.")
    return places


def _examples(ref: VectorsRef, first: Vectors, found: Displacement) -> list[int]:
    """Indices of example words, then of frequent ones. None is picked for how well it aligns."""
    place_of = {first.words[row]: place for place, row in enumerate(found.rows[: VOCABULARY_SIZES[-1], 0])}
    frequent = list(place_of)[:DEFAULT_VOCABULARY_SIZE]
    words = dict.fromkeys([*ref.examples, *content_words(frequent), *frequent])
    return [place_of[word] for word in words if word in place_of][:OTHERS_DRAWN]


def _before_and_after(first: Vectors, second: Vectors, found: Displacement, places: list[int]) -> None:
    """Both plots use the second set's principal components, so its points do not move."""
    rows = found.rows[places]
    own, other = first.unit_rows(rows[:, 0]), second.unit_rows(rows[:, 1])
    flat, _ = projection_2d(other - other.mean(axis=0) if len(rows) > 2 else other)
    stages = {
        "before": (tr("Before the rotation"), own @ np.eye(*found.rotation.shape) @ flat),
        "after": (tr("After the rotation"), own @ found.rotation @ flat),
    }
    still, legend = other @ flat, {CENTRE: tr("rotated embedding"), OUTSIDE: tr("reference embedding")}
    frame = np.concatenate([still, *(points for _, points in stages.values())])
    for column, (key, (title, points)) in zip(st.columns(2), stages.items(), strict=True):
        plane = Plane(
            380, 265, (msg("first two principal components"), ""), through_origin=False, frame=frame
        )
        for row, start, end in zip(rows[:, 0], points, still, strict=True):
            plane.point(end, OUTSIDE, first.words[row])
            plane.point(start, CENTRE)
            plane.trail(np.array([start, end]), NEUTRAL)
        with column:
            st.write(tr("**{title}**", title=title))
            markup.show(plane.svg(), key, title=title, legend=legend)
    st.caption(
        tr(
            "A line joins a word's vector in :blue[**the rotated embedding**] to its vector in "
            ":orange[**the reference embedding**]. The rotation R minimises ‖XR − Y‖ (orthogonal "
            "Procrustes). Two dimensions hide part of each distance, but the table uses all of them."
        )
    )


def _neighbours(word: str, first: Vectors, second: Vectors) -> None:
    nearest = [[name for name, _ in side.neighbours(word, NEAREST)] for side in (first, second)]
    headings = tr("near “{word}” in the rotated one", word=word), tr("in the reference")
    count = min(map(len, nearest))
    columns = {heading: names[:count] for heading, names in zip(headings, nearest, strict=True)}
    markup.table(columns, "near", title=tr("Nearest neighbours of “{word}” in each embedding", word=word))


def _download(first: Vectors, second: Vectors, refs: list[VectorsRef]) -> None:
    """Only when asked, as it is a second copy of the vectors."""
    if url.toggle(tr("Save the aligned vectors"), "save_turned"):
        turned = await_result(align_vectors(first, second, (get_session().workspace.id, refs[0].id)))
        name = msg("{first} aligned to {second}", first=refs[0].label, second=refs[1].label)
        vector_downloads(turned, "turned", name=name)
