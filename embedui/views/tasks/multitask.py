"""Multi-task learning: one embedding matrix under several objectives."""

from typing import NamedTuple

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.evaluation.benchmarks import BENCHMARKS, benchmarks_for, builtin_pairs
from embedcore.evaluation.intervals import Difference, accuracy_difference
from embedcore.evaluation.intrinsic import ENOUGH_PAIRS, covered_pairs
from embedcore.messages import msg, sentences
from embedcore.tasks import builtin
from embedcore.tasks.settings import ClassifierSettings
from embedcore.tasks.task import Task
from embedcore.text.corpus import Corpus
from embedcore.vectors.vectors import Vectors
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import NotReady
from embedui.queries.scores import compare_rho, score_word_pairs
from embedui.queries.tasks import (
    fit_classifier,
    fit_multitask,
    need_pretrained,
    remove_held_out,
    separate_tasks,
)
from embedui.session import runs
from embedui.session.vectors_ref import VectorsRef
from embedui.views.tasks.transfer_captions import about_cost, about_meaning, about_second_task
from embedui.widgets import markup
from embedui.widgets.exports import offer_vectors
from embedui.widgets.scores import difference_figure, note_other_language, score_text
from embedui.widgets.task_controls import describe, is_ready, need_task

ALONE, TWO_TASKS = msg("first task alone"), msg("both tasks")
WITH_TEXT, TEXT_ONLY = msg("first task + skip-gram"), msg("skip-gram alone, frozen")


class Outcome(NamedTuple):
    vectors: Vectors
    right: np.ndarray  # whether each test text of the first task gets its label
    second: np.ndarray | None = None  # likewise for the second task, if it was trained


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
    two_tasks = [(TWO_TASKS, [task, partner], None)] if partner else []
    for name, tasks, corpus in ((ALONE, [task], None), *two_tasks, (WITH_TEXT, [task], text)):
        run = await_result(fit_multitask(msg("Training {run}", run=name), tasks, corpus, settings))
        results[name] = Outcome(run.vectors, *run.right)
    if any(word in general for word in task.training_text.vocabulary.words):
        frozen = await_result(
            fit_classifier(msg("Training on frozen vectors"), task, ClassifierSettings(freeze=True), general)
        )
        results[TEXT_ONLY] = Outcome(general, frozen.predicted == task.labels[task.test])
    return results


def _second_task(task: Task, partner: Task, results: dict[str, Outcome]) -> str:
    """Its baseline is trained on the same texts as in the joint run."""
    joint, own, scored = results[TWO_TASKS], await_result(separate_tasks(partner, task)), None
    if joint.second is not None and len(own.train) and len(own.test):
        settings = ClassifierSettings(dim=joint.vectors.dim)
        alone = await_result(fit_multitask(msg("Training the second task alone"), [own], None, settings))
        scored = alone.right[0], joint.second
    return sentences(
        about_second_task(builtin.TASKS[partner.name].label, partner.classes, scored),
        about_cost(results[ALONE].right, joint.right, msg("the second task")),
    )


def _difference_charts(results: dict[str, Outcome], rho_gaps: dict[str, Difference], label: str) -> None:
    accuracy_gaps = {
        name: accuracy_difference(run.right, results[ALONE].right)
        for name, run in results.items()
        if name != ALONE
    }
    for key, gaps, up, scale in (
        ("multitask", accuracy_gaps, tr("accuracy difference (percentage points)"), 100),
        ("multitask-rho", rho_gaps, tr("difference in ρ on {benchmark}", benchmark=label), 1),
    ):
        if gaps:
            figure = difference_figure({up: gaps}, "", up, scale).update_layout(height=280, margin_t=10)
            markup.chart(figure, key, title=tr("Compared with the first task alone: {measure}", measure=up))
    st.caption(
        tr(
            "Each point is a run's score minus that of the first task alone, with the 95% interval of that "
            "difference. A hollow point's interval includes 0, so the difference is not significant."
        )
    )


def show_multitask(task: Task, partner: Task | None) -> None:
    results = _need_runs(task, partner)
    second = _second_task(task, partner, results) if partner else None
    models = [run.vectors for run in results.values()]
    benchmark = benchmarks_for(models[:1], False)[0]
    label, rated = BENCHMARKS[benchmark].label, builtin_pairs(benchmark)
    scores = {
        name: await_result(score_word_pairs(run.vectors, rated, models)) for name, run in results.items()
    }
    alone, pairs = scores[ALONE], covered_pairs(rated, models)
    rho_gaps = {
        name: await_result(compare_rho(results[name].vectors, models[0], pairs))
        for name, score in scores.items()
        if name != ALONE and len(pairs) >= ENOUGH_PAIRS and not (score["reason"] or alone["reason"])
    }
    note_other_language(task.name, models[0], [benchmark])
    left, right = st.columns([1.2, 1], gap="medium")
    with left:
        columns: dict[str, list] = {
            tr("training objectives"): list(results),
            tr("first task's test accuracy"): [run.right.mean() for run in results.values()],
            tr("{benchmark}: Spearman's ρ", benchmark=label): [
                score_text(score) for score in scores.values()
            ],
        }
        markup.table(columns, "objectives", title=tr("Scores by training objectives"))
        meaning = about_meaning(alone, scores[WITH_TEXT], rho_gaps.get(WITH_TEXT), label)
        st.write(
            shown(
                sentences(
                    meaning, about_cost(results[ALONE].right, results[WITH_TEXT].right, msg("skip-gram"))
                )
            )
        )
        if second:
            st.write(shown(second))
        st.caption(
            tr(
                "Every run trains one randomly initialised embedding matrix of {dim} dimensions, which its "
                "objectives update in turn. {benchmark} is scored on the {covered} of {total} word pairs "
                "that all the runs cover, and brackets are 95% intervals. Skip-gram reads {corpus}, without"
                " the held-out texts.",
                benchmark=label,
                corpus=plain(runs.corpus_label(name) if (name := _general_corpus(task)) else task.name),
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
    with right:
        _difference_charts(results, rho_gaps, label)
        if alone["reason"]:
            st.info(
                tr(
                    "The score on {benchmark} is undefined for the first task alone: {reason}.",
                    benchmark=label,
                    reason=plain(alone["reason"]),
                )
            )
