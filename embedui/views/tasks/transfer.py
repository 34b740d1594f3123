"""Transfer learning from trained vectors, and multi-task learning of one matrix."""

from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.evaluation.benchmarks import BENCHMARKS, benchmarks_for, builtin_pairs
from embedcore.evaluation.intervals import wilson
from embedcore.evaluation.intrinsic import Score, covered_pairs
from embedcore.messages import msg, sentences
from embedcore.tasks import builtin
from embedcore.tasks.baselines import majority_accuracy
from embedcore.tasks.settings import ClassifierSettings
from embedcore.tasks.task import Task
from embedcore.text.corpus import Corpus
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.colours import NEUTRAL, SERIES
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import escape, plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import NotReady
from embedui.queries.scores import score_word_pairs
from embedui.queries.tasks import (
    fit_classifier,
    fit_multitask,
    fit_transfer_curve,
    need_pretrained,
    remove_held_out,
)
from embedui.session import runs
from embedui.session.vectors_ref import VectorsRef
from embedui.views.tasks.transfer_captions import about_cost, about_meaning, about_transfer
from embedui.widgets import markup
from embedui.widgets.exports import offer_vectors
from embedui.widgets.scores import score_text
from embedui.widgets.task_controls import CLEAR_LEAD, PROJECTED, describe, is_ready, need_task

STARTS = {"random": msg("random"), "frozen": msg("frozen"), "fine-tuned": msg("fine-tuned")}


def show_transfer(task: Task, ref: VectorsRef, unseen: bool, seeds: int) -> None:
    vectors = need_pretrained(ref, task, unseen)
    curve = await_result(fit_transfer_curve(vectors, task, seeds))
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
            source=plain(vectors.origin.source or ref.label),
            coverage=curve.coverage,
        )
        st.caption(shown(sentences(how, CLEAR_LEAD, PROJECTED if curve.projected else None)))
        describe(task)


ALONE, WITH_TEXT, TEXT_ONLY = msg("the task alone"), msg("task + skip-gram"), msg("skip-gram alone, frozen")


class Outcome(NamedTuple):
    vectors: Vectors
    right: np.ndarray  # whether each test text of the first task gets its label


def _pick_partner(first: str, language: str | None) -> str | None:
    """Offers only tasks in the same language, since two languages share no words."""
    others = {
        name: entry.label
        for name, entry in builtin.TASKS.items()
        if name != first and entry.language == language and is_ready(entry)
    }
    return url.select(tr("Second task"), "partner", others, width=270) if others else None


def need_tasks(name: str, controls: DeltaGenerator) -> tuple[Task, Task | None]:
    """The first task, and the second if its language has one."""
    try:
        task = need_task(name)
    except NotReady:  # a link's second task is kept while the table is awaited
        with controls:
            linked = builtin.TASKS.get(url.get("partner"))
            _pick_partner(name, linked.language if linked else None)
        raise
    with controls:
        partner = _pick_partner(name, builtin.language_of(task))
    return task, need_task(partner) if partner else None


def _general_corpus(task: Task) -> str | None:
    """The catalogue corpus that skip-gram reads. Without one in the task's language, it reads the task."""
    if builtin.language_of(task) == "en":
        return "glosses"
    return builtin.TASKS[task.name].corpus if task.name in builtin.TASKS else None


def _need_general(task: Task) -> tuple[Corpus, Vectors]:
    """The text that skip-gram reads, and the vectors that it learns from that alone."""
    if (name := _general_corpus(task)) is None:
        return task.training_text, await_result(
            runs.run_request(runs.plan_for(task.training_text, "skipgram", {}))
        )
    held = need_task("topic") if name == "glosses" else task
    text = await_result(remove_held_out(runs.need_corpus(name), held))
    return text, need_pretrained(VectorsRef(f"{name}:skipgram"), held, unseen=True)


def _need_runs(task: Task, partner: Task | None) -> dict[str, Outcome]:
    text, general = _need_general(task)
    settings = ClassifierSettings(dim=general.dim)
    results: dict[str, Outcome] = {}
    two_tasks = [(msg("task + {partner}", partner=partner.name), [task, partner], None)] if partner else []
    for name, tasks, corpus in ((ALONE, [task], None), *two_tasks, (WITH_TEXT, [task], text)):
        run = await_result(fit_multitask(msg("Training {run}", run=name), tasks, corpus, settings))
        results[name] = Outcome(run.vectors, run.right[0])
    if any(word in general for word in task.training_text.vocabulary.words):
        frozen = await_result(
            fit_classifier(msg("Training on frozen vectors"), task, ClassifierSettings(freeze=True), general)
        )
        results[TEXT_ONLY] = Outcome(general, frozen.predicted == task.labels[task.test])
    return results


def _whiskers(value: float, interval: tuple[float, float]) -> dict[str, list[float]]:
    return {"array": [interval[1] - value], "arrayminus": [value - interval[0]]}


def _figure(results: dict[str, Outcome], scores: dict[str, Score], label: str) -> go.Figure:
    points = []
    for colour, (name, score) in zip(SERIES, scores.items(), strict=False):
        if (rho := score["score"]) is not None and (interval := score["interval"]):
            right = results[name].right
            points.append(
                go.Scatter(
                    x=[rho],
                    y=[right.mean()],
                    name=escape(name),
                    mode="markers",
                    marker={"size": 14, "color": colour},
                    error_x=_whiskers(rho, interval),
                    error_y=_whiskers(right.mean(), wilson(right.sum(), len(right))),
                )
            )
    meaning = tr("general meaning: {benchmark} (Spearman's ρ)", benchmark=label)
    return charts.figure(points, meaning, tr("test accuracy"), 430, yaxis_tickformat=".1%")


def _caption(results: dict[str, Outcome], scores: dict[str, Score], benchmark: str) -> str:
    alone, joint = results[ALONE], results[WITH_TEXT]
    pairs = covered_pairs(builtin_pairs(benchmark), [run.vectors for run in results.values()])
    meaning = about_meaning(
        (scores[ALONE], scores[WITH_TEXT]), (alone.vectors, joint.vectors), pairs, BENCHMARKS[benchmark].label
    )
    return sentences(meaning, about_cost(alone.right, joint.right))


def show_multitask(task: Task, partner: Task | None) -> None:
    results = _need_runs(task, partner)
    models = [run.vectors for run in results.values()]
    benchmark = benchmarks_for(models[:1], False)[0]
    label = BENCHMARKS[benchmark].label
    scores = {
        name: await_result(score_word_pairs(run.vectors, builtin_pairs(benchmark), models))
        for name, run in results.items()
    }
    alone = scores[ALONE]
    left, right = st.columns([1.1, 1], gap="medium")
    with left:
        if alone["reason"]:
            st.info(
                tr(
                    "{benchmark} is undefined for the task alone: {reason}.",
                    benchmark=label,
                    reason=plain(alone["reason"]),
                )
            )
        else:
            markup.chart(
                _figure(results, scores, label), "multitask", title=tr("Task accuracy and word similarity")
            )
    with right:
        columns: dict[str, list] = {
            tr("what trains the matrix"): list(results),
            tr("accuracy"): [run.right.mean() for run in results.values()],
            label: [score_text(score) for score in scores.values()],
        }
        markup.table(columns, "objectives", title=tr("Scores by what trains the matrix"))
        st.write(shown(_caption(results, scores, benchmark)))
        st.caption(
            tr(
                "Every run starts from random vectors of {dim} dimensions, and its objectives take turns. "
                "{benchmark} is scored on the {covered} of {total} pairs that all of them cover. Intervals "
                "are 95%. Skip-gram reads {corpus}, less the texts that its task holds out.",
                benchmark=label,
                corpus=plain(_general_corpus(task) or task.name),
                dim=models[0].dim,
                covered=alone["covered"],
                total=alone["total"],
            )
        )
        describe(task)
        trained = [run.vectors for name, run in reversed(results.items()) if name != TEXT_ONLY]
        offer_vectors(
            {msg("Multi-task · {tasks}", tasks=vectors.origin.source): vectors for vectors in trained},
            "multitask",
        )
