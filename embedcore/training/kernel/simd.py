"""SIMD for numba: eight float32 lanes as one value.

They compile to LLVM's generic vector type, which becomes AVX, SSE, NEON or scalar code, as the CPU allows.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 8
VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
INT32 = ir.IntType(32)


class LanesType(types.Type):
    pass


LANES = LanesType("Lanes")  # not translated
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """&matrix[row, column], from an intrinsic's first three arguments."""
    kind = signature.args[0]
    matrix = context.make_array(kind)(context, builder, arguments[0])
    indices = [context.cast(builder, arguments[i], signature.args[i], types.intp) for i in (1, 2)]
    return builder.bitcast(
        cgutils.get_item_pointer(context, builder, kind, matrix, indices), VECTOR.as_pointer()
    )


def _pick(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(INT32, WIDTH), lanes))


@intrinsic
def load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column:column + 8]"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4, typ=VECTOR)

    return LANES(matrix, row, column), emit


@intrinsic
def store(typing: Any, matrix: Any, row: Any, column: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)

    return types.void(matrix, row, column, value), emit


@intrinsic
def prefetch(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Ask for matrix[row, column]'s cache line, to be written soon."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        kind = ir.FunctionType(ir.VoidType(), [address.type, INT32, INT32, INT32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, INT32(1), INT32(3), INT32(1)])

    return types.void(matrix, row, column), emit


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        single = context.cast(builder, arguments[0], signature.args[0], types.float32)
        vector = builder.insert_element(VECTOR(ir.Undefined), single, INT32(0))
        return _pick(builder, vector, vector, [0] * WIDTH)

    return LANES(value), emit


@intrinsic
def if_positive(typing: Any, test: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # NaN counts as positive, so that it reaches the loss and stops the run.
        return builder.select(builder.fcmp_unordered(">", arguments[0], VECTOR(0.0)), *arguments[1:])

    return LANES(test, then, otherwise), emit


@intrinsic
def totals(typing: Any, six: Any) -> Any:
    """Lane k is the sum of the lanes of six[k]. The last two lanes are 0."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def fold(first: Any, second: Any, lanes: list[int], gap: int) -> Any:
            partners = [lane + gap for lane in lanes]
            return builder.fadd(_pick(builder, first, second, lanes), _pick(builder, first, second, partners))

        def pair_sums(first: Any, second: Any) -> Any:
            return fold(first, second, [0, 2, 8, 10, 4, 6, 12, 14], 1)

        a, b, c, d, e, f = cgutils.unpack_tuple(builder, arguments[0])
        low = pair_sums(pair_sums(a, b), pair_sums(c, d))
        high = pair_sums(pair_sums(e, f), VECTOR(0.0))
        return fold(low, high, [0, 1, 2, 3, 8, 9, 10, 11], 4)

    return LANES(six), emit


def _define(symbol: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(typing: Any, first: Any, second: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments, flags=("contract",))  # a * b + c may fuse

        return LANES(first, second), emit

    @overload(symbol)
    def on_lanes(first: Any, second: Any) -> Any:
        def implementation(first: Any, second: Any) -> Any:
            return apply(first, second)

        return implementation if first == second == LANES else None


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
