"""An encoder's input table, as ordinary static vectors."""

import streamlit as st

from embedcore.context.offered import OFFERED
from embedcore.vectors.vectors import Vectors
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import tr, tr_n
from embedui.frame.sections import section
from embedui.queries.encoders import PIECES, need_input_table
from embedui.session import runs
from embedui.session.current import quick_run
from embedui.session.vectors_ref import VectorsRef
from embedui.views.context.controls import (
    OF_THE_WORD,
    choose_corpus,
    choose_encoder,
    first_word,
    require_encoder,
)
from embedui.widgets import markup
from embedui.widgets.exports import offer_vectors

USUAL_WORDS, MOST_WORDS = 10_000, 30_000


def _nearest_in_table(table: Vectors, word: str) -> None:
    if not (nearest := table.neighbours(word)):
        return markup.neighbour_table(nearest, "in-table")
    words, cosines = zip(*nearest, strict=True)
    pieces = [int(table.origin.metadata[PIECES][table.row(near)]) for near in words]
    columns = {tr("nearest words"): words, tr("pieces"): pieces, tr("cosine"): cosines}
    title = tr("Words nearest to “{word}”", word=word)
    markup.table(columns, "in-table", lambda new: url.put(word=new), title, bars=[tr("cosine")])
    if max(pieces) > 2:
        st.caption(tr("A mean of many pieces drifts to the table's middle, and so can be near to anything."))


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        corpus = choose_corpus()
        word = url.text(tr("Word"), "word", usual := first_word(corpus), resets=OF_THE_WORD, width=150)
        name = choose_encoder(usual)
        most = url.number(
            tr("Most frequent words"), "words", USUAL_WORDS, 2, MOST_WORDS, step=1000, width=190
        )
    require_encoder(name, usual)
    vocabulary, label = runs.need_corpus(corpus).vocabulary, OFFERED[name].label
    words = vocabulary.words[:most]
    table = need_input_table(name, words, vocabulary.counts[:most])
    st.markdown(
        tr(
            "Before any context, {name} looks each piece up in a table, as skip-gram does a word. The mean "
            "of a word's pieces is a static vector of {dim} dimensions, like any other in this lab.",
            name=plain(label),
            dim=table.dim,
        )
    )
    if lost := len(words) - len(table):
        st.caption(
            tr_n(
                "{count:,} word is left out, as it cannot be spelled.",
                "{count:,} words are left out, as they cannot be spelled.",
                lost,
            )
        )
    offer_vectors(
        {tr("Input table of {name} · {corpus}", name=label, corpus=runs.corpus_label(corpus)): table}, "table"
    )
    left, right = st.columns(2, gap="medium")
    with left, section():
        st.markdown(f"**{plain(label)}**")
        _nearest_in_table(table, word)
    with right, section():
        choice = VectorsRef(quick_run(corpus))
        st.markdown(f"**{plain(choice.label)}**")
        vectors = choice.vectors()
        nearest = vectors.neighbours(choice.spelling(vectors, word))
        markup.neighbour_table(nearest, "in-run", lambda new: url.put(word=new), word)
