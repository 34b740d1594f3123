"""Which vectors this run of the page has been given, so that a figure knows what it shows."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

_KEY = "page-runs"


def begin() -> None:
    st.session_state[_KEY] = []


def so_far() -> list[str]:
    """Recipes, and ids of imported vectors."""
    return list(st.session_state.get(_KEY, []))


def note(run: str) -> None:
    if get_script_run_ctx(suppress_warning=True) and run not in so_far():
        st.session_state[_KEY] = [*so_far(), run]
