"""One prediction under hierarchical softmax, with its gradients derived by hand. All float64.

U has a row for each inner node of the tree, and none for a word.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.counts.huffman import Tree
from embedcore.trace.gradients import sigmoid
from embedcore.trace.lesson import State


@dataclass(frozen=True, eq=False)
class PathTrace:
    target: int
    nodes: np.ndarray  # (turns,) from the root
    signs: np.ndarray  # (turns,) +1 for a node's first branch, -1 for its second
    scores: np.ndarray  # (turns,) u_n . v
    turns: np.ndarray  # (turns,) σ(±score): the chance of the branch that leads to the target
    losses: np.ndarray  # (turns,)
    loss: float
    errors: np.ndarray  # (turns,) dJ/dscore
    grad_v: np.ndarray  # (dim,)
    grad_nodes: np.ndarray  # (turns, dim)

    @property
    def probability(self) -> float:
        return float(self.turns.prod())


def trace_path(v: np.ndarray, U: np.ndarray, tree: Tree, o: int) -> PathTrace:
    # -- path
    nodes = tree.nodes[o, : tree.lengths[o]]  # the inner nodes from the root down to o
    signs = tree.signs[o, : tree.lengths[o]]  # and which way to turn at each: +1 or -1
    # -- turns
    scores = U[nodes] @ v  # one dot product for each node, however large the vocabulary
    turns = sigmoid(signs * scores)  # the other branch gets σ(∓s) = 1 - σ(±s)
    # -- loss
    losses = np.logaddexp(0, -signs * scores)  # -log σ(±u_n . v)
    # -- input gradient
    errors = signs * (turns - 1)
    grad_v = errors @ U[nodes]
    # -- node gradients
    grad_nodes = np.outer(errors, v)
    # -- end
    return PathTrace(o, nodes, signs, scores, turns, losses, float(losses.sum()), errors, grad_v, grad_nodes)


def word_probabilities(v: np.ndarray, U: np.ndarray, tree: Tree) -> np.ndarray:
    """P(w) for every word. Nothing is divided by a sum: each node shares out what reaches it."""
    turns = sigmoid(tree.signs * (U @ v)[tree.nodes])
    return np.where(tree.signs != 0, turns, 1).prod(axis=1)


@dataclass(frozen=True, eq=False)
class PathUpdate:
    weight: float  # of each input word's vector in v
    v: np.ndarray
    trace: PathTrace
    grad_V: np.ndarray
    after: State


def path_update(
    state: State, tree: Tree, inputs: Sequence[int], o: int, combine: str, lr: float
) -> PathUpdate:
    """Skip-gram's input is its centre alone; CBOW's is the context."""
    # -- input
    weight = 1 / len(inputs) if combine == "mean" else 1.0
    v = weight * state.V[list(inputs)].sum(axis=0)
    # -- predict
    trace = trace_path(v, state.U, tree, o)
    # -- update
    grad_V = weight * np.outer(np.bincount(inputs, minlength=len(state.V)), trace.grad_v)
    V, U = state.V - lr * grad_V, state.U.copy()
    U[trace.nodes] -= lr * trace.grad_nodes  # the nodes off the path stay as they are
    # -- end
    return PathUpdate(weight, v, trace, grad_V, State(V, U))
