"""Static vectors: one point for all of a word's uses, and an encoder's input table."""

import numpy as np
import streamlit as st

from embedcore.context import occurrences
from embedcore.context.clustering import LayerProjection, nearest_neighbour_accuracy, pairwise_cosines
from embedcore.context.loading import PRETRAINED_ENCODERS
from embedcore.errors import Unsuited
from embedcore.messages import msg, sentences
from embedcore.vectors.vectors import Vectors
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr, tr_n
from embedui.frame.sections import section
from embedui.queries.encoders import PIECES, need_input_table
from embedui.queries.uses import cluster_senses, embed_uses
from embedui.session import runs
from embedui.session.current import quick_run
from embedui.session.vectors_ref import VectorsRef
from embedui.views.context import scatter
from embedui.views.context.captions import about_agreement, about_one_point, about_spread
from embedui.views.context.controls import (
    MIN_USES,
    WORD_PARAMETERS,
    choose_corpus,
    choose_encoder,
    default_word,
    pick_word,
)
from embedui.widgets import markup
from embedui.widgets.encoder_download import require_encoder
from embedui.widgets.exports import offer_vectors

KINDS = {"word": msg("the word's vector"), "context": msg("the mean of its context")}


def show_static_vectors() -> None:
    selection = pick_word(row := st.container(horizontal=True, vertical_alignment="bottom"))
    with row:
        kind = url.switch(tr("Represent each use by"), "by", KINDS, "context")
    found, ref = selection.uses(), VectorsRef(quick_run(selection.corpus))
    vectors = ref.vectors()
    nearest = [word for word, _ in vectors.neighbours(ref.spelling(vectors, selection.word), 6)]
    own, around = (
        await_result(embed_uses(rows, vectors, found))
        for rows in (occurrences.word_rows, occurrences.context_means)
    )
    placed = np.flatnonzero(own.any(axis=1) & around.any(axis=1))
    if len(placed) < MIN_USES:
        raise Unsuited("Too few of these sentences have words that are in the run's vocabulary.")
    uses, steps, step = (
        [found[i] for i in placed],
        np.stack([own, around])[:, placed],
        list(KINDS).index(kind),
    )
    picture = LayerProjection.of(steps)
    colours = scatter.colouring(
        uses,
        await_result(cluster_senses(steps[1], uses, selection.groups)),
        selection.word,
        selection.colours,
    )
    left, right = st.columns([11, 9], gap="medium")
    with left:
        title = tr(
            "The uses of “{word}”, each represented by {place}", word=selection.word, place=KINDS[kind]
        )
        scatter.draw(picture.points(steps), step, uses, colours, title)
    with right:
        markup.show(colours.listing, "groups", title=tr("Typical uses of “{word}”", word=selection.word))
    points = len(np.unique(steps[0], axis=0))
    near = msg("Its nearest neighbours are {words}.", words=list(map(plain, nearest))) if nearest else None
    st.markdown(shown(sentences(about_one_point(selection.word, len(uses), points), near)))
    if kind == "context":
        how = msg(
            "In the plot, each use is instead the weighted mean of the vectors of up to {n} context "
            "words on each side.",
            n=occurrences.WINDOW,
        )
        spread = about_spread(pairwise_cosines(steps[1]).mean(), picture.shares[1])
        st.markdown(
            shown(sentences(how, spread, about_agreement(nearest_neighbour_accuracy(steps[1], uses))))
        )
    if left_out := len(found) - len(uses):
        st.caption(
            tr_n(
                "{count} use is left out, as the run has no vector for the word or for its context.",
                "{count} uses are left out, as the run has no vector for the word or for its context.",
                left_out,
            )
        )
    st.button(tr("See the same uses inside an encoder"), on_click=lambda: url.put(view="layers"))


DEFAULT_WORDS, MAX_WORDS = 10_000, 30_000


def _nearest_in_table(table: Vectors, word: str) -> None:
    if not (nearest := table.neighbours(word)):
        return markup.neighbour_table(nearest, "in-table")
    words, cosines = zip(*nearest, strict=True)
    pieces = [int(table.origin.metadata[PIECES][table.row(near)]) for near in words]
    columns = {tr("nearest words"): words, tr("subwords"): pieces, tr("cosine"): cosines}
    title = tr("Words nearest to “{word}”", word=word)
    markup.table(columns, "in-table", lambda new: url.put(word=new), title, bars=[tr("cosine")])
    if max(pieces) > 2:
        st.caption(
            tr(
                "The mean of many subwords lies near the average of all embeddings, so it can be "
                "near to unrelated words."
            )
        )


def show_input_table() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        corpus = choose_corpus()
        word = url.text(
            tr("Word"), "word", default := default_word(corpus), resets=WORD_PARAMETERS, width=150
        )
        name = choose_encoder(default)
        most = url.number(
            tr("Most frequent words"), "words", DEFAULT_WORDS, 2, MAX_WORDS, step=1000, width=190
        )
    require_encoder(name, default)
    vocabulary, label = runs.need_corpus(corpus).vocabulary, PRETRAINED_ENCODERS[name].label
    words = vocabulary.words[:most]
    table = need_input_table(name, words, vocabulary.counts[:most])
    st.markdown(
        tr(
            "Before it reads any context, {name} looks up each subword token in an embedding matrix, as"
            " skip-gram does for a word. The mean of a word's subword embeddings is a static word "
            "vector of {dim} dimensions, which the other pages can use.",
            name=plain(label),
            dim=table.dim,
        )
    )
    if lost := len(words) - len(table):
        st.caption(
            tr_n(
                "{count:,} word is left out, as the tokeniser has no subwords for it.",
                "{count:,} words are left out, as the tokeniser has no subwords for them.",
                lost,
            )
        )
    offer_vectors(
        {tr("Input embeddings of {name} · {corpus}", name=label, corpus=runs.corpus_label(corpus)): table},
        "table",
    )
    left, right = st.columns(2, gap="medium")
    with left, section():
        st.markdown(f"**{plain(label)}**")
        _nearest_in_table(table, word)
    with right, section():
        ref = VectorsRef(quick_run(corpus))
        st.markdown(f"**{plain(ref.label)}**")
        vectors = ref.vectors()
        nearest = vectors.neighbours(ref.spelling(vectors, word))
        markup.neighbour_table(nearest, "in-run", lambda new: url.put(word=new), word)
