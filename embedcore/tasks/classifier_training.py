"""Training a classifier from random or pretrained vectors, and its predictions. Imports torch."""

from dataclasses import asdict, dataclass, field, replace

import numpy as np
import torch
from torch import nn

from embedcore.errors import InputError, Unsuited
from embedcore.messages import msg, option
from embedcore.models.base import embedding, small_random
from embedcore.models.classifier import BagClassifier
from embedcore.tasks.costs import classifier_cost
from embedcore.tasks.objective import Objective
from embedcore.tasks.settings import (
    CURVE_EXAMPLES,
    PROJECTED_DIM,
    ClassifierSettings,
    needs_projecting,
    require_room,
)
from embedcore.tasks.task import Task, in_case_of
from embedcore.training.device import choose_device
from embedcore.training.loop import Report, fit
from embedcore.vectors.origin import Origin
from embedcore.vectors.unseen_words import with_unseen_rows
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import dense


def prepare_init(vectors: Vectors, task: Task, only_task_words: bool = False) -> Vectors:
    """Pretrained vectors as dense unit rows, so that one learning rate suits any of them.

    Wide count vectors go through a random projection: it keeps their cosines nearly as they are and,
    unlike SVD, adds nothing that they lacked.
    """
    vectors = with_unseen_rows(in_case_of(task, vectors), task.corpus.vocabulary.words)
    used = [row for word in task.corpus.vocabulary.words if (row := vectors.find(word)) is not None]
    if not any(
        word in vectors and vectors.norms[vectors.row(word)] for word in task.training_text.vocabulary.words
    ):
        raise Unsuited(
            "The starting vectors cover none of the words of {task}: they have words such as {theirs!r}, and "
            "its training texts have {ours!r}. Are they in the same language?",
            task=task.name,
            theirs=vectors.words[0],
            ours=task.training_text.vocabulary.words[0],
        )
    rows = np.unique(used) if only_task_words else np.arange(len(vectors))
    require_room(len(rows), PROJECTED_DIM if needs_projecting(vectors) else vectors.dim)
    chosen = vectors.unit_rows(rows)
    if needs_projecting(vectors):
        rng, columns = np.random.default_rng(0), chosen.tocsc() if vectors.is_sparse else chosen
        blocks = (columns[:, start : start + 20_000] for start in range(0, vectors.dim, 20_000))
        chosen = sum(b @ rng.standard_normal((b.shape[1], PROJECTED_DIM), np.float32) for b in blocks)
        chosen /= np.sqrt(PROJECTED_DIM)
    matrix = dense(chosen).astype(np.float32)
    return Vectors([vectors.words[row] for row in rows], matrix, Origin(source=vectors.origin.source))


def initial_embedding(
    task: Task, settings: ClassifierSettings, start: Vectors | None
) -> tuple[list[str], nn.Embedding]:
    """The training texts' words, most frequent first, then the other words of `start`; and their vectors."""
    words = task.training_text.vocabulary.words
    if start is None and settings.freeze:
        raise InputError(
            "Only pretrained vectors can be frozen: set {init}, or do not freeze.",
            init=option("init", msg("Start from")),
        )
    if start is not None:
        words = list(dict.fromkeys(words + start.words))
    dim = settings.dim if start is None else start.dim
    require_room(len(words), dim)
    initial = small_random(len(words), dim, torch.Generator().manual_seed(settings.seed))
    if start is not None:
        rows = np.array(
            [-1 if (row := start.find(word)) is None or not start.norms[row] else row for word in words]
        )
        table = initial.numpy()  # the same memory
        table[rows < 0] *= not settings.freeze  # a word that can never learn should add nothing
        table[rows >= 0] = start.matrix[rows[rows >= 0]]
    return words, embedding(initial).requires_grad_(not settings.freeze)


FINE_TUNING_RATE = 0.25  # of the rate for random vectors, so that what was learned before is not lost


@dataclass
class Curve:
    """Before training, and after each epoch."""

    loss: list[float] = field(default_factory=list)
    accuracy: list[float] = field(default_factory=list)

    def add(self, loss: float, accuracy: float) -> None:
        self.loss.append(loss)
        self.accuracy.append(accuracy)


@dataclass(frozen=True, eq=False)
class Classifier:
    """The model, on the CPU, as it stood after the epoch that did best on the validation texts."""

    model: BagClassifier
    vectors: Vectors
    classes: list[str]
    training: Curve
    validation: Curve  # empty if the data is too small for a validation set
    best_epoch: int
    predicted: np.ndarray  # for each test text
    confusion: np.ndarray  # (true class, predicted class), counting test texts

    @property
    def test_accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def validation_accuracy(self) -> float | None:
        return self.validation.accuracy[self.best_epoch] if self.validation.accuracy else None

    def _known(self, words: list[str]) -> torch.Tensor:
        """(known words, dim). The others are dropped, as in training."""
        rows = [self.vectors.index[word] for word in words if word in self.vectors.index]
        return self.model.V.weight[rows]

    def _divisor(self, words: int) -> int:
        return max(words, 1) if self.model.mean else 1

    def knows_any(self, words: list[str]) -> bool:
        """If no word has a vector other than zero, only the bias speaks, and that is no prediction."""
        return bool(self._known(words).any())

    @torch.no_grad()
    def probabilities(self, words: list[str]) -> np.ndarray:
        v = self._known(words)
        return self.model.scores((v.double().sum(0) / self._divisor(len(v))).float()).softmax(-1).numpy()

    @property
    @torch.no_grad()
    def bias(self) -> np.ndarray:
        """Each class's score for a text with no words, relative to the mean class."""
        scores = self.model.scores(torch.zeros(self.vectors.dim))
        return (scores - scores.mean()).numpy()

    @torch.no_grad()
    def contributions(self, words: list[str]) -> np.ndarray:
        """(words, classes): each word's part in each class's score, relative to the mean class.

        In the linear model the parts and the bias add up to the score. With a hidden layer nothing adds up,
        and a word's part is what the score loses without it. An unknown word's is 0.
        """
        if not words:
            raise InputError("Type a sentence.")
        if not self.knows_any(words):
            raise InputError("The classifier knows none of these words.")
        v = self._known(words)
        if self.model.W_h is None:
            parts = v @ self.model.W_c.T / self._divisor(len(v))
        else:
            whole = self.model.scores(v.sum(0) / self._divisor(len(v)))
            parts = whole - self.model.scores((v.sum(0) - v) / self._divisor(len(v) - 1))
        shares = np.zeros((len(words), len(self.classes)), np.float32)
        shares[[word in self.vectors.index for word in words]] = (parts - parts.mean(1, keepdim=True)).numpy()
        return shares

    @torch.no_grad()
    def leanings(self, limit: int) -> np.ndarray:
        """(words, classes): how each of the first `limit` words, alone, moves the scores."""
        v = self.model.V.weight[:limit]
        moved = self.model.scores(v) - self.model.scores(torch.zeros_like(v[:1]))
        return (moved - moved.mean(1, keepdim=True)).numpy()


def build_objective(
    task: Task, settings: ClassifierSettings, start: Vectors | None
) -> tuple[list[str], Objective]:
    """An untrained classifier and its words. `start` has been through `prepare_init`."""
    device = choose_device(settings.device)
    words, V = initial_embedding(task, settings, start)
    index = {word: row for row, word in enumerate(words)}
    return words, Objective(task, index, V, settings, device, 1.0 if start is None else FINE_TUNING_RATE)


def train_classifier(
    task: Task,
    settings: ClassifierSettings | None = None,
    start: Vectors | None = None,
    report: Report | None = None,
) -> Classifier:
    """Learn word vectors and a classifier together, from random vectors or from `start`."""
    settings = settings or ClassifierSettings()
    classifier_cost(task, settings, start).require_memory()
    words, objective = build_objective(task, settings, None if start is None else prepare_init(start, task))
    model, training, validation = objective.model, Curve(), Curve()
    sample = task.with_examples(CURVE_EXAMPLES, seed=0).train
    best: dict[str, torch.Tensor] = {}

    def best_epoch() -> int:
        epochs = range(len(training.loss))[1:]
        if not validation.loss:
            return len(epochs)
        return max(epochs, key=lambda i: (validation.accuracy[i], -validation.loss[i]), default=0)

    def record() -> None:
        training.add(*objective.measure(sample))
        if len(task.validation):
            validation.add(*objective.measure(task.validation))
        if best_epoch() == len(training.loss) - 1:
            best.update({name: p.detach().clone() for name, p in model.named_parameters() if p.requires_grad})

    record()
    history = fit(objective.trainer, objective.epochs, settings.lr, settings.seed, report, after_epoch=record)
    model.load_state_dict(best, strict=False)
    predicted = objective.predict(task.test)
    confusion = np.zeros((len(task.classes),) * 2, np.int64)
    np.add.at(confusion, (task.labels[task.test], predicted), 1)
    used = asdict(settings) | {"epochs": objective.epochs, "dim": model.V.embedding_dim}
    counts = task.training_text.vocabulary.counts
    counts = np.pad(counts, (0, len(words) - len(counts)))
    origin = Origin("classifier", task.name, used, objective.device, history.seconds, history.losses, counts)
    vectors = Vectors(words, model.embeddings(), replace(origin, preparation=task.corpus.preparation))
    return Classifier(
        model.cpu(), vectors, task.classes, training, validation, best_epoch(), predicted, confusion
    )
