"""One CBOW update under the full softmax, with its gradients derived by hand."""

from dataclasses import dataclass

import numpy as np

from embedcore.trace.gradients import SoftmaxTrace, trace_softmax
from embedcore.trace.lesson import State


@dataclass(frozen=True, eq=False)
class CbowUpdate:
    weight: float  # of each context vector in h
    h: np.ndarray
    trace: SoftmaxTrace
    grad_V: np.ndarray
    after: State


def cbow_update(state: State, context: list[int], centre: int, combine: str, lr: float) -> CbowUpdate:
    # -- pool
    weight = 1 / len(context) if combine == "mean" else 1.0
    h = weight * state.V[context].sum(axis=0)  # a sum forgets the order of its terms
    # -- predict
    trace = trace_softmax(h, state.U, centre)  # just as skip-gram predicts from v_c
    # -- update
    grad_V = np.zeros_like(state.V)
    np.add.at(grad_V, context, weight * trace.grad_v)  # one share for each place that a word fills
    after = State(state.V - lr * grad_V, state.U - lr * trace.grad_U)
    # -- end
    return CbowUpdate(weight, h, trace, grad_V, after)
