"""The compiled loop of quantised_index.py."""

import numpy as np

from embedcore.resources.compiling import LOWERINGS, reassociated

LOWERINGS.append("embedcore.vectors.scan_lowering")
TILE = 64  # rows


def score_tile(tiles: np.ndarray, tile: int, pairs: np.ndarray, query: int, out: np.ndarray) -> int:
    """Writes the query's integer products with the tile's rows to `out`, and returns the highest.

    `scan_lowering.py` gives the compiler the instructions for it.
    """
    rows, signed = tiles[tile].view(np.uint8).reshape(-1, TILE, 2), pairs[query, :-1].view(np.int8)
    out[:] = np.einsum("prb,pb->r", rows, signed.reshape(-1, 2), dtype=np.int16) + pairs[query, -1]
    return out.max()


@reassociated
def _dot(matrix: np.ndarray, row: int, units: np.ndarray, query: int) -> float:
    total = units.dtype.type(0)
    for column in range(matrix.shape[1]):
        total += matrix[row, column] * units[query, column]
    return total


def scan(
    tiles: np.ndarray,
    first: int,
    end: int,
    pairs: np.ndarray,
    scales: np.ndarray,
    errors: np.ndarray,
    matrix: np.ndarray,
    inverse_norms: np.ndarray,
    units: np.ndarray,
    products: np.ndarray,
    rows: np.ndarray,
    cosines: np.ndarray,
) -> None:
    """Keep each query's best `rows` of these tiles, sorted by their `cosines`, which start below -1.

    A product divided by the query's scale is a cosine to within its error. Only a row that may then be among
    the best is compared exactly.
    """
    last = rows.shape[1] - 1
    for tile in range(first, end):
        for query in range(len(units)):
            least = (cosines[query, last] - errors[query]) * scales[query]
            if score_tile(tiles, tile, pairs, query, products) < least:
                continue
            for row in range(tile * TILE, min((tile + 1) * TILE, len(matrix))):
                if products[row - tile * TILE] < least or not inverse_norms[row]:
                    continue
                cosine, place = _dot(matrix, row, units, query) * inverse_norms[row], last
                if cosine > cosines[query, last]:
                    while place and cosines[query, place - 1] < cosine:
                        rows[query, place] = rows[query, place - 1]
                        cosines[query, place] = cosines[query, place - 1]
                        place -= 1
                    rows[query, place], cosines[query, place] = row, cosine
