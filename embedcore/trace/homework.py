"""Marking a gradient worked by hand, and recognising the usual slips."""

from dataclasses import dataclass

import numpy as np

from embedcore.errors import InputError
from embedcore.messages import msg, msg_n
from embedcore.trace.gradients import SoftmaxTrace, Trace, errors_by_word, trace_sampling

ROUNDING_NOISE = 1e-12  # of the terms that a gradient sums, which may cancel to 0
FLIPPED = msg("The sign is flipped. That is the gradient of the log-likelihood; the loss is its negative.")
ONLY_TRUE_WORD = msg("Only the true outside word is counted. The other words are in the loss too.")
NOT_DIVIDED = msg("The exponents were not divided by Z.")
ONLY_OBSERVED = msg("Only the observed term is there. log Z has a gradient too: the expected term.")
COUNTED_ONCE = msg("A repeated negative is counted once. It counts as often as it was drawn.")
WRONG_SIGMOID = msg("A negative's weight is σ(u_k·v_c), not σ(−u_k·v_c).")
ROUNDED = msg("That is the gradient rounded too far for its size. Give more decimals.")


@dataclass(frozen=True, eq=False)
class Marking:
    wrong: np.ndarray  # bool, shaped like the answer
    slip: str | None  # the mistake that gives exactly this answer


def _slips(trace: Trace, v: np.ndarray, U: np.ndarray, of_centre: bool) -> dict[str, np.ndarray]:
    """Each usual mistake, with the gradient that it leads to."""

    def gradient(errors: np.ndarray) -> np.ndarray:
        """From dJ/dscore for every word."""
        return errors @ U if of_centre else np.outer(errors, v)

    true_word = np.eye(len(U))[trace.target]
    errors = errors_by_word(trace)
    if of_centre:
        missing = msg("The observed term is missing: add −u_o.")
        added = msg("The observed term has the wrong sign: it should be −u_o.")
    else:
        missing = msg("The observed term is missing: add −v_c in the true word's row.")
        added = msg("The observed term has the wrong sign: it should be −v_c in the true word's row.")
    slips: dict[str, np.ndarray] = {
        FLIPPED: -errors,
        missing: errors + true_word,
        added: errors + 2 * true_word,
        ONLY_TRUE_WORD: errors * true_word,
    }
    if isinstance(trace, SoftmaxTrace):
        slips[NOT_DIVIDED] = trace.exponents - true_word
        slips[ONLY_OBSERVED] = -true_word
    else:
        slips[COUNTED_ONCE] = errors_by_word(trace_sampling(v, U, trace.target, np.unique(trace.rows[1:])))
        flipped = np.where(np.arange(len(trace.rows)) == 0, trace.errors, 1 - trace.errors)
        slips[WRONG_SIGMOID] = np.bincount(trace.rows, flipped, len(U))
    return {slip: gradient(wrong) for slip, wrong in slips.items()}


def _check_shape(answer: np.ndarray, right: np.ndarray) -> None:
    if answer.shape == right.shape:
        return
    given = " × ".join(map(str, answer.shape))
    if right.ndim == 1:
        raise InputError(
            msg_n(
                "The gradient has the shape of its parameter: {count} number. Yours has {given}.",
                "The gradient has the shape of its parameter: {count} numbers. Yours has {given}.",
                len(right),
                given=given,
            )
        )
    raise InputError(
        "The gradient has the shape of its parameter, laid out like U. In words × dimensions that is "
        "{words} × {dim}, and yours is {given}.",
        words=right.shape[0],
        dim=right.shape[1],
        given=given,
    )


def mark(
    answer: np.ndarray, trace: Trace, v: np.ndarray, U: np.ndarray, of_centre: bool, tolerance: float = 0.01
) -> Marking:
    """Mark ∂J/∂v_c, or ∂J/∂U with one row a word. `tolerance` is a share of the gradient's largest entry."""
    right = trace.grad_v if of_centre else trace.grad_U
    _check_shape(answer, right)
    noise = ROUNDING_NOISE * np.abs(U if of_centre else v).max()

    def misses(gradient: np.ndarray) -> np.ndarray:
        return np.abs(answer - gradient) > tolerance * np.abs(gradient).max() + noise

    wrong = misses(right)
    if not wrong.any():
        return Marking(wrong, None)
    if any(np.array_equal(answer, right.round(decimals)) for decimals in range(12)):
        return Marking(wrong, ROUNDED)
    matches = (slip for slip, result in _slips(trace, v, U, of_centre).items() if not misses(result).any())
    return Marking(wrong, next(matches, None))
