"""Neighbours, sums and the odd one out."""

import hashlib

import numpy as np
import streamlit as st

from embedcore.text.concordance import concordance
from embedcore.vectors import queries
from embedcore.vectors.sums import parse_sum
from embedcore.vectors.vectors import cosines_between, unit_vectors
from embedui.figures.colours import OUTSIDE
from embedui.figures.numbers import amount
from embedui.figures.tables import heatmap, strips
from embedui.figures.text import example_sentences
from embedui.frame import url
from embedui.frame.figure_cache import drawn_once
from embedui.frame.language import shown, tr
from embedui.views.explore import sentences, starts
from embedui.views.explore.analogies import answers_table
from embedui.views.explore.desk import Desk
from embedui.widgets import markup
from embedui.widgets.pickers import typed_words


def neighbours(desk: Desk) -> None:
    with st.container(horizontal=True):
        typed = url.text(tr("Word"), "word", desk.stand_ins[0], live=True, width=250)
        count = url.number(tr("How many"), "k", 12, 1, 100, width=130)
    vectors, (word,) = desk.vectors, desk.checked([typed])
    nearest = vectors.neighbours(word, count)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        markup.neighbour_table(nearest, "neighbours", lambda picked: url.put(word=picked), word=word)
    with right:
        drawn = {name: vectors.vector(name) for name in [word, *(found for found, _ in nearest[:6])]}
        numbers = hashlib.sha256(np.stack(list(drawn.values())).tobytes()).digest()
        markup.show(
            drawn_once(("strips", numbers, *drawn), lambda: strips(drawn)),
            "strips",
            title=tr("The vectors of “{word}” and its nearest words", word=word),
        )
        st.caption(shown(sentences.about_strips(vectors, word, nearest)))
        if corpus := desk.choice.corpus():
            markup.show(example_sentences(concordance(corpus, word, 5)), "examples", save=False)


def sums(desk: Desk) -> None:
    vectors = desk.vectors
    a, b, c, _ = next(
        iter(starts.single_words(starts.ANALOGIES, vectors)), starts.repeated(desk.stand_ins, 4)
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = url.text(
            tr("A sum of words"),
            "sum",
            f"{b} - {a} + {c}",
            help=tr("Weights work too: `0.5*king + 2*castle`."),
            width=450,
        )
        allow = url.toggle(tr("Let the query words in"), "allow")
    terms = parse_sum(text, vectors)
    words = desk.checked([word for _, word in terms])
    ranking = queries.rank_sum(vectors, terms, allow)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        answers_table(ranking, tr("cosine"))
    with right:
        rows = unit_vectors(vectors, words) * np.array([[weight] for weight, _ in terms])
        drawn = {
            f"{'−' if weight < 0 else '+'}{amount(abs(weight), 6)} × {word}": row
            for (weight, word), row in zip(terms[: sentences.MAX_DRAWN_TERMS], rows, strict=False)
        }
        drawn[tr("their sum")] = rows.sum(axis=0)
        markup.show(
            strips(drawn | {word: unit_vectors(vectors, [word])[0] for word, _ in ranking.top(1)}),
            "strips",
            title=tr("A sum of vectors, and the word nearest to it"),
        )
        st.caption(shown(sentences.about_sum(len(terms), ranking)))


def odd_one_out(desk: Desk) -> None:
    vectors = desk.vectors
    (usual,) = next(starts.known_starts(starts.GROUPS, vectors), [desk.stand_ins[:3]])
    words = desk.distinct(typed_words(url.text(tr("Words"), "group", starts.as_typed(usual)), 15))
    ranked = queries.odd_one_out(vectors, words)
    names, means = zip(*ranked, strict=True)
    left, right = st.columns(2, gap="medium")
    with left:
        st.write(shown(sentences.about_odd_one(ranked)))
        heading = tr("mean cosine to the others")
        odd = sentences.level_with_first(ranked)
        colours = dict.fromkeys(range(len(odd)), OUTSIDE) if len(odd) < len(words) else None
        markup.table(
            {tr("word"): names, heading: means},
            "means",
            bars=[heading],
            colours=colours,
            title=tr("The odd one out"),
        )
    with right:
        cosines = cosines_between(vectors, words)
        markup.show(
            heatmap(cosines, words, words, tr("cosines"), largest=1),
            "cosines",
            title=tr("Cosines between words"),
        )
