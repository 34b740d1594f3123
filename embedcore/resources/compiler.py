"""A kernel to machine code with a plain C entry point. Only a miss in the cache leads here."""

import importlib
import inspect
import threading
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, register_jitable, type_callable

# The kernels allocate nothing, and counting references to their arrays would make the threads contend.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
INLINE = OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
WORDS, RESULTS = types.CPointer(types.int64), types.CPointer(types.float64)
_registering = threading.Lock()


def lowers(function: Callable[..., Any], returns: Callable[..., Any]) -> Any:
    """Decorates what emits instructions in place of a function's body. `returns` types its result."""

    def typer(*arguments: Any) -> Any:
        return returns(*arguments)

    typer.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    type_callable(function)(lambda context: typer)
    return lower_builtin(function, types.VarArg(types.Any))


def register(lowerings: list[str], helpers: list[tuple[Callable[..., Any], dict[str, Any]]]) -> None:
    """Import those modules, and empty the list of functions that kernels may call."""
    with _registering:
        for name in lowerings:
            importlib.import_module(name)
        while helpers:
            helper, options = helpers.pop()
            register_jitable(**INLINE, **options)(helper)


def compile_kernel(
    kernel: Callable[..., Any], arguments: tuple[Any, ...], entry_name: str, machine: Any
) -> tuple[bytes, bool]:
    """An object file, and whether it can run in a process that has not imported numba."""
    body, unpacked = numba.njit(kernel, **INLINE), _unpacker(numba.typeof(arguments))

    @numba.cfunc(types.void(WORDS, RESULTS), error_model="numpy", _nrt=False)
    def entry(words: Any, results: Any) -> None:
        _store(results, body(*unpacked(words)))

    module = llvm.parse_assembly(entry.inspect_llvm())
    module.get_function(entry.native_name).name = entry_name
    needed = [part.name for part in (*module.functions, *module.global_variables) if part.is_declaration]
    stands_alone = not any(name.lstrip("_").lower().startswith(("numba", "nrt", "py")) for name in needed)
    return machine.emit_object(module), stands_alone


def _unpacker(kind: Any) -> Any:
    @intrinsic
    def unpacked(typing: Any, words: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            words = (builder.load(cgutils.gep(builder, arguments[0], place)) for place in count())
            return _read(context, builder, kind, words)

        return kind(WORDS), emit

    return unpacked


def _read(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    """The reverse of `compiling._flatten`."""
    if isinstance(kind, types.BaseTuple):
        return context.make_tuple(builder, kind, [_read(context, builder, part, words) for part in kind])
    if isinstance(kind, types.Float):
        return context.cast(builder, builder.bitcast(next(words), ir.DoubleType()), types.float64, kind)
    if not isinstance(kind, types.Array):
        return context.cast(builder, next(words), types.int64, kind)
    array = context.make_array(kind)(context, builder)
    data = builder.inttoptr(next(words), array.data.type)
    shape, strides = ([next(words) for _ in range(kind.ndim)] for _ in range(2))
    size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None)
    return array._getvalue()


@intrinsic
def _store(typing: Any, results: Any, returned: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        numbers = [] if returned == types.none else [(returned, arguments[1])]
        if isinstance(returned, types.BaseTuple):
            numbers = list(zip(returned, cgutils.unpack_tuple(builder, arguments[1]), strict=True))
        for place, (kind, number) in enumerate(numbers):
            as_float = context.cast(builder, number, kind, types.float64)
            builder.store(as_float, cgutils.gep(builder, arguments[0], place))

    return types.void(results, returned), emit
