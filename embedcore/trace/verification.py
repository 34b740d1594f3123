"""Checking a gradient: by autograd, by finite differences, and against a student's typed answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from embedcore.errors import InputError
from embedcore.messages import msg, msg_n
from embedcore.trace.gradients import SoftmaxTrace, Trace, errors_by_word, trace_prediction, trace_sampling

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


ROUNDING_NOISE = 1e-12  # of the terms that a gradient sums, which may cancel to 0
FLIPPED = msg(
    "The sign is flipped. You gave the gradient of the log-likelihood, and the loss is its negative."
)
ONLY_TRUE_WORD = msg("Only the true outside word is counted. The other words are in the loss too.")
NOT_DIVIDED = msg("The exponentials were not divided by their sum Z.")
ONLY_OBSERVED = msg("You gave only the observed term. The gradient of log Z, the expected term, is missing.")
COUNTED_ONCE = msg(
    "A repeated negative sample is counted once in your answer. It must count each time that it was sampled."
)
WRONG_SIGMOID = msg("A negative sample's weight is σ(u_k·v_c), not σ(−u_k·v_c).")
ROUNDED = msg("The answer is rounded too much. Give more decimals.")


@dataclass(frozen=True, eq=False)
class Marking:
    wrong: np.ndarray  # bool, shaped like the answer
    mistake: str | None  # the common mistake that gives exactly this answer

    @property
    def is_right(self) -> bool:
        return not self.wrong.any()


class Tolerance(NamedTuple):
    share: float  # of the largest entry
    absolute: float = 0.0  # allowed on top of that

    def misses(self, answer: np.ndarray, expected: np.ndarray) -> np.ndarray:
        return np.abs(answer - expected) > self.share * np.abs(expected).max() + self.absolute


def mark_numbers(
    answer: np.ndarray,
    right: np.ndarray,
    mistakes: Mapping[str, np.ndarray],
    tolerance: Tolerance,
    of_mistakes: Tolerance,
) -> Marking:
    """`mistakes` has the result of each usual mistake. All the arrays have one shape."""
    wrong = tolerance.misses(answer, right)
    if not wrong.any():
        return Marking(wrong, None)
    if any(np.array_equal(answer, right.round(decimals)) for decimals in range(12)):
        return Marking(wrong, ROUNDED)
    matches = (name for name, result in mistakes.items() if not of_mistakes.misses(answer, result).any())
    return Marking(wrong, next(matches, None))


def common_mistakes(
    trace: Trace, v: np.ndarray, U: np.ndarray, of_centre: bool, in_columns: bool
) -> dict[str, np.ndarray]:
    """Each usual mistake, with the gradient that it leads to."""

    def gradient(errors: np.ndarray) -> np.ndarray:
        """From dJ/dscore for every word."""
        return errors @ U if of_centre else np.outer(errors, v)

    true_word = np.eye(len(U))[trace.target]
    errors = errors_by_word(trace)
    if of_centre:
        missing = msg("The observed term is missing: add −u_o.")
        added = msg("The observed term has the wrong sign: it should be −u_o.")
    elif in_columns:
        missing = msg("The observed term is missing: add −v_c in the true word's column.")
        added = msg("The observed term has the wrong sign: it should be −v_c in the true word's column.")
    else:
        missing = msg("The observed term is missing: add −v_c in the true word's row.")
        added = msg("The observed term has the wrong sign: it should be −v_c in the true word's row.")
    mistakes: dict[str, np.ndarray] = {
        FLIPPED: -errors,
        missing: errors + true_word,
        added: errors + 2 * true_word,
        ONLY_TRUE_WORD: errors * true_word,
    }
    if isinstance(trace, SoftmaxTrace):
        mistakes[NOT_DIVIDED] = trace.exponents - true_word
        mistakes[ONLY_OBSERVED] = -true_word
    else:
        mistakes[COUNTED_ONCE] = errors_by_word(trace_sampling(v, U, trace.target, np.unique(trace.rows[1:])))
        flipped = np.where(np.arange(len(trace.rows)) == 0, trace.errors, 1 - trace.errors)
        mistakes[WRONG_SIGMOID] = np.bincount(trace.rows, flipped, len(U))
    return {mistake: gradient(wrong) for mistake, wrong in mistakes.items()}


def _check_shape(answer: np.ndarray, right: np.ndarray, in_columns: bool) -> None:
    given = " × ".join(map(str, answer.shape))
    if right.ndim == 1:
        if answer.size != right.size or answer.squeeze().ndim > 1:
            raise InputError(
                msg_n(
                    "The gradient must have the shape of v_c: {count} number. Yours is {given}.",
                    "The gradient must have the shape of v_c: {count} numbers. Yours is {given}.",
                    len(right),
                    given=given,
                )
            )
    elif answer.shape != (shape := right.T.shape if in_columns else right.shape):
        values = {"shape": " × ".join(map(str, shape)), "given": given}
        if in_columns:
            raise InputError(
                "The gradient must have the shape of U: {shape}, with a column for each word. Yours is "
                "{given}.",
                **values,
            )
        raise InputError(
            "The gradient must have the shape of U: {shape}, with a row for each word. Yours is {given}.",
            **values,
        )


def mark_gradient(
    answer: np.ndarray,
    trace: Trace,
    v: np.ndarray,
    U: np.ndarray,
    of_centre: bool,
    tolerance: float = 0.01,
    in_columns: bool = False,
) -> Marking:
    """Mark ∂J/∂v_c, given as a row or a column, or ∂J/∂U.

    `tolerance` is a share of the gradient's largest entry. `U` has a row for each word. With `in_columns`,
    the answer for ∂J/∂U has a column for each word, and the feedback speaks of columns.
    """
    right = trace.grad_v if of_centre else trace.grad_U
    _check_shape(answer, right, in_columns)
    allowed = Tolerance(tolerance, ROUNDING_NOISE * np.abs(U if of_centre else v).max())

    def as_typed(gradient: np.ndarray) -> np.ndarray:
        return (gradient.T if in_columns else gradient).reshape(answer.shape)

    mistakes = common_mistakes(trace, v, U, of_centre, in_columns)
    results = {mistake: as_typed(result) for mistake, result in mistakes.items()}
    return mark_numbers(answer, as_typed(right), results, allowed, allowed)
