"""A job that takes long enough to wait for a click, such as retraining."""

from dataclasses import replace
from functools import partial
from typing import TypeVar

import streamlit as st

from embedcore.resources.cost import duration
from embedui.frame import url
from embedui.frame.awaiting import await_result, resume
from embedui.frame.language import tr
from embedui.jobs.request import Request
from embedui.session.run_manager import get_run_manager

T = TypeVar("T")
AUTOSTART_SECONDS = 5
STARTED = "retraining"  # holds the start of the request's key, so that other vectors wait for their own click


def _start(request: Request[T]) -> None:
    resume(request)
    url.put(**{STARTED: request.key[:8]})


def await_after_click(
    request: Request[T], seconds: float, action: str, always_asks: bool = False
) -> T | None:
    """The result, or None with a button on screen. Quick work needs no click, unless it `always_asks`."""
    request = replace(request, on_cancel=partial(url.put, **{STARTED: None}))
    is_asked = url.get(STARTED) == request.key[:8] or request.has_result
    if not is_asked and (always_asks or seconds > AUTOSTART_SECONDS):
        label = tr("{action} (about {time})", action=action, time=duration(seconds))
        st.button(label, "retrain", type="primary", on_click=_start, args=(request,))
        return None
    return get_run_manager().await_lasting(request) if seconds > AUTOSTART_SECONDS else await_result(request)
