"""One update of a very small C&W scorer, read off the torch module itself."""

from dataclasses import dataclass

import numpy as np

HIDDEN = 3


@dataclass(frozen=True, eq=False)
class RankingUpdate:
    """Each pair of values is for the true window s, then the corrupted z."""

    features: np.ndarray  # (2, places, hidden) out of the convolution
    hidden: np.ndarray  # (2, hidden)
    output: np.ndarray  # (hidden,) the last layer's weights
    scores: np.ndarray
    loss: float
    grad_V: np.ndarray
    V_after: np.ndarray
    scores_after: np.ndarray
    loss_after: float


def ranking_update(
    V: np.ndarray, window: list[int | None], replacement: int, lr: float, seed: int = 0
) -> RankingUpdate:
    """`window` holds 2m + 1 word ids, None past the sentence's ends. Its centre is what is replaced."""
    import torch  # slow to import, and pages read this module for its result type

    from embedcore.models.collobert_weston import CollobertWeston

    reach = len(window) // 2
    model = CollobertWeston(len(V), V.shape[1], reach, seed, HIDDEN).double()
    model.V.weight.data = torch.tensor(V)
    model.hidden.bias.data += 0.5  # with so few units, start them all awake
    words = torch.tensor([[word or 0 for word in window]] * 2)
    words[1, reach] = replacement
    present = torch.tensor([[word is not None for word in window]] * 2)

    def hinge() -> torch.Tensor:
        return model.loss(words[:1], words[1:], present[:1]).sum()

    loss = hinge()
    loss.backward()
    with torch.no_grad():
        features, scores = model.features(words, present), model.score(words, present)
        hidden, output = model.hidden(features.flatten(1)).relu(), model.output.weight[0].clone()
        gradients: dict[torch.Tensor, torch.Tensor] = {
            p: p.grad.to_dense() for p in model.parameters() if p.grad is not None
        }
        for parameter, gradient in gradients.items():
            parameter.sub_(lr * gradient)
        before = (features.numpy(), hidden.numpy(), output.numpy(), scores.numpy(), loss.item())
        after = (model.embeddings(), model.score(words, present).numpy(), hinge().item())
        return RankingUpdate(*before, gradients[model.V.weight].numpy(), *after)
