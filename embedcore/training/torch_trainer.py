"""Trains any torch module by autograd, on any device."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from embedcore.limits import within_memory
from embedcore.models.base import WordModel
from embedcore.training.optimisers import Optimiser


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

    def step(self, items: np.ndarray, lr: float) -> tuple[float, float]:
        callers_threads = torch.get_num_threads()
        try:
            torch.set_num_threads(self.threads)
            with within_memory(self.device):
                totals = torch.zeros(2, device=self.device)
                for batch in self.batches(items):
                    totals += self.learn(batch, lr)
                loss, terms = totals.tolist()  # the only wait for a GPU
        finally:
            torch.set_num_threads(callers_threads)
        return loss, terms

    def learn(self, batch: Any, lr: float) -> torch.Tensor:
        loss, terms = self.model(batch)
        loss.backward()
        self.optimiser.step(lr)
        return torch.stack([loss.detach(), terms.to(loss.dtype)])

    def embeddings(self, limit: int | None = None) -> np.ndarray:
        return self.model.embeddings(limit)

    def tables(self) -> tuple[np.ndarray, np.ndarray]:
        """For a model that has both V and U."""
        V, U = (self.model.get_parameter(f"{name}.weight").detach().cpu().numpy().copy() for name in "VU")
        return V, U.reshape(len(V), -1, V.shape[1])

    @torch.no_grad()
    def set_tables(self, V: np.ndarray, U: np.ndarray) -> None:
        for name, rows in {"V": V, "U": U}.items():
            table = self.model.get_parameter(f"{name}.weight")
            table.copy_(torch.from_numpy(rows).reshape(table.shape))
