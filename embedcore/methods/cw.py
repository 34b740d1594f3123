"""Collobert and Weston's ranking model as a method. `models/collobert_weston.py` defines the model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.methods import citations
from embedcore.methods.base import NeuralMethod, Plan
from embedcore.methods.citations import ROWWISE_ADAGRAD, about_seed, about_training
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import Vocabulary
from embedcore.training.loop import Report, fit
from embedcore.training.sampling import Sampling
from embedcore.training.settings import WindowSettings
from embedcore.vectors.vectors import Vectors

if TYPE_CHECKING:
    from embedcore.models.collobert_weston import CollobertWeston

SCORER_RATE = 0.15  # of the words' learning rate: every window moves the scorer, but few move a given word
HIDDEN = 48  # the model's, which cannot be imported without torch
MARGIN = 1.0  # of the hinge, and so the loss of a model that knows nothing


class Ranker(NamedTuple):
    model: CollobertWeston  # on the CPU
    vectors: Vectors


class RankingMethod(NeuralMethod[WindowSettings]):
    name = "cw"
    label = msg("C&W")
    about = msg(
        "Collobert and Weston's model: a small neural network learns to score real text above "
        "text with one word replaced."
    )
    settings = WindowSettings
    ready_made = False
    reference = citations.RANKING

    def defaults(self, settings: WindowSettings) -> dict[str, Any]:
        # A window costs far more than word2vec's, so a large corpus gets fewer passes and dimensions.
        epochs = settings.epochs if settings.epochs > 25 else max(settings.epochs // 5, 1)
        return {"lr": 0.2, "window": 2, "dim": min(settings.dim, 32), "epochs": epochs}

    def memory(self, plan: Plan[WindowSettings]) -> float:
        dim, slots = plan.settings.dim, 2 * plan.settings.window
        features = 8 * 4 * HIDDEN * slots * _batch_size(plan, "cpu")
        return (
            8 * len(plan.vocabulary) * dim + 50 * HIDDEN * dim + features + plan.batch_bytes(_cells(plan), 4)
        )

    def seconds(self, plan: Plan[WindowSettings]) -> float:
        settings = plan.settings
        per_window = 2 * settings.window * (700 + 50 * settings.dim) + 900_000 / _batch_size(plan, "cpu")
        return settings.epochs * plan.vocabulary.counts.sum() * per_window / settings.threads**0.5 / 1e9

    def train_model(self, plan: Plan[WindowSettings], report: Report | None = None) -> Ranker:
        return train_ranker(plan, report)

    def describe(self, settings: WindowSettings, device: str) -> str:
        return sentences(
            msg(
                "Vectors of dimension {dim:,} were trained with a ranking model (after {work}): a small "
                "convolutional network learns to score each window, which reaches {window} to each side "
                "within a sentence, above the same window with its centre word replaced, by a hinge loss "
                "with margin {margin:g}.",
                dim=settings.dim,
                work=self.reference,
                window=settings.window,
                margin=MARGIN,
            ),
            msg("Replacements were drawn by word frequency, and no word was subsampled."),
            about_training(settings, ROWWISE_ADAGRAD),
            msg("The network's own weights learned at {share} times that rate.", share=SCORER_RATE),
            about_seed(settings, device, by_kernel=False, repeatable=1),
        )


def train_ranker(plan: Plan[WindowSettings], report: Report | None = None, corrupted: bool = True) -> Ranker:
    """Train C&W. Without `corrupted` windows it sees only real text, which shows why it needs them."""
    from embedcore.models.collobert_weston import CollobertWeston, Uncontrasted
    from embedcore.training.optimisers import RowwiseAdagrad
    from embedcore.training.torch_trainer import window_trainer

    settings, device = plan.settings, plan.device
    if len(plan.vocabulary) < 2 or not plan.has_training_pair:
        raise InputError(
            "There is nothing to rank: C&W needs two different words, and a sentence that holds two words of "
            "the vocabulary. Use running text, not a list of words, or lower the minimum count."
        )
    module = CollobertWeston if corrupted else Uncontrasted
    model = module(len(plan.vocabulary), settings.dim, settings.window, settings.seed)

    def optimiser() -> RowwiseAdagrad:
        rates: dict[Any, float] = dict.fromkeys(model.parameters(), SCORER_RATE)
        return RowwiseAdagrad(model.parameters(), rates | {model.V.weight: 1.0})

    trainer = window_trainer(
        model,
        optimiser,
        unigram_sampling(plan.corpus, plan.vocabulary, settings.window),
        settings,
        device,
        negatives=1,
        batch_size=_batch_size(plan, device),
        cpu_batches=16,
        shrink=False,
    )
    history = fit(trainer, settings.epochs, settings.lr, settings.seed, report, MARGIN)
    return Ranker(model.cpu(), plan.vectors(model.embeddings(), **vars(history)))


def unigram_sampling(corpus: Corpus, vocabulary: Vocabulary, window: int) -> Sampling:
    """No subsampling: the scorer judges word order, which thinning the text would destroy."""
    return Sampling.of(corpus, vocabulary, window, subsample=0, power=1)


def _cells(plan: Plan[WindowSettings]) -> int:
    return 6 * plan.settings.dim * 2 * plan.settings.window  # each word in three triples, of two windows


def _batch_size(plan: Plan[WindowSettings], device: str) -> int:
    return plan.batch_size(_cells(plan), device)


CW = RankingMethod()
