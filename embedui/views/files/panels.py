"""Collapsible panels for rarely used controls. One is open at a time; a closed one is not drawn."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from embedui.frame import toasts
from embedui.frame.escaping import plain
from embedui.frame.language import tr

_OPEN = "shelf-panel"


def close() -> None:
    st.session_state[_OPEN] = None


def toggle_button(label: str, key: str, **style: Any) -> bool:
    """A button that opens or closes the panel `key`. Returns whether that is open."""
    is_open = st.session_state.get(_OPEN) == key
    st.button(
        label, key, on_click=st.session_state.update, args=({_OPEN: None if is_open else key},), **style
    )
    return is_open


def _confirmed(action: Callable[[], None]) -> None:
    close()
    toasts.attempt(action)


def confirm(question: str, label: str, action: Callable[[], None], key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(plain(question))
        st.button(label, f"confirm-{key}", type="primary", on_click=_confirmed, args=(action,))
        st.button(tr("Cancel"), f"cancel-{key}", on_click=close)
