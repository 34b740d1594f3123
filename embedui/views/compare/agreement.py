"""Where representations agree and differ: neighbours, and maps on aligned axes."""

import itertools
from dataclasses import replace

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.errors import InputError
from embedcore.evaluation.comparison import neighbour_overlap, shared_words
from embedcore.maps.layout import Layout
from embedcore.maps.map_files import flat_points
from embedcore.maps.projection import Projection
from embedcore.maps.quality import aligned
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.colours import CENTRE, GRADIENT, NEUTRAL
from embedui.frame import url
from embedui.frame.literal import plain, quoted
from embedui.frame.sections import section
from embedui.widgets import markup
from embedui.widgets.map_viewer import map_or_stand_in, selection, show_map
from embedui.work.choices import Choice
from embedui.work.waiting import compute


def _structured(choices: list[Choice]) -> dict[Choice, Vectors]:
    """The models that have neighbours at all."""
    models = {choice: choice.vectors() for choice in choices}
    if flat := [choice.label for choice, vectors in models.items() if vectors.is_orthogonal]:
        st.caption(f"Left out, since all of its words are equally far apart: {plain(', '.join(flat))}.")
    return {choice: vectors for choice, vectors in models.items() if not vectors.is_orthogonal}


def _pick_word(word: str) -> None:
    url.put(word=word)


def _lists(models: dict[Choice, Vectors], word: str) -> None:
    for choice, vectors in models.items():
        choice.row(vectors, word)
    nearest = [vectors.neighbours(word, 8) for vectors in models.values()]
    names = [name for found in nearest for name, _ in found]
    for i, (column, choice, found) in enumerate(zip(st.columns(len(models)), models, nearest, strict=True)):
        with column:
            shared = {place: GRADIENT for place, (name, _) in enumerate(found) if names.count(name) > 1}
            if found:
                markup.table(
                    {choice.label: [name for name, _ in found], "cosine": [cosine for _, cosine in found]},
                    f"listed-{i}",
                    _pick_word,
                    colours=shared,
                )
    count = len({name for name in names if names.count(name) > 1})
    st.write(
        f"Of the {len(set(names))} words listed for {quoted(word)}, :green[**{count} are shared**]. The "
        "rest are one representation's own."
    )


def _overlap(first: Vectors, second: Vectors) -> None:
    overlap = compute("Comparing every word's neighbours", neighbour_overlap, first, second)
    tally = np.bincount(overlap.shared, minlength=overlap.k + 1)
    left, right = st.columns([2, 3])
    with right:
        level = url.select(
            "Words that share",
            "shared",
            {
                n: f"{n} of {overlap.k} neighbours ({tally[n]:,} words)"
                for n in np.flatnonzero(tally).tolist()
            },
        )
        # The most frequent words are function words, on which any two models differ dully.
        places = np.flatnonzero(overlap.shared == level)[::-1][:40]
        listed = [
            [", ".join(overlap.words[j] for j in nearest[i, :3]) for i in places]
            for nearest in overlap.nearest
        ]
        markup.table(
            {
                "word": [overlap.words[i] for i in places],
                "in the first": listed[0],
                "in the second": listed[1],
            },
            "disagreements",
            _pick_word,
            height=190,
        )
    with left:
        figure = charts.bars([str(n) for n in range(overlap.k + 1)], tally, "neighbours shared", "words", 230)
        figure.update_traces(marker_color=[CENTRE if n == level else NEUTRAL for n in range(overlap.k + 1)])

        def clicked() -> None:
            if points := st.session_state["overlap"].selection.points:
                url.put(shared=points[0]["point_index"])

        markup.chart(figure, "overlap", on_select=clicked, selection_mode="points")
        st.caption(
            f"Among their {len(overlap.words):,} most frequent words, they share "
            f"{overlap.shared.mean():.1f} of {overlap.k} neighbours on average. Click a bar."
        )


def neighbours(choices: list[Choice], controls: DeltaGenerator) -> None:
    with controls:
        word = url.text("Word", "word", choices[0].examples[0], width=130)
    models = _structured(choices)
    if len(models) < 2:
        raise InputError("Choose at least two representations other than one-hot.")
    pairs = {f"{a.id}|{b.id}": (a, b) for a, b in itertools.combinations(models, 2)}
    with controls:
        chosen = pairs[
            url.select(
                "Overlap of", "pair", {key: f"{a.label}  and  {b.label}" for key, (a, b) in pairs.items()}
            )
        ]
    with section():
        _lists(models, word)
    _overlap(models[chosen[0]], models[chosen[1]])


def maps(choices: list[Choice], controls: DeltaGenerator) -> None:
    with controls:
        word = url.text("Word", "word", choices[0].examples[0], width=130)
        method = url.switch("Projection", "method", {"umap": "UMAP", "pca": "PCA"})
        count = url.number("Words", "count", 1000, 10, 3000, step=250, width=130)
    models = _structured(choices)
    words = compute("Finding shared words", shared_words, list(models.values()), count) if models else []
    if len(words) < 3:
        raise InputError(
            "There is nothing to map: these representations share fewer than three words that have "
            "neighbours."
        )
    reference: Projection | None = None
    # The last is drawn first, and the others are turned to fit it: it is usually the best.
    for i, column, (choice, vectors) in reversed(
        list(zip(itertools.count(), st.columns(len(models)), models.items()))
    ):
        with column, section():
            st.markdown(f"**{plain(choice.label)}**")
            canvas = st.container()
            projection, scene = map_or_stand_in(
                vectors, [vectors.index[name] for name in words], Layout(method)
            )
            reference = reference or projection
            turned = replace(projection, points=aligned(projection.points, reference.points))
            scene |= {
                "points": flat_points(turned.points),
                "view": turned.digest,
                "title": scene["title"].split(" · ")[0],
            }
            with canvas:
                show_map(
                    scene | selection(vectors, turned, word.lower() if word not in words else word),
                    f"map-{i}",
                    440,
                    _pick_word,
                )
    st.caption(
        f"The same {len(words):,} words. Each map is turned or mirrored to fit the last (Procrustes), which "
        "changes no distance."
    )
