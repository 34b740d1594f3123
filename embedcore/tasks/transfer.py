"""Extrinsic evaluation: how much trained vectors help a classifier that has few examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from embedcore.errors import InputError
from embedcore.tasks.classify import attach
from embedcore.tasks.costs import transfer_cost
from embedcore.tasks.settings import (
    EXTRINSIC_STARTS,
    SEEDS,
    SIZES,
    STARTS,
    ClassifierSettings,
    needs_projecting,
)
from embedcore.tasks.starting import prepared
from embedcore.tasks.task import Task, coverage
from embedcore.training.loop import Progress, Report, fit
from embedcore.vectors.vectors import Vectors


@dataclass(frozen=True, eq=False)
class Transfer:
    sizes: list[int]  # training examples
    right: dict[str, np.ndarray]  # for each start, which texts get their label: (sizes, seeds, test texts)
    coverage: float  # the share of the task's tokens that the vectors cover
    projected: bool  # whether they were too wide to use as they are

    @property
    def accuracy(self) -> dict[str, np.ndarray]:
        """For each start: (sizes, seeds)."""
        return {start: right.mean(-1) for start, right in self.right.items()}

    def runs(self, start: str, size: int) -> np.ndarray:
        """(seeds, test texts), for `intervals.steady_lead`."""
        return self.right[start][self.sizes.index(size)]

    def mean(self, start: str, size: int) -> float:
        return float(self.runs(start, size).mean())


def part_of(report: Report | None, done: int, total: int) -> Report | None:
    """Reports one of `total` runs as its share of the whole."""
    if report is None:
        return None

    def scaled(progress: Progress) -> None:
        report(replace(progress, fraction=(done + progress.fraction) / total))

    return scaled


def transfer_curve(
    vectors: Vectors,
    task: Task,
    seeds: int = SEEDS,
    sizes: Sequence[int] = SIZES,
    starts: Sequence[str] = STARTS,
    report: Report | None = None,
) -> Transfer:
    """Each start gets the same examples for a given size and seed.

    The last epoch is scored: choosing the best would need far more labels than `sizes` allows.
    """
    if seeds < 1 or not sizes or min(sizes) < 2:
        raise InputError("Transfer needs at least one seed, and at least two training examples.")
    transfer_cost(vectors, task, seeds, sizes, starts).require_memory()
    start = prepared(vectors, task, only_task_words=True)
    sizes = sorted({min(size, len(task.train)) for size in sizes})
    right = {name: np.zeros((len(sizes), seeds, len(task.test)), bool) for name in starts}
    runs = [(i, seed, name) for i in range(len(sizes)) for seed in range(seeds) for name in starts]
    for done, (i, seed, name) in enumerate(runs):
        settings = ClassifierSettings(seed=seed, freeze=name == "frozen")
        _, objective = attach(
            task.with_examples(sizes[i], seed), settings, None if name == "random" else start
        )
        fit(objective.trainer, objective.epochs, settings.lr, seed, part_of(report, done, len(runs)))
        right[name][i, seed] = objective.right()
    return Transfer(sizes, right, coverage(vectors, task), needs_projecting(vectors))


def extrinsic_score(
    vectors: Vectors, task: Task, examples: int = 200, seeds: int = SEEDS, report: Report | None = None
) -> Transfer:
    """Any vectors, frozen under a linear classifier that sees few examples, beside a random start."""
    return transfer_curve(vectors, task, seeds, [examples], EXTRINSIC_STARTS, report)
