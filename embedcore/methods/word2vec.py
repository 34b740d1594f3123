"""What skip-gram and CBOW share. They train by a compiled kernel where there is one, else by autograd."""

from __future__ import annotations

import math
from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from embedcore.counts.huffman import Tree, huffman
from embedcore.errors import InputError
from embedcore.messages import msg, msg_n, option, sentences
from embedcore.methods import citations
from embedcore.methods.base import NeuralMethod, Plan
from embedcore.methods.citations import ROWWISE_ADAGRAD, about_seed, about_training
from embedcore.methods.losses import LOSS, LossCost, about_loss, loss_cost
from embedcore.training.kernel.trainer import KernelTrainer
from embedcore.training.kernel.word2vec import Kernel
from embedcore.training.loop import History, Report, Trainer, fit
from embedcore.training.sampling import Sampling
from embedcore.training.settings import OUTPUT, Spec, WindowSettings, chosen_output, setting
from embedcore.training.warm_start import TablesTrainer, WarmStart, WarmStartTrainer
from embedcore.vectors.vectors import Vectors

if TYPE_CHECKING:  # torch takes longer to load than many runs to train
    from embedcore.models.losses import Loss
    from embedcore.models.word2vec import Word2Vec
    from embedcore.training.optimisers import Optimiser
    from embedcore.training.torch_trainer import TorchTrainer

ADAGRAD_RATE = 0.15  # for the models with no kernel
SHARED_NOISE = msg("The words of a window shared their noise words, and each draw served up to four windows.")
NEGATIVES = Spec(
    msg("Negative samples"),
    msg("The number of random noise words that negative sampling draws for each true word."),
    int,
    5,
    low=1,
    high=100,
)
SUBSAMPLE = Spec(
    msg("Subsampling"),
    msg(
        "The threshold for dropping frequent words at random: the further a word's share of the text is"
        " above it, the more often the word is dropped. 0 turns subsampling off."
    ),
    float,
    1e-3,
    high=1,
    step=1e-4,
)
POSITIONAL = Spec(
    msg("Position-specific"),
    msg("Learns separate weights for each position in the context window, so that word order matters."),
    bool,
    False,
)


@dataclass(frozen=True)
class Word2VecSettings(WindowSettings):
    loss: str = setting(LOSS)
    negatives: int = setting(NEGATIVES)
    subsample: float = setting(SUBSAMPLE)
    positional: bool = setting(POSITIONAL)
    output: str = setting(OUTPUT)


S = TypeVar("S", bound=Word2VecSettings)


class Word2VecMethod(NeuralMethod[S]):
    supports_warm_start = True

    @abstractmethod
    def about_model(self, settings: S) -> str:
        """The first sentences of its methods paragraph."""

    @abstractmethod
    def model(self, plan: Plan[S], loss: Loss) -> Word2Vec:
        """The torch module. Where there is a kernel, it is the one whose gradient the kernel follows."""

    @abstractmethod
    def kernel(self, settings: S) -> Kernel: ...

    @abstractmethod
    def kernel_steps(self, settings: S, outside: float) -> float:
        """A window's work in the kernel, in pairs, if it holds `outside` words on average."""

    def softmaxes(self, settings: S) -> int:
        """How many softmaxes a window needs under the full softmax loss."""
        return 1

    def rows_for_a_word(self, plan: Plan[S]) -> int:
        """The most rows that are looked up to make one input vector."""
        return 1

    def max_row_steps(self, settings: S) -> int:
        """The most steps' worth that a row takes at once."""
        return 12

    def defaults(self, settings: S) -> dict[str, Any]:
        # Every offset has weights of its own to learn, and the near ones carry the grammar.
        window: dict[str, Any] = {"window": 2} if settings.positional else {}
        return window | ({} if self.has_kernel(settings) else {"lr": ADAGRAD_RATE})

    def build(self, plan: Plan[S], report: Report | None) -> Vectors:
        if not self.uses_kernel(plan.settings, plan.device):
            return super().build(plan, report)
        trainer = self.kernel_trainer(plan, _sampling(plan), len(plan.vocabulary))
        if plan.start:
            return self._continue_training(plan, plan.start, trainer, report)
        history = self._fit(plan, trainer, report)
        trainer.finish()
        return self.result(plan, history, trainer)

    def train_model(self, plan: Plan[S], report: Report | None = None) -> tuple[Word2Vec, Vectors]:
        model = self.untrained(plan)
        trainer = self.torch_trainer(plan, model, _sampling(plan), plan.device)
        if plan.start:
            return model, self._continue_training(plan, plan.start, trainer, report)
        return model, self.result(plan, self._fit(plan, trainer, report), model)

    def result(
        self, plan: Plan[S], history: History, learner: Word2Vec | KernelTrainer, **more: Any
    ) -> Vectors:
        return _vectors(plan, history, learner.embeddings(), learner.outside_embeddings(), **more)

    def targets(self, plan: Plan[S]) -> int | Tree:
        """The number of negatives, or the tree of a hierarchical softmax."""
        if plan.settings.loss != "hierarchical":
            return plan.settings.negatives
        if plan.settings.output != "v":
            raise InputError(
                "In hierarchical softmax, the output vectors belong to the tree's nodes, not to words. "
                "Set {setting} to v.",
                setting=option("output", msg("Vectors to keep")),
            )
        if len(plan.vocabulary) < 2:
            raise InputError("Hierarchical softmax needs two different words, and the vocabulary has one.")
        return huffman(plan.vocabulary.counts)

    def untrained(self, plan: Plan[S]) -> Word2Vec:
        from embedcore.models.losses import make_loss

        return self.model(plan, make_loss(plan.settings.loss, self.targets(plan)))

    def kernel_trainer(self, plan: Plan[S], sampling: Sampling, words: int) -> KernelTrainer:
        settings = plan.settings
        return KernelTrainer(sampling, words, settings, self.targets(plan), self.kernel(settings))

    def torch_trainer(self, plan: Plan[S], model: Word2Vec, sampling: Sampling, device: str) -> TorchTrainer:
        from embedcore.training.fused.loading import fused_step
        from embedcore.training.optimisers import DampedSGD, RowwiseAdagrad
        from embedcore.training.torch_trainer import window_trainer

        def optimiser() -> Optimiser:
            if self.has_kernel(plan.settings):  # the kernel's own steps, so that a GPU needs no other rate
                return DampedSGD(model.parameters(), self.max_row_steps(plan.settings))
            return RowwiseAdagrad(model.parameters())

        settings, negatives, fused = plan.settings, model.criterion.negatives, None
        if self.has_kernel(settings) and not settings.positional:
            fused = fused_step(model, sampling, self.targets(plan), self.max_row_steps(settings), device)
        size = fused.batch_size if fused else self.batch_size(plan, device)
        trainer = window_trainer(
            model, optimiser, sampling, settings, device, negatives=negatives, batch_size=size
        )
        return replace(trainer, fused=fused)

    def batch_size(self, plan: Plan[S], device: str) -> int:
        return plan.batch_size(self._batch_cells(plan), device)

    def memory(self, plan: Plan[S]) -> float:
        settings = plan.settings
        table, targets = 4 * len(plan.vocabulary) * (settings.dim + 8), 1 + settings.negatives
        weights = self.weight_bytes(plan, table)
        if self.has_kernel(settings):
            rows = 2 * settings.window + targets + 100  # that a thread works in, with its piece of text
            copies = 3 if settings.threads == 2 else 1  # each of two threads has its own V and U
            own = copies * weights + settings.threads * (4 * rows * settings.dim + 2000 * targets + 100_000)
        else:  # the weights, their gradients, and the optimiser's squares of those
            own = 3.5 * weights + plan.batch_bytes(self._batch_cells(plan), 5)
        if settings.loss == "hierarchical":
            own += 600 * len(plan.vocabulary)  # the paths
        if plan.start:  # it keeps the tables of the step before, and counts the new words' contexts
            own += 4 * weights + 12 * len(plan.start.earlier) * settings.dim + 60 * plan.corpus.token_count
        return own + table

    def weight_bytes(self, plan: Plan[S], table: int) -> float:
        """The bytes of all its weights, if a table with a row for each word takes `table`."""
        return table * (1 + (2 * plan.settings.window if plan.settings.positional else 1))

    def seconds(self, plan: Plan[S]) -> float:
        settings, vocabulary = plan.settings, plan.vocabulary
        windows = float(vocabulary.counts @ vocabulary.keep_probabilities(settings.subsample))
        if self.has_kernel(settings):
            length = max(windows / plan.corpus.sentence_count, 1)
            outside = 1 / (1 / (settings.window + 1) + 0.7 / length)  # short sentences cut windows short
            per_pair = (60 + settings.dim) * math.ceil(self._loss_cost(plan).targets / 6)
            per_window = self.kernel_steps(settings, outside) * per_pair / settings.threads**0.85
        else:
            per_window = self._loss_cost(plan).nanoseconds + 700_000 / self.batch_size(plan, "cpu")
            per_window /= settings.threads**0.5
        return settings.epochs * windows * per_window / 1e9

    def unused_settings(self, settings: S) -> set[str]:
        if settings.loss == "hierarchical":  # no word has a u, so the output can only be v
            return {"negatives", "output"}
        return set() if settings.loss == "negative" else {"negatives"}

    def describe(self, settings: S, device: str) -> str:
        by_kernel = self.uses_kernel(settings, device)
        if by_kernel:
            optimiser: str = msg("stochastic gradient descent")
        elif self.has_kernel(settings):
            optimiser = msg(
                "gradient descent on many windows at once (a frequent word's simultaneous updates were "
                "scaled down to about {steps} steps)",
                steps=self.max_row_steps(settings),
            )
        else:
            optimiser = ROWWISE_ADAGRAD
        outputs = {
            "v": msg("The result is the input vectors (v)."),
            "u": msg("The result is the output vectors (u)."),
            "sum": msg("The result is the sum of each word's input and output vectors (v + u)."),
        }
        return sentences(
            self.about_model(settings),
            about_loss(settings.loss, settings.negatives),
            SHARED_NOISE if by_kernel and settings.loss == "negative" else None,
            _about_windows(settings),
            about_training(settings, optimiser),
            about_seed(settings, device, by_kernel, self.repeatable_threads(settings)),
            outputs[settings.output],
        )

    def _loss_cost(self, plan: Plan[S]) -> LossCost:
        settings, slots = plan.settings, 2 * plan.settings.window
        shape = settings.dim, slots, slots if settings.positional else 1, self.softmaxes(settings)
        return loss_cost(settings.loss, plan.vocabulary.counts, settings.negatives, *shape)

    def _batch_cells(self, plan: Plan[S]) -> int:
        slots = 2 * plan.settings.window if self.has_kernel(plan.settings) else 1  # reversed, all are inputs
        return self._loss_cost(plan).cells + (self.rows_for_a_word(plan) - 1) * slots * plan.settings.dim

    def _continue_training(
        self, plan: Plan[S], start: WarmStart, trainer: TablesTrainer, report: Report | None
    ) -> Vectors:
        if plan.settings.loss == "hierarchical":  # a new tree has no use for the earlier U
            start = start.without_outside()
        warm = WarmStartTrainer(trainer, start, plan.corpus, plan.settings.window)
        return _vectors(plan, self._fit(plan, warm, report), *warm.trained())

    def _fit(self, plan: Plan[S], trainer: Trainer, report: Report | None) -> History:
        settings = plan.settings
        return fit(
            trainer, settings.epochs, settings.lr, settings.seed, report, self._loss_cost(plan).untrained
        )


def _about_windows(settings: Word2VecSettings) -> str:
    subsampling = msg(
        "Frequent words were subsampled with a threshold of {threshold} ({work}).",
        threshold=settings.subsample,
        work=citations.NEGATIVE_SAMPLING,
    )
    reach = msg_n(
        "Each window reached {count} word to each side, and never crossed sentences.",
        "Each window's reach was drawn from 1 to {count} words to each side, and never crossed sentences.",
        settings.window,
    )
    return sentences(subsampling if settings.subsample else msg("No word was subsampled."), reach)


def _sampling(plan: Plan[Word2VecSettings]) -> Sampling:
    if not plan.has_training_pair:
        raise InputError(
            "There is nothing to learn from: no sentence holds two words of the vocabulary, and windows "
            "never cross sentences. Use running text, not a list of words, or lower the minimum count."
        )
    return Sampling.of(plan.corpus, plan.vocabulary, plan.settings.window, plan.settings.subsample)


def _vectors(
    plan: Plan[Word2VecSettings], history: History, V: np.ndarray, U: np.ndarray, **more: Any
) -> Vectors:
    matrix = chosen_output(plan.settings.output, V, U)
    outside = (
        None if plan.settings.loss == "hierarchical" else U
    )  # whose rows are the tree's nodes, not words
    return plan.vectors(matrix, centre=V, outside=outside, **vars(history), **more)
