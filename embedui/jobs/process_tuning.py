"""Settings of the allocator, the collector, BLAS and thread priorities, for a server with many visitors."""

import ctypes
import gc
import os
import platform
import sys
import threading

from starlette.formparsers import MultiPartParser
from threadpoolctl import threadpool_limits

from embedcore.resources.limits import profile

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # mallopt's names
OPEN_FILES = 10_000  # within macOS's own ceiling
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def tune_malloc() -> None:
    """Fixes two thresholds that glibc would raise to 64 and 32 MB, and has all threads share one heap."""
    if _glibc:
        _glibc.mallopt(M_TRIM_THRESHOLD, 8 << 20)
        _glibc.mallopt(M_MMAP_THRESHOLD, 4 << 20)
        _glibc.mallopt(M_ARENA_MAX, 1)


def trim_heap() -> None:
    """Return freed memory to the system. Left alone, glibc keeps hundreds of megabytes after a few jobs."""
    if _glibc:
        _glibc.malloc_trim(0)


def limit_blas_threads() -> None:
    """After each product, however small, BLAS's other threads spin for longer than a page takes to draw."""
    if profile() == "hosted":
        threadpool_limits(1, "blas")
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # SciPy's own copy is loaded later


def keep_uploads_off_disk() -> None:
    """Starlette writes an upload of over 1 MB to a temporary file. Streamlit bounds its size as it comes."""
    if profile() == "hosted":
        MultiPartParser.spool_max_size = sys.maxsize


def allow_many_connections() -> None:
    """A student holds two connections, and macOS starts a process with room for 256 open files."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (max(soft, OPEN_FILES if hard < 0 else min(hard, OPEN_FILES)), hard)
        )


def lower_thread_priority() -> None:
    """Applies to this thread and to those that it starts. Only Linux has per-thread priorities."""
    if profile() == "hosted" and sys.platform == "linux":
        os.setpriority(
            os.PRIO_PROCESS, threading.get_native_id(), os.getpriority(os.PRIO_PROCESS, os.getpid()) + 5
        )


def raise_gc_threshold() -> None:
    """At the default of 700, the collector scans a rerun's short-lived objects many times over."""
    gc.set_threshold(10_000, 3, 3)
