"""Training any torch module by autograd, on any device, in batches of windows or of GloVe's cells."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy import sparse

from embedcore.models.base import WindowModel, Windows, WordModel
from embedcore.models.glove import Cells, GloVe
from embedcore.resources.limits import within_memory
from embedcore.training.kernel.glove import BIAS_RATE, INITIAL_ACCUMULATOR
from embedcore.training.optimisers import Optimiser, RowwiseAdagrad
from embedcore.training.sampling import Sampling
from embedcore.training.settings import WindowSettings


@dataclass
class TorchTrainer:
    model: WordModel  # model(batch) gives the summed loss, and the number of terms in it
    batches: Callable[[np.ndarray], Iterable[Any]]  # the batches that hold these items
    optimiser: Optimiser
    items: int
    items_per_step: int
    tokens: int
    device: str
    threads: int = 1  # on a CPU; one is repeatable
    fused: Callable[[Any, float], tuple[torch.Tensor, torch.Tensor]] | None = None  # `learn`, as one kernel

    def step(self, items: np.ndarray, lr: float) -> tuple[float, float]:
        callers_threads = torch.get_num_threads()
        try:
            torch.set_num_threads(self.threads)
            with within_memory(self.device):
                learned = [self.learn(batch, lr) for batch in self.batches(items)]
                # The only wait for a GPU.
                loss, terms = [torch.stack(own).sum().item() for own in zip(*learned, strict=True)] or (0, 0)
        finally:
            torch.set_num_threads(callers_threads)
        return loss, terms

    def learn(self, batch: Any, lr: float) -> tuple[torch.Tensor, torch.Tensor]:
        if self.fused:
            return self.fused(batch, lr)
        loss, terms = self.model(batch)
        loss.backward()
        self.optimiser.step(lr)
        return loss.detach(), terms

    def embeddings(self, limit: int | None = None) -> np.ndarray:
        return self.model.embeddings(limit)

    def tables(self) -> tuple[np.ndarray, np.ndarray]:
        """Copies of V (words, dim) and U (words, offsets, dim), for a model that has both."""
        V, U = (self.model.get_parameter(f"{name}.weight").detach().cpu().numpy().copy() for name in "VU")
        return V, U.reshape(len(V), -1, V.shape[1])

    @torch.no_grad()
    def set_tables(self, V: np.ndarray, U: np.ndarray) -> None:
        for name, rows in {"V": V, "U": U}.items():
            table = self.model.get_parameter(f"{name}.weight")
            table.copy_(torch.from_numpy(rows).reshape(table.shape))


BATCHES_AT_ONCE = 8  # are cut from the text together, as each operation is a launch on a GPU


class WindowBatches:
    """The corpus stays on the device, where it is subsampled and windowed, and negatives are drawn."""

    def __init__(
        self, sampling: Sampling, negatives: int, size: int, device: str, seed: int, shrink: bool = True
    ) -> None:
        """`shrink` draws each window's reach from 1..m."""
        corpus, m = sampling.corpus, sampling.window
        self.tokens, self.offsets, self.keep, self.noise = (
            torch.as_tensor(array, device=device)
            for array in (corpus.tokens, corpus.offsets, sampling.keep, sampling.noise)
        )
        self.piece, self.window, self.negatives, self.size = sampling.piece, m, negatives, size
        self.shrink, self.device = shrink, device
        self.shifts = torch.tensor([*range(-m, 0), *range(1, m + 1)], device=device)
        self.generator = torch.Generator(device).manual_seed(seed)

    def _integers(self, bound: int, *shape: int) -> torch.Tensor:
        return torch.randint(bound, shape, generator=self.generator, device=self.device)

    def __call__(self, pieces: np.ndarray) -> Iterator[Windows]:
        """Every window centred in these pieces, shuffled. The host waits only here, never between batches."""
        m, total = self.window, len(self.tokens)
        span = torch.arange(-m, self.piece + m, device=self.device)  # a margin, so that no window is cut
        numbers = torch.as_tensor(pieces, device=self.device)[:, None]
        positions = numbers * self.piece + span
        words = self.tokens[positions.clamp(0, total - 1)].long()
        chance = torch.rand(words.shape, generator=self.generator, device=self.device)
        kept = (chance < self.keep[words]) & (positions >= 0) & (positions < total)
        # Words share a window only within one sentence of one piece.
        groups = torch.searchsorted(self.offsets, positions, right=True) + numbers * len(self.offsets)
        is_centre = ((span >= 0) & (span < self.piece)).expand_as(kept)[kept]
        words, groups, centres = words[kept], groups[kept], is_centre.nonzero()[:, 0]
        order = torch.randperm(len(centres), generator=self.generator, device=self.device)
        if not len(centres):
            return
        for several in centres[order].split(BATCHES_AT_ONCE * self.size):
            around = several[:, None] + self.shifts
            inside = around.clamp(0, len(words) - 1)
            present = (around == inside) & (groups[inside] == groups[several, None])
            if self.shrink:
                present &= self.shifts.abs() <= 1 + self._integers(m, len(several), 1)
            noise = self.noise[self._integers(len(self.noise), len(several), self.negatives)].long()
            parts = (part.split(self.size) for part in (words[several], words[inside], present, noise))
            for centre, outside, is_in, drawn in zip(*parts, strict=True):
                yield Windows(centre, outside, is_in, drawn if self.negatives else None)


GPU_BATCHES = 64  # in one step of the loop


def window_trainer(
    model: WindowModel,
    optimiser: Callable[[], Optimiser],
    sampling: Sampling,
    settings: WindowSettings,
    device: str,
    *,
    negatives: int,
    batch_size: int,
    cpu_batches: int = 8,
    shrink: bool = True,
) -> TorchTrainer:
    """`optimiser` is called once the model is on the device."""
    with within_memory(device):
        model.to(device)
        batches = WindowBatches(sampling, negatives, batch_size, device, settings.seed, shrink)
    per_step = math.ceil(batch_size * (cpu_batches if device == "cpu" else GPU_BATCHES) / sampling.piece)
    tokens = sampling.corpus.token_count
    return TorchTrainer(
        model, batches, optimiser(), sampling.pieces, per_step, tokens, device, settings.threads
    )


def glove_optimiser(model: GloVe) -> Optimiser:
    rates: dict[torch.Tensor, float] = {model.b.weight: BIAS_RATE, model.c.weight: BIAS_RATE}
    return RowwiseAdagrad(model.parameters(), rates, initial_accumulator=INITIAL_ACCUMULATOR)


def cell_trainer(
    model: GloVe,
    X: sparse.csr_array,
    settings: WindowSettings,
    batch_size: int,
    tokens: int,
    device: str,
) -> TorchTrainer:
    """The cells are shuffled once, and cut into batches. Those are its items."""
    cells, order = X.tocoo(), np.random.default_rng([settings.seed, 1]).permutation(X.nnz)
    with within_memory(device):
        model.to(device)
        i, j = (torch.as_tensor(words[order], dtype=torch.long, device=device) for words in cells.coords)
        x = torch.as_tensor(cells.data[order], dtype=torch.float32, device=device)

    def batches(items: np.ndarray) -> Iterator[Cells]:
        for start in (items * batch_size).tolist():
            yield Cells(*(values[start : start + batch_size] for values in (i, j, x)))

    items = math.ceil(X.nnz / batch_size)
    return TorchTrainer(
        model, batches, glove_optimiser(model), items, GPU_BATCHES, tokens, device, settings.threads
    )
