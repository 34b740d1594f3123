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
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.frame.sections import NotReady
from embedui.jobs.request import current_job, job


@dataclass(frozen=True)
class RemoteFile:
    name: str
    size: int
    is_present: Callable[[], bool]
    fetch: Callable[[Callable[[float], None]], object]  # takes a function to tell its progress to


# It is streamed to disk, at whatever speed the network has.
@job(
    lambda file: msg("Downloading {name}", name=file.name),
    cost=Cost(30, 10 * MB),
    key=lambda file: (file.name,),
)
def _fetch(file: RemoteFile) -> None:
    size, report = format_bytes(file.size), current_job().report
    file.fetch(lambda done: report(done, msg("{done:.0%} of {size}", done=done, size=size)))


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
    request = _fetch(wanted)

    def ask() -> None:
        request.forget()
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
