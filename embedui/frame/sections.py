"""Sections of a page, which catch input errors and unfinished jobs so that the rest still draws."""

import contextlib
from collections.abc import Callable, Iterator

import streamlit as st

from embedcore.errors import InputError, Unsuited
from embedui.frame import corrections, url
from embedui.frame.escaping import plain
from embedui.frame.rerun_queue import RERUN_QUEUE

_MENTIONED = "page-mentions"


class NotReady(Exception):
    """Ends a `section` whose work is still running. Its progress is already on screen."""


@contextlib.contextmanager
def section() -> Iterator[None]:
    """A part of a page that ends early, leaving the rest, if its input is refused or its work is not done."""
    try:
        yield
    except Unsuited as reason:
        st.info(plain(reason.message))
        corrections.offer(reason.message, _mentioned())
    except InputError as error:
        st.error(plain(error.message))
        corrections.offer(error.message, _mentioned())
    except NotReady:
        pass


def _mentioned() -> set[object]:
    return st.session_state.setdefault(_MENTIONED, set())


def forget_mentions() -> None:
    st.session_state[_MENTIONED] = set()


def is_first_mention(subject: object) -> bool:
    """True once for each subject in a run of the page or of a fragment, so that a note is not repeated."""
    mentioned = _mentioned()
    is_first = subject not in mentioned
    mentioned.add(subject)
    return is_first


@st.fragment
def fragment(draw: Callable[[], None]) -> None:
    """A section that its own widgets rerun without the rest of the page."""
    forget_mentions()
    with RERUN_QUEUE.taken(), section():
        draw()
    url.publish()
