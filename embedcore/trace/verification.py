"""Checking a gradient: by autograd, by finite differences, and against a student's typed answer."""

import re
from dataclasses import dataclass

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


MAX_CELLS = 2000
CONSTRUCTOR = re.compile(r"\b(?:np\.|numpy\.|torch\.)?(?:array|tensor)\b")
# As printed after the numbers: requires_grad=True, grad_fn=<MmBackward0>, device='cuda:0', shape=(2, 3).
KEYWORD = re.compile(r",\s*[A-Za-z_]+\s*=\s*(?:<.*>|[\w.]*\([^()]*\)|[^\s,()]+)")
SCALAR = re.compile(r"\b(?:np|numpy)\.(?:float|int)\d+\(([^()]*)\)")
HEADING = re.compile(r"\\(?:begin|end)\{\w+\}|^\s*[\w.]+\s*=|Parameter\scontaining:")
ROW_END = re.compile(r"\\\\|[\n;；\]\)]")


def parse_matrix(text: str, name: str) -> np.ndarray:
    """Plain rows, or Python, NumPy, PyTorch, MATLAB or LaTeX. 1/3 is allowed."""
    is_printed = bool(CONSTRUCTOR.search(text)) or text.count("]") > 1
    text = SCALAR.sub(r"\1", text.replace("−", "-"))
    for decoration in (KEYWORD, HEADING, CONSTRUCTOR):
        text = decoration.sub(" ", text)
    if is_printed and "[" in text:
        text = text.replace("\n", " ")  # NumPy and torch wrap long rows
    rows = [cells for line in ROW_END.split(text) if (cells := re.findall(r"[^\s,，&\[\(]+", line))]
    if not rows:
        raise InputError("{name} is empty. Type numbers, with one row a line.", name=name)
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                msg_n(
                    "{name} is not a rectangle: row 1 has {count} number, and row {row} has {other}.",
                    "{name} is not a rectangle: row 1 has {count} numbers, and row {row} has {other}.",
                    len(rows[0]),
                    name=name,
                    row=i + 1,
                    other=len(row),
                )
            )
    if len(rows) * len(rows[0]) > MAX_CELLS:
        raise InputError(
            "{name} has more than {limit:,} numbers, which is the limit.", name=name, limit=MAX_CELLS
        )
    return np.array([[_number(cell, name) for cell in row] for row in rows])


def _number(cell: str, name: str) -> float:
    top, slash, bottom = cell.partition("/")
    try:
        value = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        raise InputError("{name} holds {cell!r}, which is not a number.", name=name, cell=cell) from None
    if not abs(value) < 1e50:
        raise InputError(
            "{name} holds {cell!r}, which is not a finite number below 1e50.", name=name, cell=cell
        )
    return value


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


def _common_mistakes(trace: Trace, v: np.ndarray, U: np.ndarray, of_centre: bool) -> dict[str, np.ndarray]:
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


def mark_gradient(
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
    matches = (
        slip for slip, result in _common_mistakes(trace, v, U, of_centre).items() if not misses(result).any()
    )
    return Marking(wrong, next(matches, None))
