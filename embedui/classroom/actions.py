"""Buttons that change a class: at once, or when the jobs that they need have finished."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from embedui.frame import toasts, url
from embedui.frame.sections import NotReady, section


def action_button(label: str, key: str, act: Callable[..., object], *arguments: Any, **style: Any) -> None:
    st.button(label, key, on_click=toasts.attempt, args=(partial(act, *arguments),), **style)


def begin(work: str, *arguments: object) -> None:
    """A button's callback for work that `finish` does, as a callback cannot wait for a job."""
    st.session_state[f"pending-{work}"] = arguments


def finish(work: str, act: Callable[..., object]) -> None:
    """If the work has begun: draw its progress or its refusal, or do it and draw the page again."""
    if (arguments := st.session_state.pop(f"pending-{work}", None)) is None:
        return
    with section():
        try:
            act(*arguments)
        except NotReady:
            begin(work, *arguments)
            raise
        url.publish()
        st.rerun()
