"""Uses of the shared space: word translation, sentence retrieval, and a map of both languages."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from embedcore.counts.example_words import content_words
from embedcore.errors import InputError
from embedcore.maps.projection import PROJECTIONS, Layout
from embedcore.messages import msg, sentences
from embedcore.tasks.builtin import PAIRS
from embedcore.tasks.parallel import Parallel, mutual_translations, rank_bounds, translate
from embedcore.vectors.linalg import nearest_rows
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import GRADIENT, NEGATIVE
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr, tr_n
from embedui.frame.sections import section
from embedui.queries.bilingual import merge_languages
from embedui.views.bilingual import captions
from embedui.views.bilingual.training import NONE_HELD_OUT, describe_data
from embedui.widgets import markup
from embedui.widgets.exports import offer_vectors, vector_downloads
from embedui.widgets.map_viewer import map_or_pca, selection, show_map

if TYPE_CHECKING:  # importing it loads torch
    from embedcore.tasks.bilingual_training import Alignment

FREQUENT = 200
CANDIDATES = 10
LANGUAGE_COLOURS = [
    GRADIENT,
    NEGATIVE,
]  # of the two languages: on a map, blue and orange mark the chosen word


def _example(pairs: Parallel, trained: Alignment) -> str:
    return PAIRS[pairs.name].example if pairs.name in PAIRS else content_words(trained.source.words)[0]


def _label(vectors: Vectors) -> str:
    return msg("Bilingual · {source}", source=vectors.origin.source)


def _offer_vectors(pairs: Parallel, trained: Alignment) -> None:
    sides = (trained.source, trained.target)
    both = await_result(merge_languages(*sides, pairs.languages))
    offer_vectors(
        {_label(vectors): vectors for vectors in (both, *sides)},
        "both",
        downloads=False,
        one_vocabulary=False,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        for key, language, vectors in zip(("source", "target"), pairs.languages, sides, strict=True):
            st.caption(
                tr_n(
                    "{language}: {count:,} word",
                    "{language}: {count:,} words",
                    len(vectors),
                    language=plain(language),
                ),
                width="content",
            )
            vector_downloads(vectors, key, name=_label(vectors))


def show_translations(pairs: Parallel, trained: Alignment) -> None:
    first, second = pairs.languages
    left, right = st.columns(2, gap="large")
    with left, section():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            directions = {
                "forward": f"{shown(first)} → {shown(second)}",
                "back": f"{shown(second)} → {shown(first)}",
            }
            forward = url.switch(tr("Direction"), "direction", directions, resets=["word"]) == "forward"
            source, target = (trained.source, trained.target)[:: 1 if forward else -1]
            default = _example(pairs, trained)
            if not forward:
                default = next((word for word, _ in translate(default, target, source, 1)), source.words[0])
            word = url.text(tr("Word"), "word", default)
        if not word:
            raise InputError("Type a word.")
        nearest, counts = translate(word, source, target), source.origin.counts
        markup.neighbour_table(nearest, "translations", title=tr("Translations of “{word}”", word=word))
        if counts is not None and (
            found := captions.about_translation(word, nearest, counts[source.row(word)])
        ):
            st.write(shown(found))
    with right:
        mutual = mutual_translations(trained.source, trained.target, FREQUENT)
        st.write(
            shown(captions.about_mutual(len(mutual), FREQUENT, (len(trained.source), len(trained.target))))
        )
        columns: dict[str, list] = {
            first: [trained.source.words[i] for i, _, _ in mutual],
            second: [trained.target.words[j] for _, j, _ in mutual],
            tr("cosine similarity"): [cosine for _, _, cosine in mutual],
        }
        markup.table(
            columns,
            "mutual",
            lambda word: url.put(word=word, direction=None),
            bars=[tr("cosine similarity")],
            height=310,
            title=tr("Words that are each other's nearest neighbour"),
        )
        _offer_vectors(pairs, trained)


def show_retrieval(pairs: Parallel, trained: Alignment) -> None:
    cosines, texts = trained.cosines, pairs.test_sentences
    if not texts:
        raise InputError(NONE_HELD_OUT)
    _, ranks = rank_bounds(cosines)  # in a tie, the right one comes last
    missed = np.flatnonzero(ranks > 1).tolist()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        only_missed = url.toggle(
            tr_n("Only the {count} retrieval error", "Only the {count:,} retrieval errors", len(missed)),
            "missed",
            resets=["sentence"],
            disabled=not missed,
        )
        listed = missed if only_missed and missed else range(len(texts))
        i = url.select(
            tr("Held-out sentence"), "sentence", {i: f"{i + 1}. {texts[i][0][:160]}" for i in listed}
        )
    order = np.lexsort((np.arange(len(texts)) == i, -cosines[i]))
    rows = sorted({*range(min(CANDIDATES, len(texts))), int(ranks[i]) - 1})
    columns: dict[str, list] = {
        tr("rank"): [row + 1 for row in rows],
        tr("sentence in {language}", language=pairs.languages[1]): [texts[j][1] for j in order[rows]],
        tr("its source sentence"): [texts[j][0] for j in order[rows]],
        tr("cosine"): cosines[i, order[rows]].tolist(),
    }
    st.write(shown(sentences(captions.about_rank(cosines, i), captions.about_retrieval(cosines))))
    markup.table(
        columns,
        "candidates",
        colours={rows.index(ranks[i] - 1): GRADIENT},
        height=400,
        title=tr("The nearest sentences in the other language"),
    )
    describe_data(pairs)


def show_joint_map(pairs: Parallel, trained: Alignment) -> None:
    both = await_result(merge_languages(trained.source, trained.target, pairs.languages))
    language = np.array(both.origin.metadata["language"])
    left, right = st.columns([3, 1], gap="medium")
    with right:
        method = url.switch(tr("Layout"), "method", PROJECTIONS)
        count = url.select(tr("Words of each language"), "count", (50, 150, 500, 1000), 150)
        typed = url.text(tr("Word"), "mapped", _example(pairs, trained))
    rows, word = list(range(min(2 * count, len(both)))), None
    with right, section():
        word = both.words[both.row(typed)]
        rows = list(dict.fromkeys([*rows, both.row(word)]))
        markup.neighbour_table(
            both.neighbours(word, 5), "neighbours", lambda name: url.put(mapped=name), word=word
        )
    with left:
        projection, scene = map_or_pca(both, rows, Layout(method, neighbours=10))
        if marked := selection(both, projection, word):
            scene |= marked | {"neighbours": marked["neighbours"][:3]}
        scene |= {
            "palette": LANGUAGE_COLOURS,
            "legend": list(zip(LANGUAGE_COLOURS, map(shown, pairs.languages), strict=True)),
        }
        scene["shades"] = [pairs.languages.index(language[both.index[name]]) for name in projection.words]
        show_map(scene, "map", 470, lambda name: url.put(mapped=name), title=tr("Two languages on one map"))
    nearest = np.array(rows)[nearest_rows(both.unit_rows(rows), 1)[0][:, 0]]
    is_second = language == pairs.languages[1]
    right.write(shown(captions.about_mixing(is_second[rows], is_second[nearest], both.dim)))
