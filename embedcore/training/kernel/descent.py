"""One step as small matrix products: n input vectors against some target rows of U.

Every gradient is taken before any row moves, so the step equals autograd's even when words repeat.
"""

from typing import NamedTuple

import numpy as np

from embedcore.resources.compiling import inlined
from embedcore.training.kernel.simd import (
    WIDTH,
    Lanes,
    Places,
    absolute,
    add_to,
    counted_from,
    if_positive,
    load,
    plus_members,
    prefetch,
    splat,
    splat_cells,
    store,
    take,
    totals,
    zeros,
)

# The targets handled at once: their rows and gradients fill the CPU's 16 vector registers.
GROUP = tuple(range(6))


class Scratch(NamedTuple):
    """One thread's working memory."""

    inputs: np.ndarray  # (inputs, width): the caller puts the input vectors here
    signs: np.ndarray  # (1, targets): +1 for a score to raise, -1 for one to lower, 0 for an unused lane
    steps: np.ndarray  # (inputs, targets): scores, then -lr * dJ/dscore
    copies: np.ndarray  # (targets, width): room for the target rows
    copy_rows: np.ndarray  # 0, 1, 2 ...; empty where targets never repeat
    loss: np.ndarray  # (1, WIDTH): its lanes add up to the loss


class Targets(NamedTuple):
    """Rows of U. Each list has `padded_targets` places, and repeats its last row to fill them."""

    rows: np.ndarray
    size: int
    next_rows: np.ndarray  # those of the next step, which are fetched from memory during this one
    next_size: int


def aligned_zeros(rows: int, columns: int) -> np.ndarray:
    """A float32 matrix that starts on a cache line, its rows padded to whole lanes."""
    width = padded(columns)
    memory = np.zeros(rows * width + 32, np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + rows * width].reshape(rows, width)


def padded(count: int) -> int:
    return -(-count // WIDTH) * WIDTH


def padded_targets(count: int) -> int:
    """Room for whole groups. The scores of a group are written as whole lanes."""
    return padded(-(-count // len(GROUP)) * len(GROUP) + WIDTH - len(GROUP))


def make_scratch(inputs: int, targets: int, dim: int, may_repeat: bool) -> Scratch:
    """The signs start as those of negative sampling: the true word, then the negatives."""
    room = padded_targets(targets)
    signs, steps, copies = aligned_zeros(1, room), aligned_zeros(inputs, room), aligned_zeros(room, dim)
    signs[0, 0], signs[0, 1:targets] = 1, -1
    copy_rows = np.arange(room * may_repeat, dtype=np.int32)
    return Scratch(aligned_zeros(inputs, dim), signs, steps, copies, copy_rows, aligned_zeros(1, WIDTH))


@inlined
def copy_row(source: np.ndarray, row: int, destination: np.ndarray, to: int) -> None:
    for d in range(0, source.shape[1], WIDTH):
        store(destination, to, d, load(source, row, d))


@inlined
def exp_minus(x: Lanes) -> Lanes:
    """e^-x for x ≥ 0, as a Taylor series of e^(-x/32) squared five times."""
    one = splat(1)
    y = if_positive(x - splat(20), splat(20), x) * splat(-1 / 32)
    e = one + y * (one + y * (splat(1 / 2) + y * (splat(1 / 6) + y * (splat(1 / 24) + y * splat(1 / 120)))))
    for _ in range(5):
        e = e * e
    return e


@inlined
def log_one_plus(x: Lanes) -> Lanes:
    """For x from 0 to 1, by a least-squares polynomial that is right to five digits."""
    high = splat(-0.20928247) + x * (splat(0.10020881) + x * splat(-0.02340821))
    return x * (splat(0.99999116) + x * (splat(-0.49933735) + x * (splat(0.32497523) + x * high)))


@inlined
def flush_loss(scratch: Scratch) -> float:
    """The loss since the last call."""
    total = 0.0
    for lane in range(WIDTH):
        total += scratch.loss[0, lane]
    store(scratch.loss, 0, 0, splat(0))
    return total


@inlined
def rows_before_update(scratch: Scratch, U: np.ndarray, targets: Targets) -> tuple[np.ndarray, np.ndarray]:
    """Where to read the targets' rows: from copies, if one group may move a row that the next must read."""
    repeats = False
    for k in range(len(GROUP), min(targets.size, len(scratch.copy_rows))):
        for earlier in range(k - k % len(GROUP)):
            repeats |= targets.rows[earlier] == targets.rows[k]
    if not repeats:
        return U, targets.rows
    for k in range(targets.size):
        copy_row(U, targets.rows[k], scratch.copies, k)
    return scratch.copies, scratch.copy_rows


@inlined
def score_gradients(scratch: Scratch, n: int, U: np.ndarray, targets: Targets, lr: float) -> None:
    """Fill `steps`. J = log(1 + e^x) and dJ/dx = σ(x), for x = -sign * score."""
    steps, zero, one, loss = scratch.steps, splat(0), splat(1), load(scratch.loss, 0, 0)
    scored = (targets.size + len(GROUP) - 1) // len(GROUP) * len(GROUP)
    for first in range(0, scored, len(GROUP)):
        rows = take(targets.rows, counted_from(first, GROUP))
        for i in range(n):
            products = zeros(GROUP)
            for d in range(0, U.shape[1], WIDTH):
                products += load(scratch.inputs, i, d) * load(U, rows, d)
            store(steps, i, first, totals(products))
    for first in range(0, scored, WIDTH):
        sign = load(scratch.signs, 0, first)
        for i in range(n):
            x = zero - sign * load(steps, i, first)
            small = exp_minus(absolute(x))
            store(steps, i, first, splat(lr) * sign * if_positive(x, one, small) / (one + small))
            loss += if_positive(x, x, zero) + absolute(sign) * log_one_plus(small)
    store(scratch.loss, 0, 0, loss)


@inlined
def fetched_with(targets: Targets, first: int) -> Places:
    """From the end of the list, as the deepest nodes of a tree are the least likely to be in the cache."""
    return take(targets.next_rows, counted_from(max(targets.next_size - first - len(GROUP), 0), GROUP))


@inlined
def descend(
    scratch: Scratch, n: int, V: np.ndarray, rows: np.ndarray, U: np.ndarray, targets: Targets, lr: float
) -> None:
    """Step the targets, and add the step of input i to `V[rows[i]]`."""
    score_gradients(scratch, n, U, targets, lr)
    old_U, old_rows = rows_before_update(scratch, U, targets)
    for first in range(0, targets.size, len(GROUP)):
        places, following = counted_from(first, GROUP), fetched_with(targets, first)
        read, written = take(old_rows, places), take(targets.rows, places)
        for i in range(n):  # v_i += sum_k g_ik u_k
            g, row = splat_cells(scratch.steps, i, places), rows[i]
            for d in range(0, U.shape[1], WIDTH):
                store(V, row, d, plus_members(load(V, row, d), g * load(old_U, read, d)))
        for d in range(0, U.shape[1], WIDTH):  # u_k += sum_i g_ik v_i
            prefetch(U, following, d)
            step = zeros(GROUP)
            for i in range(n):
                step += splat_cells(scratch.steps, i, places) * load(scratch.inputs, i, d)
            add_to(U, written, d, step)


@inlined
def descend_one(
    scratch: Scratch, V: np.ndarray, row: int, U: np.ndarray, targets: Targets, lr: float
) -> None:
    """`descend` for a single input, whose gradients stay in the registers."""
    score_gradients(scratch, 1, U, targets, lr)
    old_U, old_rows = rows_before_update(scratch, U, targets)
    for first in range(0, targets.size, len(GROUP)):
        places, following = counted_from(first, GROUP), fetched_with(targets, first)
        read, written = take(old_rows, places), take(targets.rows, places)
        g = splat_cells(scratch.steps, 0, places)
        for d in range(0, U.shape[1], WIDTH):
            prefetch(U, following, d)
            store(V, row, d, plus_members(load(V, row, d), g * load(old_U, read, d)))
            add_to(U, written, d, g * load(scratch.inputs, 0, d))
