"""A workspace by its key. One object serves all of a visitor's tabs."""

import hashlib
import re
import secrets
import threading
import weakref
from pathlib import Path

from embedcore.resources.limits import limits
from embedcore.workspace.base import Workspace
from embedcore.workspace.in_memory import Pool
from embedcore.workspace.on_disk import DiskWorkspace, workspaces_folder

KEY = re.compile(r"[\w-]{43}", re.ASCII)
POOL = Pool()
_on_disk: weakref.WeakValueDictionary[Path, DiskWorkspace] = weakref.WeakValueDictionary()
_lock = threading.Lock()


def new_key() -> str:
    return secrets.token_urlsafe(32)


def is_key(value: object) -> bool:
    return isinstance(value, str) and KEY.fullmatch(value) is not None


def workspace_of(key: str) -> Workspace:
    """The workspace with this key, refreshed. Nothing is stored until something is added."""
    identity = hashlib.sha256(key.encode()).hexdigest()[:32]
    if limits().idle_seconds:
        return POOL.open(identity)
    folder = workspaces_folder() / identity
    with _lock:
        if (workspace := _on_disk.get(folder)) is None:
            workspace = _on_disk[folder] = DiskWorkspace(folder)
    workspace.refresh()
    return workspace
