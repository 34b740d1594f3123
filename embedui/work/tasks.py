"""Requests for the tasks' data and models. Only a job imports torch, so that a page draws at once."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from embedcore.cost import Cost, duration
from embedcore.messages import msg
from embedcore.tasks import costs, datasets
from embedcore.tasks.parallel import Parallel
from embedcore.tasks.settings import SIZES, STARTS, AlignSettings, ClassifierSettings
from embedcore.tasks.task import Task
from embedcore.text.corpus import Corpus
from embedcore.training.loop import Progress, Report
from embedcore.vectors.vectors import Vectors
from embedui.work.costs import BUILT_IN_DATA
from embedui.work.jobs import Job
from embedui.work.keeping import public
from embedui.work.waiting import Request, content_of, need

if TYPE_CHECKING:
    from embedcore.tasks.align import Alignment
    from embedcore.tasks.classify import Classifier
    from embedcore.tasks.multitask import Shared
    from embedcore.tasks.transfer import Transfer

T = TypeVar("T")
ALIGNING = {"margin": msg("Training with the margin loss"), "plain": msg("Training with the plain loss")}


def need_named_task(name: str) -> Task:
    return need(
        Request(
            msg("Reading {name}", name=name),
            ("named-task", name),
            lambda job: public(datasets.load_task(name)),
            BUILT_IN_DATA,
        )
    )


def need_named_pairs(name: str) -> Parallel:
    return need(
        Request(
            msg("Reading {name}", name=name),
            ("named-pairs", name),
            lambda job: public(datasets.load_pairs(name)),
            BUILT_IN_DATA,
        )
    )


def need_classifier(
    label: str, task: Task, settings: ClassifierSettings, start: Vectors | None
) -> Classifier:
    def train(report: Report) -> Classifier:
        from embedcore.tasks.classify import train_classifier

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


def need_shared(label: str, tasks: list[Task], text: Corpus | None, settings: ClassifierSettings) -> Shared:
    def train(report: Report) -> Shared:
        from embedcore.tasks.multitask import train_together

        return train_together(tasks, text, settings, report)

    return _need_trained(label, train, (tasks, text, settings), costs.together_cost)


def need_alignment(pairs: Parallel, settings: AlignSettings) -> Alignment:
    def train(report: Report) -> Alignment:
        from embedcore.tasks.align import train_bilingual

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

    return need(Request(label, content_of(train, inputs), work, partial(cost, *inputs)))
