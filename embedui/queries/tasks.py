"""Jobs for the tasks' data and models. Only a job imports torch, so that a page draws at once."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import streamlit as st

from embedcore.messages import msg
from embedcore.resources.cost import Cost, duration
from embedcore.tasks import builtin, costs
from embedcore.tasks.baselines import tfidf_predictions
from embedcore.tasks.parallel import Parallel
from embedcore.tasks.settings import SIZES, STARTS, AlignSettings, ClassifierSettings
from embedcore.tasks.task import Task, coverage, disjoint_from
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import is_chinese_vocabulary
from embedcore.training.loop import Progress, Report
from embedcore.vectors.row_order import is_chinese
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.item import is_private
from embedcore.workspace.run_spec import RunSpec
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.jobs.costs import BUILT_IN_DATA
from embedui.jobs.disk_cache import is_public
from embedui.jobs.request import current_job, job
from embedui.session import runs, vectors_ref
from embedui.session.run_manager import get_run_manager
from embedui.session.vectors_ref import VectorsRef

if TYPE_CHECKING:
    from embedcore.tasks.bilingual_training import Alignment
    from embedcore.tasks.classifier_training import Classifier
    from embedcore.tasks.transfer import MultitaskResult, Transfer

ALIGNING = {"margin": msg("Training with the margin loss"), "plain": msg("Training with the plain loss")}


@job(lambda name: msg("Reading {name}", name=name), cost=BUILT_IN_DATA, public=lambda name: True)
def load_builtin_task(name: str) -> Task:
    return builtin.load_task(name)


@job(lambda name: msg("Reading {name}", name=name), cost=BUILT_IN_DATA, public=lambda name: True)
def load_builtin_pairs(name: str) -> Parallel:
    return builtin.load_pairs(name)


remove_held_out = job(msg("Removing the test texts"), public=is_public)(builtin.without_held_out)
separate_tasks = job(msg("Removing the test texts"), public=is_public)(disjoint_from)


@job(msg("Fitting TF-IDF"), cost=costs.baseline_cost, persist=is_public)
def fit_tfidf_baseline(task: Task) -> np.ndarray:
    """Each TF-IDF model's class for each test text."""
    return tfidf_predictions(task, current_job().report)


def _start_reporting() -> Report:
    """Call it before importing torch."""
    running, started = current_job(), 0.0
    running.report(0, msg("loading PyTorch"))

    def report(progress: Progress) -> None:
        nonlocal started
        started = started or time.monotonic() - progress.seconds  # loading torch is not the run's time
        seconds = time.monotonic() - started
        left = seconds * (1 - progress.fraction) / progress.fraction
        running.report(progress.fraction, msg("{time} left", time=duration(left)))

    return report


def _labelled_by_caller(cost: Callable[..., Cost]) -> dict[str, Any]:
    """For a job whose first argument is its label, as a page trains several that differ in their role."""
    return {
        "label": lambda label, *_: label,
        "cost": lambda label, *inputs: cost(*inputs),
        "key": lambda label, *inputs: inputs,
    }


@job(**_labelled_by_caller(costs.classifier_cost))
def fit_classifier(label: str, task: Task, settings: ClassifierSettings, start: Vectors | None) -> Classifier:
    report = _start_reporting()
    from embedcore.tasks.classifier_training import train_classifier

    return train_classifier(task, settings, start, report)


@job(msg("Training from each initialisation"), cost=partial(costs.transfer_cost, sizes=SIZES, starts=STARTS))
def fit_transfer_curve(vectors: Vectors, task: Task, seeds: int) -> Transfer:
    report = _start_reporting()
    from embedcore.tasks.transfer import transfer_curve

    return transfer_curve(vectors, task, seeds, report=report)


@job(**_labelled_by_caller(costs.extrinsic_cost))
def score_extrinsic(label: str, vectors: Vectors, task: Task, examples: int) -> Transfer:
    report = _start_reporting()
    from embedcore.tasks.transfer import extrinsic_score

    return extrinsic_score(vectors, task, examples, report=report)


@job(**_labelled_by_caller(costs.multitask_cost))
def fit_multitask(
    label: str, tasks: list[Task], text: Corpus | None, settings: ClassifierSettings
) -> MultitaskResult:
    report = _start_reporting()
    from embedcore.tasks.transfer import train_multitask

    return train_multitask(tasks, text, settings, report)


@job(lambda pairs, settings: ALIGNING[settings.loss], cost=costs.alignment_cost)
def fit_bilingual(pairs: Parallel, settings: AlignSettings) -> Alignment:
    report = _start_reporting()
    from embedcore.tasks.bilingual_training import train_bilingual

    return train_bilingual(pairs, settings, report)


MOSTLY_UNKNOWN = 0.2


def _need_rebuilt(spec: RunSpec, task: Task) -> Vectors | None:
    """None if neither the run nor any that it continued from has read a held-out text."""
    text = whole = runs.training_corpus(spec)
    entry = builtin.TASKS.get(task.name)
    if (spec.corpus == entry.corpus) if entry else is_private(spec.corpus):
        text = await_result(remove_held_out(whole, task))
    before = VectorsRef(spec.init).spec
    earlier = _need_rebuilt(before, task) if before else None
    if earlier is None and text.token_count == whole.token_count:
        return None
    init = get_run_manager().initial_vectors(spec) if earlier is None else earlier
    return await_result(runs.run_request(runs.plan_for(text, spec.method, spec.settings, init)))


def need_pretrained(choice: VectorsRef, task: Task, unseen: bool) -> Vectors:
    """The chosen vectors; with `unseen`, the same recipe on its corpus less the task's held-out texts."""
    rebuilt = _need_rebuilt(choice.spec, task) if unseen and choice.spec else None
    vectors = choice.vectors() if rebuilt is None else rebuilt
    vectors_ref.mark_ngram_words(vectors, task.corpus.vocabulary.words)
    if is_chinese(vectors) != is_chinese_vocabulary(task.corpus.vocabulary.words):
        st.warning(
            tr(
                "{label} and this task are in different languages, so no score here says how good the "
                "vectors are.",
                label=plain(choice.label),
            )
        )
    elif choice.needs_own_examples and 0 < coverage(vectors, task) < MOSTLY_UNKNOWN:
        st.info(
            tr(
                "{label} covers under a fifth of this task's tokens, so its score says little about its"
                " quality. Are they in the same language?",
                label=plain(choice.label),
            )
        )
    if builtin.has_seen_test_texts(vectors, task):
        st.warning(
            tr(
                "{label} has seen this task's test texts, though not their labels, so its score may be "
                "too high.",
                label=plain(choice.label),
            )
        )
    if builtin.has_learned_labels(vectors, task):
        st.warning(
            tr(
                "{label} was trained on this task's labels, so it has had more examples than are counted "
                "here.",
                label=plain(choice.label),
            )
        )
    return vectors
