"""Visitors' reruns take turns.

Python runs one thread at a time in any case. A crowd of them would all finish late, and would starve the
thread that talks to the browsers, which has to win the interpreter back for every message.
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
        self._line: deque[threading.Event] = deque()  # its first has the turn
        self._began = 0.0
        self._own = threading.local()

    @contextlib.contextmanager
    def taken(self) -> Iterator[None]:
        """Within another, it does nothing."""
        if getattr(self._own, "ticket", None):
            yield
            return
        self._join()
        try:
            yield
        finally:
            self._leave()

    def wait_for(self, event: threading.Event, seconds: float) -> None:
        """Others go on meanwhile, and this rerun then ends out of turn."""
        if not event.is_set() and getattr(self._own, "ticket", None):
            self._pass_on(self._own.ticket)
        event.wait(seconds)

    def _join(self) -> None:
        ticket = self._own.ticket = threading.Event()
        with self._lock:
            self._line.append(ticket)
            self._start_the_first()
        while not ticket.wait(LONGEST_TURN_SECONDS):
            with self._lock:
                if time.monotonic() - self._began > LONGEST_TURN_SECONDS and not ticket.is_set():
                    self._line.popleft()
                    self._start_the_first()

    def _leave(self) -> None:
        ticket, self._own.ticket = self._own.ticket, None
        self._pass_on(ticket)

    def _pass_on(self, ticket: threading.Event) -> None:
        with self._lock:
            if self._line and self._line[0] is ticket:
                self._line.popleft()
                self._start_the_first()

    def _start_the_first(self) -> None:
        if self._line and not self._line[0].is_set():
            self._began = time.monotonic()
            self._line[0].set()


RERUN_QUEUE = RerunQueue()
