"""Mounting our own scripts as Streamlit components."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st


def mount(name: str, script: str, key: str, data: Mapping[str, Any], **handlers: Callable[[], None]) -> None:
    """Draw a component. It is registered at each use, as a module can outlive the server's registry."""
    component: Any = st.components.v2.component(name, js=script, isolate_styles=False)
    component(key=key, data=data, **handlers)
