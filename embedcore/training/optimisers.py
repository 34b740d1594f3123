"""Optimisers for sparse gradients: a table of words moves only in the rows that a batch used."""

from collections.abc import Iterable
from typing import Protocol

import torch
from torch import Tensor, nn

LARGE_TABLE, MOST_UNAPPLIED = 500_000, 0.01


class Optimiser(Protocol):
    def step(self, lr: float) -> None:
        """Apply the gradients, and clear them."""


class DampedSGD:
    """word2vec's plain SGD on a summed loss, made safe for large batches.

    A word that occurs n times in a batch would take n steps in one stale direction, and diverge.
    So a row takes at most `max_steps` steps' worth, in the mean direction.
    """

    def __init__(self, parameters: Iterable[nn.Parameter], max_steps: float) -> None:
        self.parameters, self.max_steps = list(parameters), max_steps

    @torch.no_grad()
    def step(self, lr: float) -> None:
        for parameter in self.parameters:
            assert parameter.grad is not None
            # Left uncoalesced: merging rows would make the host wait for a GPU.
            rows, gradients = parameter.grad._indices()[0], parameter.grad._values()
            used = gradients[:, 0].sign().abs_()  # padding has no gradient
            uses = gradients.new_zeros(len(parameter)).index_add_(0, rows, used).clamp_(min=self.max_steps)
            parameter.index_add_(0, rows, gradients / uses[rows, None], alpha=-lr * self.max_steps)
            parameter.grad = None


class RowwiseAdagrad:
    """Adagrad with one running scale for each row, so that rare words take larger steps than frequent ones.

    `rates` multiplies the learning rate of chosen parameters; `decay` shrinks whatever has a gradient.
    """

    def __init__(
        self,
        parameters: Iterable[nn.Parameter],
        rates: dict[Tensor, float] | None = None,
        decay: float = 0.0,
        initial_accumulator: float = 0.0,
    ) -> None:
        self.squares = {p: p.new_full((len(p),), initial_accumulator) for p in parameters if p.requires_grad}
        self.rates, self.decay = rates or {}, decay
        self._unapplied = dict.fromkeys(self.squares, 1.0)  # the factor of decay that each is yet to get

    @torch.no_grad()
    def step(self, lr: float) -> None:
        for parameter, squares in self.squares.items():
            gradient, rate = parameter.grad, lr * self.rates.get(parameter, 1.0)
            if gradient is None:
                continue
            if gradient.is_sparse:
                rows, values = gradient._indices()[0], gradient._values()
                squares.index_add_(0, rows, values.square().mean(1))
                parameter.index_add_(0, rows, values * (-rate * (squares[rows, None] + 1e-10).rsqrt()))
            else:
                squares += gradient.reshape(len(gradient), -1).square().mean(1)
                scale = (squares + 1e-10).rsqrt().reshape(-1, *[1] * (gradient.dim() - 1))
                parameter.addcmul_(gradient, scale, value=-rate)
            if self.decay:
                self._shrink(parameter, 1 - min(rate * self.decay, 1))
            parameter.grad = None

    def _shrink(self, parameter: nn.Parameter, factor: float) -> None:
        """A pass over a large table takes longer than a batch, so its decay is saved up."""
        self._unapplied[parameter] *= factor
        if parameter.numel() < LARGE_TABLE or self._unapplied[parameter] < 1 - MOST_UNAPPLIED:
            parameter.mul_(self._unapplied[parameter])
            self._unapplied[parameter] = 1.0


class CoalescingAdagrad(RowwiseAdagrad):
    """Adds up a word's gradients before scaling them.

    Scaled one by one, n occurrences take √n steps, and the frequent words never settle.
    """

    def step(self, lr: float) -> None:
        for parameter in self.squares:
            if parameter.grad is not None and parameter.grad.is_sparse:
                parameter.grad = parameter.grad.coalesce()
        super().step(lr)
