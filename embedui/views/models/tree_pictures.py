"""The tables and arrows of a path down the tree."""

from collections.abc import Mapping, Sequence

import numpy as np

from embedcore.messages import msg
from embedcore.trace.hierarchical import PathTrace
from embedcore.trace.lesson import State
from embedui.figures.colours import GRADIENT
from embedui.figures.numbers import amount, fixed, number
from embedui.figures.plane import ORIGIN, Plane
from embedui.figures.tables import heatmap, side_by_side
from embedui.figures.text import note
from embedui.figures.trees import node_name
from embedui.stepper.stage import MAX_ROWS

TURN = "σ(±s)"


def path_columns(trace: PathTrace) -> dict[str, list]:
    return {
        msg("node"): [node_name(node) for node in trace.nodes],
        msg("branch"): [msg("upper, +") if sign > 0 else msg("lower, −") for sign in trace.signs],
        "s": list(trace.scores),
        TURN: list(trace.turns),
    }


def running_product(trace: PathTrace) -> dict[str, list]:
    return {msg("product so far"): [amount(product) for product in trace.turns.cumprod()]}


def path_hints(trace: PathTrace) -> list[str]:
    return [
        f"1 / (1 + exp({number(-sign * score)})) = {number(turn)};  −log({number(turn)}) = {number(loss)}"
        for sign, score, turn, loss in zip(trace.signs, trace.scores, trace.turns, trace.losses, strict=True)
    ]


def tables(state: State, words: Sequence[str], picked: Mapping[int, str]) -> str:
    """V by word, beside U by node. `picked` colours rows of V."""
    rows = sorted(list(dict.fromkeys([*picked, *range(len(words))]))[: MAX_ROWS + 1])
    nodes, dims = range(len(rows) - 1), [str(d + 1) for d in range(state.V.shape[1])]
    colours = {rows.index(word): colour for word, colour in picked.items()}
    cut = msg("{listed} of the {size:,} rows are shown.", listed=len(rows), size=len(words))
    return side_by_side(
        heatmap(state.V[rows], [words[row] for row in rows], dims, "V", 2, 1, colours),
        heatmap(state.U[nodes], [node_name(node) for node in nodes], dims, "U", 2, 1),
    ) + note(cut) * (len(rows) < len(words))


def input_gradient(trace: PathTrace, U: np.ndarray, colour: str) -> str:
    """The terms, laid head to tail."""
    plane = Plane()
    plane.arrow(ORIGIN, trace.grad_v, GRADIENT, msg("their sum"), dashed=True)
    corners = np.vstack([ORIGIN, np.cumsum(trace.errors[:, None] * U[trace.nodes], axis=0)])
    for i, node in enumerate(trace.nodes):
        plane.arrow(corners[i], corners[i + 1], colour, f"{fixed(trace.errors[i], 2)} u({node_name(node)})")
    return plane.svg()


def moves(
    before: State, after: State, trace: PathTrace, inputs: Mapping[int, str], colours: tuple[str, str]
) -> str:
    """`inputs` names rows of V. `colours` are theirs, and the path's."""
    plane = Plane()
    marks = [(0, word, f"v({name})") for word, name in inputs.items()]
    marks += [(1, node, f"u({node_name(node)})") for node in trace.nodes]
    for side, row, label in marks:
        plane.point(before[side][row], colours[side], label, hollow=bool(side))
        if (before[side][row] != after[side][row]).any():
            plane.arrow(before[side][row], after[side][row], GRADIENT)
    return plane.svg()
