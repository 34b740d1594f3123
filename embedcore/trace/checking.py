"""The gradient three ways: by hand, by autograd through the torch module, and by finite differences."""

from dataclasses import dataclass

import numpy as np

from embedcore.trace.gradients import trace_prediction

STEP = 1e-5


@dataclass(frozen=True, eq=False)
class Gradients:
    v: np.ndarray  # ∂J/∂v_c
    U: np.ndarray  # ∂J/∂u_w, for the rows asked for

    def flat(self) -> np.ndarray:
        return np.concatenate([self.v, self.U.ravel()])


def by_autograd(
    v: np.ndarray, U: np.ndarray, o: int, negatives: np.ndarray | None, rows: list[int]
) -> Gradients:
    import torch  # slow to import, and the rest of the step-through does without it

    from embedcore.models.losses import NegativeSampling, Softmax
    from embedcore.models.skipgram import SkipGram

    model = SkipGram(
        len(U), len(v), Softmax() if negatives is None else NegativeSampling(len(negatives))
    ).double()
    model.V.weight.data[0], model.U.weight.data[:] = torch.tensor(v), torch.tensor(U)
    model.loss(
        torch.tensor(0), torch.tensor([o]), None if negatives is None else torch.tensor(negatives)
    ).backward()
    assert model.V.weight.grad is not None and model.U.weight.grad is not None
    return Gradients(model.V.weight.grad.to_dense()[0].numpy(), model.U.weight.grad.to_dense()[rows].numpy())


def by_differences(
    v: np.ndarray, U: np.ndarray, o: int, negatives: np.ndarray | None, rows: list[int]
) -> Gradients:
    """(J(θ + h) - J(θ - h)) / 2h, nudging one number at a time."""
    v, U = v.copy(), U.copy()

    def slope(vector: np.ndarray, d: int) -> float:
        original, losses = vector[d], []
        for nudge in (STEP, -STEP):
            vector[d] = original + nudge
            losses.append(trace_prediction(v, U, o, negatives).loss)
        vector[d] = original
        return (losses[0] - losses[1]) / (2 * STEP)

    slopes = np.array(
        [[slope(vector, d) for d in range(len(v))] for vector in (v, *(U[row] for row in rows))]
    )
    return Gradients(slopes[0], slopes[1:])
