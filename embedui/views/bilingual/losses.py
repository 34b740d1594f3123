"""The plain loss beside the margin loss, and the all-zero vectors that the plain one rewards."""

from dataclasses import replace

import streamlit as st

from embedcore.tasks.parallel import Moment, Parallel
from embedcore.tasks.settings import AlignSettings
from embedui.figures import charts
from embedui.figures.colours import NEUTRAL
from embedui.figures.numbers import number
from embedui.views.bilingual.controls import describe
from embedui.widgets import markup
from embedui.work.keeping import kept
from embedui.work.tasks import need_alignment

Curves = dict[str, list[Moment]]
AXES = {"loss": "loss", "norm": "mean word vector length", "retrieval": "held-out retrieval"}


def _chart(curves: Curves, measure: str, zero: float) -> None:
    """`zero` is what all-zero vectors score."""
    series = {
        name: ([m.epoch for m in curve], [getattr(m, measure) for m in curve])
        for name, curve in curves.items()
    }
    figure = charts.lines(
        series, "epoch", AXES[measure], 280, yaxis_tickformat=".0%" * (measure == "retrieval")
    )
    name = "all zero (margin)" if measure == "loss" else "all zero"
    ends = [0, curves["margin"][-1].epoch]
    figure.add_scatter(
        x=ends, y=[zero, zero], name=name, mode="lines", line={"dash": "dot", "color": NEUTRAL}
    )
    markup.chart(figure.update_layout(legend={"font_size": 13, "itemwidth": 30}), measure)


def _reading(curves: Curves, settings: AlignSettings, held_out: int) -> str:
    start, plain, margin = curves["plain"][0], curves["plain"][-1], curves["margin"][-1]
    if plain.norm < start.norm / 10:
        fate = "they have all but collapsed"
    else:
        fate = "descent need not reach zero, and more weight decay takes it closer"
    text = (
        "All-zero vectors make the plain loss exactly 0, and translate nothing. Under that loss the mean "
        f"length went from {start.norm:.2f} to **{number(plain.norm, 2)}**: {fate}. The margin loss charges "
        f"them γ = {settings.margin:g}, and its vectors end at length **{number(margin.norm, 2)}**."
    )
    if held_out:
        text += (
            f" Among {held_out:,} held-out sentences the right translation comes first "
            f"**{margin.retrieval:.0%}** of the time with the margin, and **{plain.retrieval:.0%}** without."
        )
    return text


def _curve(pairs: Parallel, settings: AlignSettings, loss: str) -> list[Moment]:
    def train() -> list[Moment]:
        return need_alignment(pairs, replace(settings, loss=loss)).curve

    return [Moment(*moment) for moment in kept(("curve", pairs.digest, settings, loss), train, [pairs])]


def show_losses(pairs: Parallel, settings: AlignSettings) -> None:
    curves = {loss: _curve(pairs, settings, loss) for loss in ("margin", "plain")}
    chance = 1 / len(pairs.test) if len(pairs.test) else None  # zero vectors tie, so they can only guess
    zeros = {"loss": settings.margin, "norm": 0.0} | ({"retrieval": chance} if chance else {})
    for column, (measure, zero) in zip(st.columns(len(zeros)), zeros.items(), strict=True):
        with column:
            _chart(curves, measure, zero)
    left, right = st.columns(2, gap="medium")
    with left:
        st.write(_reading(curves, settings, len(pairs.test)))
        describe(pairs)
    with right:
        ends = [curve[-1] for curve in curves.values()]
        columns: dict[str, list] = {
            "vectors": [
                "trained, margin loss",
                "trained, plain loss",
                "all zero, margin loss",
                "all zero, plain loss",
            ],
            "loss": [*(end.loss for end in ends), settings.margin, 0.0],
            "length": [*(end.norm for end in ends), 0.0, 0.0],
            "retrieval": [*(end.retrieval for end in ends), chance, chance],
        }
        markup.table(columns, "solutions", bars=["retrieval"])
    with st.expander("The equations"):
        composed = r"\sum_j t_j" if settings.composition == "add" else r"\sum_j \tanh(t_j + t_{j+1})"
        st.write("A sentence $e_i$ and its translation $g_i$ are each composed from their word vectors $t$:")
        st.latex(composed)
        st.latex(r"J_{\text{plain}} = \|e_i - g_i\|^2")
        st.latex(r"J_{\text{margin}} = \max(0,\ \gamma + \|e_i - g_i\|^2 - \|e_i - g_j\|^2)")
        st.write(
            "The distractor $g_j$ is the nearest wrong sentence of the batch. Retrieval ranks by cosine."
        )
