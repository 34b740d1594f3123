"""Session state that a run reads hundreds of times. Reading it is slow, so each name is read once a run."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from embedui.frame import streamlit_internals

T = TypeVar("T")


def get_or_create(name: str, make: Callable[[], T]) -> T:
    """To replace the value, call `forget` first."""
    cache = streamlit_internals.run_cache()
    if name not in cache:
        if name not in st.session_state:
            st.session_state[name] = make()
        cache[name] = st.session_state[name]
    return cache[name]


def forget(name: str) -> None:
    streamlit_internals.run_cache().pop(name, None)
    st.session_state.pop(name, None)
