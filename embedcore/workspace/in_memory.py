"""Workspaces of a hosted server, which never reach its disk."""

import secrets
import threading
import time
import weakref
from collections import OrderedDict
from dataclasses import replace
from typing import Any, Literal

from embedcore.limits import limits
from embedcore.workspace.base import Workspace, label_of
from embedcore.workspace.contents import FORMATS, damaged
from embedcore.workspace.item import Item

Loss = Literal["idle", "room"]
MAX_NOTICES = 20_000


class MemoryWorkspace(Workspace):
    def __init__(self, identity: str = "", pool: "Pool | None" = None) -> None:
        super().__init__(identity or secrets.token_hex(16))
        self.used = time.monotonic()
        self._values: dict[str, Any] = {}
        self._pool = pool
        if pool:
            self._lock = pool.lock  # as making room for one erases another

    def refresh(self) -> None:
        """It counts as used, unless it has been idle too long already."""
        if self._pool:
            self._pool.expire()
        self.used = time.monotonic()

    def load(self, item: Item, label: str = "") -> Any:
        if (value := self._values.get(item.id)) is None:
            raise damaged(label or label_of(item))
        return value

    def content(self, item: Item, label: str = "") -> bytes:
        return FORMATS[item.kind].write(self.load(item, label))

    def erase(self) -> None:
        with self._lock:
            super().erase()
            self._values = {}

    def _store(self, item: Item, value: Any) -> Item:
        item = replace(item, size=0 if value is None else FORMATS[item.kind].memory(value))
        self._require_room(item)
        self._record(item)
        self._values[item.id] = value
        return item

    def _record(self, item: Item) -> None:
        if self._pool:
            self._pool.make_room(self, self._growth(item))

    def _discard(self, item: Item) -> None:
        self._values.pop(item.id, None)


class Pool:
    """All of them together, within a limit. The longest idle goes first, and its owner is told."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._open: weakref.WeakValueDictionary[str, MemoryWorkspace] = weakref.WeakValueDictionary()
        self._held: dict[str, MemoryWorkspace] = {}  # those with items; an empty one goes with its last tab
        self._losses: OrderedDict[str, Loss] = OrderedDict()

    def open(self, identity: str) -> MemoryWorkspace:
        with self.lock:
            workspace = self._open.setdefault(identity, MemoryWorkspace(identity, self))
            workspace.refresh()
            return workspace

    @property
    def size(self) -> int:
        with self.lock:
            return sum(workspace.size for workspace in self._held.values())

    def take_loss(self, identity: str) -> Loss | None:
        """Why this workspace was erased, once."""
        with self.lock:
            return self._losses.pop(identity, None)

    def expire(self) -> None:
        with self.lock:
            oldest = time.monotonic() - (limits().idle_seconds or float("inf"))
            for workspace in [held for held in self._held.values() if held.used < oldest]:
                self._drop(workspace, "idle")

    def make_room(self, owner: MemoryWorkspace, size: int) -> None:
        self._held[owner.id] = owner
        excess = self.size + size - limits().workspaces_bytes
        for workspace in sorted(self._held.values(), key=lambda held: held.used):
            if excess > 0 and workspace is not owner:
                excess -= workspace.size
                self._drop(workspace, "room")

    def _drop(self, workspace: MemoryWorkspace, why: Loss) -> None:
        if workspace.items():
            self._losses[workspace.id] = why
            if len(self._losses) > MAX_NOTICES:
                self._losses.popitem(last=False)
        workspace.erase()
        del self._held[workspace.id]
