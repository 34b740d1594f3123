"""What the app keeps for one browser tab, and asks for hundreds of times a run.

It lives in the session state, which is slow to read, so each run's thread reads a name only once.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

T = TypeVar("T")
_thread = threading.local()


def _read() -> dict[str, Any]:
    if not hasattr(_thread, "read"):
        if get_script_run_ctx(suppress_warning=True) is None:
            return {}
        _thread.read = {}  # Streamlit starts a thread for each run, and never lends it to another tab
    return _thread.read


def get_or_create(name: str, make: Callable[[], T]) -> T:
    """To change the value, call `forget` first."""
    read = _read()
    if name not in read:
        if name not in st.session_state:
            st.session_state[name] = make()
        read[name] = st.session_state[name]
    return read[name]


def forget(name: str) -> None:
    _read().pop(name, None)
    st.session_state.pop(name, None)
