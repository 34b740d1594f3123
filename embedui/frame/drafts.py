"""What a visitor has typed or uploaded and not yet added, so that it outlasts a reload.

Drafts are in the server's memory only, and each belongs to one workspace. An open tab has its own copy.
"""

import math
import threading
import time
from typing import Any, NamedTuple

import streamlit as st

from embedcore.resources.limits import limits

MIN_BYTES = 4000  # the least size charged for a draft, which bounds their number too
_OWNER = "drafts-owner"


class _Draft(NamedTuple):
    value: Any
    size: int
    saved: float


_drafts: dict[tuple[str, str], _Draft] = {}
_lock = threading.Lock()


def set_workspace(workspace: str) -> None:
    """This tab's drafts are those of the workspace with this id."""
    st.session_state[_OWNER] = workspace


def _key(name: str) -> tuple[str, str]:
    return st.session_state.get(_OWNER, ""), name


def _is_fresh(draft: _Draft) -> bool:
    return time.monotonic() - draft.saved < (limits().idle_seconds or math.inf)


def get(name: str, default: Any = None) -> Any:
    draft = _drafts.get(_key(name))
    return draft.value if draft and _is_fresh(draft) else default


def save(name: str, value: Any, size: int | None = None) -> None:
    """Over the budget, the largest drafts are evicted, so uploads cannot displace what others typed."""
    size = max(4 * len(str(value)) if size is None else size, MIN_BYTES)
    with _lock:
        _drafts[_key(name)] = _Draft(value, size, time.monotonic())
        for key in [key for key, draft in _drafts.items() if not _is_fresh(draft)]:
            del _drafts[key]
        while sum(draft.size for draft in _drafts.values()) > 2 * limits().upload_bytes:
            del _drafts[max(_drafts, key=lambda key: _drafts[key].size)]


def forget(name: str | None = None) -> None:
    """Delete one draft, or with no name all of this workspace's."""
    owner, _ = _key("")
    with _lock:
        for key in [key for key in _drafts if key[0] == owner and name in (None, key[1])]:
            del _drafts[key]


def widget(key: str, name: str = "") -> dict[str, Any]:
    """The arguments for a widget whose value is a draft, named as its key unless a `name` is given."""
    if key not in st.session_state and (value := get(name or key)) is not None:
        st.session_state[key] = value
    return {
        "key": key,
        "persist_state": "session",
        "on_change": lambda: save(name or key, st.session_state[key]),
    }
