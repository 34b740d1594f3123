"""Marking a gradient worked by hand, and recognising the usual slips."""

import re
from dataclasses import dataclass

import numpy as np

from embedcore.errors import InputError
from embedcore.trace.gradients import SamplingTrace, SoftmaxTrace, Trace, trace_sampling

MAX_CELLS = 2000
DECORATION = re.compile(
    r"\\(?:begin|end)\{\w+\}|\b(?:np\.|numpy\.|torch\.)?(?:array|tensor)\b|dtype=[\w.]+|^\s*\w+\s*="
)
ROW_END = re.compile(r"\\\\|[\n;；\]\)]")


def parse_matrix(text: str, name: str) -> np.ndarray:
    """Numbers as people type or paste them: plain rows, or Python, NumPy, MATLAB or LaTeX. 1/3 is allowed."""
    text = DECORATION.sub(" ", text.replace("−", "-"))
    if "[" in text and text.count("]") > 1:
        text = text.replace("\n", " ")  # NumPy wraps long rows
    rows = [cells for line in ROW_END.split(text) if (cells := re.findall(r"[^\s,，&\[\(]+", line))]
    if not rows:
        raise InputError(f"{name} is empty. Type numbers, with one row a line.")
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                f"{name} is not a rectangle: row 1 has {len(rows[0])} numbers, and row {i + 1} has "
                f"{len(row)}."
            )
    if len(rows) * len(rows[0]) > MAX_CELLS:
        raise InputError(f"{name} has more than {MAX_CELLS:,} numbers, which is the limit.")
    return np.array([[_number(cell, name) for cell in row] for row in rows])


def _number(cell: str, name: str) -> float:
    top, slash, bottom = cell.partition("/")
    try:
        value = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{name} holds {cell!r}, which is not a number.") from None
    if not abs(value) < 1e50:
        raise InputError(f"{name} holds {cell!r}, which is not a finite number below 1e50.")
    return value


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
    errors = _errors_by_word(trace, len(U))
    missing = "−u_o" if of_centre else "−v_c in the true word's row"
    slips = {
        "The sign is flipped. That is the gradient of the log-likelihood; the loss is its negative.": -errors,
        f"The observed term is missing: add {missing}.": errors + true_word,
        f"The observed term has the wrong sign: it should be {missing}.": errors + 2 * true_word,
        "Only the true outside word is counted. The other words are in the loss too.": errors * true_word,
    }
    if isinstance(trace, SoftmaxTrace):
        slips["The exponents were not divided by Z."] = trace.exponents - true_word
        slips["Only the observed term is there. log Z has a gradient too: the expected term."] = -true_word
    else:
        once = trace_sampling(v, U, trace.target, np.unique(trace.rows[1:]))
        slips["A repeated negative is counted once. It counts as often as it was drawn."] = _errors_by_word(
            once, len(U)
        )
        flipped = np.where(np.arange(len(trace.rows)) == 0, trace.errors, 1 - trace.errors)
        slips["A negative's weight is σ(u_k·v_c), not σ(−u_k·v_c)."] = np.bincount(
            trace.rows, flipped, len(U)
        )
    return {slip: gradient(wrong) for slip, wrong in slips.items()}


def _errors_by_word(trace: Trace, size: int) -> np.ndarray:
    return np.bincount(trace.rows, trace.errors, size) if isinstance(trace, SamplingTrace) else trace.errors


def mark(
    answer: np.ndarray, trace: Trace, v: np.ndarray, U: np.ndarray, of_centre: bool, tolerance: float = 0.01
) -> Marking:
    """Mark ∂J/∂v_c, or ∂J/∂U with one row a word."""
    right = trace.grad_v if of_centre else trace.grad_U
    if answer.shape != right.shape:
        expected = (
            f"{len(v)} numbers" if of_centre else f"{len(U)} words of {len(v)} numbers each, laid out like U"
        )
        raise InputError(
            f"The gradient has the shape of its parameter: {expected}. Yours has "
            f"{' × '.join(map(str, answer.shape))}."
        )
    wrong = np.abs(answer - right) > tolerance
    matches = (
        slip
        for slip, result in _slips(trace, v, U, of_centre).items()
        if np.abs(answer - result).max() <= tolerance
    )
    return Marking(wrong, next(matches, None) if wrong.any() else None)
