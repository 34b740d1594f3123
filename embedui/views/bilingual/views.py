"""What a shared space is good for: translating words, finding sentences, and one map of two languages."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from embedcore.errors import InputError
from embedcore.files.source import counted
from embedcore.maps.layout import PROJECTIONS, Layout
from embedcore.tasks.datasets import PAIRS
from embedcore.tasks.parallel import MIN_TO_HOLD_OUT, Parallel
from embedcore.tasks.translation import merged, mutual_translations, translate
from embedcore.vectors.nearest import nearest_rows
from embedui.figures.colours import GRADIENT, NEGATIVE
from embedui.frame import url
from embedui.frame.literal import plain, quoted
from embedui.frame.sections import section
from embedui.views.bilingual.controls import describe
from embedui.widgets import markup
from embedui.widgets.exports import vector_downloads
from embedui.widgets.map_viewer import map_or_stand_in, selection, show_map
from embedui.widgets.offer import offer
from embedui.work.waiting import compute

if TYPE_CHECKING:  # importing it loads torch
    from embedcore.tasks.align import Alignment

FREQUENT = 200
RARE = 10
CANDIDATES = 10
SHADES = [GRADIENT, NEGATIVE]  # of the two languages: on a map, blue and orange mark the chosen word


def _example(pairs: Parallel, trained: Alignment) -> str:
    words = trained.source.words
    return PAIRS[pairs.name].example if pairs.name in PAIRS else words[min(len(words) // 10, 30)]


def _take_away(pairs: Parallel, trained: Alignment) -> None:
    sides = (trained.source, trained.target)
    both = compute("Joining the languages", merged, *sides, pairs.languages)
    offer(
        {f"Bilingual · {vectors.origin.source}": vectors for vectors in (both, *sides)},
        "both",
        downloads=False,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        for key, language, vectors in zip(("source", "target"), pairs.languages, sides, strict=True):
            st.caption(f"{plain(language)}: {len(vectors):,} words", width="content")
            vector_downloads(vectors, key)


def words(pairs: Parallel, trained: Alignment) -> None:
    first, second = pairs.languages
    left, right = st.columns(2, gap="large")
    with left, section():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            directions = {"forward": f"{first} → {second}", "back": f"{second} → {first}"}
            forward = url.switch("Direction", "direction", directions, resets=["word"]) == "forward"
            source, target = (trained.source, trained.target)[:: 1 if forward else -1]
            usual = _example(pairs, trained)
            if not forward:
                usual = next((word for word, _ in translate(usual, target, source, 1)), source.words[0])
            word = url.text("Word", "word", usual)
        if not word:
            raise InputError("Type a word.")
        nearest, counts = translate(word, source, target), source.origin.counts
        markup.neighbour_table(nearest, "translations")
        if nearest and counts is not None:
            count = int(counts[source.row(word)])
            rare = " So rare a word is hard to tell from the others in its sentences." * (count < RARE)
            st.write(
                f"{quoted(word)} lands nearest to {quoted(nearest[0][0])}, at a cosine of "
                f"{nearest[0][1]:.2f}. No dictionary was given, only whole sentences, with "
                f"{counted(count, 'use')} of it.{rare}"
            )
    with right:
        mutual = mutual_translations(trained.source, trained.target, FREQUENT)
        st.write(
            f"Among each language's {FREQUENT} most frequent words, **{len(mutual)} pairs** are each other's "
            "nearest."
        )
        columns: dict[str, list] = {
            first: [trained.source.words[i] for i, _, _ in mutual],
            second: [trained.target.words[j] for _, j, _ in mutual],
            "their cosine": [cosine for _, _, cosine in mutual],
        }
        markup.table(
            columns,
            "mutual",
            lambda word: url.put(word=word, direction=None),
            bars=["their cosine"],
            height=310,
        )
        _take_away(pairs, trained)


def sentences(pairs: Parallel, trained: Alignment) -> None:
    cosines, texts = trained.cosines, pairs.test_sentences
    if not texts:
        raise InputError(
            f"No pairs were held out: that takes {MIN_TO_HOLD_OUT} pairs that share no sentence."
        )
    ranks = (cosines >= cosines.diagonal()[:, None]).sum(1)
    missed = np.flatnonzero(ranks > 1).tolist()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        only_missed = url.toggle(
            f"Only the {len(missed):,} misses", "missed", resets=["sentence"], disabled=not missed
        )
        listed = missed if only_missed and missed else range(len(texts))
        i = url.select("Held-out sentence", "sentence", {i: f"{i + 1}. {texts[i][0][:160]}" for i in listed})
    order = np.lexsort((np.arange(len(texts)) == i, -cosines[i]))  # in a tie, the right one comes last
    places = sorted({*range(min(CANDIDATES, len(texts))), int(ranks[i]) - 1})
    columns: dict[str, list] = {
        "rank": [place + 1 for place in places],
        f"sentence in {pairs.languages[1]}": [texts[j][1] for j in order[places]],
        "what it translates": [texts[j][0] for j in order[places]],
        "cosine": cosines[i, order[places]].tolist(),
    }
    st.write(
        f":green[The right translation] is number **{ranks[i]:,}** of {len(texts):,}. Over all the held-out "
        f"sentences it comes first **{trained.retrieval:.1%}** of the time, and in the first five "
        f"{np.mean(ranks <= 5):.1%}. A guess would be right {1 / len(texts):.1%} of the time."
    )
    markup.table(columns, "candidates", colours={places.index(ranks[i] - 1): GRADIENT}, height=400)
    describe(pairs)


def one_map(pairs: Parallel, trained: Alignment) -> None:
    both = compute("Joining the languages", merged, trained.source, trained.target, pairs.languages)
    language = np.array(both.origin.metadata["language"])
    left, right = st.columns([3, 1], gap="medium")
    with right:
        method = url.switch("Layout", "method", PROJECTIONS)
        count = url.select("Words of each language", "count", (50, 150, 500, 1000), 150)
        typed = url.text("Word", "mapped", _example(pairs, trained))
    rows, word = list(range(min(2 * count, len(both)))), None
    with right, section():
        word = both.words[both.row(typed)]
        rows = list(dict.fromkeys([*rows, both.row(word)]))
        markup.neighbour_table(both.neighbours(word, 5), "neighbours", lambda name: url.put(mapped=name))
    with left:
        projection, scene = map_or_stand_in(both, rows, Layout(method, neighbours=10))
        if marked := selection(both, projection, word):
            scene |= marked | {"neighbours": marked["neighbours"][:3]}
        scene |= {"palette": SHADES, "legend": list(zip(SHADES, pairs.languages, strict=True))}
        scene["shades"] = [pairs.languages.index(language[both.index[name]]) for name in projection.words]
        show_map(scene, "map", 470, lambda name: url.put(mapped=name))
    nearest = np.array(rows)[nearest_rows(both.unit_rows(rows), 1)[0][:, 0]]
    across = np.mean(language[nearest] != language[rows])
    right.write(
        f"For **{across:.0%}** of these words, the nearest of them all, in {both.dim} dimensions, is in the "
        "other language."
    )
