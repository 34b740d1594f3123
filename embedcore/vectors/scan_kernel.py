"""The compiled loop of quantised_index.py. Importing this imports numba."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from embedcore.resources.compiling import OPTIONS

TILE = 64  # rows
INT16, INT32 = ir.IntType(16), ir.IntType(32)


def _vector(bits: int, count: int = TILE) -> ir.VectorType:
    return ir.VectorType(ir.IntType(bits), count)


def _lanes(builder: Any, first: Any, second: Any, places: range) -> Any:
    return builder.shuffle_vector(first, second, _vector(32, len(places))(list(places)))


def _pair_products(context: Any, builder: Any, unsigned: Any, signed: Any) -> Any:
    """Byte times byte, added in pairs. AVX2 has an instruction for it, which LLVM does not find by itself."""
    if "+avx2" not in context.codegen().magic_tuple()[2]:
        even, odd = (
            builder.mul(
                builder.zext(_lanes(builder, unsigned, unsigned, range(start, 2 * TILE, 2)), _vector(16)),
                builder.sext(_lanes(builder, signed, signed, range(start, 2 * TILE, 2)), _vector(16)),
            )
            for start in (0, 1)
        )
        return builder.add(even, odd)
    kind = ir.FunctionType(_vector(16, 16), [_vector(8, 32)] * 2)
    multiply = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.pmadd.ub.sw")
    a, b, c, d = (
        builder.call(multiply, [_lanes(builder, x, x, range(start, start + 32)) for x in (unsigned, signed)])
        for start in range(0, 2 * TILE, 32)
    )
    return _lanes(builder, _lanes(builder, a, b, range(32)), _lanes(builder, c, d, range(32)), range(TILE))


@intrinsic
def _score_tile(typing: Any, tiles: Any, tile: Any, pairs: Any, query: Any, out: Any) -> Any:
    """Writes the query's integer products with the tile's rows to `out`, and returns the highest."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows, queries, scores = (
            context.make_array(signature.args[i])(context, builder, arguments[i]) for i in (0, 2, 4)
        )
        count, width = (builder.extract_value(array.shape, 1) for array in (rows, queries))

        def repeated(place: Any) -> Any:
            """The query's 16 bits at this place, in every lane."""
            address = builder.gep(queries.data, [builder.add(builder.mul(arguments[3], width), place)])
            first = builder.insert_element(_vector(16)(ir.Undefined), builder.load(address), INT32(0))
            return builder.shuffle_vector(first, first, _vector(32)(None))

        total = cgutils.alloca_once_value(builder, repeated(count))
        with cgutils.for_range(builder, count) as loop:
            place = builder.add(builder.mul(arguments[1], count), loop.index)
            address = builder.gep(rows.data, [builder.mul(place, count.type(TILE))])
            unsigned = builder.load(address, align=2, typ=_vector(8, 2 * TILE))
            signed = builder.bitcast(repeated(loop.index), _vector(8, 2 * TILE))
            products = _pair_products(context, builder, unsigned, signed)
            builder.store(builder.add(builder.load(total), products), total)
        builder.store(builder.load(total), builder.bitcast(scores.data, _vector(16).as_pointer()), align=2)
        highest = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(INT16, [_vector(16)]), f"llvm.vector.reduce.smax.v{TILE}i16"
        )
        return builder.call(highest, [builder.load(total)])

    return numba.int16(tiles, numba.intp, pairs, numba.intp, out), emit


@numba.njit(fastmath={"reassoc", "contract"}, no_cpython_wrapper=True, **OPTIONS)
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
            if _score_tile(tiles, tile, pairs, query, products) < least:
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
