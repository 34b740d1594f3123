"""Hermann and Blunsom (2014): a sentence and its translation should compose to the same vector."""

import torch
from torch import Tensor
from torch.nn import functional as F

from embedcore.models.base import WordModel, embedding
from embedcore.models.classifier import Texts


def plain_loss(e: Tensor, g: Tensor) -> Tensor:
    """J = ‖e_i - g_i‖², for each pair. All-zero vectors minimise it, and translate nothing."""
    return (e - g).square().sum(1)


def margin_loss(e: Tensor, g: Tensor, margin: float) -> Tensor:
    """J = max(0, γ + ‖e_i - g_i‖² - ‖e_i - g_j‖²), where the distractor g_j is the batch's nearest.

    A distractor drawn at random is soon too easy to teach anything.
    """
    distances = e.square().sum(1)[:, None] - 2 * e @ g.T + g.square().sum(1)  # (i, j): ‖e_i - g_j‖²
    wrong = distances.diagonal_scatter(distances.new_full((len(e),), torch.inf))
    return F.relu(margin + distances.diagonal() - wrong.min(1).values)


class Bilingual(WordModel):
    """V holds one language's words and then the other's. No word is ever told its translation."""

    def __init__(
        self, vocab: int, dim: int, seed: int = 0, composition: str = "add", margin: float | None = None
    ) -> None:
        """No `margin` means the plain loss."""
        super().__init__()
        self.composition, self.margin = composition, margin
        self.V = embedding(0.1 * torch.randn(vocab, dim, generator=torch.Generator().manual_seed(seed)))

    def compose(self, sentences: Texts) -> Tensor:
        """ADD: Σ_j t_j. BI: Σ_j tanh(t_j + t_j+1), where a zero vector follows the last word."""
        t = self.V(sentences.words)  # (tokens, dim)
        if self.composition == "add":
            return sentences.add_up(t)
        has_next = sentences.owner.diff(append=sentences.owner.new_full((1,), -1)) == 0
        return sentences.add_up(torch.tanh(t + t.roll(-1, 0) * has_next[:, None]))

    def loss(self, source: Texts, target: Texts) -> Tensor:
        e, g = self.compose(source), self.compose(target)  # (batch, dim) each
        return plain_loss(e, g) if self.margin is None else margin_loss(e, g, self.margin)

    def forward(self, batch: tuple[Texts, Texts]) -> tuple[Tensor, Tensor]:
        losses = self.loss(*batch)
        return losses.sum(), losses.new_full((), len(losses))
