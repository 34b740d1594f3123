"""A part of a page that is the same for everyone. Streamlit's messages for it are made only once."""

from collections.abc import Callable, Hashable

import streamlit as st
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.scriptrunner import get_script_run_ctx

from embedui.frame import language

_recorded: dict[Hashable, list[ForwardMsg]] = {}


def fixed_part(name: Hashable, draw: Callable[[], None]) -> None:
    """`draw` makes no widgets. It depends only on the language and on `name`, of which there are few."""
    box, context = st.container(gap=None), get_script_run_ctx()
    assert context and box._cursor
    key = (name, language.current(), context.main_script_path, *box._cursor.delta_path)
    send = context._enqueue
    if key not in _recorded:
        messages: list[ForwardMsg] = []
        context._enqueue = messages.append
        try:
            with box:
                draw()
        finally:
            context._enqueue = send
        _recorded[key] = messages
    for message in _recorded[key]:
        send(message)
