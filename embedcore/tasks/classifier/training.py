"""Fitting either model to a split, and its results. What only a report needs is computed when first read."""

import time
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from embedcore.tasks.baselines import Baseline, majority_share, tfidf_baseline
from embedcore.tasks.classifier.folds import calibrate, fit_rows, out_of_fold_log_probabilities
from embedcore.tasks.costs import ngram_cost
from embedcore.tasks.examples import NO_LABEL, Split
from embedcore.tasks.ngrams.model import NgramModel, Progress
from embedcore.tasks.settings import ClassifierSettings
from embedcore.tasks.task import Task, coverage
from embedcore.training.loop import Report
from embedcore.vectors.vectors import Vectors

if TYPE_CHECKING:
    from embedcore.tasks.classifier.bag import BagModel


@dataclass(frozen=True)
class Facts:
    train_examples: int
    validation_examples: int
    majority_accuracy: float | None  # None without a test set
    seconds: float
    best_epoch: int = 1
    init_coverage: float | None = None


class Training:
    """A fitted model with its texts. Classes are positions in those of the examples."""

    model: "NgramModel | BagModel"
    facts: Facts
    temperature: float
    validation_accuracy: float | None
    predicted: np.ndarray  # for each test text
    vectors: Vectors

    def __init__(self, split: Split, learned: np.ndarray, seconds: float) -> None:
        """`learned` lists the rows that the model was fitted to."""
        labels = split.examples.labels
        self.split, self.truth, self._learned = split, labels[split.test], learned
        majority = majority_share(labels[learned], self.truth) if len(split.test) else None
        self.facts = Facts(len(split.train), len(split.validation), majority, seconds)

    @cached_property
    def baseline(self) -> Baseline | None:
        """It learns from the same texts as the model."""
        if not len(self.truth):
            return None
        return tfidf_baseline(replace(self.split.task, train=np.arange(len(self._learned))))

    def out_of_fold(self, progress: Progress | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The labelled rows, duplicates too, and their log probabilities."""
        examples = self.split.examples
        rows = np.flatnonzero(examples.labels[: self.split.given_rows] != NO_LABEL)
        ngram_cost(len(examples.tokens.ids), len(rows), len(examples.classes)).require_memory()
        return rows, out_of_fold_log_probabilities(examples, rows, progress)


class NgramTraining(Training):
    """It stops at no epoch and chooses no setting, so it learns from the validation texts too."""

    model: NgramModel

    def __init__(self, split: Split, settings: ClassifierSettings, progress: Progress | None) -> None:
        examples, started = split.examples, time.perf_counter()
        ngram_cost(len(examples.tokens.ids), len(examples.texts), len(examples.classes)).require_memory()
        self.model, self._settings = fit_rows(examples, split.not_tested, progress), settings
        super().__init__(split, split.not_tested, time.perf_counter() - started)

    def _classes(self, model: NgramModel, rows: np.ndarray) -> np.ndarray:
        return model.scores_of(self.split.examples.tokens.select(rows))[0].argmax(1)

    @cached_property
    def predicted(self) -> np.ndarray:  # type: ignore[override]
        return self._classes(self.model, self.split.test)

    @cached_property
    def temperature(self) -> float:  # type: ignore[override]
        return calibrate(self.split.examples, self._learned)

    @cached_property
    def validation_accuracy(self) -> float | None:  # type: ignore[override]
        """Of a second model, which has not seen those texts."""
        examples, rows = self.split.examples, self.split.validation
        if not len(rows):
            return None
        return float(
            np.mean(self._classes(fit_rows(examples, self.split.train), rows) == examples.labels[rows])
        )

    @cached_property
    def vectors(self) -> Vectors:  # type: ignore[override]
        """It has no word vectors of its own, so these are a bag of vectors' from the same sets."""
        return BagTraining(self.split, self._settings, None, None).vectors


class BagTraining(Training):
    def __init__(
        self, split: Split, settings: ClassifierSettings, start: Vectors | None, report: Report | None
    ) -> None:
        from embedcore.tasks.classifier.bag import BagModel  # torch, once the input is accepted
        from embedcore.tasks.classifier_training import train_classifier

        task: Task = split.task
        trained = train_classifier(task, settings, start, report)
        super().__init__(split, split.train, trained.vectors.origin.seconds or 0.0)
        covered = None if start is None else coverage(start, task)
        self.facts = replace(self.facts, best_epoch=trained.best_epoch, init_coverage=covered)
        self.model, self.vectors = BagModel(trained.model, trained.vectors), trained.vectors
        self.temperature, self.predicted = 1.0, trained.predicted
        self.validation_accuracy = trained.validation_accuracy


@dataclass(frozen=True, eq=False)
class Results:
    """All that outlives the texts of a `Training`, in a file or a pickle."""

    model: "NgramModel | BagModel"
    facts: Facts
    temperature: float
    validation_accuracy: float | None
    truth: np.ndarray
    predicted: np.ndarray
    baseline: Baseline | None

    @classmethod
    def of(cls, training: "Training | Results") -> Self:
        return cls(*(getattr(training, field.name) for field in fields(cls)))
