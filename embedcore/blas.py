"""Keeping BLAS to one thread, so that a seed repeats, or so that its idle threads do not spin."""

import contextlib
import threading
from collections.abc import Iterator

_lock = threading.Lock()
_users: list[int] = []  # the threads that are within
_limits = contextlib.ExitStack()


@contextlib.contextmanager
def on_one_blas_thread() -> Iterator[None]:
    """The limit belongs to the whole process, so the last to leave lifts it. Nobody waits for another."""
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
