"""Learned dot products against log counts or PMI, for the Models and Compare pages."""

import math
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.evaluation.intervals import Z
from embedcore.experiments.glove import GloveFit
from embedui.figures import charts
from embedui.figures.colours import CENTRE, NEUTRAL
from embedui.frame.escaping import escape
from embedui.frame.language import tr
from embedui.widgets import markup


def identity_scatter(
    pairs: Sequence[tuple[str, str]], counted: np.ndarray, learned: np.ndarray, x: str, y: str
) -> go.Figure:
    ends = [float(counted.min()), float(counted.max())]
    traces = [
        go.Scatter(
            x=counted,
            y=learned,
            text=[escape(f"{first} → {second}") for first, second in pairs],
            mode="markers",
            name=tr("a pair of words"),
            marker={"size": 4, "opacity": 0.4, "color": CENTRE},
        ),
        go.Scatter(
            x=ends, y=ends, mode="lines", name=tr("perfect fit"), line={"dash": "dash", "color": NEUTRAL}
        ),
    ]
    return charts.figure(traces, x, y, 320)


def show_log_counts(fit: GloveFit, with_biases: bool = True) -> None:
    cloud = fit.whole if with_biases else fit.dots
    learned = tr("fitted value wᵀw̃ + b + b̃") if with_biases else tr("dot product wᵀw̃")
    figure = identity_scatter(
        fit.pairs, cloud.counted, cloud.learned, tr("log of the co-occurrence count X"), learned
    )
    markup.chart(figure, "glove-fit", title=tr("GloVe's fitted values against log counts"))


def is_insignificant(correlation: float, pairs: float) -> bool:
    """Whether a correlation over this many pairs could be zero, by Fisher's z-test."""
    return pairs <= 3 or abs(correlation) <= max(math.tanh(Z / math.sqrt(pairs - 3)), 0.005)


def note_cells(fit: GloveFit) -> None:
    if fit.measured < fit.cells:
        note = tr(
            "Correlations use a random {measured:,} of the {cells:,} non-zero cells, each weighted as "
            "in the loss.",
            measured=fit.measured,
            cells=fit.cells,
        )
    else:
        note = tr(
            "Correlations use all {cells:,} non-zero cells, each weighted as in the loss.", cells=fit.cells
        )
    if len(fit.pairs) < fit.measured:
        drawn = tr("The chart shows {drawn:,} cells, sampled by that weight.", drawn=len(fit.pairs))
        note = tr("{first} {second}", first=note, second=drawn)
    st.caption(note)
    st.caption(
        tr(
            "X is a pair's co-occurrence count. w is the word's vector and w̃ the context word's, and b "
            "and b̃ are their biases."
        )
    )
