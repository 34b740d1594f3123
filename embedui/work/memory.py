"""Handing freed memory back to the system. Left alone, glibc keeps hundreds of megabytes after a few jobs."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # mallopt's names
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_little_spare() -> None:
    """Fixes two thresholds that glibc would raise to 64 and 32 MB, and has all threads share one heap."""
    if _glibc:
        _glibc.mallopt(M_TRIM_THRESHOLD, 8 << 20)
        _glibc.mallopt(M_MMAP_THRESHOLD, 4 << 20)
        _glibc.mallopt(M_ARENA_MAX, 1)


def return_freed() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
