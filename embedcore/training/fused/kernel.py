"""The kernel. Each program takes one window at a time, and adds its steps to V and U without locks.

An input vector is a weighted sum of rows of V, its bag: one outside word in skip-gram, the whole context in
CBOW, or a word's n-grams. Every row of a bag takes the input's whole step.
"""

import triton
import triton.language as tl

GROUP = tl.constexpr(8)  # targets whose rows and steps stay in the registers


@triton.jit
def _cells(
    table: tl.tensor, rows: tl.tensor, used: tl.tensor, DIM: tl.constexpr, WIDTH: tl.constexpr
) -> tuple[tl.tensor, tl.tensor]:
    columns = tl.arange(0, WIDTH)[None, :]
    return table + rows[:, None] * DIM + columns, used[:, None] & (columns < DIM)


@triton.jit
def _read(
    table: tl.tensor, rows: tl.tensor, used: tl.tensor, DIM: tl.constexpr, WIDTH: tl.constexpr
) -> tl.tensor:
    cells, mask = _cells(table, rows, used, DIM, WIDTH)
    return tl.load(cells, mask, 0.0, cache_modifier=".cg")  # the L1 cache would miss other programs' steps


@triton.jit
def _add(
    table: tl.tensor,
    damping: tl.tensor,
    rows: tl.tensor,
    used: tl.tensor,
    steps: tl.tensor,
    DIM: tl.constexpr,
    WIDTH: tl.constexpr,
) -> None:
    cells, mask = _cells(table, rows, used, DIM, WIDTH)
    tl.atomic_add(cells, tl.load(damping + rows)[:, None] * steps, mask, sem="relaxed")


@triton.jit
def _listed(
    rows: tl.tensor,
    weights: tl.tensor,
    number: tl.tensor,
    first: tl.tensor,
    COUNT: tl.constexpr,
    LENGTH: tl.constexpr,
) -> tuple[tl.tensor, tl.tensor]:
    """COUNT places of one list, with weights of 0 past its end."""
    places = first + tl.arange(0, COUNT)
    at, inside = number * LENGTH + places, places < LENGTH
    return tl.load(rows + at, inside, 0), tl.load(weights + at, inside, 0.0)


@triton.jit(do_not_specialize=["windows"])
def train_windows(
    V: tl.tensor,
    U: tl.tensor,
    V_damping: tl.tensor,
    U_damping: tl.tensor,
    inputs: tl.tensor,  # (windows, INPUTS): the number of each one's bag, or -1
    members: tl.tensor,  # (bags, BAG): rows of V
    shares: tl.tensor,  # (bags, BAG)
    targets: tl.tensor,  # (windows, TARGETS): rows of U
    signs: tl.tensor,  # (windows, TARGETS): +1 for a score to raise, -1 for one to lower; then zeros
    losses: tl.tensor,  # (programs,)
    windows: int,
    lr: float,
    DIM: tl.constexpr,
    WIDTH: tl.constexpr,  # the next power of two
    INPUTS: tl.constexpr,
    BAG: tl.constexpr,
    TARGETS: tl.constexpr,
    CHUNK: tl.constexpr,  # rows of a bag that are read at once
) -> None:
    loss = tl.zeros((GROUP,), tl.float32)
    for window in range(tl.program_id(0), windows, tl.num_programs(0)):
        for first in range(0, TARGETS, GROUP):
            if tl.load(signs + window * TARGETS + first) != 0:
                rows, sign = _listed(targets, signs, window, first, GROUP, TARGETS)
                u = _read(U, rows, sign != 0, DIM, WIDTH)
                u_steps = tl.zeros_like(u)
                for i in range(INPUTS):
                    bag = tl.load(inputs + window * INPUTS + i)
                    if bag >= 0:
                        v = tl.zeros((1, WIDTH), tl.float32)
                        for start in range(0, BAG, CHUNK):
                            own, share = _listed(members, shares, bag, start, CHUNK, BAG)
                            v += tl.sum(
                                share[:, None] * _read(V, own, share != 0, DIM, WIDTH), 0, keep_dims=True
                            )
                        x = -sign * tl.sum(u * v, 1)  # J = log(1 + e^x), and dJ/dx = σ(x)
                        small = tl.exp(-tl.abs(x))
                        loss += tl.abs(sign) * (tl.maximum(x, 0.0) + tl.log(1 + small))
                        g = (lr * sign * tl.where(x > 0, 1.0, small) / (1 + small))[:, None]
                        u_steps += g * v
                        v_step = tl.sum(g * u, 0, keep_dims=True)
                        for start in range(0, BAG, CHUNK):
                            own, share = _listed(members, shares, bag, start, CHUNK, BAG)
                            _add(V, V_damping, own, share != 0, v_step, DIM, WIDTH)
                _add(U, U_damping, rows, sign != 0, u_steps, DIM, WIDTH)
    tl.store(losses + tl.program_id(0), tl.sum(loss))
