"""Compiling a kernel takes seconds, so its machine code is kept in the cache folder."""

import contextlib
import hashlib
import inspect
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching

from embedcore.resources.code_cache import CheckedCacheFile
from embedcore.resources.storage import cache_folder

COMPILE_LOCK = threading.Lock()
# The kernels allocate nothing, and counting references to their arrays would make the threads contend.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@cache
def _kernel(function: Callable[..., Any]) -> Any:
    # numba names its files after the function, and would miss a change in the modules that it calls.
    beside = sorted(Path(inspect.getfile(function)).parent.glob("*.py"))
    source = b"".join(path.read_bytes() for path in [Path(__file__), *beside])
    function.__qualname__ += f"_{hashlib.sha256(source).hexdigest()[:12]}"
    kernel: Any = numba.njit(function, nogil=True, **OPTIONS)
    config: Any = numba.config
    callers_folder, config.CACHE_DIR = config.CACHE_DIR, str(cache_folder() / "kernels")
    callers_class, caching.IndexDataCacheFile = caching.IndexDataCacheFile, CheckedCacheFile
    with contextlib.suppress(RuntimeError):  # no folder can be written
        kernel.enable_caching()
    config.CACHE_DIR, caching.IndexDataCacheFile = callers_folder, callers_class
    return kernel


def initialise_numba() -> None:
    """numba fills its tables before it loads or compiles its first function, which takes half a second."""
    numba.njit(lambda: 0)()


def compiled(function: Callable[..., Any], idle_arguments: tuple[Any, ...]) -> Any:
    """The function as a kernel, ready to run. `idle_arguments` show it the types, and give it no work."""
    with COMPILE_LOCK:
        kernel = _kernel(function)
        try:
            kernel(*idle_arguments)
        except OSError:  # the cache folder could not be made again; the code is compiled all the same
            kernel(*idle_arguments)
        return kernel
