"""How a page asks for heavy work: it gets the result, or shows progress and reruns when that is ready."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from embedcore.errors import InputError
from embedcore.messages import msg
from embedui.frame import language, tab_state
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.frame.rerun_queue import RERUN_QUEUE
from embedui.frame.sections import NotReady
from embedui.frame.streamlit_internals import is_connected, session_id
from embedui.jobs.job_queue import QUEUE, Job
from embedui.jobs.request import Request

T = TypeVar("T")
BLOCKING_SECONDS = 0.5  # work this quick is simply waited for, so no progress bar flashes by
POLL_SECONDS, SLOWEST_POLL_SECONDS = 0.5, 5.0
POLLS_A_SECOND = 20  # of all who watch one job


@dataclass
class _TabState:
    asked: list[str] = field(default_factory=list)  # in this run of the page
    cancelled: set[str] = field(default_factory=set)


def _tab_state() -> _TabState:
    return tab_state.get_or_create("waiting", _TabState)


def begin_page() -> None:
    _tab_state().asked.clear()


def end_page() -> None:
    QUEUE.leave_all_but(_tab_state().asked, session_id())


def submit(request: Request[T], lasting: bool = False) -> Job:
    """Start the work, or join it. A `lasting` job goes on when the visitor changes page."""
    _tab_state().asked.append(request.key)
    connected = partial(is_connected, session_id()) if lasting else None
    return request.submit(session_id(), connected)


def leave(key: str) -> None:
    """Stop waiting for a lasting job."""
    QUEUE.leave(key, session_id())


def cancel(request: Request[T]) -> None:
    """Stop waiting. The work itself ends only if nobody else is waiting for it."""
    request.leave(session_id())
    _tab_state().cancelled.add(request.key)
    request.on_cancel()


def resume(request: Request[T]) -> None:
    _tab_state().cancelled.discard(request.key)


def is_cancelled(request: Request[T]) -> bool:
    return request.key in _tab_state().cancelled


def await_result(request: Request[T], lasting: bool = False, live: Callable[[Any], None] | None = None) -> T:
    """The result of a request. Until there is one: progress, `live(job.live)` and NotReady."""
    if request.runs_inline():
        return request.run_inline(language.current())
    widget = f"{request.key}-{len(_tab_state().asked)}"  # a page may need one result in two places
    if is_cancelled(request):
        _tab_state().asked.append(request.key)
        st.info(tr("Cancelled: {work}.", work=plain(request.label)))
        st.button(tr("Start again"), key=f"resume-{widget}", on_click=resume, args=(request,))
        raise NotReady
    job = submit(request, lasting)
    if job.lane in ("short", "encoder") and not job.ended and QUEUE.place(job) <= 1:
        RERUN_QUEUE.wait_for(job.finished, BLOCKING_SECONDS)
    if not job.ended:
        seconds = poll_seconds(len(job.watchers), QUEUE.place(job))
        st.fragment(_progress, run_every=seconds)(request, widget, live, seconds)
        raise NotReady
    if job.error:
        raise job.refusal(job.error)
    return request.personal(job.result)


def poll_seconds(watchers: int, ahead: int) -> float:
    """Longer in a crowd, and far back in the queue: a class's progress bars would take all of the server."""
    return min(max(watchers / POLLS_A_SECOND + ahead / 5, POLL_SECONDS), SLOWEST_POLL_SECONDS)


@RERUN_QUEUE.taken()
def _progress(request: Request[T], widget: str, live: Callable[[Any], None] | None, seconds: float) -> None:
    if is_cancelled(request):
        st.rerun()
    try:
        job = request.submit(session_id())
    except InputError:
        st.rerun()
    ahead = QUEUE.place(job)
    # Only a run of the page can set the timer anew.
    if job.ended or not 1 / 3 < poll_seconds(len(job.watchers), ahead) / seconds < 3:
        st.rerun()
    note = msg("number {place} in the queue", place=ahead) if ahead else job.note or msg("starting")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(job.fraction, 1.0), plain(msg("{work}: {state}", work=request.label, state=note)))
        st.button(tr("Cancel"), key=f"cancel-{widget}", on_click=cancel, args=(request,))
    if live and (state := job.live) is not None:
        live(state)
