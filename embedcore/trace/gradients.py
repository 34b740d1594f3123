"""The two losses for one prediction, with their gradients derived by hand. All float64."""

from dataclasses import dataclass

import numpy as np

EXP_LIMIT = 30.0  # scores beyond this are shifted before exp(), which overflows at 710


@dataclass(frozen=True, eq=False)
class SoftmaxTrace:
    target: int
    scores: np.ndarray  # (vocab,) u_w . v
    shift: float  # taken from every score before exp(); it cancels in the softmax
    exponents: np.ndarray  # (vocab,)
    Z: float
    probabilities: np.ndarray  # (vocab,)
    loss: float
    expected: np.ndarray  # (dim,) Σ_w P(w) u_w
    errors: np.ndarray  # (vocab,) dJ/dscore
    grad_v: np.ndarray  # (dim,)
    grad_U: np.ndarray  # (vocab, dim)


@dataclass(frozen=True, eq=False)
class SamplingTrace:
    target: int
    rows: np.ndarray  # (1 + k,) the true word, then the negatives
    scores: np.ndarray  # (1 + k,)
    sigmoids: np.ndarray  # (1 + k,) σ(score): how sure the model is that the pair is real
    losses: np.ndarray  # (1 + k,)
    loss: float
    errors: np.ndarray  # (1 + k,) dJ/dscore
    grad_v: np.ndarray
    grad_U: np.ndarray


Trace = SoftmaxTrace | SamplingTrace


def sigmoid(x: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -x))


def trace_softmax(v: np.ndarray, U: np.ndarray, o: int) -> SoftmaxTrace:
    # -- dot products
    scores = U @ v  # u_w . v_c for every word w
    # -- exponents
    shift = float(scores.max()) if abs(scores.max()) > EXP_LIMIT else 0.0
    exponents = np.exp(scores - shift)
    Z = float(exponents.sum())
    # -- probabilities
    probabilities = exponents / Z
    # -- loss
    loss = float(-(scores[o] - shift) + np.log(Z))  # J = -log P(o | c) = -u_o . v_c + log Z
    # -- centre gradient
    expected = probabilities @ U  # Σ_w P(w | c) u_w
    grad_v = expected - U[o]  # expected minus observed
    # -- outside gradients
    errors = probabilities.copy()  # P(w | c) for every word ...
    errors[o] -= 1  # ... but P(o | c) - 1 for the true one
    grad_U = np.outer(errors, v)
    # -- end
    return SoftmaxTrace(o, scores, shift, exponents, Z, probabilities, loss, expected, errors, grad_v, grad_U)


def trace_sampling(v: np.ndarray, U: np.ndarray, o: int, negatives: np.ndarray) -> SamplingTrace:
    # -- dot products
    rows = np.array([o, *negatives], dtype=np.intp)
    scores = U[rows] @ v  # 1 + k dot products, however large the vocabulary
    # -- sigmoids
    sigmoids = sigmoid(scores)
    # -- loss
    is_true = np.arange(len(rows)) == 0
    losses = np.logaddexp(0, np.where(is_true, -scores, scores))  # -log σ(u_o . v), then -log σ(-u_k . v)
    # -- centre gradient
    errors = sigmoids - is_true
    grad_v = errors @ U[rows]
    # -- outside gradients
    grad_U = np.zeros_like(U)
    np.add.at(grad_U, rows, np.outer(errors, v))  # grad_U[rows] += ... would count a repeated negative once
    # -- end
    return SamplingTrace(o, rows, scores, sigmoids, losses, float(losses.sum()), errors, grad_v, grad_U)


def errors_by_word(trace: Trace) -> np.ndarray:
    """dJ/dscore for every word. One that fills several places gets their sum."""
    if isinstance(trace, SoftmaxTrace):
        return trace.errors
    return np.bincount(trace.rows, trace.errors, len(trace.grad_U))


def trace_prediction(v: np.ndarray, U: np.ndarray, o: int, negatives: np.ndarray | None) -> Trace:
    return trace_softmax(v, U, o) if negatives is None else trace_sampling(v, U, o, negatives)
