"""The operations of `simd.py` on LLVM's generic vector type, which becomes AVX, SSE, NEON or scalar code."""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from embedcore.resources.compiler import lowers
from embedcore.training.kernel import simd

VECTOR = ir.VectorType(ir.FloatType(), simd.WIDTH)
INT32 = ir.IntType(32)
FUSE = ("contract",)  # a * b + c may become one instruction


class LanesType(types.Type):
    def __init__(self, count: int) -> None:
        super().__init__(f"Lanes{count}")  # not translated
        self.count = count


register_model(LanesType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.ArrayType(VECTOR, kind.count))
)
LANES = LanesType(1)


def _tile_for(*kinds: Any) -> LanesType:
    return LanesType(max(kind.count if isinstance(kind, LanesType | types.UniTuple) else 1 for kind in kinds))


def _members(builder: Any, *values: Any) -> list[tuple[Any, ...]]:
    """The values side by side, member by member. A single one is repeated."""
    parts = [
        cgutils.unpack_tuple(builder, value) if isinstance(value.type, ir.Aggregate) else [value]
        for value in values
    ]
    count = max(map(len, parts))
    return list(zip(*(own * (count // len(own)) for own in parts), strict=True))


def _addresses(context: Any, builder: Any, signature: Any, arguments: Any, of: Any = VECTOR) -> list[Any]:
    """Each &array[row, ...], from the first arguments."""
    kind = signature.args[0]
    array, found = context.make_array(kind)(context, builder, arguments[0]), []
    for indices in _members(builder, *arguments[1 : 1 + kind.ndim]):
        wide = [builder.sext(index, cgutils.intp_t) for index in indices]
        address = cgutils.get_item_pointer(context, builder, kind, array, wide)
        found.append(builder.bitcast(address, of.as_pointer()))
    return found


def _pick(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(INT32, simd.WIDTH), lanes))


def _spread(builder: Any, number: Any) -> Any:
    vector = builder.insert_element(VECTOR(ir.Undefined), number, INT32(0))
    return _pick(builder, vector, vector, [0] * simd.WIDTH)


def _each(builder: Any, operation: Callable[..., Any], *values: Any) -> Any:
    return cgutils.pack_array(builder, [operation(*members) for members in _members(builder, *values)])


@lowers(simd.counted_from, lambda first, offsets: offsets)
def _counted_from(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _each(builder, builder.add, *arguments)


@lowers(simd.take, lambda numbers, places: types.UniTuple(numbers.dtype, len(places)))
def _take(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = context.get_value_type(signature.args[0].dtype)
    addresses = _addresses(context, builder, signature, arguments, kind)
    return cgutils.pack_array(builder, [builder.load(address, typ=kind) for address in addresses])


@lowers(simd.load, lambda matrix, rows, column: _tile_for(rows))
def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    addresses = _addresses(context, builder, signature, arguments)
    return cgutils.pack_array(builder, [builder.load(address, align=4, typ=VECTOR) for address in addresses])


def _write(adds: bool, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    addresses = _addresses(context, builder, signature, arguments)
    for address, value in zip(addresses, cgutils.unpack_tuple(builder, arguments[3]), strict=True):
        if adds:
            value = builder.fadd(builder.load(address, align=4, typ=VECTOR), value, flags=FUSE)
        builder.store(value, address, align=4)


lowers(simd.store, lambda *_: types.void)(partial(_write, False))
lowers(simd.add_to, lambda *_: types.void)(partial(_write, True))


@lowers(simd.prefetch, lambda *_: types.void)
def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    for address in _addresses(context, builder, signature, arguments):
        kind = ir.FunctionType(ir.VoidType(), [address.type, INT32, INT32, INT32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, INT32(1), INT32(3), INT32(1)])


@lowers(simd.splat, lambda value: LANES)
def _splat(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    number = context.cast(builder, arguments[0], signature.args[0], types.float32)
    return cgutils.pack_array(builder, [_spread(builder, number)])


@lowers(simd.splat_cells, lambda matrix, rows, columns: _tile_for(rows, columns))
def _splat_cells(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    addresses = _addresses(context, builder, signature, arguments, VECTOR.element)
    numbers = (builder.load(address, typ=VECTOR.element) for address in addresses)
    return cgutils.pack_array(builder, [_spread(builder, number) for number in numbers])


@lowers(simd.zeros, _tile_for)
def _zeros(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return cgutils.pack_array(builder, [VECTOR(0.0)] * signature.return_type.count)


@lowers(simd.plus_members, lambda *_: LANES)
def _plus_members(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    terms = [term for value in arguments for term in cgutils.unpack_tuple(builder, value)]
    return cgutils.pack_array(builder, [reduce(partial(builder.fadd, flags=FUSE), terms)])


@lowers(simd.if_positive, _tile_for)
def _if_positive(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    def choose(test: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_unordered(">", test, VECTOR(0.0)), then, otherwise)

    return _each(builder, choose, *arguments)


@lowers(simd.absolute, _tile_for)
def _absolute(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = ir.FunctionType(VECTOR, [VECTOR])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fabs.v{simd.WIDTH}f32")
    return _each(builder, lambda value: builder.call(function, [value]), *arguments)


@lowers(simd.totals, lambda tile: LANES)
def _totals(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    def fold(first: Any, second: Any, lanes: list[int], gap: int) -> Any:
        partners = [lane + gap for lane in lanes]
        return builder.fadd(_pick(builder, first, second, lanes), _pick(builder, first, second, partners))

    members = cgutils.unpack_tuple(builder, arguments[0])
    if isinstance(signature.args[0], types.BaseTuple):
        members = [builder.extract_value(member, 0) for member in members]
    members += [VECTOR(0.0)] * (simd.WIDTH - len(members))
    while len(members) > 2:
        pairs = zip(members[::2], members[1::2], strict=True)
        members = [fold(first, second, [0, 2, 8, 10, 4, 6, 12, 14], 1) for first, second in pairs]
    return cgutils.pack_array(builder, [fold(members[0], members[1], [0, 1, 2, 3, 8, 9, 10, 11], 4)])


def _arithmetic(instruction: str, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _each(builder, partial(getattr(builder, instruction), flags=FUSE), *arguments)


def _type_of_arithmetic(first: Any, second: Any) -> LanesType | None:
    are_lanes = isinstance(first, LanesType) and isinstance(second, LanesType)
    return _tile_for(first, second) if are_lanes else None


for _symbol, _instruction in {
    operator.add: "fadd",
    operator.iadd: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}.items():
    type_callable(_symbol)(lambda context: _type_of_arithmetic)
    lower_builtin(_symbol, LanesType, LanesType)(partial(_arithmetic, _instruction))
