"""A first-in, first-out lock for visitors' reruns, with a time limit.

Python runs one thread at a time in any case. Concurrent reruns would all finish late, and would starve the
server's event loop, which has to take the GIL back for every message.
"""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Iterator

LONGEST_TURN_SECONDS = 0.4  # after which the next one starts too, so that a slow rerun holds nobody up


class RerunQueue:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: deque[threading.Event] = deque()  # the first holds the lock
        self._began = 0.0
        self._own = threading.local()

    @contextlib.contextmanager
    def taken(self) -> Iterator[None]:
        """Hold the lock. It is re-entrant."""
        if getattr(self._own, "ticket", None):
            yield
            return
        self._join()
        try:
            yield
        finally:
            self._leave()

    def wait_for(self, event: threading.Event, seconds: float) -> None:
        """Release the lock and wait. The rerun then finishes without it."""
        if not event.is_set() and getattr(self._own, "ticket", None):
            self._release(self._own.ticket)
        event.wait(seconds)

    def _join(self) -> None:
        ticket = self._own.ticket = threading.Event()
        with self._lock:
            self._waiting.append(ticket)
            self._start_next()
        while not ticket.wait(LONGEST_TURN_SECONDS):
            with self._lock:
                if time.monotonic() - self._began > LONGEST_TURN_SECONDS and not ticket.is_set():
                    self._waiting.popleft()
                    self._start_next()

    def _leave(self) -> None:
        ticket, self._own.ticket = self._own.ticket, None
        self._release(ticket)

    def _release(self, ticket: threading.Event) -> None:
        with self._lock:
            if self._waiting and self._waiting[0] is ticket:
                self._waiting.popleft()
                self._start_next()

    def _start_next(self) -> None:
        if self._waiting and not self._waiting[0].is_set():
            self._began = time.monotonic()
            self._waiting[0].set()


RERUN_QUEUE = RerunQueue()
