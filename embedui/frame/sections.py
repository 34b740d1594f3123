"""Where refusals are shown, and where a page goes on past work that is not done."""

import contextlib
from collections.abc import Callable, Iterator

import streamlit as st

from embedcore.errors import InputError, Unsuited
from embedui.frame import url
from embedui.frame.literal import plain


class NotReady(Exception):
    """Ends a `section` whose work is still running. Its progress is already on screen."""


@contextlib.contextmanager
def section() -> Iterator[None]:
    """A part of a page that ends early, leaving the rest, if its input is refused or its work is not done."""
    try:
        yield
    except Unsuited as reason:
        st.info(plain(reason.message))
    except InputError as error:
        st.error(plain(error.message))
    except NotReady:
        pass


@st.fragment
def on_its_own(draw: Callable[[], None]) -> None:
    """A part of a page that its widgets rerun alone, for the quickest answer to a key press."""
    with section():
        draw()
    url.publish()
