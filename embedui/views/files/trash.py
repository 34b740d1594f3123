"""Removed items: undoing the latest removal, restoring an earlier one, and deleting them permanently."""

import time
from functools import partial
from typing import Any

import streamlit as st

from embedcore.messages import msg_n
from embedcore.resources.limits import format_bytes
from embedcore.workspace.base import Removal
from embedui.frame import drafts, toasts
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.session.session_workspace import get_session
from embedui.views.files import panels
from embedui.views.files.captions import about_removal

RECENT_SECONDS = 120
INITIAL_ROWS = 8
_ALL = "all-removals"


def _row(removal: Removal, label: str, key: str, **style: Any) -> None:
    st.markdown(plain(about_removal(removal)), width="stretch")
    restore = partial(toasts.attempt, partial(get_session().workspace.restore, removal.stamp))
    st.button(label, f"{key}-{removal.stamp}", on_click=restore, icon=":material/undo:", **style)


def offer_undo(kind: str = "") -> None:
    """Offers to undo the latest removal, of `kind` if given, in a bar that scrolling cannot hide."""
    removals = [one for one in get_session().workspace.removals() if kind in ("", one.items[-1].kind)]
    if removals and time.time() - removals[-1].stamp / 1e9 < RECENT_SECONDS:
        with st.bottom, st.container(horizontal=True, vertical_alignment="center", key="no-repeat-undo"):
            _row(removals[-1], tr("Undo"), "undo")


def _delete_removed() -> None:
    """Also clears the drafts, which may hold part of an item, such as a corpus's stop words."""
    get_session().workspace.delete_removed()
    drafts.forget()


def show_trash() -> None:
    workspace = get_session().workspace
    if not (removals := workspace.removals()[::-1]):
        return
    st.header(tr("Removed"), anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        about = tr(
            "Removed items use {size}. You can restore them until you delete them permanently. When a "
            "new item needs the space, the oldest are deleted first.",
            size=format_bytes(workspace.removed_size),
        )
        st.caption(about, width="stretch")
        is_asked = panels.toggle_button(
            tr("Delete permanently"), "delete-removed", icon=":material/delete_forever:"
        )
    if is_asked:
        question = msg_n(
            "Permanently delete the {count:,} removed item?",
            "Permanently delete all {count:,} removed items?",
            sum(len(removal.items) for removal in removals),
        )
        panels.confirm(question, tr("Delete permanently"), _delete_removed, "delete")
    listed = removals if st.session_state.get(_ALL) else removals[:INITIAL_ROWS]
    for removal in listed:
        with st.container(horizontal=True, vertical_alignment="center", key=f"item-removed-{removal.stamp}"):
            _row(removal, tr("Restore"), "restore", type="tertiary")
    if len(listed) < len(removals):
        st.button(tr("Show earlier removals"), on_click=st.session_state.update, args=({_ALL: True},))
    offer_undo()
