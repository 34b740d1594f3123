"""CBOW as a method. `models/cbow.py` defines the model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from embedcore.messages import msg, sentences
from embedcore.methods import citations
from embedcore.methods.base import Plan
from embedcore.methods.word2vec import Word2VecMethod, Word2VecSettings
from embedcore.training.kernel import word2vec
from embedcore.training.kernel.word2vec import Kernel
from embedcore.training.settings import Spec, setting

if TYPE_CHECKING:
    from embedcore.models.losses import Loss
    from embedcore.models.word2vec import Word2Vec

COMBINE = Spec(
    msg("Context pooling"),
    msg("Whether CBOW takes the mean or the sum of the context words' vectors."),
    str,
    "mean",
    choices=("mean", "sum"),
)


@dataclass(frozen=True)
class CbowSettings(Word2VecSettings):
    combine: str = setting(COMBINE)


class CbowMethod(Word2VecMethod[CbowSettings]):
    name = "cbow"
    label = msg("CBOW")
    about = msg("Learns embeddings by predicting the centre word from its context words.")
    settings = CbowSettings
    reference = citations.WORD2VEC

    def about_model(self, settings: CbowSettings) -> str:
        model = msg(
            "Vectors of dimension {dim:,} were trained with continuous bag-of-words (CBOW; {work}).",
            dim=settings.dim,
            work=self.reference,
        )
        pooling = {
            "mean": msg("It predicted each word from the mean of its context's vectors."),
            "sum": msg("It predicted each word from the sum of its context's vectors."),
        }
        positions = msg(
            "Each context vector first went through a projection for its offset in the window (after "
            "{work}).",
            work=citations.POSITIONS,
        )
        return sentences(model, pooling[settings.combine], positions if settings.positional else None)

    def defaults(self, settings: CbowSettings) -> dict[str, Any]:
        if self.has_kernel(settings) and settings.combine == "sum":
            return {"lr": 0.04 if settings.loss == "negative" else 0.025}
        if self.has_kernel(settings) and settings.loss == "negative":
            return {"lr": 0.1}
        return super().defaults(settings)

    def has_kernel(self, settings: CbowSettings) -> bool:
        return settings.loss != "softmax" and not settings.positional

    def kernel(self, settings: CbowSettings) -> Kernel:
        return {"mean": word2vec.CBOW_MEAN, "sum": word2vec.CBOW_SUM}[settings.combine]

    def model(self, plan: Plan[CbowSettings], loss: Loss) -> Word2Vec:
        from embedcore.models import cbow

        settings, words = plan.settings, len(plan.vocabulary)
        if settings.positional:
            slots = 2 * settings.window
            return cbow.PositionalCBOW(words, settings.dim, loss, slots, settings.seed, settings.combine)
        whole_step = self.has_kernel(settings) and settings.combine == "mean"
        module = cbow.WholeStepCBOW if whole_step else cbow.CBOW
        return module(words, settings.dim, loss, settings.seed, settings.combine)

    def weight_bytes(self, plan: Plan[CbowSettings], table: int) -> float:
        settings = plan.settings
        return 2 * table + (4 * 2 * settings.window * settings.dim**2 if settings.positional else 0)

    def kernel_steps(self, settings: CbowSettings, outside: float) -> float:
        return 2.5 + outside / 8

    def max_row_steps(self, settings: CbowSettings) -> int:
        return 30 if settings.combine == "mean" else 12  # the mean's steps are the smallest


CBOW = CbowMethod()
