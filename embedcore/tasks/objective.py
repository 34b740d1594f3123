"""One classification task attached to a table of word vectors: its model, its batches and its scores."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from embedcore.limits import within_memory
from embedcore.models.classifier import BagClassifier, Texts
from embedcore.tasks.adagrad import MergingAdagrad
from embedcore.tasks.encoding import Encoder, in_batches
from embedcore.tasks.settings import ClassifierSettings
from embedcore.tasks.task import Task
from embedcore.training.torch_trainer import TorchTrainer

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
        self.encode, self.rng = Encoder(task.corpus, index, device), np.random.default_rng(settings.seed)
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
        optimiser = MergingAdagrad(self.model.parameters(), rates)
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
