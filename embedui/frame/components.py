"""Mounting our own scripts as Streamlit components."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

EXPORT = "export default function"  # not translated
# A script loads after the page looks complete, so its element says when it has started.
STARTING = """
export default function (component) {
  component.parentElement.dataset.started = "";
  return start(component);
}"""  # not translated


def named(script: str, name: str) -> str:
    """The script, with its exported function under this name, for another script to call."""
    return script.replace(EXPORT, f"function {name}")  # not translated


def mount(name: str, script: str, key: str, data: Mapping[str, Any], **handlers: Callable[[], None]) -> None:
    """Draw a component. It is registered at each use, as a module can outlive the server's registry."""
    js = named(script, "start") + STARTING
    component: Any = st.components.v2.component(name, js=js, isolate_styles=False)
    component(key=key, data=data, **handlers)
