"""Thread pools: work in waves, BLAS on one thread, and OpenMP across a fork."""

import contextlib
import itertools
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_lock = threading.Lock()
_users: list[int] = []  # the threads that are within
_limits = contextlib.ExitStack()


def in_waves(work: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """`map`, on so many items at a time and no more, which bounds the memory."""
    remaining = iter(items)
    with ThreadPoolExecutor(threads) as pool:
        while wave := list(itertools.islice(remaining, threads)):
            yield from (pool.map if len(wave) > 1 else map)(work, wave)


@contextlib.contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Limit BLAS to one thread. The limit is process-wide, so the last thread to leave lifts it."""
    from threadpoolctl import threadpool_limits

    try:
        with _lock:
            _users.append(threading.get_ident())
            # Each sets it anew, as SciPy's own BLAS may have been loaded since the first did.
            _limits.enter_context(threadpool_limits(1, "blas"))
        yield
    finally:
        with _lock:
            with contextlib.suppress(ValueError):  # interrupted before it came in
                _users.remove(threading.get_ident())
            if not _users:
                _limits.close()


OMP_PAUSE_SOFT = 1


def _release_openmp_threads() -> None:
    """A child inherits GNU OpenMP's pool but not its threads, and would wait for them for ever.

    Each process starts a new pool when it next needs one.
    """
    if {"torch", "sklearn"}.isdisjoint(sys.modules):
        return
    from threadpoolctl import ThreadpoolController

    for library in ThreadpoolController().select(prefix="libgomp").lib_controllers:
        if pause := getattr(library.dynlib, "omp_pause_resource_all", None):  # from GCC 9 on
            pause(OMP_PAUSE_SOFT)


def prepare_for_forks() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_release_openmp_threads)
