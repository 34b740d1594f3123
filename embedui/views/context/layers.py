"""A word through an encoder's layers: all of its uses, and two sentences against random words."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.context.clustering import nearest_neighbour_accuracy, nearest_use, pairwise_cosines
from embedcore.context.loading import PRETRAINED_ENCODERS
from embedcore.context.occurrences import Use, is_chinese
from embedcore.errors import Unsuited
from embedcore.messages import msg, sentences
from embedui.figures import charts
from embedui.figures.colours import CENTRE, NEUTRAL
from embedui.figures.text import sentence
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import escape, plain, quoted
from embedui.frame.language import shown, tr
from embedui.frame.sections import fragment, section
from embedui.queries.encoders import LayerStates, need_layer_states
from embedui.queries.uses import cluster_senses, need_random_uses, need_typed_uses, need_uses
from embedui.session import runs
from embedui.session.vectors_ref import corpus_examples
from embedui.views.context import scatter
from embedui.views.context.captions import about_agreement, about_pair, about_spread, about_typed_use
from embedui.views.context.controls import (
    DEFAULT_USES,
    WORD_PARAMETERS,
    WordSelection,
    choose_corpus,
    choose_encoder,
    default_word,
    layer_names,
    pick_word,
)
from embedui.widgets import markup
from embedui.widgets.encoder_download import require_encoder

MAX_TYPED = 5


def _note_tokeniser_limits(reading: LayerStates, name: str) -> None:
    label = plain(PRETRAINED_ENCODERS[name].label)
    if reading.is_unknown:
        st.warning(
            tr(
                "The tokeniser of {name} has no subwords for this word, and reads it as the unknown token.",
                name=label,
            )
        )
    if reading.is_shortened:
        st.caption(
            tr("The sentence is too long for {name}, so it was truncated around the word.", name=label)
        )


def _typed_sentence(
    name: str, word: str, uses: Sequence[Use], top: np.ndarray, colours: scatter.Colouring
) -> tuple[list[Use], np.ndarray] | None:
    """The word's uses in the visitor's own sentence, with their vectors at each layer."""
    with section():
        if text := url.text(tr("Your own sentence with “{word}”", word=plain(word)), "sentence"):
            typed = [use.closed() for use in _typed_uses(text, word)]
            reading = need_layer_states(name, typed)
            _note_tokeniser_limits(reading, name)
            for number, (use, row) in enumerate(zip(typed, reading.steps[-1], strict=True), 1):
                found = nearest_use(top, row, list(colours.names))
                nearest = uses[found.index].shortened(50).sentence
                verdict = shown(about_typed_use(found, nearest, colours.names[found.index]))
                star = f"★{number} {quoted(_in_brackets(use))}" if len(typed) > 1 else "★"
                st.markdown(f"{star} {verdict}")
            return typed, reading.steps
    return None


def _in_brackets(use: Use) -> str:
    return f"[{use.word}]".join(use.shortened(15).around)


def _typed_uses(text: str, word: str) -> list[Use]:
    if len(found := need_typed_uses(text, word)) > MAX_TYPED:
        st.caption(
            tr(
                "The word occurs {total:,} times. The first {most} uses are shown.",
                total=len(found),
                most=MAX_TYPED,
            )
        )
    return found[:MAX_TYPED]


def _pick_use(text: str, word: str, parameter: str) -> Use:
    if len(found := _typed_uses(text, word)) == 1:
        return found[0]
    labels = {number: f"{number}. {_in_brackets(use)}" for number, use in enumerate(found, 1)}
    return found[url.select(tr("Which use of the word"), parameter, labels) - 1]


def _show_layer(
    name: str,
    word: str,
    uses: Sequence[Use],
    reading: LayerStates,
    colours: scatter.Colouring,
    typed: tuple[list[Use], np.ndarray] | None,
) -> None:
    names = layer_names(name)
    layer = url.select_slider(tr("Layer"), "layer", names, max(names), label_visibility="collapsed")
    steps = np.concatenate([reading.steps, typed[1]], axis=1) if typed else reading.steps
    title = tr(
        "The uses of “{word}” in {name}: {layer}",
        word=word,
        name=PRETRAINED_ENCODERS[name].label,
        layer=names[layer],
    )
    scatter.draw(reading.picture.points(steps), layer + 1, uses, colours, title, typed[0] if typed else ())
    rows = reading.steps[layer + 1]
    how = {
        -1: msg("The input embeddings do not depend on the sentence."),
        0: msg(
            "Position embeddings have been added, so a vector depends on the word's position, but "
            "not yet on the other words."
        ),
    }.get(layer)
    spread = about_spread(pairwise_cosines(rows).mean(), reading.picture.shares[layer + 1])
    st.markdown(shown(sentences(how, spread, about_agreement(nearest_neighbour_accuracy(rows, uses)))))


def show_layers() -> None:
    selection: WordSelection = pick_word(row := st.container(horizontal=True, vertical_alignment="bottom"))
    with row:
        name = choose_encoder(selection.word)
    uses = selection.uses()
    require_encoder(name, selection.word)
    reading = need_layer_states(name, uses)
    _note_tokeniser_limits(reading, name)
    groups = await_result(cluster_senses(reading.steps[-1], uses, selection.groups))
    colours = scatter.colouring(uses, groups, selection.word, selection.colours)
    left, right = st.columns([11, 9], gap="medium")
    with right:
        markup.show(colours.listing, "groups", title=tr("Typical uses of “{word}”", word=selection.word))
        if selection.colours == "groups":
            st.caption(
                tr(
                    "The clusters are found by k-means at the top layer, and keep their colours at "
                    "every layer."
                )
            )
        typed = _typed_sentence(name, selection.word, uses, reading.steps[-1], colours)
    with left:
        fragment(partial(_show_layer, name, selection.word, uses, reading, colours, typed))


EXAMPLES = {  # not translated
    "bank": ("We moored the canoe and picnicked on the bank.", "The bank refused to refinance her mortgage."),
    "苹果": ("这箱苹果又脆又甜，孩子很爱吃。", "苹果今年发布的手机信号还是不好。"),
}


def _default_sentences(corpus: str, word: str) -> list[str]:
    """The word's prepared examples, or else its first two uses in the corpus."""
    if word in EXAMPLES or not word:
        return list(EXAMPLES.get(word, ("", "")))
    found = [use.shortened(80).sentence for use in need_uses(corpus, word, DEFAULT_USES, False)]
    return [*found, "", ""][:2]


def _baseline_corpus(corpus: str, word: str) -> str:
    """The corpus of the random-word baseline, which must be in the word's script."""
    if is_chinese(word) == is_chinese(corpus_examples(corpus)[0]):
        return corpus
    return "chinese" if is_chinese(word) else "glosses"


def _cosine_chart(names: list[str], own: np.ndarray, floor: np.ndarray, word: str) -> go.Figure:
    x, (low, middle, high) = list(map(escape, names)), floor
    traces = [
        go.Scatter(
            x=x + x[::-1],
            y=np.r_[low, high[::-1]],
            name=escape(tr("90% of random word pairs")),
            mode="none",
            fill="toself",
            fillcolor=f"rgba{(*bytes.fromhex(NEUTRAL[1:]), 0.28)}",
            hoverinfo="skip",
        ),
        go.Scatter(
            x=x,
            y=middle,
            name=escape(tr("median of random pairs")),
            mode="lines",
            line={"color": NEUTRAL, "dash": "dash"},
        ),
        go.Scatter(x=x, y=own, name=escape(word), mode="lines+markers", line={"color": CENTRE, "width": 3}),
    ]
    return charts.figure(traces, "", tr("cosine"), 290, xaxis_type="category", yaxis_hoverformat=".2f")


def show_two_sentences() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        corpus = choose_corpus()
        word = url.text(tr("Word"), "word", default_word(corpus), resets=WORD_PARAMETERS, width=150)
        name = choose_encoder(word)
    columns, texts = st.columns(2), []
    labels = {"first": tr("First sentence"), "second": tr("Second sentence")}
    for column, (key, label), default_text in zip(
        columns, labels.items(), _default_sentences(corpus, word), strict=True
    ):
        with column:
            texts.append(url.text(label, key, default_text, resets=[f"{key}_use"]))
    if word and not all(texts):
        raise Unsuited("Type two sentences that contain the word.")
    uses = []
    for column, key, text in zip(columns, labels, texts, strict=True):
        with column:
            uses.append(_pick_use(text, word, f"{key}_use"))
    require_encoder(name, word)
    reading = need_layer_states(name, uses)
    for column, key, pieces, own in zip(columns, labels, reading.pieces, reading.own, strict=True):
        roles = dict.fromkeys(range(len(pieces)), "token") | dict.fromkeys(own, "centre")
        with column:
            markup.show(sentence(pieces, roles), f"pieces-{key}", title=tr("A sentence as subword tokens"))
    st.caption(
        tr(
            "These are the encoder's tokens. ## marks a subword that continues a word, and the tokeniser "
            "adds [CLS] and [SEP] at the ends."
        )
    )
    _note_tokeniser_limits(reading, name)
    with section():
        others = need_random_uses(source := _baseline_corpus(corpus, word))
        if len(others) < 2:
            raise Unsuited("This corpus has too few different words for a baseline of random word pairs.")
        floor = np.percentile(pairwise_cosines(need_layer_states(name, others).steps), [5, 50, 95], axis=1)
        cosines = pairwise_cosines(reading.steps)[:, 0]
        left, right = st.columns([13, 7], gap="medium", vertical_alignment="center")
        with left:
            title = tr(
                "“{word}” in two sentences, at each layer of {name}",
                word=word,
                name=PRETRAINED_ENCODERS[name].label,
            )
            markup.chart(
                _cosine_chart(list(layer_names(name).values()), cosines, floor, word), "cosines", title
            )
        right.markdown(shown(about_pair(cosines[0], cosines[-1], (floor[0, -1], floor[2, -1]))))
        right.caption(
            tr(
                "The baseline uses {words} random words from {corpus}, each encoded in its own sentence.",
                words=len(others),
                corpus=plain(runs.corpus_label(source)),
            )
        )
