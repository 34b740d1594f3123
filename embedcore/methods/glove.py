"""GloVe as a method. `models/glove.py` defines the model."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from embedcore.counts.cooccurrence import counting_bytes, max_cells
from embedcore.messages import msg, sentences
from embedcore.methods import citations, count
from embedcore.methods.base import NeuralMethod, Plan
from embedcore.methods.citations import ROWWISE_ADAGRAD, about_seed, about_training
from embedcore.text.corpus import Corpus
from embedcore.training.kernel.glove import GloveTrainer
from embedcore.training.loop import History, Report, Trainer, fit
from embedcore.training.settings import OUTPUT, THREADS, Spec, WindowSettings, chosen_output, setting
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import Matrix

if TYPE_CHECKING:
    from embedcore.models.glove import GloVe
    from embedcore.training.torch_trainer import TorchTrainer

X_MAX = Spec(
    msg("Weighting cutoff"),
    msg(
        "GloVe's x_max. Word pairs that co-occur at least this often get the full weight in the loss, "
        "and rarer pairs get less."
    ),
    float,
    10.0,
    low=0.01,
    high=1e6,
    step=1,
)


@dataclass(frozen=True)
class GloveSettings(WindowSettings):
    x_max: float = setting(X_MAX)
    output: str = setting(OUTPUT)


def _counting(settings: GloveSettings) -> count.CountSettings:
    return count.CountSettings(settings.window, settings.min_count, weighting="harmonic")


def cells(plan: Plan[GloveSettings]) -> Matrix:
    """X, the counts that it fits. As in Stanford's program, windows close up over the rarer words."""
    corpus, as_counts = plan.corpus, cast(Plan[Any], plan)
    rare = np.flatnonzero(corpus.tokens >= len(plan.vocabulary))
    offsets = np.unique(corpus.offsets - np.searchsorted(rare, corpus.offsets))
    closed = Corpus(np.delete(corpus.tokens, rare), offsets, plan.vocabulary)
    return count.counts(
        replace(as_counts, corpus=closed, settings=_counting(plan.settings)), plan.settings.threads
    )


class GloveMethod(NeuralMethod[GloveSettings]):
    name = "glove"
    label = msg("GloVe")
    about = msg("Learns embeddings whose dot products fit the logarithms of the co-occurrence counts.")
    settings = GloveSettings
    reference = citations.GLOVE

    def defaults(self, settings: GloveSettings) -> dict[str, Any]:
        window = 10 if settings.window == 5 else settings.window  # far words count for little
        return {"window": window, "epochs": max(settings.epochs, 15), "lr": 0.3, "output": "sum"}

    def has_kernel(self, settings: GloveSettings) -> bool:
        return True

    def repeatable_threads(self, settings: GloveSettings) -> int:
        return int(THREADS.high)

    def build(self, plan: Plan[GloveSettings], report: Report | None) -> Vectors:
        if not self.uses_kernel(plan.settings, plan.device):
            return super().build(plan, report)
        settings, X = plan.settings, cells(plan)
        untrained = _untrained_loss(X)
        trainer = GloveTrainer(X, settings, settings.x_max, plan.corpus.token_count)
        del X
        return _vectors(plan, _fit(plan, trainer, untrained, report), *trainer.trained())

    def train_model(self, plan: Plan[GloveSettings], report: Report | None = None) -> tuple[GloVe, Vectors]:
        model, X = self.untrained(plan), cells(plan)
        history = _fit(plan, self.torch_trainer(plan, model, X, plan.device), _untrained_loss(X), report)
        return model, _vectors(plan, history, *model.tables())

    def untrained(self, plan: Plan[GloveSettings]) -> GloVe:
        from embedcore.models.glove import GloVe

        return GloVe(len(plan.vocabulary), plan.settings.dim, plan.settings.x_max, plan.settings.seed)

    def torch_trainer(self, plan: Plan[GloveSettings], model: GloVe, X: Matrix, device: str) -> TorchTrainer:
        from embedcore.training.torch_trainer import cell_trainer

        size = plan.batch_size(2 * plan.settings.dim, device)
        return cell_trainer(model, X, plan.settings, size, plan.corpus.token_count, device)

    def memory(self, plan: Plan[GloveSettings]) -> float:
        settings, words = plan.settings, len(plan.vocabulary)
        without_rare = 4 * plan.corpus.token_count + 8 * plan.corpus.sentence_count
        counting = without_rare + counting_bytes(plan.corpus, words, settings.window, settings.threads)
        arranged = 21 * max_cells(plan.corpus, words, settings.window) + 8 * (words / 512) ** 2
        rows_of_blocks = 40 * max_cells(plan.corpus, words, settings.window, rows=512 * settings.threads)
        tables = 4 * words * (settings.dim + 16)
        return max(counting, arranged + max(rows_of_blocks, 7 * tables)) + 100_000 * settings.threads

    def seconds(self, plan: Plan[GloveSettings]) -> float:
        settings = plan.settings
        most = max_cells(plan.corpus, len(plan.vocabulary), settings.window)
        fitting = settings.epochs * (20 + 0.3 * settings.dim) / settings.threads**0.85
        return (80 * plan.corpus.token_count * settings.window + most * (100 + fitting)) / 1e9

    def describe(self, settings: GloveSettings, device: str) -> str:
        outputs = {
            "v": msg("The result is the word vectors (w)."),
            "u": msg("The result is the context vectors (w̃)."),
            "sum": msg("The result is the sum of each word's word and context vectors (w + w̃)."),
        }
        return sentences(
            count.about_counts(_counting(settings), rare_words=None),  # stored runs differ in that
            msg(
                "Vectors of dimension {dim:,} were fitted to the logarithms of the counts with GloVe "
                "({work}), with the weight min(1, (x / {x_max:g})^0.75) for a count x.",
                dim=settings.dim,
                work=self.reference,
                x_max=settings.x_max,
            ),
            about_training(settings, ROWWISE_ADAGRAD),
            about_seed(settings, device, by_kernel=True, repeatable=self.repeatable_threads(settings)),
            outputs[settings.output],
        )


def _untrained_loss(X: Matrix) -> float:
    """A bound: no cell is further than this from a fit of 0."""
    return 1 + max(math.log(X.data.min()) ** 2, math.log(X.data.max()) ** 2)


def _fit(plan: Plan[GloveSettings], trainer: Trainer, untrained: float, report: Report | None) -> History:
    settings = plan.settings
    return fit(trainer, settings.epochs, settings.lr, settings.seed, report, untrained)


def _vectors(
    plan: Plan[GloveSettings], history: History, V: np.ndarray, U: np.ndarray, biases: np.ndarray
) -> Vectors:
    return plan.vectors(
        chosen_output(plan.settings.output, V, U), centre=V, outside=U, biases=biases, **vars(history)
    )


GLOVE = GloveMethod()
