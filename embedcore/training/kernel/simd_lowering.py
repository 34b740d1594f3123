"""The operations of `simd.py` on LLVM's generic vector type, which becomes AVX, SSE, NEON or scalar code."""

import operator
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from embedcore.resources.compiler import lowers
from embedcore.training.kernel import simd

VECTOR = ir.VectorType(ir.FloatType(), simd.WIDTH)
INT32 = ir.IntType(32)


class LanesType(types.Type):
    pass


LANES = LanesType("Lanes")  # not translated
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """&matrix[row, column], from the first three arguments."""
    kind = signature.args[0]
    matrix = context.make_array(kind)(context, builder, arguments[0])
    indices = [context.cast(builder, arguments[i], signature.args[i], types.intp) for i in (1, 2)]
    return builder.bitcast(
        cgutils.get_item_pointer(context, builder, kind, matrix, indices), VECTOR.as_pointer()
    )


def _pick(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(INT32, simd.WIDTH), lanes))


@lowers(simd.load, LANES)
def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_address(context, builder, signature, arguments), align=4, typ=VECTOR)


@lowers(simd.store, types.void)
def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)


@lowers(simd.prefetch, types.void)
def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    address = _address(context, builder, signature, arguments)
    kind = ir.FunctionType(ir.VoidType(), [address.type, INT32, INT32, INT32])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, INT32(1), INT32(3), INT32(1)])


@lowers(simd.splat, LANES)
def _splat(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    single = context.cast(builder, arguments[0], signature.args[0], types.float32)
    vector = builder.insert_element(VECTOR(ir.Undefined), single, INT32(0))
    return _pick(builder, vector, vector, [0] * simd.WIDTH)


@lowers(simd.if_positive, LANES)
def _if_positive(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.select(builder.fcmp_unordered(">", arguments[0], VECTOR(0.0)), *arguments[1:])


@lowers(simd.totals, LANES)
def _totals(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    def fold(first: Any, second: Any, lanes: list[int], gap: int) -> Any:
        partners = [lane + gap for lane in lanes]
        return builder.fadd(_pick(builder, first, second, lanes), _pick(builder, first, second, partners))

    def pair_sums(first: Any, second: Any) -> Any:
        return fold(first, second, [0, 2, 8, 10, 4, 6, 12, 14], 1)

    a, b, c, d, e, f = cgutils.unpack_tuple(builder, arguments[0])
    low = pair_sums(pair_sums(a, b), pair_sums(c, d))
    high = pair_sums(pair_sums(e, f), VECTOR(0.0))
    return fold(low, high, [0, 1, 2, 3, 8, 9, 10, 11], 4)


def _arithmetic(instruction: str, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return getattr(builder, instruction)(*arguments, flags=("contract",))  # a * b + c may fuse


for _symbol, _instruction in {
    operator.add: "fadd",
    operator.iadd: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}.items():
    type_callable(_symbol)(lambda context: lambda first, second: LANES if first == second == LANES else None)
    lower_builtin(_symbol, LanesType, LanesType)(partial(_arithmetic, _instruction))
