"""Every size limit, for each profile."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass

from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg, msg_n, sentences
from embedcore.resources.machine import free_memory

MB = 10**6
# A reader learns what it needs only as it goes. The app's queue listens here, to count that with the rest.
CLAIM: ContextVar[Callable[[float], None]] = ContextVar("claim", default=lambda needed: None)


@dataclass(frozen=True)
class Limits:
    upload_bytes: int
    text_bytes: int  # after decompression
    archive_files: int
    json_values: int  # in a word list, a report's figure or the manifest of a project file
    vector_cells: int  # words × dimensions, in a file or a run
    download_words: int | None  # the app loads so many of a download's first words; None: all
    mapped_bytes: int | None  # from this size on, a file's vectors are memory-mapped; None: never
    run_bytes: int | None  # None: whatever memory is free
    running_bytes: int | None  # all the jobs that run at once
    run_seconds: int | None  # in the app: a longer estimate is refused, and a longer job stopped
    map_words: int
    map_idle_seconds: int | None  # after which the maps' process ends, and frees its memory
    encoder_bytes: int | None  # the weights of the largest encoder that the app offers
    encoder_idle_seconds: int  # after which it leaves the memory
    visitor_bytes: int  # one workspace
    workspace_items: int
    workspaces_bytes: int  # all of them together
    idle_seconds: int | None  # how long an unused workspace stays in memory; None keeps it on disk
    results_bytes: int  # finished work that the app keeps in memory
    files_bytes: int  # downloads that wait for their browsers; past this, the next is not yet made
    disk_cache_bytes: int
    class_bytes: int  # all that is attached to one class
    classes_bytes: int  # the database of all classes
    class_idle_days: int | None  # after which an unused class is deleted


PROFILES = {
    "local": Limits(
        upload_bytes=200 * MB,
        text_bytes=2000 * MB,
        archive_files=1_000_000,
        json_values=5_000_000,
        vector_cells=1_000_000_000,
        download_words=None,
        mapped_bytes=16 * MB,
        run_bytes=None,
        running_bytes=None,
        run_seconds=None,
        map_words=10_000_000,
        map_idle_seconds=None,
        encoder_bytes=None,
        encoder_idle_seconds=900,
        visitor_bytes=4000 * MB,
        workspace_items=2000,
        workspaces_bytes=20_000 * MB,
        idle_seconds=None,
        results_bytes=1500 * MB,
        files_bytes=1000 * MB,
        disk_cache_bytes=1000 * MB,
        class_bytes=900 * MB,
        classes_bytes=20_000 * MB,
        class_idle_days=None,
    ),
    "hosted": Limits(
        upload_bytes=20 * MB,
        text_bytes=40 * MB,
        archive_files=50_000,
        json_values=750_000,
        vector_cells=25_000_000,
        download_words=30_000,
        mapped_bytes=None,
        run_bytes=400 * MB,
        running_bytes=600 * MB,
        run_seconds=180,
        map_words=20_000,
        map_idle_seconds=1,
        encoder_bytes=420 * MB,
        encoder_idle_seconds=60,
        visitor_bytes=60 * MB,
        workspace_items=200,
        workspaces_bytes=500 * MB,
        idle_seconds=3 * 3600,
        results_bytes=250 * MB,
        files_bytes=150 * MB,
        disk_cache_bytes=500 * MB,
        class_bytes=60 * MB,
        classes_bytes=1000 * MB,
        class_idle_days=60,
    ),
}


def profile() -> str:
    # Community Cloud checks apps out under /mount/src, so a forgotten secret still gets the safe profile.
    default = "hosted" if __file__.startswith("/mount/src/") else "local"
    name = os.environ.get("EMBEDCORE_PROFILE", default)
    if name not in PROFILES:
        raise unknown_choice("EMBEDCORE_PROFILE", name, PROFILES)
    return name


def limits() -> Limits:
    return PROFILES[profile()]


def format_bytes(size: float) -> str:
    if size < 999.5:
        return msg_n("{count} byte", "{count} bytes", round(size))
    for unit in ("kB", "MB", "GB"):
        size /= 1000
        if size < 999.5:
            return f"{size:.3g} {unit}"
    return f"{size / 1000:,.1f} TB"


def require_within_cap(needed: float, work: str, advice: str) -> None:
    if (cap := limits().run_bytes) and needed > cap:
        raise InputError(
            "{work} would need about {needed} of memory, and the limit on this server is {limit}. {advice}",
            work=work,
            needed=format_bytes(needed),
            limit=format_bytes(cap),
            advice=advice,
        )


def require_memory(needed: float, work: str, advice: str) -> None:
    """Refuse work that would need more memory than is free, or than the profile allows."""
    require_within_cap(needed, work, advice)
    CLAIM.get()(needed)
    if needed > (free := free_memory()):
        raise InputError(
            "{work} would need about {needed}, and free memory is {free}. {advice}",
            work=work,
            needed=format_bytes(needed),
            free=format_bytes(free),
            advice=advice,
        )


class MemoryMeter:
    """Adds up the memory of work whose size shows only as it runs, and refuses it past the limit."""

    STEP = 2 * MB  # between checks, which ask the system

    def __init__(self, work: str, advice: str) -> None:
        self._work, self._advice = work, advice
        self._needed = self._checked = 0.0

    def add(self, size: float) -> None:
        self._needed += size
        if self._needed < self._checked + self.STEP:
            return
        values = {"work": self._work, "advice": self._advice}
        if (cap := limits().run_bytes) and self._needed > cap:
            raise InputError(
                "{work} would need more memory than the limit on this server, {limit}. {advice}",
                limit=format_bytes(cap),
                **values,
            )
        CLAIM.get()(self._needed)
        # About half of what is counted is held already; the rest is for the copies made at the end.
        if self._needed - self._checked / 2 > free_memory():
            raise InputError("{work} would need more memory than is free. {advice}", **values)
        self._checked = self._needed


def require_cells(words: int, dim: int, advice: str | None, refusal: str | None = None) -> None:
    """Refuse vectors with too many numbers. `refusal` is a sentence that says which vectors."""
    if words * dim > (limit := limits().vector_cells):
        size = msg(
            "{words:,} words × {dim:,} dimensions is past the limit of {limit:,} numbers.",
            words=words,
            dim=dim,
            limit=limit,
        )
        raise InputError(sentences(refusal, size, advice))


def require_room(words: int, dim: int, needed: float, advice: str) -> None:
    """Refuse a run whose vectors would be too large, or that would need too much memory."""
    require_cells(words, dim, advice)
    require_memory(needed, msg("This run"), advice)


@contextlib.contextmanager
def within_memory(device: str = "cpu") -> Iterator[None]:
    """Running out of memory in this block, on the machine or on a torch device, is an InputError."""
    try:
        yield
    except MemoryError as error:
        raise InputError(
            "The machine ran out of memory. Try a smaller corpus or fewer dimensions."
        ) from error
    except RuntimeError as error:
        torch = sys.modules.get("torch")  # if it was never imported, the error is not its own
        if not (torch and isinstance(error, torch.OutOfMemoryError)):
            raise
        raise InputError(
            "The device {device} ran out of memory. Use fewer dimensions or a higher minimum count, or "
            "train on the CPU.",
            device=device,
        ) from error
