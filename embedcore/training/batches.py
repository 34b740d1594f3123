"""Batches of windows, built on the device that trains on them."""

from collections.abc import Iterator

import numpy as np
import torch

from embedcore.models.base import Windows
from embedcore.training.sampling import Sampling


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
        for batch in centres[order].split(self.size):
            around = batch[:, None] + self.shifts
            inside = around.clamp(0, len(words) - 1)
            present = (around == inside) & (groups[inside] == groups[batch, None])
            if self.shrink:
                present &= self.shifts.abs() <= 1 + self._integers(m, len(batch), 1)
            noise = self._integers(len(self.noise), len(batch), self.negatives)
            yield Windows(
                words[batch], words[inside], present, self.noise[noise].long() if self.negatives else None
            )
