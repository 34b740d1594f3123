"""Work on a thread of its own, which can be timed and stopped even if it never reports its progress."""

import ctypes
import gc
import sys
import threading
import time
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

TICK_SECONDS = 0.25
# Loading a library or compiling happens once, for everyone, and if it were cut short it would stay broken.
UNINTERRUPTIBLE = ("importlib._bootstrap", "embedcore.resources.compiler", "llvmlite.")
_frames_lock = threading.Lock()


def _innermost_frame(thread: threading.Thread) -> FrameType | None:
    """On Python 3.11 a collection within `_current_frames` can freeze the process (CPython issue 106883)."""
    with _frames_lock:
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return sys._current_frames().get(thread.ident or 0)
        finally:
            if was_collecting:
                gc.enable()


class KillableThread:
    def __init__(self, work: Callable[[], Any]) -> None:
        self._work = work
        self._result: Any = None
        self._raised: BaseException | None = None
        self._thread = threading.Thread(target=self._run, name="job", daemon=True)
        self._thread.start()

    def _run(self) -> None:
        try:
            self._result = self._work()
        except BaseException as raised:
            self._raised = raised

    def outcome(self) -> Any:
        """What the work returned, or raises what it raised."""
        self._thread.join()
        try:
            if self._raised:
                raise self._raised
            return self._result
        finally:
            self._raised = None  # its traceback holds this object, and all the work's arrays

    def ends_within(self, seconds: float, is_clock_paused: Callable[[], bool]) -> bool:
        """Time spent importing, compiling or with the clock paused is not counted."""
        while seconds > 0 and self._thread.is_alive():
            before = time.monotonic()
            self._thread.join(min(TICK_SECONDS, seconds))
            if not (self._is_uninterruptible() or is_clock_paused()):
                seconds -= time.monotonic() - before
        return not self._thread.is_alive()

    def stop(self, release: Callable[[], None]) -> None:
        """Kill the thread and join it. A call into C finishes first, unless `release` unblocks it."""
        while self._thread.is_alive():
            if not self._is_uninterruptible():
                # No `except Exception` swallows SystemExit, and a thread ends on it in silence.
                thread = ctypes.c_ulong(self._thread.ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(SystemExit))
                release()
            self._thread.join(4 * TICK_SECONDS)
        self._result = self._raised = None

    def _is_uninterruptible(self) -> bool:
        innermost = _innermost_frame(self._thread)
        frames = traceback.walk_stack(innermost) if innermost else ()
        return any(str(frame.f_globals.get("__name__")).startswith(UNINTERRUPTIBLE) for frame, _ in frames)
