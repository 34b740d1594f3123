"""Training the bilingual model: its settings, and the plain loss beside the margin loss."""

from dataclasses import replace

import numpy as np
import streamlit as st

from embedcore.messages import msg, msg_n, sentences
from embedcore.tasks.builtin import PAIRS
from embedcore.tasks.parallel import MIN_TO_HOLD_OUT, EpochMetrics, Parallel
from embedcore.tasks.settings import COMPOSITIONS, AlignSettings
from embedui.figures import charts
from embedui.figures.colours import NEUTRAL
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain, tex
from embedui.frame.language import shown, tr
from embedui.queries.bilingual import training_curve
from embedui.views.bilingual.captions import (
    about_margin_loss,
    about_plain_loss,
    about_survival,
    about_two_losses,
)
from embedui.widgets import markup
from embedui.widgets.task_controls import training_settings

DECAYS = {0.0: "0", 0.01: "0.01", 0.03: "0.03", 0.1: "0.1", 0.3: "0.3"}
COLLAPSING_DECAY = 0.1  # where the two losses are compared: the usual decay is too weak to show the collapse
NONE_HELD_OUT = msg(
    "No sentence pairs are held out for testing. That needs at least {least} different pairs, two of "
    "which share no sentence with any other pair.",
    least=MIN_TO_HOLD_OUT,
)


def pick_settings(one_loss: bool) -> AlignSettings:
    default = AlignSettings()
    how = tr(
        "How word vectors make a sentence vector. ADD sums them. BI (bigram) applies tanh to the sum of"
        " each two adjacent words and adds the results, so it keeps a little word order."
    )
    composition = url.switch(tr("Composition"), "composition", COMPOSITIONS, help=how)
    decay = url.switch(
        tr("Weight decay"),
        "decay",
        DECAYS,
        default.decay if one_loss else COLLAPSING_DECAY,
        help=tr("Shrinks every vector a little at each update."),
    )
    loss = (
        url.switch(tr("Loss"), "loss", {"margin": tr("Margin"), "plain": tr("Plain")})
        if one_loss
        else default.loss
    )
    with st.popover(tr("Settings")):
        margin = url.number(tr("Margin γ"), "margin", default.margin, 0.01, 1000, step=4.0)
        given = training_settings(default)
    return AlignSettings(composition=composition, loss=loss, margin=margin, decay=decay, **given)


def describe_data(pairs: Parallel) -> None:
    about = PAIRS[pairs.name].about if pairs.name in PAIRS else ""
    sizes = msg_n(
        "{count:,} sentence pair for training, and {held:,} held out for testing.",
        "{count:,} sentence pairs for training, and {held:,} held out for testing.",
        len(pairs.train),
        held=len(pairs.test),
    )
    st.caption(plain(sentences(about, sizes, None if len(pairs.test) else NONE_HELD_OUT, *pairs.notes)))


Curves = dict[str, list[EpochMetrics]]
AXES = {
    "loss": msg("loss"),
    "norm": msg("mean word vector length"),
    "retrieval": msg("held-out retrieval accuracy"),
}
LOSSES = {"margin": msg("margin"), "plain": msg("plain")}


def _training_chart(curves: Curves, measure: str, zero: float) -> None:
    """`zero` is what all-zero vectors score."""
    series = {
        shown(LOSSES[name]): ([m.epoch for m in curve], [getattr(m, measure) for m in curve])
        for name, curve in curves.items()
    }
    figure = charts.lines(
        series, tr("epoch"), AXES[measure], 280, yaxis_tickformat=".0%" * (measure == "retrieval")
    )
    name = tr("margin γ") if measure == "loss" else tr("zero vectors")
    ends = [0, curves["margin"][-1].epoch]
    figure.add_scatter(
        x=ends, y=[zero, zero], name=name, mode="lines", line={"dash": "dot", "color": NEUTRAL}
    )
    markup.chart(
        figure.update_layout(legend={"font_size": 13, "itemwidth": 30}),
        measure,
        title=tr("Two losses compared: {measure}", measure=AXES[measure]),
    )


def _explain(curves: Curves, found: dict[str, np.ndarray], settings: AlignSettings) -> None:
    start, end = curves["plain"][0].norm, curves["plain"][-1].norm
    lengths = sentences(
        about_plain_loss(start, end, settings.decay),
        about_margin_loss(settings.margin, start, curves["margin"][-1].norm),
    )
    st.write(shown(lengths))
    if retrieval := sentences(
        about_two_losses(found["margin"], found["plain"]), about_survival(start, end, found["plain"])
    ):
        st.write(shown(retrieval))


def _need_run(pairs: Parallel, settings: AlignSettings) -> tuple[list[EpochMetrics], np.ndarray]:
    """The training curve, and which held-out sentences retrieve their translation."""

    curve, found = await_result(training_curve(pairs, settings))
    return [EpochMetrics(*point) for point in curve], found


def show_losses(pairs: Parallel, settings: AlignSettings) -> None:
    curves, found = {}, {}
    for loss in LOSSES:
        curves[loss], found[loss] = _need_run(pairs, replace(settings, loss=loss))
    chance = 1 / len(pairs.test) if len(pairs.test) else None  # zero vectors tie, so they can only guess
    zeros = {"loss": settings.margin, "norm": 0.0} | ({"retrieval": chance} if chance else {})
    for column, (measure, zero) in zip(st.columns(len(zeros)), zeros.items(), strict=True):
        with column:
            _training_chart(curves, measure, zero)
    left, right = st.columns(2, gap="medium")
    with left:
        _explain(curves, found, settings)
        describe_data(pairs)
    with right:
        ends = [curve[-1] for curve in curves.values()]
        columns: dict[str, list] = {
            tr("vectors"): [
                tr("trained, margin loss"),
                tr("trained, plain loss"),
                tr("all zero, margin loss"),
                tr("all zero, plain loss"),
            ],
            tr("loss"): [*(end.loss for end in ends), settings.margin, 0.0],
            tr("mean length"): [*(end.norm for end in ends), 0.0, 0.0],
            tr("retrieval accuracy"): [*(end.retrieval for end in ends), chance, chance],
        }
        markup.table(
            columns,
            "solutions",
            bars=[tr("retrieval accuracy")],
            title=tr("The result of each loss, beside all-zero vectors"),
        )
    with st.expander(tr("The equations")):
        composed = r"\sum_j t_j" if settings.composition == "add" else r"\sum_j \tanh(t_j + t_{j+1})"
        st.write(
            tr(
                "The vector $e_i$ of a sentence and the vector $g_i$ of its translation are each "
                "composed from their word vectors $t_j$:"
            )
        )
        st.latex(composed)
        st.latex(rf"J_{{{tex(LOSSES['plain'])}}} = \|e_i - g_i\|^2")
        st.latex(rf"J_{{{tex(LOSSES['margin'])}}} = \max(0,\ \gamma + \|e_i - g_i\|^2 - \|e_i - g_j\|^2)")
        st.write(
            tr(
                "$J$ is the loss and $\\gamma$ is the margin. The distractor $g_j$ is the nearest wrong "
                "translation in the batch. Retrieval ranks sentences by cosine similarity."
            )
        )
