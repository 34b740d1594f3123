"""One skip-gram window: its loss and both gradients, with every value on the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from embedcore.errors import InputError
from embedcore.trace.gradients import Trace, trace_prediction


@dataclass(frozen=True, eq=False)
class Step:
    loss: float
    grad_V: np.ndarray
    grad_U: np.ndarray
    pairs: list[Trace]  # one for each outside word


def trace_skipgram(
    V: Any, U: Any, centre: int, outside: Sequence[int], negatives: Sequence[Sequence[int]] | None = None
) -> Step:
    """The loss and its gradients, summed over the outside words, in float64.

    V and U have one row a word. `negatives` has one list of word ids for each outside word; None asks for
    the full softmax.
    """
    V, U = _table("V", V), _table("U", U)
    if V.shape != U.shape:
        raise InputError(f"V and U must have one shape, a row for each word, not {V.shape} and {U.shape}.")
    (c,), words = _ids("centre", [centre], len(V)), _ids("outside", outside, len(V))
    if negatives is not None and len(negatives) != len(words):
        raise InputError(
            f"negatives needs one list for each of the {len(words)} outside words, but has {len(negatives)}."
        )
    drawn = [
        None if negatives is None else _ids("negatives", negatives[i], len(V)) for i in range(len(words))
    ]
    pairs = [trace_prediction(V[c], U, int(o), noise) for o, noise in zip(words, drawn, strict=True)]
    grad_V, grad_U = np.zeros_like(V), np.zeros_like(U)
    for pair in pairs:
        grad_V[c] += pair.grad_v
        grad_U += pair.grad_U
    return Step(float(sum(pair.loss for pair in pairs)), grad_V, grad_U, pairs)


def _table(name: str, values: Any) -> np.ndarray:
    try:
        table = np.array(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a rectangle of numbers: {error}") from error
    if table.ndim != 2 or not table.size or not np.isfinite(table).all():
        raise InputError(f"{name} must be a matrix of finite numbers, with one row for each word.")
    return table


def _ids(name: str, values: Any, size: int) -> np.ndarray:
    if not np.iterable(values) or not all(isinstance(i, int | np.integer) and 0 <= i < size for i in values):
        raise InputError(
            f"{name} takes word ids from 0 to {size - 1} (in a list, but for centre), not {values!r}."
        )
    return np.array(list(values), dtype=np.intp)
