"""Popovers and expanders whose controls are drawn only once opened, as most visitors never open them."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

import streamlit as st

from embedui.frame import tab_state

_is_unopened = ContextVar("is_shut", default=False)


def is_unopened() -> bool:
    """Whether this is inside an unopened container. There, `url`'s widgets return values without drawing."""
    return _is_unopened.get()


def _opened() -> set[str]:
    return tab_state.get_or_create("unfolded", set)


def any_opened() -> bool:
    return bool(_opened())


@contextlib.contextmanager
def _within(container: Any, key: str, is_open: bool) -> Iterator[bool]:
    """Yields whether to draw. Once opened it stays drawn, or closing it could lose what was typed."""
    if is_open:
        _opened().add(key)
    token = _is_unopened.set(key not in _opened())
    try:
        with container:
            yield not is_unopened()
    finally:
        _is_unopened.reset(token)


def popover(label: str, key: str, **style: Any) -> contextlib.AbstractContextManager[bool]:
    container = st.popover(label, key=key, on_change="rerun", **style)
    return _within(container, key, bool(container.open))


def expander(label: str, key: str, expanded: bool = False) -> contextlib.AbstractContextManager[bool]:
    container = st.expander(label, expanded, key=f"{key}-{expanded}", on_change="rerun")
    return _within(container, key, expanded or bool(container.open))
