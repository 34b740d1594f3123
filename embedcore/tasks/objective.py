"""Batches of a corpus's sentences, and one classification task attached to a table of word vectors."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from embedcore.models.classifier import BagClassifier, Texts
from embedcore.resources.limits import within_memory
from embedcore.tasks.settings import SCORING_TOKENS, ClassifierSettings
from embedcore.tasks.task import Task
from embedcore.text.corpus import Corpus
from embedcore.training.optimisers import CoalescingAdagrad
from embedcore.training.torch_trainer import TorchTrainer


class SentenceBatcher:
    """Makes batches of a corpus's sentences. Words that are not in `index` are dropped."""

    def __init__(self, corpus: Corpus, index: Mapping[str, int], device: str) -> None:
        rows = np.array([index.get(word, -1) for word in corpus.vocabulary.words])[corpus.tokens]
        self.rows, self.device = rows[rows >= 0], device
        self.offsets = np.concatenate([[0], np.cumsum(rows >= 0)])[corpus.offsets]
        self.lengths = np.diff(self.offsets)

    def __call__(
        self, sentences: np.ndarray, keep: float = 1, rng: np.random.Generator | None = None
    ) -> Texts:
        """With `rng`, each word is kept only with probability `keep`."""
        lengths = self.lengths[sentences]
        owner = np.repeat(np.arange(len(sentences)), lengths)
        positions = np.arange(len(owner)) + (self.offsets[sentences] - (lengths.cumsum() - lengths))[owner]
        kept = rng.random(len(owner)) < keep if rng else slice(None)
        words, owners = (torch.as_tensor(a[kept], device=self.device) for a in (self.rows[positions], owner))
        return Texts(words, owners, len(sentences))

    def in_parts(self, sentences: np.ndarray) -> Iterator[Texts]:
        """Batches of a bounded number of tokens, since long texts may stand together."""
        part = self.lengths[sentences].cumsum() // SCORING_TOKENS
        return map(self, np.split(sentences, np.flatnonzero(np.diff(part)) + 1))


def in_batches(items: np.ndarray, size: int) -> list[np.ndarray]:
    """Batches of about `size`, with no small one left over."""
    return np.array_split(items, max(round(len(items) / size), 1))


KEEP = 0.6  # each word's chance to stay in a training text, so that no one word is relied on
LAYER_RATE = 5.0  # times the words' learning rate: with few examples, the layers must do the learning


class Objective:
    def __init__(
        self,
        task: Task,
        index: Mapping[str, int],
        V: nn.Embedding,
        settings: ClassifierSettings,
        device: str,
        word_rate: float = 1.0,
    ) -> None:
        """`index` gives each word's row of V, whose learning rate is multiplied by `word_rate`."""
        self.task, self.device = task, device
        self.encode, self.rng = (
            SentenceBatcher(task.corpus, index, device),
            np.random.default_rng(settings.seed),
        )
        self.model = BagClassifier(
            V,
            len(task.classes),
            settings.hidden,
            settings.seed,
            settings.combine == "mean",
            settings.hidden_bias,
        )
        with within_memory(device):
            self.model.to(device)
        examples, tokens = len(task.train), int(self.encode.lengths[task.train].sum())
        self.batch, self.epochs = settings.schedule(examples)
        rates: dict[Tensor, float] = dict.fromkeys(self.model.parameters(), LAYER_RATE) | {
            V.weight: word_rate
        }
        optimiser = CoalescingAdagrad(self.model.parameters(), rates)
        per_step = max(min(50 * self.batch, math.ceil(100_000 * examples / max(tokens, 1))), self.batch)
        self.trainer = TorchTrainer(self.model, self._batches, optimiser, examples, per_step, tokens, device)

    def _batches(self, items: np.ndarray) -> Iterator[tuple[Texts, Tensor]]:
        for batch in in_batches(self.task.train[items], self.batch):
            yield (
                self.encode(batch, KEEP, self.rng),
                torch.as_tensor(self.task.labels[batch], device=self.device),
            )

    @torch.no_grad()
    def scores(self, examples: np.ndarray) -> Tensor:
        return torch.cat(
            [self.model.scores(self.model.bag(part)) for part in self.encode.in_parts(examples)]
        ).cpu()

    def predict(self, examples: np.ndarray) -> np.ndarray:
        return self.scores(examples).argmax(1).numpy()

    def right(self) -> np.ndarray:
        """Whether each test text gets its label."""
        return self.predict(self.task.test) == self.task.labels[self.task.test]

    def measure(self, examples: np.ndarray) -> tuple[float, float]:
        """The mean loss and the accuracy."""
        scores, labels = self.scores(examples), torch.as_tensor(self.task.labels[examples])
        return float(F.cross_entropy(scores, labels)), float((scores.argmax(1) == labels).double().mean())
