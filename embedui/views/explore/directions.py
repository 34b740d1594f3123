"""Directions that mean something: axes from word pairs, and bias."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.errors import InputError
from embedcore.evaluation.bias import Association
from embedcore.messages import msg
from embedcore.vectors.queries import along_axis
from embedui.figures import charts
from embedui.figures.colours import CENTRE, NEGATIVE, NEUTRAL, OUTSIDE
from embedui.figures.plane import Plane
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown, tr
from embedui.queries.explore import run_weat
from embedui.views.explore import captions, examples
from embedui.views.explore.context import FALLBACK_NOTE, ExploreContext
from embedui.widgets import markup
from embedui.widgets.markup import long_table
from embedui.widgets.pickers import known_words
from embedui.widgets.word_lists import AskedWords, ask_words

ENDS = {"left": msg("Left"), "right": msg("Right"), "down": msg("Down"), "up": msg("Up")}
LISTS = {
    "x": msg("Targets X"),
    "y": msg("Targets Y"),
    "male": msg("Attributes A"),
    "female": msg("Attributes B"),
}
MAX_LABELLED, MAX_DOTS, MAX_BARS, MAX_IN_NAME = 60, 1500, 60, 4


def _end(context: ExploreContext, asked: AskedWords) -> tuple[list[str], str]:
    """An axis's end, and its name. A list may have words that these vectors lack; typed words may not."""
    if name := asked.name:
        return _known(context, asked.words), shown(name)
    words = context.distinct(asked.words)
    return words, ", ".join(words[:MAX_IN_NAME] + ["…"] * (len(words) > MAX_IN_NAME))


def _known(context: ExploreContext, words: list[str]) -> list[str]:
    return context.distinct(known_words(words, context.vectors))


def _plane(words: list[str], points: np.ndarray, names: tuple[str, str]) -> Plane:
    """With too many words to label, those furthest from the mean get the labels."""
    order = np.arange(len(words))
    if len(words) > MAX_LABELLED:
        spread = (points - points.mean(axis=0)) / points.std(axis=0).clip(1e-9)
        order = np.argsort(-np.linalg.norm(spread, axis=1), kind="stable")
    plane, rest = Plane(700, 440, names, stretched=True), order[MAX_LABELLED:]
    for i in order[:MAX_LABELLED]:
        plane.point(points[i], CENTRE, words[i])
    for i in rest[:: len(rest) // MAX_DOTS + 1]:
        plane.point(points[i], NEUTRAL, faint=True)
    return plane


def show_axes(context: ExploreContext) -> None:
    vectors, others = context.vectors, context.stand_ins
    *default, plotted = next(
        examples.known_examples(examples.AXES, vectors),
        [*([word] for word in examples.repeated(others, 4)), others],
    )
    with st.container(horizontal=True):
        asked_ends = [
            ask_words(label, name, examples.as_typed(words), width=120)
            for (name, label), words in zip(ENDS.items(), default, strict=True)
        ]
        asked = ask_words(tr("Words to plot"), "plot", examples.as_typed(plotted))
    ends, names = zip(*(_end(context, end) for end in asked_ends), strict=True)
    if not (words := _known(context, asked.words)):
        raise InputError("Type some words to plot that are in the vocabulary.")
    x, y = along_axis(vectors, words, ends[0], ends[1]), along_axis(vectors, words, ends[2], ends[3])
    left, right = st.columns([2, 1], gap="medium")
    with left:
        plane = _plane(words, np.column_stack([x, y]), (" → ".join(names[:2]), " → ".join(names[2:])))
        markup.show(plane.svg(), "axes", title=tr("Words along two directions"))
        if len(words) > MAX_LABELLED:
            st.caption(
                tr(
                    "{drawn:,} of {total:,} words are drawn. The {named} furthest from the middle are blue, "
                    "and named where there is room.",
                    drawn=len(plane.marks),
                    total=len(words),
                    named=MAX_LABELLED,
                )
            )
    with right:
        st.write(shown(captions.about_axes(words, x, y)))
        columns = {tr("word"): words, tr("across"): x.tolist(), tr("up"): y.tolist()}
        title = tr("Coordinates along two directions")
        long_table(columns, "coordinates", title, digits=captions.AXIS_DIGITS, height=340)


def _permutations_chart(result: Association) -> go.Figure:
    tests = {NEUTRAL: result.targets, NEGATIVE: result.attributes}
    edges = np.histogram_bin_edges(np.concatenate([test.splits for test in tests.values()]), 40)
    figure = charts.figure(
        [], tr("difference between X and Y"), tr("share of permutations"), 190, bargap=0.05, margin_t=5
    )
    for colour, test in tests.items():
        shares = np.histogram(test.splits, edges)[0] / len(test.splits)
        figure.add_bar(x=(edges[1:] + edges[:-1]) / 2, y=shares, marker={"color": colour, "opacity": 0.6})
    observed = result.targets.difference
    figure.update_layout(barmode="overlay", showlegend=False).add_vline(
        observed, line={"color": CENTRE, "width": 3}
    )
    return figure.add_vline(-observed, line={"color": CENTRE, "width": 1.5, "dash": "dot"})


def show_bias(context: ExploreContext) -> None:
    vectors, others = context.vectors, context.stand_ins
    start = next(examples.known_examples(examples.ASSOCIATIONS, vectors), None)
    default = start or [others[2::2], others[3::2], others[:1], others[1:2]]
    with st.container(horizontal=True):
        asked = [
            ask_words(label, name, examples.as_typed(words))
            for (name, label), words in zip(LISTS.items(), default, strict=True)
        ]
    typed = [given.words for given in asked]
    known = set(known_words([word for words in typed for word in words], vectors))
    x, y, a, b = (context.distinct([word for word in words if word in known]) for words in typed)
    result = await_result(run_weat(vectors, x, y, a, b))
    if not start and typed == default:
        st.caption(shown(FALLBACK_NOTE))
    left, right = st.columns([3, 2], gap="medium")
    with left:
        order, words = np.argsort(-result.leanings), [*x, *y]
        if len(order) > MAX_BARS:
            order = np.concatenate([order[: MAX_BARS // 2], order[-MAX_BARS // 2 :]])
        leaning = tr("towards “{a}”, from “{b}”", a=asked[2].name or a[0], b=asked[3].name or b[0])
        figure = charts.bars([words[i] for i in order], result.leanings[order], "", leaning, 330)
        markup.chart(
            figure.update_traces(marker_color=[CENTRE if i < len(x) else OUTSIDE for i in order]),
            "leanings",
            title=tr("How far each word leans"),
            legend={CENTRE: tr("target list X"), OUTSIDE: tr("target list Y")},
        )
        if len(order) < len(words):
            st.caption(
                tr(
                    "The bars are the {each} words at each extreme. The test uses all {total:,}.",
                    each=MAX_BARS // 2,
                    total=len(words),
                )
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
            _permutations_chart(result),
            "splits",
            title=tr("The observed difference among permutations of the same words"),
            legend={
                CENTRE: tr("the observed difference; dotted, its opposite"),
                NEUTRAL: tr("targets permuted"),
                NEGATIVE: tr("attributes permuted"),
            },
        )
        st.caption(
            tr(
                ":blue[**Blue**] is the observed difference. Grey shows {targets:,} permutations of the "
                "targets, and :violet[**violet**] {attributes:,} of the attributes.",
                targets=len(result.targets.splits),
                attributes=len(result.attributes.splits),
            )
        )
        st.write(shown(captions.about_association(result, context.from_text)))
