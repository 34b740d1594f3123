"""Skip-gram with subwords as a method. `models/subwords.py` defines the model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.methods import citations
from embedcore.methods.skipgram import SkipGramMethod
from embedcore.methods.word2vec import Word2VecSettings
from embedcore.training.loop import History
from embedcore.training.run import Run
from embedcore.training.sampling import Sampling
from embedcore.training.settings import Spec, setting
from embedcore.vectors.subwords import NgramComposition, Subwords, is_mostly_han, ngram_counts
from embedcore.vectors.vectors import Vectors

if TYPE_CHECKING:
    from embedcore.models.losses import Loss
    from embedcore.models.subwords import SubwordSkipGram
    from embedcore.training.kernel.subwords import SubwordTrainer

MIN_N = Spec(msg("Shortest n-gram"), msg("In characters, with the marks at a word's ends."), int, 3, 1, 10)
MAX_N = Spec(msg("Longest n-gram"), msg("In characters, with the marks at a word's ends."), int, 6, 1, 10)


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

    def model(self, run: Run[SubwordSettings], loss: Loss) -> SubwordSkipGram:
        from embedcore.models import subwords

        settings = run.settings
        module = subwords.ReversedSubwordSkipGram if self.has_kernel(settings) else subwords.SubwordSkipGram
        return module(_pieces(run), settings.dim, loss, settings.seed)

    def kernel_trainer(self, run: Run[SubwordSettings], sampling: Sampling, words: int) -> SubwordTrainer:
        from embedcore.training.kernel.subwords import SubwordTrainer

        return SubwordTrainer(sampling, _pieces(run), run.settings, self.targets(run))

    def result(self, run: Run[SubwordSettings], history: History, learner: Any, **more: Any) -> Vectors:
        pieces, settings = learner.pieces, run.settings
        subwords = Subwords(pieces.ngrams, pieces.rows, learner.table(), settings.min_n, settings.max_n)
        return super().result(run, history, learner, subwords=subwords)

    def weight_bytes(self, run: Run[SubwordSettings], table: int) -> float:
        # A row serves two words or more, unless it is a word's own. On real text there is one for every six.
        return table * (2 + _ngrams(run).mean() / 5)

    def memory(self, run: Run[SubwordSettings]) -> float:
        ngrams, table = _ngrams(run), 4 * len(run.vocabulary) * run.settings.dim
        padded = 0 if self.has_kernel(run.settings) else 24 * len(ngrams) * (1 + ngrams.max())
        # The n-grams are found, as strings, before the weights are made and later copied.
        weights = super().memory(run) + self.weight_bytes(run, table)
        return max(260 * ngrams.sum(), weights + 100 * ngrams.sum()) + padded

    def rows_for_a_word(self, run: Run[SubwordSettings]) -> int:
        return 1 + int(_ngrams(run).max())

    def seconds(self, run: Run[SubwordSettings]) -> float:
        ngrams, counts, settings = _ngrams(run), run.vocabulary.counts, run.settings
        kept = counts * run.vocabulary.keep_probabilities(settings.subsample)
        if self.has_kernel(settings):
            per_epoch = kept @ ngrams * (10 + 0.3 * settings.dim) / settings.threads**0.85
        else:
            per_epoch = kept.sum() * ngrams.max() * 10 * settings.dim
        return super().seconds(run) + (settings.epochs * per_epoch + 1500 * ngrams.sum()) / 1e9


def _ngrams(run: Run[SubwordSettings]) -> np.ndarray:
    return ngram_counts(run.vocabulary.words, run.settings.min_n, run.settings.max_n)


def _pieces(run: Run[SubwordSettings]) -> NgramComposition:
    settings = run.settings
    if settings.min_n > settings.max_n:
        raise InputError(
            "The shortest n-gram (min_n) is {min_n}, which is more than the longest (max_n), {max_n}.",
            min_n=settings.min_n,
            max_n=settings.max_n,
        )
    return NgramComposition.of(run.vocabulary.words, settings.min_n, settings.max_n)


FASTTEXT = SubwordMethod()
