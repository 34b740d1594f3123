"""The instructions for `scan_kernel.score_tile`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from embedcore.resources.compiler import lowers
from embedcore.vectors.scan_kernel import TILE, score_tile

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


@lowers(score_tile, lambda *_: types.int16)
def _score_tile(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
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
