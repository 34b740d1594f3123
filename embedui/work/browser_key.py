"""The random key by which a browser finds its workspace. It is never in a URL or a log."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from embedcore.workspace.finding import is_key, new_key
from embedui.frame import components

NAME = "word-vector-lab"  # of the cookie, and in local storage
SCRIPT = Path(__file__).with_name("browser_key.js").read_text("utf-8")
_HELD = "workspace-key"
_COMPONENT = "browser-key"


def key() -> str:
    """The cookie's, if the server can see it. Otherwise a new one, until the browser says that it has one."""
    if _HELD not in st.session_state:
        sent = st.context.cookies.get(NAME)
        st.session_state[_HELD] = sent if is_key(sent) else new_key()
    return st.session_state[_HELD]


def keep(on_other: Callable[[], None]) -> None:
    """Have the browser keep the key. If it has another, that one holds from then on."""

    def reported() -> None:
        if is_key(other := st.session_state[_COMPONENT].get("held")) and other != key():
            st.session_state[_HELD] = other
            on_other()

    components.mount(
        "browser_key",
        SCRIPT,
        key=_COMPONENT,
        data={"store": NAME, "workspace": key()},
        on_held_change=reported,
    )
