"""Exact nearest neighbours in a large dense matrix, found through a copy at one byte a number.

A search is bound by reading the matrix, and the copy is a quarter of its size. Its rounding error has a known
bound (Cauchy–Schwarz), so the few rows that could be among the nearest are then compared exactly.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from embedcore.resources.compiling import run_kernel
from embedcore.resources.machine import cpu_count
from embedcore.vectors.scan_kernel import TILE, scan

ROW_SCALE, OFFSET = 127, 128  # a row has this length, and is stored unsigned
BLOCK_TILES = 16
THREAD_WORK = 8_000_000  # products, below which another thread costs more than it saves


class QuantisedIndex:
    def __init__(self, matrix: np.ndarray, inverse_norms: np.ndarray) -> None:
        self.matrix, self.inverse_norms = matrix.view(), inverse_norms
        self.matrix.flags.writeable = False  # one kernel for all
        count, pairs = -(-len(matrix) // TILE), -(-matrix.shape[1] // 2)
        # For each pair of dimensions, the two bytes of each of a tile's rows.
        self.tiles = np.empty((count, pairs, TILE), np.uint16)
        self.rounding = 0.0  # the greatest length of a row's error
        for tile in range(0, count, BLOCK_TILES):
            block, tiles = (
                slice(tile * TILE, (tile + BLOCK_TILES) * TILE),
                self.tiles[tile : tile + BLOCK_TILES],
            )
            whole, errors = _rounded(matrix[block] * (ROW_SCALE * inverse_norms[block, None]))
            stored = np.full((len(tiles) * TILE, 2 * pairs), OFFSET, np.uint8)
            stored[: len(whole), : whole.shape[1]] = whole + OFFSET
            tiles[:] = stored.view(np.uint16).reshape(-1, TILE, pairs).transpose(0, 2, 1)
            self.rounding = max(self.rounding, float(errors.max()))

    def search(self, units: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Each unit vector's k nearest rows and their cosines, nearest first, with ties in the rows' order.

        A zero row is never found. Places that are left over have a cosine below -1.
        """
        units = np.array(units, self.matrix.dtype, order="C")
        given = (*self._quantised(units), self.matrix, self.inverse_norms, units)

        def arguments(first: int, end: int) -> tuple:
            found = np.zeros((len(units), k), np.intp), np.full((len(units), k), -2, units.dtype)
            return self.tiles, first, end, *given, np.empty(TILE, np.int16), *found

        threads = max(min(cpu_count(), len(units) * self.matrix.size // THREAD_WORK), 1)
        ends = [len(self.tiles) * part // threads for part in range(threads + 1)]
        parts = list(map(arguments, ends, ends[1:]))
        with ThreadPoolExecutor(threads) as pool:
            others = [pool.submit(run_kernel, scan, *part) for part in parts[1:]]
            run_kernel(scan, *parts[0])
            for other in others:
                other.result()
        rows, cosines = (np.hstack([part[place] for part in parts]) for place in (-2, -1))
        best = np.argsort(-cosines, axis=1, kind="stable")[:, :k]
        return np.take_along_axis(rows, best, axis=1), np.take_along_axis(cosines, best, axis=1)

    def _quantised(self, units: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The queries as pairs of signed bytes, the product that stands for a cosine of 1, and its error."""
        padded = np.pad(units.astype(np.float64), ((0, 0), (0, units.shape[1] % 2)))
        longest_row = ROW_SCALE + self.rounding
        # Neither a pair's two products nor the whole sum may pass 16 bits. Sums on the way may wrap around.
        widest_pair = (np.abs(padded[:, ::2]) + np.abs(padded[:, 1::2])).max(axis=1)
        scales = np.minimum(126 / widest_pair.clip(1e-9), 32_700 / longest_row - np.sqrt(padded.shape[1]) / 2)
        whole, rounding = _rounded(padded * scales[:, None])
        start = (-OFFSET * whole.sum(axis=1)).astype(np.int64).astype(np.int16)  # of a sum: it undoes OFFSET
        pairs = np.column_stack([whole.astype(np.int8).view(np.int16), start])
        errors = (self.rounding + longest_row * rounding / scales) / ROW_SCALE + 1e-4
        return pairs, ROW_SCALE * scales, errors


def _rounded(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """And the length of each row's rounding error."""
    whole = np.rint(rows)
    lost = rows - whole
    return whole, np.sqrt(np.einsum("ij,ij->i", lost, lost))
