"""Where refusals are shown, and where a page goes on past work that is not done."""

import contextlib
from collections.abc import Iterator

import streamlit as st

from embedcore.errors import InputError
from embedui.frame.literal import plain
from embedui.work.waiting import NotReady


@contextlib.contextmanager
def section() -> Iterator[None]:
    """A part of a page that ends early, leaving the rest, if its input is refused or its work is not done."""
    try:
        yield
    except InputError as error:
        st.error(plain(str(error)))
    except NotReady:
        pass
