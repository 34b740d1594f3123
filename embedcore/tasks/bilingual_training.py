"""Training vectors for two languages in one space, and finding translations with them."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from embedcore.models.bilingual import Bilingual
from embedcore.models.classifier import Texts
from embedcore.resources.limits import within_memory
from embedcore.tasks.costs import alignment_cost
from embedcore.tasks.objective import SentenceBatcher, in_batches
from embedcore.tasks.parallel import EpochMetrics, Parallel, retrieved
from embedcore.tasks.settings import CURVE_PAIRS, CURVE_POINTS, AlignSettings, require_room
from embedcore.training.device import choose_device
from embedcore.training.loop import Report, fit
from embedcore.training.optimisers import CoalescingAdagrad
from embedcore.training.torch_trainer import TorchTrainer
from embedcore.vectors.origin import Origin
from embedcore.vectors.vectors import Vectors


@dataclass(frozen=True, eq=False)
class Alignment:
    source: Vectors
    target: Vectors
    curve: list[EpochMetrics]  # the first is before training
    cosines: np.ndarray  # (held-out source sentences, held-out target sentences)

    @property
    def retrieval(self) -> float | None:
        return self.curve[-1].retrieval


def retrieval_accuracy(cosines: np.ndarray) -> float | None:
    """How often a sentence's own translation comes first. A tie among n earns 1/n, as a guess would."""
    return float(retrieved(cosines).mean()) if len(cosines) else None


def train_bilingual(
    pairs: Parallel, settings: AlignSettings | None = None, report: Report | None = None
) -> Alignment:
    """The words are those of the training pairs. Held-out pairs only ever measure."""
    settings = settings or AlignSettings()
    device = choose_device(settings.device)
    first, second = (side.select(pairs.train, pairs.name).vocabulary for side in pairs.sides)
    require_room(len(first) + len(second), settings.dim)
    alignment_cost(pairs, settings).require_memory()
    source = SentenceBatcher(pairs.sides[0], first.index, device)
    target = SentenceBatcher(
        pairs.sides[1], {word: len(first) + i for word, i in second.index.items()}, device
    )
    margin = settings.margin if settings.loss == "margin" else None
    model = Bilingual(len(first) + len(second), settings.dim, settings.seed, settings.composition, margin)
    with within_memory(device):
        model.to(device)
    counts = np.concatenate([first.counts, second.counts])
    size, epochs = settings.schedule(len(pairs.train))
    sample = np.random.default_rng(0).permutation(pairs.train)[:CURVE_PAIRS]
    curve: list[EpochMetrics] = []
    done = iter(range(epochs + 1))

    def batches(items: np.ndarray) -> Iterator[tuple[Texts, Texts]]:
        if len(items) == 1:  # it needs a distractor
            items = np.append(items, (items + 1) % len(pairs.train))
        return ((source(batch), target(batch)) for batch in in_batches(pairs.train[items], size))

    @torch.no_grad()
    def composed(encode: SentenceBatcher, sentences: np.ndarray) -> Tensor:
        return torch.cat([model.compose(part) for part in encode.in_parts(sentences)])

    def cosines() -> np.ndarray:
        e, g = (F.normalize(composed(side, pairs.test), eps=1e-30) for side in (source, target))
        return (e @ g.T).cpu().numpy()

    @torch.no_grad()
    def record() -> None:
        if (epoch := next(done)) % math.ceil(epochs / CURVE_POINTS) == 0 or epoch == epochs:
            loss = float(model.loss(source(sample), target(sample)).mean())
            norm = float(np.average(model.V.weight.norm(dim=1).cpu().numpy(), weights=counts))
            curve.append(EpochMetrics(epoch, loss, norm, retrieval_accuracy(cosines())))

    optimiser = CoalescingAdagrad(model.parameters(), decay=settings.decay)
    trainer = TorchTrainer(model, batches, optimiser, len(pairs.train), 16 * size, int(counts.sum()), device)
    record()
    history = fit(trainer, epochs, settings.lr, settings.seed, report, after_epoch=record)
    used = asdict(settings) | {"epochs": epochs}
    matrices = np.split(model.embeddings(), [len(first)])
    left, right = (
        Vectors(
            words.words,
            matrix,
            Origin(
                "bilingual",
                f"{pairs.name} ({language})",
                used,
                device,
                history.seconds,
                history.losses,
                words.counts,
                preparation=pairs.sides[0].preparation,
            ),
        )
        for words, matrix, language in zip((first, second), matrices, pairs.languages, strict=True)
    )
    return Alignment(left, right, curve, cosines())
