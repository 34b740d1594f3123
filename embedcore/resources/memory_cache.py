"""LRU caches that are bounded in bytes, and the one budget that results and loaded items share."""

import math
import threading
from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import Any

from cachetools import LRUCache

from embedcore.resources.limits import limits


class Budget:
    """Memory for one or more caches. Each may use all that the others leave, and is sure of an equal share.

    Without that share, loading a large item could evict a page's results, whose return would evict the item.
    """

    def __init__(self, max_bytes: Callable[[], float]) -> None:
        self.max_bytes = max_bytes
        self.caches: list[LRUCache] = []
        self.lock = threading.RLock()

    @property
    def used_bytes(self) -> float:
        return sum(cache.currsize for cache in self.caches)

    def evict(self) -> None:
        """A cache keeps its last entry, however large."""
        limit = self.max_bytes()
        for cache in self.caches:
            while self.used_bytes > limit and cache.currsize > limit / len(self.caches) and len(cache) > 1:
                cache.popitem()


class MemoryCache:
    """Safe to use from any thread."""

    def __init__(self, budget: Budget, max_entries: float = math.inf) -> None:
        self._budget, self._max_entries = budget, max_entries
        self._entries: LRUCache[Any, tuple[Any, int]] = LRUCache(math.inf, getsizeof=itemgetter(1))
        budget.caches.append(self._entries)

    def get(self, key: Hashable) -> Any:
        """None if it is absent."""
        with self._budget.lock:
            return self._entries.get(key, (None, 0))[0]

    def put(self, key: Hashable, value: Any, size: int) -> None:
        with self._budget.lock:
            self._entries[key] = value, size
            if len(self._entries) > self._max_entries:
                self._entries.popitem()
            self._budget.evict()

    def discard(self, matches: Callable[[Any], bool] = lambda key: True) -> None:
        """The entries whose keys match: by default, all."""
        with self._budget.lock:
            for key in list(filter(matches, self._entries)):
                del self._entries[key]


RESULTS_BUDGET = Budget(lambda: limits().results_bytes)
