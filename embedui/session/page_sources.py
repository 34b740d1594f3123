"""Which vectors this run of the page was given, for its figures, and which words they lacked."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import streamlit as st

from embedui.frame import sections
from embedui.frame.streamlit_internals import in_script

_KEY = "page-runs"
_STUDY = "page-study"
_UNKNOWN = "page-unknown-words"


class Study(NamedTuple):
    """A result that is no run, such as a contrast."""

    source: str  # the line under a figure's title
    record: Callable[[], Any]  # gives its Record


def set_study(study: Study) -> None:
    st.session_state[_STUDY] = study


def study() -> Study | None:
    return st.session_state.get(_STUDY)


def reset() -> None:
    st.session_state[_STUDY] = None
    st.session_state[_KEY] = []
    st.session_state[_UNKNOWN] = {}
    sections.forget_mentions()


def vector_ids() -> list[str]:
    """The ids of runs and of imported vectors."""
    return list(st.session_state.get(_KEY, []))


def add_vectors(run: str) -> None:
    if in_script() and run not in vector_ids():
        st.session_state[_KEY] = [*vector_ids(), run]


def note_unknown(word: str, vocabulary: Sequence[str]) -> None:
    if in_script():
        st.session_state.setdefault(_UNKNOWN, {}).setdefault(word, vocabulary)


def take_unknown_words() -> dict[str, Sequence[str]]:
    """Each refused word, with the vocabulary that lacks it."""
    return st.session_state.pop(_UNKNOWN, {})
