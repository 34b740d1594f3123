"""Importing umap-learn so that it compiles only what our maps call. Left alone, it compiles for two minutes.

Its epochs then run on plain threads, in place of numba's parallel loops. This changes numba and umap for the
whole process, so only the map worker may call it. The graph and the layout remain umap-learn's own code.
"""

import importlib.metadata
import inspect
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial, wraps
from types import ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable
from numba.np import arrayobj
from scipy import sparse

from embedcore.resources.compiler import OPTIONS
from embedcore.resources.machine import cpu_count

TESTED = {"umap-learn": "0.6.", "numba": "0.68."}
CALLED_BY_COMPILED_CODE = {"rdist", "tau_rand", "tau_rand_int"}
EPOCH = "_radial_table_adam_epoch"
CALLED_FOR_EACH_POINT = {"_resolve_source_samples", "_source_forces"}
BLOCK_POINTS = 4096  # fixed, so that a map does not depend on the number of threads
Csr = tuple[np.ndarray, np.ndarray, np.ndarray]  # indptr, indices, data
_njit = numba.njit


def is_tested() -> bool:
    """Whether both libraries are at the releases whose internals these patches were tested on."""
    return all(importlib.metadata.version(name).startswith(start) for name, start in TESTED.items())


def import_umap() -> None:
    if not is_tested():
        return
    _leave_out_pynndescent()
    arrayobj.raise_with_shape_context = _refuse_shapes
    numba.njit = _serial_njit
    from umap import layouts, umap_

    setattr(layouts, EPOCH, _in_blocks(getattr(layouts, EPOCH)))
    # umap-learn wrote these two as parallel equivalents of SciPy's, which need no compiling.
    umap_._canonical_csr, umap_._csr_transpose = _canonical_csr, _csr_transpose


def _leave_out_pynndescent() -> None:
    """It compiles as it is imported, and only looks for neighbours, which we give to UMAP ready-made."""
    contents: dict[str, dict[str, Any]] = {
        "pynndescent": {"NNDescent": type("NNDescent", (), {})},
        "pynndescent.distances": {"named_distances": {}},
        "pynndescent.sparse": {"sparse_named_distances": {}},
    }
    for name, content in contents.items():
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(content)


@register_jitable
def _refuse_shapes(given: tuple[int, ...], wanted: tuple[int, ...]) -> None:
    """numba's own error spells the shapes out, and so compiles its string functions."""
    raise ValueError("cannot assign slice from input of different size")  # not translated


def _serial_njit(*arguments: Any, parallel: bool = False, **options: Any) -> Any:
    """Parallel loops take longest to compile."""
    if arguments and hasattr(arguments[0], "__code__"):
        return _njit(*arguments, **options)

    def decorate(function: Callable[..., Any]) -> Any:
        own = options
        if parallel or function.__name__ == EPOCH:
            # A parallel loop divides by zero without an error, and umap-learn counts on that.
            own = options | {"nogil": True, "error_model": "numpy"}
            function.__qualname__ += "_nogil"  # numba's cache goes by the name, and not by the options
        elif function.__name__ in CALLED_FOR_EACH_POINT:
            # Inlined by numba, they count references to their arrays, for a third of an epoch's time.
            own = options | {"inline": "never", "forceinline": True, "no_cpython_wrapper": True} | OPTIONS
        return _njit(*arguments, **own)(function)

    return partial(_when_called, decorate) if arguments else decorate


def _in_blocks(epoch: Callable[..., None]) -> Callable[..., None]:
    """In an epoch each point reads the map as it was, and moves only itself. So blocks can run at once."""
    names, pool = list(inspect.signature(epoch).parameters), ThreadPoolExecutor(cpu_count())

    def run(*arguments: Any) -> None:
        given = dict(zip(names, arguments, strict=True))
        given["tail_embedding"] = given["tail_embedding"].copy()

        def run_block(start: int) -> None:
            own = ("head_embedding", "updates", "adam_m", "adam_v", "source_ranks")
            block = {name: given[name][start : start + BLOCK_POINTS] for name in own}
            block["csr_indptr"] = given["csr_indptr"][start : start + BLOCK_POINTS + 1]
            block["negative_hash_key"] = given["negative_hash_key"] ^ start  # each draws its own negatives
            epoch(*(given | block).values())

        list(pool.map(run_block, range(0, len(given["head_embedding"]), BLOCK_POINTS)))

    return run


def _when_called(decorate: Callable[..., Any], function: Callable[..., Any]) -> Callable[..., Any]:
    """Given a signature, numba compiles at once: every optimiser, though a map uses one."""
    if function.__name__ in CALLED_BY_COMPILED_CODE:
        return decorate(function)
    compiled, lock = cache(lambda: decorate(function)), threading.Lock()

    @wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        with lock:
            kernel = compiled()
        return kernel(*arguments, **named)

    return call


def _parts(matrix: sparse.csr_array) -> Csr:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data


def _canonical_csr(indptr: np.ndarray, indices: np.ndarray, data: np.ndarray) -> Csr:
    matrix = sparse.csr_array((data, indices, indptr), copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return _parts(matrix)


def _csr_transpose(indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, columns: int) -> Csr:
    return _parts(sparse.csr_array((data, indices, indptr), (len(indptr) - 1, columns)).T.tocsr())
