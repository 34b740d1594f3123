"""Runs kernels: plain functions on arrays, which numba turns into machine code at their first use.

The machine code is kept in the cache folder. A later process loads it with llvmlite, and never imports numba,
which would take longer, and hold more memory, than many a training run.

A kernel allocates nothing and raises nothing. It takes numbers, arrays and named tuples of them, and its
annotation says which numbers it returns. It runs without the GIL.
"""

import ctypes
import hashlib
import os
import struct
import threading
import typing
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from embedcore.resources import storage
from embedcore.resources.code_cache import read_code, write_code

ENTRY = "embedcore_kernel"
F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R")
# Waiting for the compiler: the functions that kernels call, and the modules that define instructions.
HELPERS: list[tuple[Callable[..., Any], dict[str, Any]]] = []
LOWERINGS: list[str] = []
_locks: dict[str, threading.Lock] = {}
_loaded: dict[Hashable, "_MachineCode"] = {}


def inlined(function: F) -> F:
    """Marks a function that kernels call."""
    HELPERS.append((function, {}))
    return function


def reassociated(function: F) -> F:
    """`inlined`, and free to add up in any order, so that its loop becomes SIMD."""
    HELPERS.append((function, {"fastmath": {"reassoc", "contract"}}))
    return function


def run_kernel(kernel: Callable[..., R], *arguments: Any) -> R:
    words: list[int] = []
    return _machine_code(kernel, arguments, _flatten(arguments, words)).run(words)


def load_kernel(kernel: Callable[..., Any], *arguments: Any) -> None:
    """Make it ready for arguments of these types, so that its first run takes no longer than the rest."""
    _machine_code(kernel, arguments, _flatten(arguments, []))


def compile_lock(package: str) -> threading.Lock:
    """Held while one of its kernels is made ready. So reading a text waits for no trainer."""
    return _locks.setdefault(package, threading.Lock())


def _flatten(value: Any, words: list[int]) -> Hashable:
    """Appends the 64-bit words that `compiler.py` reads back, and returns all that the types depend on."""
    if isinstance(value, np.ndarray):
        flags = value.flags
        words += (value.ctypes.data, *value.shape, *value.strides)
        layout = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "A"
        return value.dtype.str, value.ndim, layout, flags.writeable, flags.aligned
    if isinstance(value, tuple):
        return tuple([_flatten(part, words) for part in value])
    words += (
        struct.unpack("q", struct.pack("d", value)) if isinstance(value, float | np.floating) else [value]
    )
    return type(value).__name__


class _MachineCode:
    def __init__(self, code: bytes, returns: Any) -> None:
        import llvmlite.binding as llvm

        self._engine = llvm.create_mcjit_compiler(
            llvm.parse_assembly(""), _target_machine()
        )  # it owns the code
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        signature = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
        self._call, self._returns = signature(self._engine.get_function_address(ENTRY)), returns

    def run(self, words: list[int]) -> Any:
        kinds = typing.get_args(self._returns)
        results = (ctypes.c_double * max(len(kinds), 1))()
        self._call((ctypes.c_uint64 * len(words))(*words), results)
        if kinds:
            return tuple(kind(result) for kind, result in zip(kinds, results, strict=True))
        return self._returns and self._returns(results[0])


def _processor() -> tuple[str, str]:
    """Its name and features, which numba's own variables may set."""
    import llvmlite.binding as llvm

    name = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    return name, os.environ.get("NUMBA_CPU_FEATURES", llvm.get_host_cpu_features().flatten())


def _target_machine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        *_processor(), 3, jit=True
    )


def _machine_code(kernel: Callable[..., Any], arguments: tuple[Any, ...], types: Hashable) -> _MachineCode:
    if code := _loaded.get((kernel, types)):
        return code
    with compile_lock(kernel.__module__.rpartition(".")[0]):
        if (kernel, types) not in _loaded:
            returns = kernel.__annotations__["return"]
            _loaded[kernel, types] = _MachineCode(_object_code(kernel, arguments, types), returns)
        return _loaded[kernel, types]


def _object_code(kernel: Callable[..., Any], arguments: tuple[Any, ...], types: Hashable) -> bytes:
    import llvmlite

    # A kernel calls only what lies in its own folder.
    beside = sorted(Path(kernel.__code__.co_filename).parent.glob("*.py"))
    source = b"".join(
        path.read_bytes() for path in [*sorted(Path(__file__).parent.glob("compil*.py")), *beside]
    )
    context = source + repr([kernel.__qualname__, types, llvmlite.__version__, _processor()]).encode()
    name = f"{kernel.__qualname__}.{hashlib.sha256(context).hexdigest()[:16]}{storage.COMPILED_SUFFIX}"
    path = storage.cache_folder() / "kernels" / name
    if code := read_code(path, context):
        return code
    from embedcore.resources.compiler import compile_kernel, register

    register(LOWERINGS, HELPERS)
    code, stands_alone = compile_kernel(kernel, arguments, ENTRY, _target_machine())
    if stands_alone:
        write_code(path, context, code)
    return code
