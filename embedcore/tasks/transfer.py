"""Transfer and multi-task learning: what pretrained or shared vectors give a classifier. Imports torch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from embedcore.errors import InputError
from embedcore.methods.base import Plan
from embedcore.methods.registry import make_plan
from embedcore.methods.skipgram import SKIPGRAM
from embedcore.models.base import embedding, small_random
from embedcore.tasks.classifier_training import build_objective, prepare_init
from embedcore.tasks.costs import multitask_cost, transfer_cost
from embedcore.tasks.objective import Objective
from embedcore.tasks.settings import (
    EXTRINSIC_STARTS,
    SEEDS,
    SIZES,
    STARTS,
    ClassifierSettings,
    needs_projecting,
    require_room,
)
from embedcore.tasks.task import Task, coverage, disjoint_from
from embedcore.text.corpus import Corpus
from embedcore.training.device import choose_device
from embedcore.training.loop import Progress, Report, Trainer, fit
from embedcore.training.sampling import Sampling
from embedcore.vectors.origin import Origin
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
        """(seeds, test texts), for `intervals.consistent_sign`."""
        return self.right[start][self.sizes.index(size)]

    def mean(self, start: str, size: int) -> float:
        return float(self.runs(start, size).mean())


def partial_report(report: Report | None, done: int, total: int) -> Report | None:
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
    start = prepare_init(vectors, task, only_task_words=True)
    sizes = sorted({min(size, len(task.train)) for size in sizes})
    right = {name: np.zeros((len(sizes), seeds, len(task.test)), bool) for name in starts}
    runs = [(i, seed, name) for i in range(len(sizes)) for seed in range(seeds) for name in starts]
    for done, (i, seed, name) in enumerate(runs):
        settings = ClassifierSettings(seed=seed, freeze=name == "frozen")
        _, objective = build_objective(
            task.with_examples(sizes[i], seed), settings, None if name == "random" else start
        )
        fit(objective.trainer, objective.epochs, settings.lr, seed, partial_report(report, done, len(runs)))
        right[name][i, seed] = objective.right()
    return Transfer(sizes, right, coverage(vectors, task), needs_projecting(vectors))


def extrinsic_score(
    vectors: Vectors, task: Task, examples: int = 200, seeds: int = SEEDS, report: Report | None = None
) -> Transfer:
    """Any vectors, frozen under a linear classifier that sees few examples, beside a random start."""
    return transfer_curve(vectors, task, seeds, [examples], EXTRINSIC_STARTS, report)


ROUNDS = 5  # the joint run's epochs; an objective that wants more repeats its items within a round


@dataclass(frozen=True)
class ScheduledTrainer:
    trainer: Trainer
    epochs: int
    lr: float

    @property
    def items(self) -> int:
        return self.trainer.items * math.ceil(self.epochs / ROUNDS)


class JointTrainer:
    """Trainers that share V, as one trainer. Their items are shuffled together, so they take turns."""

    def __init__(self, parts: Sequence[ScheduledTrainer]) -> None:
        self.parts, self.device = parts, parts[0].trainer.device
        self.bounds = np.cumsum([0, *(part.items for part in parts)]).tolist()
        self.items = self.bounds[-1]
        self.items_per_step = math.ceil(self.items / sum(p.items / p.trainer.items_per_step for p in parts))
        self.tokens = sum(part.trainer.tokens * part.items // part.trainer.items for part in parts)

    def step(self, items: np.ndarray, lr: float) -> tuple[float, float]:
        """`lr` scales each part's own rate. The loss is the first part's: the others are in other units."""
        results = []
        for part, start in zip(self.parts, self.bounds, strict=False):
            own = (items[(items >= start) & (items < start + part.items)] - start) % part.trainer.items
            results.append(part.trainer.step(own, lr * part.lr) if len(own) else (0.0, 0.0))
        return results[0]

    def embeddings(self, limit: int | None = None) -> np.ndarray:
        return self.parts[0].trainer.embeddings(limit)


@dataclass(frozen=True, eq=False)
class MultitaskResult:
    vectors: Vectors
    right: list[np.ndarray]  # for each task, whether each test text gets its label; see `disjoint_from`

    @property
    def accuracy(self) -> list[float]:
        return [float(right.mean()) for right in self.right]


def train_multitask(
    tasks: Sequence[Task],
    text: Corpus | None = None,
    settings: ClassifierSettings | None = None,
    report: Report | None = None,
) -> MultitaskResult:
    """Train one V from a random start on every task, and by skip-gram on `text` if there is one.

    `text` should not hold the tasks' test texts: see `builtin.without_held_out`.
    """
    settings = replace(settings or ClassifierSettings(), freeze=False)
    device = choose_device(settings.device)
    tasks = [tasks[0], *(disjoint_from(task, tasks[0]) for task in tasks[1:])]
    given = {"dim": settings.dim, "seed": settings.seed, "threads": 1, "device": device}
    plan = None if text is None else make_plan(text, SKIPGRAM.name, given)
    # Skip-gram's words come first, because it finds them by their ranks in its own corpus.
    vocabularies = [*([plan.vocabulary] if plan else []), *(task.training_text.vocabulary for task in tasks)]
    words = list(dict.fromkeys(word for vocabulary in vocabularies for word in vocabulary.words))
    require_room(len(words), settings.dim)
    multitask_cost(tasks, text, settings).require_memory()
    V = embedding(small_random(len(words), settings.dim, torch.Generator().manual_seed(settings.seed)))
    index = {word: row for row, word in enumerate(words)}
    objectives = [Objective(task, index, V, settings, device) for task in tasks]
    parts = [ScheduledTrainer(objective.trainer, objective.epochs, settings.lr) for objective in objectives]
    if plan:
        parts.append(_skipgram(plan, V))
    history = fit(JointTrainer(parts), ROUNDS, 1.0, settings.seed, report)
    name = " + ".join([*(task.name for task in tasks), *(["skip-gram"] if plan else [])])
    used = {"dim": settings.dim, "hidden": settings.hidden, "seed": settings.seed}
    origin = Origin("multitask", name, used, device, history.seconds, history.losses)
    right = [objective.right() for objective in objectives]
    return MultitaskResult(Vectors(words, objectives[0].model.embeddings(), origin), right)


def _skipgram(plan: Plan, V: torch.nn.Embedding) -> ScheduledTrainer:
    settings = plan.settings
    sampling = Sampling.of(plan.corpus, plan.vocabulary, settings.window, settings.subsample)
    if plan.device != "cpu":
        model = SKIPGRAM.untrained(plan)
        model.V = V
        return ScheduledTrainer(
            SKIPGRAM.torch_trainer(plan, model, sampling, plan.device), settings.epochs, settings.lr
        )
    trainer = SKIPGRAM.kernel_trainer(plan, sampling, V.num_embeddings)
    shared = torch.from_numpy(trainer.V)[:, : settings.dim]  # torch and the kernel now update one memory
    V.weight.data = shared.copy_(V.weight.data)
    return ScheduledTrainer(trainer, settings.epochs, settings.lr)
