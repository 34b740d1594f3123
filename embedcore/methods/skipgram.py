"""Skip-gram as a method. `models/skipgram.py` defines the model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from embedcore.messages import msg, sentences
from embedcore.methods import citations
from embedcore.methods.base import Plan
from embedcore.methods.word2vec import S, Word2VecMethod, Word2VecSettings
from embedcore.training.kernel import word2vec
from embedcore.training.kernel.word2vec import Kernel

if TYPE_CHECKING:
    from embedcore.models.losses import Loss
    from embedcore.models.word2vec import Word2Vec


class SkipGramMethod(Word2VecMethod[S]):
    name = "skipgram"
    label = msg("Skip-gram")
    about = msg("Learns embeddings by predicting the context words from the centre word.")
    settings: type[Any] = Word2VecSettings
    reference = citations.WORD2VEC

    def about_model(self, settings: S) -> str:
        model = msg(
            "Vectors of dimension {dim:,} were trained with skip-gram ({work}).",
            dim=settings.dim,
            work=self.reference,
        )
        positions = msg(
            "Each offset in the window had output vectors of its own ({work}), and a word's u is their mean.",
            work=citations.POSITIONS,
        )
        return sentences(model, positions if settings.positional else None)

    def has_kernel(self, settings: S) -> bool:
        return settings.loss != "softmax"

    def kernel(self, settings: S) -> Kernel:
        return word2vec.POSITIONAL_SKIPGRAM if settings.positional else word2vec.SKIPGRAM

    def model(self, plan: Plan[S], loss: Loss) -> Word2Vec:
        from embedcore.models import skipgram

        settings, words = plan.settings, len(plan.vocabulary)
        reverse = self.has_kernel(settings)  # a softmax gains nothing: forwards, one serves the whole window
        if settings.positional:
            positional = skipgram.ReversedPositionalSkipGram if reverse else skipgram.PositionalSkipGram
            return positional(words, settings.dim, loss, settings.seed, slots=2 * settings.window)
        plain = skipgram.ReversedSkipGram if reverse else skipgram.SkipGram
        return plain(words, settings.dim, loss, settings.seed)

    def kernel_steps(self, settings: S, outside: float) -> float:
        return 3.5 * outside if settings.positional else outside

    def softmaxes(self, settings: S) -> int:
        return 2 * settings.window if settings.positional else 1


SKIPGRAM = SkipGramMethod[Word2VecSettings]()
