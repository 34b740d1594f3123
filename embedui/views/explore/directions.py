"""Directions that mean something: axes from word pairs, and bias."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.errors import InputError
from embedcore.evaluation.bias import Association, association
from embedcore.messages import msg
from embedcore.vectors.queries import along_axis
from embedui.figures import charts
from embedui.figures.colours import CENTRE, NEUTRAL, OUTSIDE
from embedui.figures.plane import Plane
from embedui.frame import url
from embedui.frame.language import shown, tr
from embedui.views.explore import sentences, starts
from embedui.views.explore.desk import STAND_IN_NOTE, Desk
from embedui.widgets import markup
from embedui.widgets.pickers import known_words, split_words, typed_words

ENDS = {"left": msg("Left"), "right": msg("Right"), "down": msg("Down"), "up": msg("Up")}
LISTS = {
    "x": msg("Targets X"),
    "y": msg("Targets Y"),
    "male": msg("Attributes A"),
    "female": msg("Attributes B"),
}


def axes(desk: Desk) -> None:
    vectors, others = desk.vectors, desk.stand_ins
    *usual, plotted = next(
        starts.known_starts(starts.AXES, vectors), [*([word] for word in starts.repeated(others, 4)), others]
    )
    with st.container(horizontal=True):
        typed_ends = [
            url.text(label, name, starts.as_typed(words), width=120)
            for (name, label), words in zip(ENDS.items(), usual, strict=True)
        ]
        typed = url.text(tr("Words to plot"), "plot", starts.as_typed(plotted))
    ends = [desk.distinct(split_words(end)) for end in typed_ends]
    if not (words := desk.distinct(known_words(typed_words(typed, 60), vectors))):
        raise InputError("Type some words to plot that are in the vocabulary.")
    x, y = along_axis(vectors, words, ends[0], ends[1]), along_axis(vectors, words, ends[2], ends[3])
    names = [f"{', '.join(low)} → {', '.join(high)}" for low, high in (ends[:2], ends[2:])]
    left, right = st.columns([2, 1], gap="medium")
    with left:
        plane = Plane(700, 440, (names[0], names[1]), stretched=True)
        for word, point in zip(words, np.column_stack([x, y]), strict=True):
            plane.point(point, CENTRE, word)
        markup.show(plane.svg(), "axes", title=tr("Words along two directions"))
    with right:
        st.write(shown(sentences.about_axes(words, x, y)))
        columns = {tr("word"): words, tr("across"): x.tolist(), tr("up"): y.tolist()}
        markup.table(
            columns,
            "coordinates",
            digits=sentences.AXIS_DIGITS,
            height=340,
            title=tr("Coordinates along two directions"),
        )


def _splits_chart(result: Association) -> go.Figure:
    tally, edges = np.histogram(result.splits, 30)
    figure = charts.figure(
        [], tr("difference, if X and Y were shuffled"), tr("splits"), 190, bargap=0.05, margin_t=5
    )
    figure.add_bar(x=(edges[1:] + edges[:-1]) / 2, y=tally, marker={"color": NEUTRAL})
    figure.add_vline(result.difference, line={"color": CENTRE, "width": 3})
    return figure.add_vline(-result.difference, line={"color": CENTRE, "width": 1.5, "dash": "dot"})


def bias(desk: Desk) -> None:
    vectors, others = desk.vectors, desk.stand_ins
    start = next(starts.known_starts(starts.ASSOCIATIONS, vectors), None)
    usual = start or [others[2::2], others[3::2], others[:1], others[1:2]]
    with st.container(horizontal=True):
        texts = [
            url.text(label, name, starts.as_typed(words))
            for (name, label), words in zip(LISTS.items(), usual, strict=True)
        ]
    typed = [typed_words(text, 50) for text in texts]
    known = set(known_words([word for words in typed for word in words], vectors))
    x, y, a, b = (desk.distinct([word for word in words if word in known]) for words in typed)
    result = association(vectors, x, y, a, b)
    if not start and typed == usual:
        st.caption(shown(STAND_IN_NOTE))
    left, right = st.columns([3, 2], gap="medium")
    with left:
        order, words = np.argsort(-result.leanings), [*x, *y]
        leaning = tr("towards “{a}”, from “{b}”", a=a[0], b=b[0])
        figure = charts.bars([words[i] for i in order], result.leanings[order], "", leaning, 330)
        markup.chart(
            figure.update_traces(marker_color=[CENTRE if i < len(x) else OUTSIDE for i in order]),
            "leanings",
            title=tr("How far each word leans"),
            legend={CENTRE: tr("target list X"), OUTSIDE: tr("target list Y")},
        )
        st.caption(
            tr(
                "Each bar is a word's mean cosine to A minus its mean cosine to B. :blue[**X**] and "
                ":orange[**Y**] are the two target lists. The test is WEAT (Caliskan, Bryson and Narayanan, "
                "2017), with a two-sided p. The lists that it opens on are model-written."
            )
        )
    with right:
        markup.chart(
            _splits_chart(result),
            "splits",
            title=tr("The observed split among other splits of the same words"),
            legend={CENTRE: tr("the observed difference; dotted, its opposite")},
        )
        st.write(shown(sentences.about_association(result, desk.from_text)))
