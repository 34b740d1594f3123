"""Mounting our own scripts as Streamlit components."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import streamlit as st

ENTRY = "export default function"  # not translated
UNWRAPPING = "export default (given) => mounted({ ...given, data: given.data[0] });"  # not translated


@lru_cache(32)
def _module(script: str) -> str:
    return f"{script.replace(ENTRY, 'function mounted')}\n{UNWRAPPING}"  # not translated


def mount(name: str, script: str, key: str, data: Mapping[str, Any], **handlers: Callable[[], None]) -> None:
    """`data` travels in a list, as Streamlit would import pandas to search a dict for tables."""
    # Registered at each use, because the registry belongs to the server and a module can outlive that.
    component: Any = st.components.v2.component(name, js=_module(script), isolate_styles=False)
    component(key=key, data=[data], **handlers)
