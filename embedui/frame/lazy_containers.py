"""Popovers and expanders whose controls are drawn only once opened, as most visitors never open them."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

import streamlit as st

from embedui.frame import tab_state

_is_unopened = ContextVar("is_shut", default=False)


def is_unopened() -> bool:
    """In one not yet opened, the widgets of `url` give their values and draw nothing."""
    return _is_unopened.get()


def _opened() -> set[str]:
    return tab_state.get_or_create("unfolded", set)


def any_opened() -> bool:
    return bool(_opened())


@contextlib.contextmanager
def _within(fold: Any, key: str, is_open: bool) -> Iterator[bool]:
    """Gives whether to draw in it. Once opened it stays drawn, or closing it could lose what was typed."""
    if is_open:
        _opened().add(key)
    token = _is_unopened.set(key not in _opened())
    try:
        with fold:
            yield not is_unopened()
    finally:
        _is_unopened.reset(token)


def popover(label: str, key: str, **style: Any) -> contextlib.AbstractContextManager[bool]:
    fold = st.popover(label, key=key, on_change="rerun", **style)
    return _within(fold, key, bool(fold.open))


def expander(label: str, key: str, expanded: bool = False) -> contextlib.AbstractContextManager[bool]:
    fold = st.expander(label, expanded, key=f"{key}-{expanded}", on_change="rerun")
    return _within(fold, key, expanded or bool(fold.open))
