"""One word in two sentences: their pieces, and its cosine at each layer against that of random words."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.context.offered import OFFERED
from embedcore.context.spread import cosines_of_pairs
from embedcore.context.uses import is_chinese, use_in
from embedcore.errors import Unsuited
from embedui.figures import charts
from embedui.figures.colours import CENTRE, NEUTRAL
from embedui.figures.text import sentence
from embedui.frame import url
from embedui.frame.escaping import escape, plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.encoders import need_layer_states
from embedui.queries.uses import need_random_uses, need_uses
from embedui.session import runs
from embedui.session.vectors_ref import corpus_examples
from embedui.views.context.controls import (
    OF_THE_WORD,
    USUAL_USES,
    choose_corpus,
    choose_encoder,
    first_word,
    require_encoder,
    step_names,
)
from embedui.views.context.layers import note_flaws
from embedui.views.context.sentences import about_pair
from embedui.widgets import markup

EXAMPLES = {  # not translated
    "bank": ("We moored the canoe and picnicked on the bank.", "The bank refused to refinance her mortgage."),
    "苹果": ("这箱苹果又脆又甜，孩子很爱吃。", "苹果今年发布的手机信号还是不好。"),
}


def _openers(corpus: str, word: str) -> list[str]:
    """Two sentences to begin with: for a word without prepared ones, the corpus's."""
    if word in EXAMPLES or not word:
        return list(EXAMPLES.get(word, ("", "")))
    found = [use.shortened(80).sentence for use in need_uses(corpus, word, USUAL_USES, False)]
    return [*found, "", ""][:2]


def _floor_corpus(corpus: str, word: str) -> str:
    """One in the word's script."""
    if is_chinese(word) == is_chinese(corpus_examples(corpus)[0]):
        return corpus
    return "chinese" if is_chinese(word) else "glosses"


def _chart(names: list[str], own: np.ndarray, floor: np.ndarray, word: str) -> go.Figure:
    x, (low, middle, high) = list(map(escape, names)), floor
    traces = [
        go.Scatter(
            x=x + x[::-1],
            y=np.r_[low, high[::-1]],
            name=escape(tr("random words (90%)")),
            mode="none",
            fill="toself",
            fillcolor=f"rgba{(*bytes.fromhex(NEUTRAL[1:]), 0.28)}",
            hoverinfo="skip",
        ),
        go.Scatter(
            x=x,
            y=middle,
            name=escape(tr("their median")),
            mode="lines",
            line={"color": NEUTRAL, "dash": "dash"},
        ),
        go.Scatter(x=x, y=own, name=escape(word), mode="lines+markers", line={"color": CENTRE, "width": 3}),
    ]
    return charts.figure(traces, "", tr("cosine"), 290, xaxis_type="category", yaxis_hoverformat=".2f")


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        corpus = choose_corpus()
        word = url.text(tr("Word"), "word", first_word(corpus), resets=OF_THE_WORD, width=150)
        name = choose_encoder(word)
    columns, texts = st.columns(2), []
    labels = {"first": tr("First sentence"), "second": tr("Second sentence")}
    for column, (key, label), opener in zip(columns, labels.items(), _openers(corpus, word), strict=True):
        with column:
            texts.append(url.text(label, key, opener))
    if word and not all(texts):
        raise Unsuited("Type two sentences that hold the word.")
    uses = [use_in(text, word) for text in texts]
    require_encoder(name, word)
    reading = need_layer_states(name, uses)
    for column, key, pieces, own in zip(columns, labels, reading.pieces, reading.own, strict=True):
        roles = dict.fromkeys(range(len(pieces)), "token") | dict.fromkeys(own, "centre")
        with column:
            markup.show(sentence(pieces, roles), f"pieces-{key}", title=tr("A sentence in pieces"))
    note_flaws(reading, name)
    with section():
        others = need_random_uses(source := _floor_corpus(corpus, word))
        if len(others) < 2:
            raise Unsuited("This corpus has too few different words to show what random ones give.")
        floor = np.percentile(cosines_of_pairs(need_layer_states(name, others).steps), [5, 50, 95], axis=1)
        cosines = cosines_of_pairs(reading.steps)[:, 0]
        left, right = st.columns([13, 7], gap="medium", vertical_alignment="center")
        with left:
            title = tr("“{word}” in two sentences, through {name}", word=word, name=OFFERED[name].label)
            markup.chart(_chart(list(step_names(name).values()), cosines, floor, word), "cosines", title)
        right.markdown(shown(about_pair(cosines[0], cosines[-1], (floor[0, -1], floor[2, -1]))))
        right.caption(
            tr(
                "The random words are {words} different ones from {corpus}, each read in its sentence.",
                words=len(others),
                corpus=plain(runs.corpus_label(source)),
            )
        )
