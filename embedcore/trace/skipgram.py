"""One skip-gram window: its loss and both gradients, with every value on the way."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from embedcore.arguments import LIST, WHOLE_NUMBER, is_integer, short_repr
from embedcore.errors import InputError
from embedcore.trace.gradients import Trace, trace_prediction


@dataclass(frozen=True, eq=False)
class Step:
    """The result of `trace_skipgram`.

    Attributes:
        loss: J, summed over the outside words.
        grad_V: ∂J/∂V, (vocab, dim). Only the centre word's row can differ from zero.
        grad_U: ∂J/∂U, (vocab, dim).
        pairs: For each outside word, its scores, loss and gradients.
    """

    loss: float
    grad_V: np.ndarray
    grad_U: np.ndarray
    pairs: list[Trace]


def trace_skipgram(
    V: Any, U: Any, centre: int, outside: Iterable[int], negatives: Iterable[Iterable[int]] | None = None
) -> Step:
    """The skip-gram loss of one window and its gradients, derived by hand, in float64.

    Args:
        V: The centre vectors, (vocab, dim): an array, a tensor or nested lists.
        U: The outside vectors, of the same shape.
        centre: The centre word's row.
        outside: The rows of the outside words.
        negatives: For negative sampling, a list of noise words' rows for each outside word. None asks for
            the full softmax.

    Returns:
        A `Step`: the `loss`, and the (vocab, dim) `grad_V` and `grad_U`, each summed over the outside words.

    >>> import embedcore as ec
    >>> V = U = [[0.0, 0.0], [0.0, 0.0]]
    >>> round(ec.trace_skipgram(V, U, centre=0, outside=[1]).loss, 3)  # log 2, a coin's toss
    0.693
    """
    V, U = _table("V", V), _table("U", U)
    if V.shape != U.shape:
        raise InputError(
            "V and U must have the same shape, with a row for each word, but their shapes are {V} and {U}.",
            V=V.shape,
            U=U.shape,
        )
    WHOLE_NUMBER.require(centre=centre)
    (c,), words = _ids("centre", [centre], len(V)), _ids("outside", outside, len(V))
    drawn = [None] * len(words) if negatives is None else _drawn(negatives, len(words), len(V))
    pairs = [trace_prediction(V[c], U, int(o), noise) for o, noise in zip(words, drawn, strict=True)]
    grad_V, grad_U = np.zeros_like(V), np.zeros_like(U)
    for pair in pairs:
        grad_V[c] += pair.grad_v
        grad_U += pair.grad_U
    return Step(float(sum(pair.loss for pair in pairs)), grad_V, grad_U, pairs)


def _table(name: str, values: Any) -> np.ndarray:
    if hasattr(values, "detach"):  # a torch tensor, which may need a gradient or be on a GPU
        values = values.detach().cpu().tolist()
    try:
        given = np.asarray(list(values) if isinstance(values, Iterator) else values)
        table = given if np.iscomplexobj(given) else given.astype(np.float64)
    except (TypeError, ValueError, OverflowError, RuntimeError) as error:
        raise InputError(
            "{name} must be a matrix of numbers: {cause}", name=name, cause=str(error)
        ) from error
    if table.ndim != 2 or not table.size or np.iscomplexobj(table) or not np.isfinite(table).all():
        raise InputError(
            "{name} must be a matrix of finite real numbers, with one row for each word.", name=name
        )
    return table


def _ids(name: str, values: Any, size: int) -> np.ndarray:
    LIST.require(**{name: values})
    ids = list(values)  # an iterator can be read only once
    for word in ids:
        if not is_integer(word) or not 0 <= word < size:
            raise InputError(
                "{name} takes word ids from 0 to {last}, not {given}.",
                name=name,
                last=size - 1,
                given=int(word) if is_integer(word) else short_repr(word),
            )
    return np.array([int(word) for word in ids], dtype=np.intp)


def _drawn(negatives: Any, outside_words: int, size: int) -> list[np.ndarray]:
    LIST.require(negatives=negatives)
    lists = list(negatives)
    if len(lists) != outside_words:
        raise InputError(
            "negatives needs {needed} lists, one for each outside word, but has {given}.",
            needed=outside_words,
            given=len(lists),
        )
    return [_ids(f"negatives[{i}]", words, size) for i, words in enumerate(lists)]
