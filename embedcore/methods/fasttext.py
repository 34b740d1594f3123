"""Skip-gram with subwords as a method. `models/subwords.py` defines the model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from embedcore.errors import InputError
from embedcore.messages import msg, option
from embedcore.methods import citations
from embedcore.methods.base import Plan
from embedcore.methods.skipgram import SkipGramMethod
from embedcore.methods.word2vec import Word2VecSettings
from embedcore.training.kernel.subwords import SubwordTrainer
from embedcore.training.loop import History
from embedcore.training.sampling import Sampling
from embedcore.training.settings import Spec, setting
from embedcore.vectors.subwords import NgramComposition, Subwords, is_mostly_han, ngram_counts
from embedcore.vectors.vectors import Vectors

if TYPE_CHECKING:
    from embedcore.models.losses import Loss
    from embedcore.models.subwords import SubwordSkipGram

MIN_N = Spec(
    msg("Shortest n-gram"),
    msg("The length in characters, counting the boundary marks at the start and end of a word."),
    int,
    3,
    1,
    10,
)
MAX_N = Spec(
    msg("Longest n-gram"),
    msg("The length in characters, counting the boundary marks at the start and end of a word."),
    int,
    6,
    1,
    10,
)


@dataclass(frozen=True)
class SubwordSettings(Word2VecSettings):
    # No settings here: only v is built from n-grams.
    positional: ClassVar[bool] = False  # type: ignore[misc]
    output: ClassVar[str] = "v"  # type: ignore[misc]
    min_n: int = setting(MIN_N)
    max_n: int = setting(MAX_N)


class SubwordMethod(SkipGramMethod[SubwordSettings]):
    name = "fasttext"
    label = msg("Subwords (fastText)")
    about = msg("Skip-gram, with each word built from its character n-grams, so unseen words have vectors.")
    settings = SubwordSettings
    reference = citations.SUBWORDS
    supports_warm_start = False

    def about_model(self, settings: SubwordSettings) -> str:
        return msg(
            "Vectors of dimension {dim:,} were trained with skip-gram and subwords ({work}): a word's input "
            "vector was the mean of its own and those of its character n-grams of length {min_n} to {max_n}. "
            "N-grams were not hashed, and those found in the very same words shared one vector.",
            dim=settings.dim,
            work=self.reference,
            min_n=settings.min_n,
            max_n=settings.max_n,
        )

    def vocabulary_defaults(self, words: list[str], given: dict[str, Any]) -> dict[str, Any]:
        shortest, longest = (1, 2) if is_mostly_han(words) else (MIN_N.default, MAX_N.default)
        shortest = min(shortest, given.get("max_n", shortest))
        return {"min_n": shortest, "max_n": max(longest, given.get("min_n", longest))}

    def defaults(self, settings: SubwordSettings) -> dict[str, Any]:
        return {"lr": 0.06} if self.has_kernel(settings) else super().defaults(settings)

    def model(self, plan: Plan[SubwordSettings], loss: Loss) -> SubwordSkipGram:
        from embedcore.models import subwords

        settings = plan.settings
        module = subwords.ReversedSubwordSkipGram if self.has_kernel(settings) else subwords.SubwordSkipGram
        return module(_pieces(plan), settings.dim, loss, settings.seed)

    def kernel_trainer(self, plan: Plan[SubwordSettings], sampling: Sampling, words: int) -> SubwordTrainer:
        return SubwordTrainer(sampling, _pieces(plan), plan.settings, self.targets(plan))

    def result(self, plan: Plan[SubwordSettings], history: History, learner: Any, **more: Any) -> Vectors:
        pieces, settings = learner.pieces, plan.settings
        subwords = Subwords(pieces.ngrams, pieces.rows, learner.table(), settings.min_n, settings.max_n)
        return super().result(plan, history, learner, subwords=subwords)

    def weight_bytes(self, plan: Plan[SubwordSettings], table: int) -> float:
        # A row serves two words or more, unless it is a word's own. On real text there is one for every six.
        return table * (2 + _ngrams(plan).mean() / 5)

    def memory(self, plan: Plan[SubwordSettings]) -> float:
        ngrams, table = _ngrams(plan), 4 * len(plan.vocabulary) * plan.settings.dim
        padded = 0 if self.has_kernel(plan.settings) else 24 * len(ngrams) * (1 + ngrams.max())
        # The n-grams are found, as strings, before the weights are made and later copied.
        weights = super().memory(plan) + self.weight_bytes(plan, table)
        return max(260 * ngrams.sum(), weights + 100 * ngrams.sum()) + padded

    def rows_for_a_word(self, plan: Plan[SubwordSettings]) -> int:
        return 1 + int(_ngrams(plan).max())

    def seconds(self, plan: Plan[SubwordSettings]) -> float:
        ngrams, counts, settings = _ngrams(plan), plan.vocabulary.counts, plan.settings
        kept = counts * plan.vocabulary.keep_probabilities(settings.subsample)
        if self.has_kernel(settings):
            per_epoch = kept @ ngrams * (10 + 0.3 * settings.dim) / settings.threads**0.85
        else:
            per_epoch = kept.sum() * ngrams.max() * 10 * settings.dim
        return super().seconds(plan) + (settings.epochs * per_epoch + 1500 * ngrams.sum()) / 1e9


def _ngrams(plan: Plan[SubwordSettings]) -> np.ndarray:
    return ngram_counts(plan.vocabulary.words, plan.settings.min_n, plan.settings.max_n)


def _pieces(plan: Plan[SubwordSettings]) -> NgramComposition:
    settings = plan.settings
    if settings.min_n > settings.max_n:
        raise InputError(
            "The shortest n-gram, {min_n}, is longer than the longest, {max_n}. Lower {shortest}, or "
            "raise {longest}.",
            min_n=settings.min_n,
            max_n=settings.max_n,
            shortest=option("min_n", msg("Shortest n-gram")),
            longest=option("max_n", msg("Longest n-gram")),
        )
    return NgramComposition.of(plan.vocabulary.words, settings.min_n, settings.max_n)


FASTTEXT = SubwordMethod()
