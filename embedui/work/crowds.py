"""Settings of the process for a server that many visitors use at once."""

import gc
import os
import sys
import threading

from starlette.formparsers import MultiPartParser
from threadpoolctl import threadpool_limits

from embedcore.limits import profile


def leave_cores_to_pages() -> None:
    """After each product, however small, BLAS's other threads spin for longer than a page takes to draw."""
    if profile() == "hosted":
        threadpool_limits(1, "blas")
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # SciPy's own copy is loaded later


def keep_uploads_off_disk() -> None:
    """Starlette writes an upload of over 1 MB to a temporary file. Streamlit bounds its size as it comes."""
    if profile() == "hosted":
        MultiPartParser.spool_max_size = sys.maxsize


def yield_to_pages() -> None:
    """Lowers the priority of this thread, and of those that it starts. Only on Linux has a thread its own."""
    if profile() == "hosted" and sys.platform == "linux":
        os.setpriority(
            os.PRIO_PROCESS, threading.get_native_id(), os.getpriority(os.PRIO_PROCESS, os.getpid()) + 5
        )


def collect_seldom() -> None:
    """At the usual 700 objects, the collector goes many times a rerun through what its end will free."""
    gc.set_threshold(10_000, 3, 3)
