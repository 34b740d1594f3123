"""Random, frozen and fine-tuned starts, against the number of training examples."""

import streamlit as st

from embedcore.messages import msg, sentences
from embedcore.tasks.baselines import majority_accuracy
from embedcore.tasks.task import Task
from embedui.figures import charts
from embedui.figures.colours import NEUTRAL
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.queries.tasks import need_pretrained, need_transfer
from embedui.session.vectors_ref import VectorsRef
from embedui.views.tasks.sentences.transfer import about_transfer
from embedui.widgets import markup
from embedui.widgets.task_controls import CLEAR_LEAD, PROJECTED, describe

STARTS = {"random": msg("random"), "frozen": msg("frozen"), "fine-tuned": msg("fine-tuned")}


def show_transfer(task: Task, choice: VectorsRef, unseen: bool, seeds: int) -> None:
    vectors = need_pretrained(choice, task, unseen)
    curve = need_transfer(vectors, task, seeds)
    sizes = curve.sizes
    means = {shown(STARTS[start]): (sizes, scores.mean(1)) for start, scores in curve.accuracy.items()}
    axes = {"xaxis_type": "log", "xaxis_tickvals": sizes, "yaxis_tickformat": ".0%"}
    figure = charts.lines(means, tr("training examples"), tr("test accuracy"), 440, **axes)
    for trace, scores in zip(figure.data, curve.accuracy.values(), strict=True):
        trace.error_y = {
            "array": scores.max(1) - scores.mean(1),
            "arrayminus": scores.mean(1) - scores.min(1),
        }
    majority = [majority_accuracy(task)] * len(sizes)
    figure.add_scatter(
        x=sizes, y=majority, name=tr("commonest class"), mode="lines", line={"dash": "dot", "color": NEUTRAL}
    )
    left, right = st.columns([3, 2], gap="medium")
    with left:
        markup.chart(figure, "transfer", title=tr("Accuracy by starting vectors and number of examples"))
    with right:
        markup.table(
            {tr("examples"): sizes} | {start: mean.tolist() for start, (_, mean) in means.items()},
            "starts",
            title=tr("Mean accuracy by starting vectors"),
        )
        st.write(shown(about_transfer(curve, places_words=not vectors.is_orthogonal)))
        how = msg(
            "Frozen vectors never move; fine-tuned ones learn at a lower rate. Points are means over {seeds} "
            "seeds, each of which draws the examples afresh, and bars run from the worst seed to the best. "
            "The vectors come from {source}, and cover {coverage:.0%} of the task's tokens.",
            seeds=seeds,
            source=plain(vectors.origin.source or choice.label),
            coverage=curve.coverage,
        )
        st.caption(shown(sentences(how, CLEAR_LEAD, PROJECTED if curve.projected else None)))
        describe(task)
