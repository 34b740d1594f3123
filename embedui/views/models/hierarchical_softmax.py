"""Hierarchical softmax: a trained tree, and one update."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.counts.example_words import content_words
from embedcore.messages import msg, sentences
from embedcore.methods.registry import METHODS
from embedui.figures.colours import OUTSIDE
from embedui.figures.trees import HuffmanDrawing
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.queries.model_studies import fit_tree, leaf_of, tree_plan
from embedui.session.current import quick_run
from embedui.session.vectors_ref import VectorsRef
from embedui.stepper.deck import step_through
from embedui.stepper.lesson_corpus import note_excerpt
from embedui.views.models import huffman_captions, huffman_stages
from embedui.views.models.comparison import POOLINGS
from embedui.views.models.controls import (
    corpus_control,
    pick_position,
    show_parts,
    window_controls,
)
from embedui.widgets import markup


def _trained(controls: DeltaGenerator) -> None:
    with controls:
        corpus = corpus_control("banking")
        default = VectorsRef(quick_run(corpus)).examples
        given = url.text(tr("Centre word"), "given", default[0], width=150)
        leaf = url.text(tr("Outside word"), "leaf", width=150, placeholder=tr("a likely word"))
    plan = tree_plan(corpus)
    centre, model = leaf_of(plan, given), await_result(fit_tree(plan))
    words, counts = plan.vocabulary.words, plan.vocabulary.counts
    probabilities = model.probabilities(centre)
    informative = (plan.vocabulary.index[word] for word in content_words(words))
    outside = (
        leaf_of(plan, leaf)
        if leaf
        else max(informative, key=lambda word: (word != centre, probabilities[word]))
    )
    path = model.path(centre, outside)
    names = {"word": f":orange[**{plain(words[outside])}**]", "given": f":blue[**{plain(words[centre])}**]"}
    left, right = st.columns([6, 5], gap="medium")
    with left:
        drawing = HuffmanDrawing(
            model.tree, words, counts, outside, OUTSIDE, probabilities, path.turns, words.__getitem__
        )
        title = tr("The Huffman tree, and each word's probability given “{word}”", word=words[centre])
        markup.show(drawing.svg(), "tree", lambda word: url.put(leaf=word), title=title)
        st.write(shown(huffman_captions.about_depths(model.tree, counts)))
        st.caption(
            tr(
                "Huffman coding builds the tree by repeatedly joining the two rarest words or subtrees."
                " Skip-gram then trained the node vectors on {corpus}. Click a word to see its path. A "
                "row in italics is a collapsed subtree: its most frequent word, plus the number of its "
                "other words.",
                corpus=plain(plan.corpus.name),
            )
        )
    with right:
        chance = huffman_captions.about_probability(
            chance=path.probability, untrained=0.5 ** len(path.nodes), **names
        )
        st.write(
            shown(sentences(huffman_captions.about_path(names["word"], len(path.nodes), len(words)), chance))
        )
        markup.table(
            huffman_stages.path_columns(path) | (product := huffman_stages.running_product(path)),
            "path",
            title=tr("The branches on the path to “{word}”", word=words[outside]),
            written=list(product),
        )
        st.write(shown(huffman_captions.about_sum(probabilities.sum(), len(words))))
        st.caption(
            tr(
                "A node's score s is the dot product of its vector with the centre word's vector. σ(s) = 1"
                " / (1 + exp(−s)) is the sigmoid."
            )
        )


def _update(controls: DeltaGenerator) -> None:
    with controls:
        moves = st.container(horizontal=True, width="content")
        models = {name: METHODS[name].label for name in ("skipgram", "cbow")}
        is_cbow = url.switch(tr("Model"), "family", models, label_visibility="collapsed") == "cbow"
        window = window_controls()
        combine = (
            url.switch(tr("Pooling"), "combine", POOLINGS, label_visibility="collapsed") if is_cbow else None
        )
    note_excerpt()
    names = huffman_stages.CBOW_NAMES if is_cbow else huffman_stages.NAMES
    stages = huffman_stages.tree_stages(window, combine)
    step_through(moves, names, stages, huffman_stages.SYMBOLS, pick_position, window.show)


PARTS = {"tree": (msg("Huffman tree"), _trained), "update": (msg("One update"), _update)}


def show_hierarchical_softmax() -> None:
    show_parts(PARTS)
