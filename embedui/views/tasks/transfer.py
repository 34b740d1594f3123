"""Random, frozen and fine-tuned starts, against the number of training examples."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from embedcore.tasks.baselines import majority_accuracy
from embedcore.tasks.task import Task
from embedui.figures import charts
from embedui.figures.colours import NEUTRAL
from embedui.frame.literal import plain
from embedui.widgets import markup
from embedui.widgets.task_data import PROJECTED, describe
from embedui.work.choices import Choice
from embedui.work.pretrained import need_start
from embedui.work.tasks import (
    need_transfer,
)

if TYPE_CHECKING:  # importing it loads torch
    from embedcore.tasks.transfer import Transfer


def _lead(curve: Transfer, size: int) -> str:
    gap = 100 * (curve.mean("frozen", size) - curve.mean("random", size))
    return f"**{abs(gap):.1f} points {'ahead of' if gap >= 0 else 'behind'}** a random start"


def show_transfer(task: Task, choice: Choice, unseen: bool, seeds: int) -> None:
    vectors = need_start(choice, task, unseen)
    curve = need_transfer(vectors, task, seeds)
    sizes = curve.sizes
    means = {start: (sizes, scores.mean(1)) for start, scores in curve.accuracy.items()}
    axes = {"xaxis_type": "log", "xaxis_tickvals": sizes, "yaxis_tickformat": ".0%"}
    figure = charts.lines(means, "training examples", "test accuracy", 440, **axes)
    for trace, scores in zip(figure.data, curve.accuracy.values(), strict=True):
        trace.error_y = {
            "array": scores.max(1) - scores.mean(1),
            "arrayminus": scores.mean(1) - scores.min(1),
        }
    majority = [majority_accuracy(task)] * len(sizes)
    figure.add_scatter(
        x=sizes, y=majority, name="commonest class", mode="lines", line={"dash": "dot", "color": NEUTRAL}
    )
    left, right = st.columns([3, 2], gap="medium")
    with left:
        markup.chart(figure, "transfer")
    with right:
        markup.table(
            {"examples": sizes} | {start: mean.tolist() for start, (_, mean) in means.items()}, "starts"
        )
        few, most = min(sizes, key=lambda size: abs(size - 200)), sizes[-1]
        later = f" With {most:,} they are {_lead(curve, most)}." * (most > few)
        best = max(curve.accuracy, key=lambda start: curve.mean(start, most))
        st.write(
            f"With {few:,} examples, frozen vectors are {_lead(curve, few)}.{later} There the {best} start "
            "does best. A random start knows only the words of its examples; trained vectors also place the "
            "words that no example held."
        )
        st.caption(
            "Frozen vectors never move; fine-tuned ones learn at a lower rate. Points are means over "
            f"{seeds} seeds, each with its own examples, and bars run from the worst seed to the best. The "
            f"vectors come from {plain(vectors.origin.source or choice.label)}, and cover "
            f"{curve.coverage:.0%} of the task's tokens. {PROJECTED * curve.projected}"
        )
        describe(task)
