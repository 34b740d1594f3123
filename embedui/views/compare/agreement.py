"""Where representations agree and differ: neighbours, and maps on aligned axes."""

import itertools
from dataclasses import replace

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.errors import Unsuited
from embedcore.evaluation.comparison import (
    NO_WORD,
    Overlap,
    real_neighbours,
)
from embedcore.maps.projection import Layout, Projection
from embedcore.maps.quality import aligned
from embedcore.maps.viewer_scene import flat_points
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.colours import CENTRE, GRADIENT, NEUTRAL
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain, quoted
from embedui.frame.language import shown, tr, tr_n
from embedui.frame.sections import section
from embedui.queries.comparison import compare_neighbours, find_shared_words
from embedui.session.vectors_ref import VectorsRef
from embedui.views.compare import captions
from embedui.views.compare.columns import default_words
from embedui.widgets import markup, source_sentences
from embedui.widgets.map_viewer import map_or_pca, selection, show_map
from embedui.widgets.pickers import select_fitted
from embedui.widgets.scores import labels

MAX_ROWS = 40


def _non_orthogonal(refs: list[VectorsRef]) -> dict[VectorsRef, Vectors]:
    """The models that have neighbours at all."""
    models = {ref: ref.vectors() for ref in refs}
    if flat := [plain(ref.label) for ref, vectors in models.items() if vectors.is_orthogonal]:
        st.caption(
            tr_n(
                "{models} is left out, since all of its words are equally far apart.",
                "{models} are left out, since all of their words are equally far apart.",
                len(flat),
                models=flat,
            )
        )
    return {ref: vectors for ref, vectors in models.items() if not vectors.is_orthogonal}


def _pick_word(word: str) -> None:
    url.put(word=word)


def _neighbour_lists(models: dict[VectorsRef, Vectors], word: str) -> None:
    if not any(vectors.has_vector(word) for vectors in models.values()):
        for ref, vectors in models.items():
            ref.spelling(vectors, word)  # one refusal is enough
    nearest = [
        dict(real_neighbours(vectors, word, 8)) if vectors.has_vector(word) else {}
        for vectors in models.values()
    ]
    names = [name for found in nearest for name in found]
    for i, (column, ref, found) in enumerate(zip(st.columns(len(models)), models, nearest, strict=True)):
        with column, section():
            ref.spelling(models[ref], word)
            if not found:
                st.caption(
                    tr(
                        "In {model}, every other word ties at a cosine similarity of 0.",
                        model=plain(ref.label),
                    )
                )
                continue
            shared = {place: GRADIENT for place, name in enumerate(found) if names.count(name) > 1}
            columns = {ref.label: list(found), tr("cosine"): list(found.values())}
            markup.table(
                columns,
                f"listed-{i}",
                _pick_word,
                colours=shared,
                title=tr("Nearest neighbours of “{word}”", word=word),
                runs=[ref.id],
            )
    st.write(shown(captions.about_lists(word, [list(found) for found in nearest])))


def _words_sharing(overlap: Overlap, level: int, runs: list[str]) -> None:
    # Rarest first: the most frequent are stop words, whose differences say little.
    places = np.flatnonzero(overlap.shared == level)[::-1]
    names = labels([VectorsRef(run) for run in runs])
    first, second = (
        [", ".join(overlap.words[j] for j in nearest[i, :3] if j != NO_WORD) for i in places[:MAX_ROWS]]
        for nearest in overlap.nearest
    )
    columns = {
        tr("word"): [overlap.words[i] for i in places[:MAX_ROWS]],
        tr("neighbours in {model}", model=names[0]): first,
        tr("neighbours in {model}", model=names[1]): second,
    }
    markup.table(
        columns,
        "disagreements",
        _pick_word,
        height=190,
        title=tr("Words by the number of neighbours that two models share"),
        runs=runs,
    )
    if len(places) > MAX_ROWS:
        st.caption(tr("The table lists {listed} of the {total:,} words.", listed=MAX_ROWS, total=len(places)))


def _overlap(first: Vectors, second: Vectors, runs: list[str]) -> None:
    overlap = await_result(compare_neighbours(first, second))
    tally = np.bincount(overlap.shared, minlength=overlap.k + 1)
    levels = {
        n: tr_n("{n} of {k} ({count:,} word)", "{n} of {k} ({count:,} words)", tally[n], n=n, k=overlap.k)
        for n in np.flatnonzero(tally).tolist()
    }
    left, right = st.columns([2, 3])
    with right:
        level = url.select(tr("List the words with this many shared neighbours"), "shared", levels)
        _words_sharing(overlap, level, runs)
    with left:
        every = range(overlap.k + 1)
        figure = charts.bars(
            [str(n) for n in every], tally, tr("number of shared neighbours"), tr("words"), 230
        )
        figure.update_traces(marker_color=[CENTRE if n == level else NEUTRAL for n in every])

        def clicked() -> None:
            if points := st.session_state["overlap"].selection.points:
                url.put(shared=points[0]["point_index"])

        markup.chart(
            figure,
            "overlap",
            on_select=clicked,
            selection_mode="points",
            title=tr("How many neighbours two models share"),
            runs=runs,
        )
        st.caption(tr("{verdict} Click a bar to list its words.", verdict=captions.about_overlap(overlap)))


def show_neighbour_overlap(refs: list[VectorsRef], controls: DeltaGenerator) -> None:
    default = default_words(refs)[0]
    with controls:
        word = url.text(tr("Word"), "word", default, width=130)
    models = _non_orthogonal(refs)
    if len(models) < 2:
        raise Unsuited("Under Representations, choose at least two in which words have nearest neighbours.")
    label = dict(zip(models, labels(list(models)), strict=True))
    pairs = {f"{a.id}|{b.id}": (a, b) for a, b in itertools.combinations(models, 2)}
    options = {
        key: tr("{first}  and  {second}", first=label[a], second=label[b]) for key, (a, b) in pairs.items()
    }
    with controls:
        first, second = pairs[select_fitted(tr("Models to compare"), "pair", options, width=420)]
    with section():
        _neighbour_lists(models, word)
    source_sentences.word_buttons(refs, [word])
    _overlap(models[first], models[second], [first.id, second.id])


def _mapped_word(models: dict[VectorsRef, Vectors], typed: str, words: list[str]) -> str | None:
    """The typed word as the maps spell it, or None after a notice of why it is not on them."""
    with section():
        spellings = [ref.spelling(vectors, typed) for ref, vectors in models.items()]
        if mapped := [word for word in spellings if word in words]:
            return mapped[0]
        st.info(tr("{word} is not among the {words:,} words mapped.", word=quoted(typed), words=len(words)))
    return None


def show_aligned_maps(refs: list[VectorsRef], controls: DeltaGenerator) -> None:
    default = default_words(refs)[0]
    with controls:
        typed = url.text(tr("Word"), "word", default, width=130)
        method = url.switch(tr("Projection"), "method", {"umap": "UMAP", "pca": "PCA"})
        count = url.number(tr("Words"), "count", 1000, 10, 3000, step=250, width=130)
    models = _non_orthogonal(refs)
    words = await_result(find_shared_words(list(models.values()), count)) if models else []
    if len(words) < 3:
        raise Unsuited(
            "There is nothing to map: these representations share fewer than three words that have "
            "neighbours."
        )
    with st.container():  # so that the maps keep their place, and their zoom, when a notice comes or goes
        word = _mapped_word(models, typed, words)
    reference: Projection | None = None
    drawn = []
    # The last model is usually the best, so it is drawn first and the others are aligned to it.
    for i, column, (ref, vectors) in reversed(
        list(zip(itertools.count(), st.columns(len(models)), models.items()))
    ):
        with column, section():
            st.markdown(f"**{plain(ref.label)}**")
            canvas = st.container()
            rows = [vectors.index[name] for name in words]
            projection, scene = map_or_pca(vectors, rows, Layout(method), brief=True)
            reference = reference or projection
            rotated = replace(projection, points=aligned(projection.points, reference.points))
            scene |= {"points": flat_points(rotated.points), "view": rotated.digest}
            with canvas:
                show_map(
                    scene | selection(vectors, rotated, word), f"map-{i}", 440, _pick_word, runs=[ref.id]
                )
            for note in projection.notes:
                st.caption(shown(note))
            drawn.append(ref.label)
    if drawn:
        st.caption(shown(captions.about_alignment(len(words), drawn)))
    source_sentences.word_buttons(refs, [typed])
