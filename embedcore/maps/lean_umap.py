"""Importing umap-learn so that it compiles only what our maps call. Left alone, it compiles for two minutes.

This changes numba and umap for the whole process, so only the map worker may call it. The graph and the
layout remain umap-learn's own code.
"""

import importlib.metadata
import sys
from collections.abc import Callable
from functools import cache, partial, wraps
from types import ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable
from numba.np import arrayobj
from scipy import sparse

TESTED = {"umap-learn": "0.6.", "numba": "0.68."}
CALLED_BY_COMPILED_CODE = {"rdist", "tau_rand", "tau_rand_int"}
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
    from umap import umap_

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
    """A seeded layout runs on one thread anyway, and parallel loops take longest to compile."""
    decorate = _njit(*arguments, **options)
    has_signature = arguments and not hasattr(arguments[0], "__code__")
    return partial(_when_called, decorate) if has_signature else decorate


def _when_called(decorate: Callable[..., Any], function: Callable[..., Any]) -> Callable[..., Any]:
    """Given a signature, numba compiles at once: every optimiser, though a map uses one."""
    if function.__name__ in CALLED_BY_COMPILED_CODE:
        return decorate(function)
    compiled = cache(lambda: decorate(function))
    return wraps(function)(lambda *arguments, **named: compiled()(*arguments, **named))


def _parts(matrix: sparse.csr_array) -> Csr:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data


def _canonical_csr(indptr: np.ndarray, indices: np.ndarray, data: np.ndarray) -> Csr:
    matrix = sparse.csr_array((data, indices, indptr), copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return _parts(matrix)


def _csr_transpose(indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, columns: int) -> Csr:
    return _parts(sparse.csr_array((data, indices, indptr), (len(indptr) - 1, columns)).T.tocsr())
