"""All use of Streamlit's private API. tests/app/test_streamlit_internals.py names what an upgrade broke.

`run_cache` and `fixed_part` exist only for speed, which `python -m benchmarks.internals` measures.
"""

from collections.abc import Callable, Hashable
from logging import Logger
from typing import Any

import streamlit as st
from streamlit import cli_util, config, logger, runtime
from streamlit.delta_generator_singletons import get_last_dg_added_to_context_stack
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.memory_media_file_storage import _calculate_file_id
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web.server import server_util

_recorded: dict[Hashable, list[ForwardMsg]] = {}


def in_script() -> bool:
    """Whether this thread runs a page. A job's or a download's thread has no session."""
    return get_script_run_ctx(suppress_warning=True) is not None


def session_id() -> str:
    """The id of this browser tab, or "server" outside a page."""
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else "server"


def is_connected(session: str) -> bool:
    return runtime.exists() and bool(runtime.get_instance().is_active_session(session))


def went_back() -> bool:
    """Whether the browser's Back or Forward button started this run."""
    context = get_script_run_ctx(suppress_warning=True)
    return context is not None and context.is_history_navigation


def in_popover() -> bool:
    block = get_last_dg_added_to_context_stack()
    return block is not None and "popover" in block._ancestor_block_types


def stop_timers() -> None:
    """Call it before `st.switch_page`: a late tick of a fragment's timer would blank the new page."""
    if context := get_script_run_ctx():
        context.fragment_storage.clear()


def serve_file(place: str, data: bytes, mime: str) -> str:
    """An address for the data, relative to the page, which holds while this tab's reruns ask for it."""
    return (
        runtime.get_instance().media_file_mgr.add(data, mime, place).lstrip("/") if runtime.exists() else ""
    )


def hold_file(holder: str, data: bytes, mime: str, name: str) -> None:
    """Keep a download until `release_file`. Streamlit keeps only what a session refers to, so pose as one."""
    if runtime.exists():
        files = runtime.get_instance().media_file_mgr
        with files._lock:
            files._files_by_session_and_coord[holder]["file"] = _calculate_file_id(data, mime, name)


def release_file(holder: str) -> None:
    if runtime.exists():
        files = runtime.get_instance().media_file_mgr
        files.clear_session_refs(holder)
        files.remove_orphaned_files()  # the first pass only marks a download
        files.remove_orphaned_files()


def open_browser() -> None:
    """As `streamlit run` does for a plain script, and does not for an `st.App`."""
    if not st.get_option("server.headless"):
        given = filter(config.is_manually_set, ("browser.serverAddress", "server.address"))
        address = next(map(st.get_option, given), "localhost")
        cli_util.open_browser(server_util.get_url(server_util.get_display_address(address)))


def server_log(name: str) -> Logger:
    """A logger with the server's level and format."""
    return logger.get_logger(name)


def run_cache() -> dict[str, Any]:
    """A dict that lasts for this run and its immediate reruns. It is far quicker than the session state."""
    context = get_script_run_ctx(suppress_warning=True)
    return vars(context).setdefault("embedui_cache", {}) if context else {}


def fixed_part(key: Hashable, draw: Callable[[], None]) -> None:
    """Record the messages of `draw` once, and replay them to every visitor.

    `draw` makes no widgets and depends only on `key`. Nothing is evicted, so there must be few keys.
    """
    box, context = st.container(gap=None), get_script_run_ctx()
    assert context and box._cursor
    key = (key, context.main_script_path, *box._cursor.delta_path)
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
