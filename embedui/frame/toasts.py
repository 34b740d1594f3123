"""Toasts queued until the end of a run, as one drawn in a callback or before a rerun would be lost."""

import streamlit as st

from embedui.frame.escaping import plain

_KEY = "toasts"


def toast(message: str, lasting: bool = False) -> None:
    """A `lasting` message stays until it is closed."""
    st.session_state.setdefault(_KEY, []).append((message, lasting))


def show_pending() -> None:
    for message, lasting in st.session_state.pop(_KEY, []):
        st.toast(plain(message), duration="infinite" if lasting else "short")
