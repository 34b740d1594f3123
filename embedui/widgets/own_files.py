"""Tables and benchmarks in the workspace, which stay as their files came."""

from collections.abc import Iterable, Sequence
from typing import Any

import streamlit as st

from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.workspace import adding
from embedcore.workspace.base import label_of
from embedcore.workspace.item import PRIVATE, Item
from embedui.frame.literal import plain
from embedui.session import session_workspace
from embedui.widgets.uploads import Received, received, release


def options(kind: str, linked: Iterable[str] = ()) -> dict[str, str]:
    """Labels by id, the latest first. An id from a link is listed too, so that its absence can be told."""
    own = session_workspace.get_session()
    labels = {item.id: own.numbered(item.id, label_of) for item in reversed(own.workspace.items(kind))}
    absent = {
        name: session_workspace.UNKNOWN_LABEL
        for name in linked
        if name.startswith(PRIVATE) and name not in labels
    }
    return labels | absent


def need(identity: str, kind: str) -> tuple[Item, list[Received]]:
    workspace = session_workspace.get_session().workspace
    if not (item := workspace.get(identity)) or item.kind != kind:
        raise InputError(
            "This link needs a private upload, which is not in this browser's workspace. Upload the same "
            "file on this page, or choose something else."
        )
    # Hashing a large file at every rerun would make the whole page slow.
    known, key = st.session_state.setdefault("stored-digests", {}), (item.id, item.added, item.checksum)
    uploads = workspace.load(item)
    if key not in known:
        known[key] = [received(upload).digest for upload in uploads]
    return item, list(map(Received, uploads, known[key]))


def name_of(files: Sequence[Received]) -> str:
    return " + ".join(file.upload.name for file in files)


def find(kind: str, files: Sequence[Received]) -> Item | None:
    """If the workspace has just these files, undamaged."""
    workspace, uploads = session_workspace.get_session().workspace, [file.upload for file in files]
    item = adding.alike(workspace, kind, adding.described(kind, uploads, "")["fingerprint"])
    if not (item and workspace.is_sound(item)):
        return None
    release(files)
    return item


def keep(kind: str, files: Sequence[Received], **about: Any) -> Item | None:
    """For files that have been read. If there is no room, the page says so and may go on with them."""
    try:
        uploads = [file.upload for file in files]
        item = adding.add(session_workspace.get_session().workspace, kind, uploads, name_of(files), about)
    except InputError as error:
        st.warning(plain(sentences(error.message, msg("It stays in this tab until a reload."))))
        return None
    release(files)
    return item
