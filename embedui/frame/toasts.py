"""What happened in a callback or before a rerun, where a message drawn at once would be lost."""

import streamlit as st

from embedui.frame.escaping import plain

_KEY = "news"


def toast(message: str, lasting: bool = False) -> None:
    """A `lasting` message stays until it is closed."""
    st.session_state.setdefault(_KEY, []).append((message, lasting))


def show_pending() -> None:
    for message, lasting in st.session_state.pop(_KEY, []):
        st.toast(plain(message), duration="infinite" if lasting else "short")
