"""Popovers whose controls are not drawn until they are first opened, as most visitors never open them."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

import streamlit as st

from embedui.frame import tab

_is_shut = ContextVar("is_shut", default=False)


def is_shut() -> bool:
    """In such a popover, the widgets of `url` give their values and draw nothing."""
    return _is_shut.get()


@contextlib.contextmanager
def popover(label: str, key: str, **style: Any) -> Iterator[bool]:
    """Gives whether to draw in it. Once opened it stays drawn, or closing it could lose what was typed."""
    opened: set[str] = tab.kept("unfolded", set)
    fold = st.popover(label, key=key, on_change="rerun", **style)
    if fold.open:
        opened.add(key)
    token = _is_shut.set(key not in opened)
    try:
        with fold:
            yield key in opened
    finally:
        _is_shut.reset(token)
