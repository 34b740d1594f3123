"""Items that a class shares with its members' workspaces. They are read-only, and loaded once for all."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from embedcore.resources.memory_cache import RESULTS_BUDGET, MemoryCache
from embedcore.workspace.item import Item
from embedcore.workspace.serialisation import FORMATS, decoded

LOADED = MemoryCache(RESULTS_BUDGET)  # the contents in use, of all workspaces, by path and checksum
_loading = threading.Lock()  # or a class that opens an item together would hold a copy each


@dataclass(frozen=True)
class SharedItems:
    items: Mapping[str, Item] = field(default_factory=dict)  # by id
    content: Callable[[str], bytes] = lambda identity: b""

    def load(self, item: Item, label: str) -> Any:
        key = None, item.checksum
        with _loading:
            if (value := LOADED.get(key)) is None:
                value = decoded(item.kind, self.content(item.id), label)
                LOADED.put(key, value, FORMATS[item.kind].memory(value))
        return value
