"""One step as a small matrix product: n input vectors against some target rows of U, each with a sign.

Every gradient is taken before any row moves, so the step equals autograd's even when words repeat.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from embedcore.resources.compiling import inlined
from embedcore.training.kernel.simd import WIDTH, if_positive, load, splat, store, totals

GROUP = 6  # targets handled at once: their rows and gradients fill the CPU's 16 vector registers
Six = tuple[int, int, int, int, int, int]


class Scratch(NamedTuple):
    """One thread's working memory."""

    inputs: np.ndarray  # (2m, width): the caller puts the input vectors here
    copies: np.ndarray  # (targets, width): room for the target rows
    copy_rows: np.ndarray  # 0, 1, 2 ...; empty where targets never repeat, so that none is copied
    signs: np.ndarray  # (groups, WIDTH): +1 for a score to raise, -1 for one to lower, 0 for an unused lane
    steps: np.ndarray  # (2m or groups, WIDTH): scores, then -lr * dJ/dscore
    loss: np.ndarray  # (2, WIDTH): the loss is sum(loss[0]) + sum(log(loss[1]))


def aligned_zeros(rows: int, columns: int) -> np.ndarray:
    """A float32 matrix that starts on a cache line, its rows padded to whole lanes."""
    width = -(-columns // WIDTH) * WIDTH
    memory = np.zeros(rows * width + 32, np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + rows * width].reshape(rows, width)


def make_scratch(max_inputs: int, targets: int, dim: int, may_repeat: bool) -> Scratch:
    """The signs start as those of negative sampling: the true word, then the negatives."""
    signs = aligned_zeros(-(-targets // GROUP), WIDTH)
    for target in range(targets):
        signs[divmod(target, GROUP)] = -1 if target else 1
    loss = aligned_zeros(2, WIDTH)
    loss[1] = 1
    inputs, copies = aligned_zeros(max_inputs, dim), aligned_zeros(targets, dim)
    copy_rows = np.arange(targets if may_repeat else 0, dtype=np.int32)
    return Scratch(inputs, copies, copy_rows, signs, aligned_zeros(max(max_inputs, len(signs)), WIDTH), loss)


@inlined
def copy_row(source: np.ndarray, row: int, destination: np.ndarray, to: int) -> None:
    for d in range(0, source.shape[1], WIDTH):
        store(destination, to, d, load(source, row, d))


@inlined
def add_to(matrix: np.ndarray, row: int, column: int, value: Any) -> None:
    store(matrix, row, column, load(matrix, row, column) + value)


@inlined
def exp_minus(x: Any) -> Any:
    """e^-x for x ≥ 0, as a Taylor series of e^(-x/32) squared five times."""
    one = splat(1)
    y = if_positive(x - splat(20), splat(20), x) * splat(-1 / 32)
    e = one + y * (one + y * (splat(1 / 2) + y * (splat(1 / 6) + y * (splat(1 / 24) + y * splat(1 / 120)))))
    for _ in range(5):
        e = e * e
    return e


@inlined
def flush_loss(scratch: Scratch) -> float:
    """The loss since the last call. Logarithms are slow, so factors of at most 2 are multiplied up first."""
    total = 0.0
    for lane in range(GROUP):
        total += scratch.loss[0, lane] + math.log(scratch.loss[1, lane])
    store(scratch.loss, 0, 0, splat(0))
    store(scratch.loss, 1, 0, splat(1))
    return total


@inlined
def six_from(rows: np.ndarray, k: int, count: int) -> Six:
    """rows[k:k + 6]. Past `count` the last is repeated: those lanes carry zeros."""
    last = count - 1
    a, b, c = rows[k], rows[min(k + 1, last)], rows[min(k + 2, last)]
    return a, b, c, rows[min(k + 3, last)], rows[min(k + 4, last)], rows[min(k + 5, last)]


@inlined
def rows_before_update(scratch: Scratch, U: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where to read the targets' rows: from copies, if one group may move a row that the next must read."""
    if len(targets) <= GROUP or len(scratch.copy_rows) == 0:
        return U, targets
    for k in range(len(targets)):
        copy_row(U, targets[k], scratch.copies, k)
    return scratch.copies, scratch.copy_rows


@inlined
def scores(inputs: np.ndarray, i: int, U: np.ndarray, six: Six) -> Any:
    """u_k . v_i, in lane k."""
    r0, r1, r2, r3, r4, r5 = six
    s0 = s1 = s2 = s3 = s4 = s5 = splat(0)
    for d in range(0, U.shape[1], WIDTH):
        v = load(inputs, i, d)
        s0 += v * load(U, r0, d)
        s1 += v * load(U, r1, d)
        s2 += v * load(U, r2, d)
        s3 += v * load(U, r3, d)
        s4 += v * load(U, r4, d)
        s5 += v * load(U, r5, d)
    return totals((s0, s1, s2, s3, s4, s5))


@inlined
def score_gradients(scratch: Scratch, row: int, group: int, lr: float) -> None:
    """Turn a row of scores into -lr * dJ/dscore. J = log(1 + e^x) and dJ/dx = σ(x), for x = -sign * score."""
    steps, loss, sign = scratch.steps, scratch.loss, load(scratch.signs, group, 0)
    zero, one = splat(0), splat(1)
    x = zero - sign * load(steps, row, 0)
    small = exp_minus(if_positive(x, x, zero - x)) * sign * sign
    store(steps, row, 0, splat(lr) * sign * if_positive(x, one, small) / (one + small))
    add_to(loss, 0, 0, if_positive(x, x, zero))
    store(loss, 1, 0, load(loss, 1, 0) * (one + small))


@inlined
def flush_loss_if_large(scratch: Scratch) -> float:
    loss = scratch.loss
    if max(loss[1, 0], loss[1, 1], loss[1, 2], loss[1, 3], loss[1, 4], loss[1, 5]) < 2.0**26:
        return 0.0
    return flush_loss(scratch)


@inlined
def descend(
    scratch: Scratch, n: int, V: np.ndarray, rows: np.ndarray, U: np.ndarray, targets: np.ndarray, lr: float
) -> float:
    """Step `U[targets]`, and add the step of input i to `V[rows[i]]`. Returns any loss that it flushed."""
    inputs, steps, flushed = scratch.inputs, scratch.steps, 0.0
    old_U, old_rows = rows_before_update(scratch, U, targets)
    for group in range((len(targets) + GROUP - 1) // GROUP):
        r0, r1, r2, r3, r4, r5 = six = six_from(old_rows, GROUP * group, len(targets))
        for i in range(n):
            store(steps, i, 0, scores(inputs, i, old_U, six))
        for i in range(n):
            score_gradients(scratch, i, group, lr)
        flushed += flush_loss_if_large(scratch)
        t0, t1, t2, t3, t4, t5 = six_from(targets, GROUP * group, len(targets))
        for d in range(0, U.shape[1], WIDTH):  # v_i += sum_k g_ik u_k and u_k += sum_i g_ik v_i
            u0, u1, u2 = load(old_U, r0, d), load(old_U, r1, d), load(old_U, r2, d)
            u3, u4, u5 = load(old_U, r3, d), load(old_U, r4, d), load(old_U, r5, d)
            s0 = s1 = s2 = s3 = s4 = s5 = splat(0)
            for i in range(n):
                v = load(inputs, i, d)
                g0, g1, g2 = splat(steps[i, 0]), splat(steps[i, 1]), splat(steps[i, 2])
                g3, g4, g5 = splat(steps[i, 3]), splat(steps[i, 4]), splat(steps[i, 5])
                s0, s1, s2 = s0 + g0 * v, s1 + g1 * v, s2 + g2 * v
                s3, s4, s5 = s3 + g3 * v, s4 + g4 * v, s5 + g5 * v
                row = rows[i]
                store(V, row, d, load(V, row, d) + g0 * u0 + g1 * u1 + g2 * u2 + g3 * u3 + g4 * u4 + g5 * u5)
            add_to(U, t0, d, s0)
            add_to(U, t1, d, s1)
            add_to(U, t2, d, s2)
            add_to(U, t3, d, s3)
            add_to(U, t4, d, s4)
            add_to(U, t5, d, s5)
    return flushed


@inlined
def descend_one(
    scratch: Scratch, V: np.ndarray, row: int, U: np.ndarray, targets: np.ndarray, lr: float
) -> float:
    """`descend` for a single input. All its groups are weighed first, so that their long sums overlap."""
    steps, groups = scratch.steps, (len(targets) + GROUP - 1) // GROUP
    old_U, old_rows = rows_before_update(scratch, U, targets)
    for group in range(groups):
        store(
            steps, group, 0, scores(scratch.inputs, 0, old_U, six_from(old_rows, GROUP * group, len(targets)))
        )
    for group in range(groups):
        score_gradients(scratch, group, group, lr)
    for group in range(groups):
        r0, r1, r2, r3, r4, r5 = six_from(old_rows, GROUP * group, len(targets))
        t0, t1, t2, t3, t4, t5 = six_from(targets, GROUP * group, len(targets))
        g0, g1, g2 = splat(steps[group, 0]), splat(steps[group, 1]), splat(steps[group, 2])
        g3, g4, g5 = splat(steps[group, 3]), splat(steps[group, 4]), splat(steps[group, 5])
        for d in range(0, U.shape[1], WIDTH):
            v = load(scratch.inputs, 0, d)
            step = load(V, row, d) + g0 * load(old_U, r0, d) + g1 * load(old_U, r1, d)
            step = step + g2 * load(old_U, r2, d) + g3 * load(old_U, r3, d)
            store(V, row, d, step + g4 * load(old_U, r4, d) + g5 * load(old_U, r5, d))
            add_to(U, t0, d, g0 * v)
            add_to(U, t1, d, g1 * v)
            add_to(U, t2, d, g2 * v)
            add_to(U, t3, d, g3 * v)
            add_to(U, t4, d, g4 * v)
            add_to(U, t5, d, g5 * v)
    return flush_loss_if_large(scratch)
