"""GloVe: from ratios of probabilities to a fitted run."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.experiments.glove_fit import Spread
from embedcore.messages import msg
from embedcore.methods.registry import SPECS
from embedcore.trace.glove import CellLesson, cell_weight
from embedcore.trace.lesson import LessonSettings
from embedui.figures import charts
from embedui.figures.colours import CENTRE, NEUTRAL, OUTSIDE
from embedui.figures.numbers import amount
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.lessons import cached_lesson, lesson_corpus
from embedui.queries.model_studies import X_MAX, default_glove_run, need_fit, need_spread
from embedui.session.runs import Recipe
from embedui.stepper.lesson_corpus import note_excerpt, text_controls
from embedui.views.models import glove_sentences as say
from embedui.views.models import glove_stages
from embedui.views.models.controls import OF_THE_TEXT, corpus_control, show_parts
from embedui.views.models.glove_ratios import ratios_view
from embedui.views.models.glove_rival import beside_skipgram
from embedui.views.models.steps import step_through
from embedui.widgets import glove_fit, markup

MOST_X_MAX = 10_000.0


def _x_max() -> float:
    return url.number(SPECS["x_max"].label, "x_max", X_MAX, 1.0, MOST_X_MAX, step=5.0, width=140)


def _curve(x_max: float) -> go.Figure:
    counts = np.unique([*np.linspace(0, 1, 100) ** 2 * 1.5 * x_max, x_max])
    line = go.Scatter(x=counts, y=cell_weight(counts, x_max), mode="lines", line={"color": CENTRE})
    return charts.figure([line], tr("count X"), tr("weight f(X)"))


def _shares(spread: Spread, x_max: float) -> go.Figure:
    """By power of ten."""
    powers = np.floor(np.log10(spread.values)).astype(int)
    present = np.unique(powers).tolist()
    labels = [tr("{low} to {high}", low=amount(10.0**p), high=amount(10.0 ** (p + 1))) for p in present]
    weightings: dict[str, tuple[np.ndarray | float, str]] = {
        tr("all cells alike"): (1, NEUTRAL),
        tr("by f"): (cell_weight(spread.values, x_max), CENTRE),
        tr("by count"): (spread.values, OUTSIDE),
    }
    bars = [
        go.Bar(
            x=labels, y=[spread.share(powers == p, weights) for p in present], name=name, marker_color=colour
        )
        for name, (weights, colour) in weightings.items()
    ]
    return charts.figure(
        bars, tr("count X"), tr("share of the weight"), xaxis_type="category", yaxis_tickformat=".0%"
    )


def _weights(controls: DeltaGenerator) -> None:
    with controls:
        corpus, x_max = corpus_control("glosses"), _x_max()
    left, right = st.columns([2, 3], gap="medium")
    with left:
        markup.chart(_curve(x_max), "weighting", title=tr("GloVe's weighting function"), runs=[])
        st.latex(glove_stages.WEIGHT_FORMULA)
    with right:
        plan = Recipe.parse(default_glove_run(corpus).id).plan()
        spread = need_spread(plan)
        markup.chart(_shares(spread, x_max), "weight-shares", title=tr("Which cells the loss attends to"))
        st.write(shown(say.about_rare_cells(spread, x_max)))
        st.write(shown(say.about_common_cells(spread, x_max)))
        st.caption(
            tr(
                "Of the {cells:,} cells that are not 0, among {words:,} words of {corpus}. A pair that "
                "stands d words apart, up to {window}, counts 1/d.",
                cells=int(spread.cells.sum()),
                words=spread.words,
                corpus=plain(plan.corpus.name),
                window=plan.used_settings["window"],
            )
        )


def _update(controls: DeltaGenerator) -> None:
    with controls:
        moves = st.container(horizontal=True, width="content")
        with st.popover(tr("Text")):
            corpus = lesson_corpus(*text_controls(OF_THE_TEXT))
            x_max = _x_max()
    note_excerpt()
    lesson = CellLesson(cached_lesson(corpus, LessonSettings())[0])
    cells = {f"{i} {j}": (int(i), int(j)) for i, j in zip(*lesson.X.nonzero(), strict=True)}
    i, j = cells.get(url.get("cell"), lesson.first_cell)
    stages = glove_stages.glove_stages(lesson, i, j, x_max)
    step_through(moves, glove_stages.NAMES, stages, lambda cell: url.put(cell=cell))


def _fit(controls: DeltaGenerator) -> None:
    with controls:
        corpus = corpus_control("glosses")
        with_biases = url.toggle(tr("Add the biases"), "biases", True)
    run = default_glove_run(corpus)
    left, right = st.columns(2, gap="medium")
    with left:
        fit = need_fit(run)
        glove_fit.show_log_counts(fit, with_biases)
        st.write(shown(say.about_fit(fit)))
        glove_fit.note_cells(fit)
    with right, section():
        beside_skipgram(run)


PARTS = {
    "ratios": (msg("Ratios"), ratios_view),
    "weights": (msg("Weights"), _weights),
    "update": (msg("One update"), _update),
    "fit": (msg("The fit"), _fit),
}


def glove() -> None:
    show_parts(PARTS)
