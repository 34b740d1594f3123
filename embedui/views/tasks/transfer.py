"""Transfer learning: a classifier from random, frozen and fine-tuned vectors."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from embedcore.evaluation.intervals import difference_over_seeds
from embedcore.messages import msg, sentences
from embedcore.tasks.baselines import majority_accuracy
from embedcore.tasks.task import Task
from embedui.figures import charts
from embedui.figures.colours import NEUTRAL
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.queries.tasks import (
    fit_transfer_curve,
    need_pretrained,
)
from embedui.session.vectors_ref import VectorsRef
from embedui.views.tasks.transfer_captions import about_transfer
from embedui.widgets import markup
from embedui.widgets.scores import difference_figure
from embedui.widgets.task_controls import CLEAR_LEAD, PROJECTED, describe

if TYPE_CHECKING:  # importing it loads torch
    from embedcore.tasks.transfer import Transfer

STARTS = {"random": msg("random"), "frozen": msg("frozen"), "fine-tuned": msg("fine-tuned")}
COMPARED = (("frozen", "random"), ("fine-tuned", "random"), ("fine-tuned", "frozen"))


def _accuracy_chart(curve: Transfer, task: Task) -> None:
    sizes = curve.sizes
    means = {shown(STARTS[start]): (sizes, scores.mean(1)) for start, scores in curve.accuracy.items()}
    axes = {"xaxis_type": "log", "xaxis_tickvals": sizes, "yaxis_tickformat": ".0%"}
    figure = charts.lines(means, tr("training examples"), tr("test accuracy"), 320, **axes)
    majority = [majority_accuracy(task)] * len(sizes)
    figure.add_scatter(
        x=sizes, y=majority, name=tr("commonest class"), mode="lines", line={"dash": "dot", "color": NEUTRAL}
    )
    markup.chart(figure, "transfer", title=tr("Accuracy by starting vectors and number of examples"))


def _difference_chart(curve: Transfer) -> None:
    gaps = {
        f"{shown(STARTS[first])} − {shown(STARTS[second])}": {
            f"{size:,}": difference_over_seeds(curve.runs(first, size), curve.runs(second, size))
            for size in curve.sizes
        }
        for first, second in COMPARED
    }
    # The first two take the colours of their lines in the chart of accuracies.
    figure = difference_figure(
        gaps, tr("training examples"), tr("accuracy difference (percentage points)"), 100, 1
    )
    markup.chart(figure, "differences", title=tr("Differences in accuracy, with their intervals"))


def show_transfer(task: Task, ref: VectorsRef, unseen: bool, seeds: int) -> None:
    vectors = need_pretrained(ref, task, unseen)
    curve = await_result(fit_transfer_curve(vectors, task, seeds))
    left, right = st.columns(2, gap="medium")
    with left:
        _accuracy_chart(curve, task)
    with right:
        _difference_chart(curve)
    left, right = st.columns(2, gap="medium")
    with left:
        st.write(shown(about_transfer(curve, places_words=not vectors.is_orthogonal)))
        means = {shown(STARTS[start]): scores.mean(1).tolist() for start, scores in curve.accuracy.items()}
        markup.table(
            {tr("training examples"): curve.sizes} | means,
            "starts",
            title=tr("Mean accuracy by starting vectors"),
        )
    with right:
        hollow = msg("A hollow point is a difference that is not significant.")
        st.caption(shown(sentences(CLEAR_LEAD, hollow)))
        how = msg(
            "The classifier starts from random word vectors, or from pretrained ones that are frozen (never "
            "updated) or fine-tuned (updated at a lower learning rate). Accuracies are means over {seeds} "
            "seeds, each with its own sample of training examples. The pretrained vectors are {source}, "
            "and cover {coverage:.0%} of the task's tokens.",
            seeds=seeds,
            source=plain(ref.label),
            coverage=curve.coverage,
        )
        st.caption(shown(sentences(how, PROJECTED if curve.projected else None)))
        describe(task)
