"""One matrix under several objectives: task accuracy beside general meaning."""

import plotly.graph_objects as go
import streamlit as st

from embedcore.evaluation.intrinsic import Score, builtin_pairs
from embedcore.tasks import datasets
from embedcore.tasks.settings import ClassifierSettings
from embedcore.tasks.task import Task
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.colours import SERIES
from embedui.frame import url
from embedui.frame.literal import escape, plain
from embedui.widgets import markup
from embedui.widgets.offer import offer
from embedui.widgets.scores import score_text
from embedui.widgets.task_data import describe, is_ready, need_task
from embedui.work import runs
from embedui.work.choices import Choice
from embedui.work.pretrained import need_start, need_without_held_out
from embedui.work.scores import need_pair_score
from embedui.work.tasks import need_classifier, need_shared

ALONE, WITH_TEXT, TEXT_ONLY = "the task alone", "task + skip-gram", "skip-gram alone, frozen"


def pick_partner(task: str) -> str:
    others = {name: entry.label for name, entry in datasets.TASKS.items() if name != task and is_ready(entry)}
    return url.select("Second task", "partner", others, width=270)


def _need_runs(task: Task, partner: Task) -> dict[str, tuple[Vectors, float]]:
    """Each run's vectors, and its accuracy on `task`."""
    topic = need_task("topic")
    text = need_without_held_out(runs.need_corpus("glosses"), topic)
    general = need_start(Choice(runs.DEFAULT), topic, unseen=True)
    settings, results = ClassifierSettings(dim=general.dim), {}
    for name, tasks, corpus in (
        (ALONE, [task], None),
        (f"task + {partner.name}", [task, partner], None),
        (WITH_TEXT, [task], text),
    ):
        run = need_shared(f"Training {name}", tasks, corpus, settings)
        results[name] = run.vectors, run.accuracy[0]
    if any(word in general for word in task.training_text.vocabulary.words):
        frozen = need_classifier("Training on frozen vectors", task, ClassifierSettings(freeze=True), general)
        results[TEXT_ONLY] = general, frozen.test_accuracy
    return results


def _figure(accuracy: dict[str, float], scores: dict[str, Score]) -> go.Figure:
    points = []
    for colour, (name, score) in zip(SERIES, scores.items(), strict=False):
        if (rho := score["score"]) is not None and (interval := score["interval"]):
            spread = {"array": [interval[1] - rho], "arrayminus": [rho - interval[0]]}
            marker = {"size": 14, "color": colour}
            points.append(
                go.Scatter(
                    x=[rho],
                    y=[accuracy[name]],
                    name=escape(name),
                    mode="markers",
                    marker=marker,
                    error_x=spread,
                )
            )
    return charts.figure(
        points, "general meaning: WordSim-353 (Spearman's ρ)", "test accuracy", 430, yaxis_tickformat=".1%"
    )


def show_multitask(task: Task, partner: Task) -> None:
    results = _need_runs(task, partner)
    models = [vectors for vectors, _ in results.values()]
    accuracy = {name: share for name, (_, share) in results.items()}
    scores = {
        name: need_pair_score(vectors, builtin_pairs("wordsim353"), models)
        for name, (vectors, _) in results.items()
    }
    alone, joint = scores[ALONE], scores[WITH_TEXT]
    left, right = st.columns([1.1, 1], gap="medium")
    with left:
        if alone["reason"]:
            st.info(f"WordSim-353 is undefined here: {plain(alone['reason'])}.")
        else:
            markup.chart(_figure(accuracy, scores), "multitask")
    with right:
        columns: dict[str, list] = {
            "what trains the matrix": list(results),
            "accuracy": list(accuracy.values()),
            "WordSim-353": [score_text(score) for score in scores.values()],
        }
        markup.table(columns, "objectives")
        if alone["score"] is not None and joint["score"] is not None:
            lesson = " A task keeps only the distinctions that it needs." * (alone["score"] < joint["score"])
            st.write(
                f"Trained by the task alone, the vectors score **{alone['score']:.2f}** on WordSim-353. With "
                f"skip-gram training the same matrix they score **{joint['score']:.2f}**, and accuracy goes "
                f"from {accuracy[ALONE]:.1%} to {accuracy[WITH_TEXT]:.1%}.{lesson}"
            )
        st.caption(
            f"Every run starts from random vectors of {models[0].dim} dimensions, and its objectives take "
            f"turns. WordSim-353 is scored on the {alone['covered']} of {alone['total']} pairs that all of "
            "them cover, with 95% intervals. Skip-gram reads the glosses, less the topic task's held-out "
            "ones."
        )
        describe(task)
        trained = [(name, results[name][0]) for name in results if name != TEXT_ONLY]
        offer({f"Multi-task · {vectors.origin.source}": vectors for _, vectors in trained[::-1]}, "multitask")
