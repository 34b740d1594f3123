"""GloVe's kernel. The matrix is cut into square blocks, small enough for a CPU's cache.

Blocks on one diagonal share no row and no column, so any number of threads gives the same vectors.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from scipy import sparse

from embedcore.resources.compiling import inlined, load_kernel, run_kernel
from embedcore.resources.threads import in_waves
from embedcore.training.kernel.descent import aligned_zeros
from embedcore.training.kernel.simd import WIDTH, load, splat, store, totals
from embedcore.training.kernel.word2vec import prefetch_row
from embedcore.training.settings import WindowSettings

INITIAL_ACCUMULATOR = (
    1.0  # Adagrad's sums start here, or a rare word's first step would ignore its cell's weight
)
# The biases learn this much faster, as in Stanford's program. Slow ones leave frequency to the vectors.
BIAS_RATE = 5.0
BLOCK = 512  # words on a side
STEP_COST = 400_000_000  # cells × dimensions in one step
AHEAD = 4  # cells whose rows are on their way from memory
BIAS, SQUARES, BIAS_SQUARES = range(3)  # what each row has beside its vector; Adagrad sums the squares


class Table(NamedTuple):
    vectors: np.ndarray
    beside: np.ndarray


class Blocks(NamedTuple):
    """The non-zero cells, block by block, and shuffled within each."""

    starts: np.ndarray  # (blocks, blocks + 1)
    i: np.ndarray
    j: np.ndarray
    log_x: np.ndarray
    weight: np.ndarray


@inlined
def fit_cell(
    V: Table, U: Table, i: int, j: int, log_x: float, weight: float, dim: int, lr: float, sums: np.ndarray
) -> float:
    """One step of Adagrad, with one scale for each row. Returns the loss before it."""
    W, C = V.vectors, U.vectors
    dot = w_squared = c_squared = splat(0)
    for d in range(0, W.shape[1], WIDTH):
        w, c = load(W, i, d), load(C, j, d)
        dot += w * c
        w_squared += w * w
        c_squared += c * c
    store(sums, 0, 0, totals((dot, w_squared, c_squared)))
    error = sums[0, 0] + V.beside[i, BIAS] + U.beside[j, BIAS] - log_x
    g = np.float32(2) * weight * error  # dJ/db; dJ/dw is g times the other word's vector
    V.beside[i, SQUARES] += g * g * sums[0, 2] / np.float32(dim)
    U.beside[j, SQUARES] += g * g * sums[0, 1] / np.float32(dim)
    V.beside[i, BIAS_SQUARES] += g * g
    U.beside[j, BIAS_SQUARES] += g * g
    w_step = splat(lr * g / np.sqrt(V.beside[i, SQUARES]))
    c_step = splat(lr * g / np.sqrt(U.beside[j, SQUARES]))
    V.beside[i, BIAS] -= np.float32(BIAS_RATE) * lr * g / np.sqrt(V.beside[i, BIAS_SQUARES])
    U.beside[j, BIAS] -= np.float32(BIAS_RATE) * lr * g / np.sqrt(U.beside[j, BIAS_SQUARES])
    for d in range(0, W.shape[1], WIDTH):
        w, c = load(W, i, d), load(C, j, d)
        store(W, i, d, w - w_step * c)
        store(C, j, d, c - c_step * w)
    return weight * error * error


def fit_blocks(
    V: Table,
    U: Table,
    blocks: Blocks,
    diagonal: int,
    rows: np.ndarray,
    dim: int,
    lr: float,
    sums: np.ndarray,
    losses: np.ndarray,
) -> None:
    """Fit the blocks of one diagonal that lie in these rows of blocks."""
    for row in rows:
        column = (row + diagonal) % len(blocks.starts)
        loss, stop = 0.0, blocks.starts[row, column + 1]
        for cell in range(blocks.starts[row, column], stop):
            ahead = min(cell + AHEAD, stop - 1)
            prefetch_row(V.vectors, blocks.i[ahead])
            prefetch_row(U.vectors, blocks.j[ahead])
            i, j = blocks.i[cell], blocks.j[cell]
            loss += fit_cell(V, U, i, j, blocks.log_x[cell], blocks.weight[cell], dim, lr, sums)
        losses[row] += loss


def _in_blocks(
    X: sparse.csr_array, places: np.ndarray, count: int, x_max: float, rng: np.random.Generator, threads: int
) -> Blocks:
    starts = np.zeros((count, count + 1), np.int64)
    i, j = np.empty((2, X.nnz), np.int32)
    log_x, weight = np.empty((2, X.nnz), np.float32)
    sizes = np.bincount(np.arange(X.shape[0]) % count, np.diff(X.indptr)).astype(np.int64)

    def arrange(shuffled: tuple[int, np.ndarray]) -> None:
        row, order = shuffled
        cells, done = X[row::count].tocoo(), sizes[:row].sum()
        columns = (cells.col % count).astype(np.uint16)  # which NumPy sorts by radix
        order = order[np.argsort(columns[order], kind="stable")]
        starts[row] = done + np.append(0, np.bincount(columns, minlength=count).cumsum())
        own, x = slice(done, done + cells.nnz), cells.data[order]
        i[own], j[own] = places[row::count][cells.row[order]], places[cells.col[order]]
        log_x[own], weight[own] = np.log(x), np.minimum((x / x_max) ** 0.75, 1)

    list(in_waves(arrange, enumerate(map(rng.permutation, sizes)), threads))
    return Blocks(starts, i, j, log_x, weight)


class GloveTrainer:
    """Runs GloVe's kernel. The items that the loop shuffles are the diagonals of blocks."""

    device = "cpu"

    def __init__(
        self,
        X: sparse.csr_array,
        settings: WindowSettings,
        x_max: float,
        tokens: int,
    ) -> None:
        words, self.dim, self.tokens = X.shape[0], settings.dim, tokens
        self.items = count = math.ceil(words / BLOCK)
        self.items_per_step = max(STEP_COST * count // (X.nnz * max(self.dim, 32)), 1)
        rng, side = np.random.default_rng([settings.seed, 1]), math.ceil(words / count)
        # Words go to the blocks round-robin, so that each gets its share of the frequent ones.
        self.places = np.arange(words) % count * side + np.arange(words) // count
        self.V, self.U = (Table(*(aligned_zeros(count * side, n) for n in (self.dim, 3))) for _ in "VU")
        for vectors, beside in (self.V, self.U):
            vectors[self.places, : self.dim] = (rng.random((words, self.dim), np.float32) - 0.5) / self.dim
            beside[:, [SQUARES, BIAS_SQUARES]] = INITIAL_ACCUMULATOR
        self.blocks = _in_blocks(X, self.places, count, x_max, rng, settings.threads)
        self._shares = np.array_split(np.arange(count), min(settings.threads, count))
        self._sums = [aligned_zeros(1, WIDTH) for _ in self._shares]
        self._losses = np.zeros(count)  # kept by row of blocks, so that their sum ignores the threads too
        self._pool = ThreadPoolExecutor(len(self._shares))
        load_kernel(fit_blocks, *self._arguments(0, self._shares[0], self._sums[0], 0.0))

    def _arguments(self, diagonal: int, rows: np.ndarray, sums: np.ndarray, lr: float) -> tuple[object, ...]:
        return self.V, self.U, self.blocks, diagonal, rows, self.dim, np.float32(lr), sums, self._losses

    def step(self, items: np.ndarray, lr: float) -> tuple[float, float]:
        self._losses[:] = 0
        for diagonal in items.tolist():
            shares = zip(self._shares, self._sums, strict=True)
            own, *others = (self._arguments(diagonal, rows, sums, lr) for rows, sums in shares)
            running = [self._pool.submit(run_kernel, fit_blocks, *arguments) for arguments in others]
            run_kernel(fit_blocks, *own)
            for work in running:
                work.result()
        rows = np.arange(self.items)[:, None]
        return self._losses.sum(), np.diff(self.blocks.starts)[rows, (rows + items) % self.items].sum()

    def trained(self, limit: int | None = None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """w, w̃, and the biases of both."""
        places = self.places[:limit]
        V, U = (table.vectors[places, : self.dim] for table in (self.V, self.U))
        return V, U, np.stack([table.beside[places, BIAS] for table in (self.V, self.U)])

    def embeddings(self, limit: int | None = None) -> np.ndarray:
        return np.add(*self.trained(limit)[:2])
