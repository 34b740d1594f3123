"""Buttons that commit a form or download a file."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from embedcore.errors import InputError
from embedui.frame.downloads import MIME, Download, make_file
from embedui.frame.escaping import plain
from embedui.frame.sections import section
from embedui.frame.streamlit_internals import session_id

T = TypeVar("T")


def commit_button(
    label: str,
    key: str,
    inputs: object,
    prepare: Callable[[], T],
    act: Callable[[T], None],
    redraw: Callable[[], None] = st.rerun,
    **style: Any,
) -> T:
    """Draws the button and returns `prepare()`. After a click, that goes to `act` and `redraw` follows.

    A callback would see the previous run's values, and miss text typed just before the click. A click
    outlasts the wait for slow preparation, unless the `inputs` change meanwhile.
    """
    clicked, asked = f"{key}-clicked", f"{key}-asked"
    state = st.session_state
    # Drawn first, as a button that made way for a progress bar would vanish under the pointer.
    st.button(label, key=key, type="primary", on_click=lambda: state.update({clicked: True}), **style)
    if state.get(clicked):
        state.update({asked: [inputs], clicked: False})
    elif state.get(asked) != [inputs]:
        state[asked] = None
    try:
        prepared = prepare()
    except InputError:
        state[asked] = None
        raise
    if state[asked]:
        with section():
            try:
                act(prepared)
            finally:
                state[asked] = None
            redraw()
    return prepared


def download_button(label: str, download: Download, **style: Any) -> None:
    """A refusal shows beforehand, as the button's help: after a click, Streamlit would not give its cause."""
    try:
        download.require_allowed()
    except InputError as error:
        style |= {"help": style.get("help") or plain(error.message), "disabled": True}
    make = partial(make_file, download, session_id())
    st.download_button(label, make, download.name, MIME, on_click="ignore", **style)
