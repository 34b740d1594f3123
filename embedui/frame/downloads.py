"""Files that are made at a click: large ones in the queue, and each held until its browser has come for it.

Streamlit would make many at once, and drop each when any two reruns have ended. In a class that is sooner
than a browser can ask for it, and on an idle server it is never.
"""

import secrets
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Condition, Timer

from embedcore.messages import msg
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.resources.limits import MB, limits
from embedui.frame.streamlit_internals import hold_file, release_file
from embedui.jobs.job_queue import QUEUE, Job

MIME = "application/octet-stream"
HOLD_SECONDS = 10
LESS = msg("Download a smaller part, or run the app on your own machine.")


@dataclass(frozen=True)
class Download:
    name: str
    make: Callable[[], bytes]  # runs on another thread, so it must not call Streamlit
    cost: Cost = NEGLIGIBLE
    content: Hashable = None  # all that the bytes depend on, if visitors may share them

    def require_allowed(self) -> None:
        self.cost.require_allowed()


def file_cost(size: float, copies: float = 2.2, seconds_a_megabyte: float = 0.05) -> Cost:
    """Of a file of at most this size, whose making holds so many `copies`: a buffer moves as it grows."""
    cost = NEGLIGIBLE.plus(size / MB * seconds_a_megabyte, copies * size)
    return replace(cost, work=msg("This file"), less_time=LESS, less_memory=LESS)


def paper_file(name: str, make: Callable[[], bytes], rows: int) -> Download:
    """A result's figure, or its table of so many rows. Word's tables take far more memory."""
    return Download(name, make, file_cost(20 * MB + rows * (10_000 if name.endswith(".docx") else 300)))


def table_file(name: str, make: Callable[[], bytes], rows: int, columns: int) -> Download:
    """A CSV of words and numbers."""
    return Download(name, make, file_cost(rows * (40 + 25 * columns), seconds_a_megabyte=0.15))


@dataclass(eq=False)
class _Held:
    download: Download  # kept alive, as its content may name an object by its id
    data: bytes
    clicks: set[str] = field(default_factory=set)  # of the last HOLD_SECONDS


_held: dict[Hashable, _Held] = {}
_changed = Condition()


def held_bytes() -> int:
    with _changed:
        return sum(len(held.data) for held in _held.values())


def make_file(download: Download, visitor: str) -> bytes:
    """For a download button's `data`, which Streamlit calls away from the page."""
    key = download.content or secrets.token_hex()
    if download.cost.peak_bytes <= 1.5 * NEGLIGIBLE.peak_bytes:
        return _hold(key, download, download.make())
    with _changed:
        if key in _held:
            return _hold(key, download, _held[key].data)
    cost = replace(download.cost, own_lane="file")
    job = QUEUE.submit(f"file {key}", partial(_make, key, download), visitor, cost, connected=lambda: True)
    job.finished.wait()
    QUEUE.forget(job.key)
    if job.error:
        raise job.refusal(job.error)
    return _hold(key, download, job.result())


def _make(key: Hashable, download: Download, job: Job) -> Callable[[], bytes]:
    """The result hides its size from the queue, which would drop runs to make room for it."""
    while held_bytes() >= limits().files_bytes:
        with _changed:
            _changed.wait(1)  # a longer wait could not be stopped
    data = _hold(key, download, download.make())
    return lambda: data


def _hold(key: Hashable, download: Download, data: bytes) -> bytes:
    """Keep the file for HOLD_SECONDS after this click."""
    click = secrets.token_hex()
    with _changed:
        _held.setdefault(key, _Held(download, data)).clicks.add(click)
    hold_file(click, data, MIME, download.name)
    timer = Timer(HOLD_SECONDS, _release, (key, click))
    timer.daemon = True
    timer.start()
    return data


def _release(key: Hashable, click: str) -> None:
    release_file(click)
    with _changed:
        _held[key].clicks.remove(click)
        if not _held[key].clicks:
            del _held[key]
        _changed.notify_all()
