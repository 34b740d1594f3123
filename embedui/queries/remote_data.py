"""Getting course data. A click starts a download; a link alone never does."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.datasets import downloads
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.resources.cost import Cost
from embedcore.resources.limits import MB, format_bytes
from embedui.frame.awaiting import Request, await_result
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.frame.sections import NotReady
from embedui.jobs.job_queue import QUEUE, Job

COST = Cost(30, 10 * MB)  # it is streamed to disk, at whatever speed the network has


@dataclass(frozen=True)
class RemoteFile:
    name: str
    size: int
    is_present: Callable[[], bool]
    fetch: Callable[[Callable[[float], None]], object]  # takes a function to tell its progress to


def _fetch(wanted: RemoteFile, job: Job) -> None:
    size = format_bytes(wanted.size)
    wanted.fetch(lambda done: job.report(done, msg("{done:.0%} of {size}", done=done, size=size)))


def require_download(name: str, label: str | None = None, failures: DeltaGenerator | None = None) -> None:
    size = downloads.DOWNLOADS[name].size
    require_file(
        RemoteFile(name, size, partial(downloads.is_present, name), partial(downloads.fetch, name)),
        label,
        failures,
    )


def require_file(
    wanted: RemoteFile, label: str | None = None, failures: DeltaGenerator | None = None
) -> None:
    """Returns once the data is here. Until then: a button, and after it the download's progress.

    `failures` is a roomier place for the cause, if it fails.
    """
    asked: set[str] = st.session_state.setdefault("downloads", set())
    failed: dict[str, str] = st.session_state.setdefault("failed-downloads", {})
    name = wanted.name
    if wanted.is_present():
        asked.discard(name)
        return
    request = Request(msg("Downloading {name}", name=name), ("download", name), partial(_fetch, wanted), COST)

    def ask() -> None:
        QUEUE.forget(request.key)
        failed.pop(name, None)
        asked.add(name)

    if name in asked:
        try:
            return await_result(request, lasting=True)
        except InputError as error:
            asked.discard(name)
            failed[name] = error.message
    if name in failed:
        (failures or st).error(plain(failed[name]))
        label = tr("Try again")
    size = format_bytes(wanted.size)
    st.button(
        tr("{action} ({size})", action=label or tr("Download"), size=size),
        key=f"download-{name}",
        icon=":material/download:",
        on_click=ask,
    )
    raise NotReady
