"""Workspaces of a hosted server, which never reach its disk."""

import secrets
import threading
import time
import weakref
from dataclasses import replace
from typing import Any

from cachetools import FIFOCache

from embedcore.messages import msg
from embedcore.resources.limits import MB, limits
from embedcore.workspace.base import Workspace, not_kept
from embedcore.workspace.item import Item
from embedcore.workspace.serialisation import FORMATS, damaged

MAX_NOTICES = 20_000
RESERVE = 0.04  # of the pool, for small changes such as a note, so that large uploads cannot block those
SMALL_CHANGE = MB / 10


class MemoryWorkspace(Workspace):
    def __init__(self, identity: str = "", pool: "Pool | None" = None) -> None:
        super().__init__(identity or secrets.token_hex(16))
        self.used = time.monotonic()
        self._values: dict[str, Any] = {}
        self._removed_values: dict[tuple[int, str], Any] = {}
        self._pool = pool
        if pool:
            self._lock = pool.lock  # they share a limit, and one's visit expires another

    def refresh(self) -> None:
        """Expire the idle workspaces, perhaps this one, and mark this one as used."""
        if self._pool:
            self._pool.expire()
        self.used = time.monotonic()

    def _load(self, item: Item, label: str) -> Any:
        if (value := self._values.get(item.id)) is None:
            raise damaged(label)
        return value

    def _content(self, item: Item, label: str) -> bytes:
        return FORMATS[item.kind].write(self.load(item, label))

    def erase(self) -> None:
        with self._lock:
            super().erase()
            self._values, self._removed_values = {}, {}

    def _store(self, item: Item, value: Any) -> Item:
        item = replace(item, size=0 if value is None else FORMATS[item.kind].memory(value))
        self._require_room(item)
        self._record(item)
        self._values[item.id] = value
        return item

    def _record(self, item: Item) -> None:
        if self._pool:
            self._pool.admit(self, item, self._growth(item))

    def _discard(self, item: Item) -> None:
        self._values.pop(item.id, None)

    def _set_aside(self, item: Item, stamp: int) -> None:
        self._removed_values[stamp, item.id] = self._values.pop(item.id)

    def _untrash(self, item: Item, stamp: int, identity: str) -> None:
        self._values[identity] = self._removed_values.pop((stamp, item.id))

    def _discard_removed(self, item: Item, stamp: int) -> None:
        del self._removed_values[stamp, item.id]


class Pool:
    """All in-memory workspaces, within one limit. None is erased before its idle time is up."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._open: weakref.WeakValueDictionary[str, MemoryWorkspace] = weakref.WeakValueDictionary()
        self._held: dict[str, MemoryWorkspace] = {}  # those with items; an empty one goes with its last tab
        self._expired: FIFOCache[str, bool] = FIFOCache(MAX_NOTICES)

    def open(self, identity: str) -> MemoryWorkspace:
        with self.lock:
            workspace = self._open.setdefault(identity, MemoryWorkspace(identity, self))
            workspace.refresh()
            return workspace

    @property
    def size(self) -> int:
        with self.lock:
            return sum(workspace.size + workspace.removed_size for workspace in self._held.values())

    def has_expired(self, identity: str) -> bool:
        """True once, so that its owner is told once."""
        with self.lock:
            return self._expired.pop(identity, False)

    def expire(self) -> None:
        with self.lock:
            oldest = time.monotonic() - (limits().idle_seconds or float("inf"))
            for workspace in [held for held in self._held.values() if held.used < oldest]:
                if workspace.items():
                    self._expired[workspace.id] = True
                workspace.erase()
                del self._held[workspace.id]

    def admit(self, owner: MemoryWorkspace, item: Item, growth: int) -> None:
        room = limits().workspaces_bytes * (1 if growth <= SMALL_CHANGE else 1 - RESERVE)
        if growth > 0 and not owner.free(self.size + growth - room):
            why = msg(
                "This server has no room for more of its visitors' data. Try again later, or remove "
                "something on the Your files page."
            )
            raise not_kept(item, why)
        self._held[owner.id] = owner
