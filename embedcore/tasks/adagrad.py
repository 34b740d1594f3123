"""Adagrad for batches of whole sentences, in which one word may occur hundreds of times."""

from embedcore.training.optimisers import RowwiseAdagrad


class MergingAdagrad(RowwiseAdagrad):
    """Adds up a word's gradients before scaling them.

    Scaled one by one, n occurrences take √n steps, and the frequent words never settle.
    """

    def step(self, lr: float) -> None:
        for parameter in self.squares:
            if parameter.grad is not None and parameter.grad.is_sparse:
                parameter.grad = parameter.grad.coalesce()
        super().step(lr)
