"""Requests for the tasks' data and models. Only a job imports torch, so that a page draws at once."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import streamlit as st

from embedcore.messages import msg
from embedcore.resources.cost import Cost, duration
from embedcore.tasks import builtin, costs
from embedcore.tasks.parallel import Parallel
from embedcore.tasks.settings import SIZES, STARTS, AlignSettings, ClassifierSettings
from embedcore.tasks.task import Task, coverage
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import is_chinese_vocabulary
from embedcore.training.loop import Progress, Report
from embedcore.vectors.row_order import is_chinese
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.item import PRIVATE
from embedui.frame.awaiting import Request, await_result, compute, content_of
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.jobs.costs import BUILT_IN_DATA
from embedui.jobs.disk_cache import derived, public
from embedui.jobs.job_queue import Job
from embedui.session import runs, vectors_ref
from embedui.session.runs import Recipe
from embedui.session.vectors_ref import VectorsRef

if TYPE_CHECKING:
    from embedcore.tasks.bilingual_training import Alignment
    from embedcore.tasks.classifier_training import Classifier
    from embedcore.tasks.transfer import MultitaskResult, Transfer

T = TypeVar("T")
ALIGNING = {"margin": msg("Training with the margin loss"), "plain": msg("Training with the plain loss")}


def need_named_task(name: str) -> Task:
    return await_result(
        Request(
            msg("Reading {name}", name=name),
            ("named-task", name),
            lambda job: public(builtin.load_task(name)),
            BUILT_IN_DATA,
        )
    )


def need_named_pairs(name: str) -> Parallel:
    return await_result(
        Request(
            msg("Reading {name}", name=name),
            ("named-pairs", name),
            lambda job: public(builtin.load_pairs(name)),
            BUILT_IN_DATA,
        )
    )


def need_classifier(
    label: str, task: Task, settings: ClassifierSettings, start: Vectors | None
) -> Classifier:
    def train(report: Report) -> Classifier:
        from embedcore.tasks.classifier_training import train_classifier

        return train_classifier(task, settings, start, report)

    return _need_trained(label, train, (task, settings, start), costs.classifier_cost)


def need_transfer(vectors: Vectors, task: Task, seeds: int) -> Transfer:
    def train(report: Report) -> Transfer:
        from embedcore.tasks.transfer import transfer_curve

        return transfer_curve(vectors, task, seeds, report=report)

    cost = partial(costs.transfer_cost, sizes=SIZES, starts=STARTS)
    return _need_trained(msg("Training from each start"), train, (vectors, task, seeds), cost)


def need_extrinsic(label: str, vectors: Vectors, task: Task, examples: int) -> Transfer:
    def train(report: Report) -> Transfer:
        from embedcore.tasks.transfer import extrinsic_score

        return extrinsic_score(vectors, task, examples, report=report)

    return _need_trained(label, train, (vectors, task, examples), costs.extrinsic_cost)


def need_multitask(
    label: str, tasks: list[Task], text: Corpus | None, settings: ClassifierSettings
) -> MultitaskResult:
    def train(report: Report) -> MultitaskResult:
        from embedcore.tasks.transfer import train_multitask

        return train_multitask(tasks, text, settings, report)

    return _need_trained(label, train, (tasks, text, settings), costs.multitask_cost)


def need_alignment(pairs: Parallel, settings: AlignSettings) -> Alignment:
    def train(report: Report) -> Alignment:
        from embedcore.tasks.bilingual_training import train_bilingual

        return train_bilingual(pairs, settings, report)

    return _need_trained(ALIGNING[settings.loss], train, (pairs, settings), costs.alignment_cost)


def _need_trained(
    label: str, train: Callable[[Report], T], inputs: tuple[object, ...], cost: Callable[..., Cost]
) -> T:
    """`cost` takes the inputs."""

    def work(job: Job) -> T:
        job.report(0, msg("loading PyTorch"))
        started = None

        def report(progress: Progress) -> None:
            nonlocal started
            started = started or time.monotonic() - progress.seconds  # loading torch is not the run's time
            seconds = time.monotonic() - started
            left = seconds * (1 - progress.fraction) / progress.fraction
            job.report(progress.fraction, msg("{time} left", time=duration(left)))

        return train(report)

    return await_result(Request(label, content_of(train, inputs), work, partial(cost, *inputs)))


MOSTLY_UNKNOWN = 0.2


def _need_rebuilt(spec: Recipe, task: Task) -> Vectors | None:
    """None if neither the run nor any that it continued from has read a held-out text."""
    text = whole = spec.text()
    entry = builtin.TASKS.get(task.name)
    if (spec.corpus == entry.corpus) if entry else spec.corpus.startswith(PRIVATE):
        text = need_without_held_out(whole, task)
    before = VectorsRef(spec.init).spec
    earlier = _need_rebuilt(before, task) if before else None
    if earlier is None and text.token_count == whole.token_count:
        return None
    init = spec.earlier() if earlier is None else earlier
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
                "{label} knows under a fifth of this task's tokens, as when their languages differ, so its "
                "score says little about it.",
                label=plain(choice.label),
            )
        )
    if builtin.has_seen_test_texts(vectors, task):
        st.warning(
            tr(
                "{label} has seen this task's test texts, though not their labels, so its score may be "
                "flattered.",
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


def need_without_held_out(corpus: Corpus, task: Task) -> Corpus:
    return compute(msg("Taking out the test texts"), _without_held_out, corpus, task)


def _without_held_out(corpus: Corpus, task: Task) -> Corpus:
    return derived(builtin.without_held_out(corpus, task), [corpus, task])
