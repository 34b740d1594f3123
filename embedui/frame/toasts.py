"""Toasts queued until the end of a run, as one drawn in a callback or before a rerun would be lost."""

from collections.abc import Callable

import streamlit as st

from embedcore.errors import InputError
from embedui.frame.escaping import plain

_KEY = "toasts"


def toast(message: str, lasting: bool = False) -> None:
    """A `lasting` message stays until it is closed."""
    st.session_state.setdefault(_KEY, []).append((message, lasting))


def attempt(action: Callable[[], object]) -> None:
    """Shows an InputError as a toast, since a callback cannot draw on the page."""
    try:
        action()
    except InputError as error:
        toast(error.message, lasting=True)


def show_pending() -> None:
    for message, lasting in st.session_state.pop(_KEY, []):
        st.toast(plain(message), duration="infinite" if lasting else "short")
