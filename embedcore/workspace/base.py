"""A visitor's items. Each is stored on its own, so two tabs never overwrite each other."""

import contextlib
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from embedcore.errors import InputError
from embedcore.limits import format_bytes, limits
from embedcore.messages import msg, sentences
from embedcore.workspace.item import DAMAGED, Item, checked_name


class Workspace(ABC):
    def __init__(self, identity: str) -> None:
        self.id = identity  # a digest of its key, which gives no access
        self.choices: dict[str, str] = {}  # such as the current corpus
        self._items: dict[str, Item] = {}  # replaced whole, so that a reader needs no lock
        self._lock = threading.RLock()

    def items(self, *kinds: str) -> list[Item]:
        """Of these kinds, or of all; the oldest first. Nothing is loaded."""
        chosen = (item for item in self._items.values() if not kinds or item.kind in kinds)
        return sorted(chosen, key=lambda item: item.added)

    def get(self, identity: str) -> Item | None:
        return self._items.get(identity)

    @property
    def size(self) -> int:
        return sum(item.room for item in self._items.values())

    @contextlib.contextmanager
    def changing(self, adds: bool = False) -> Iterator[None]:
        """In this block the items are up to date, and nobody else changes them."""
        with self._lock, self._apart_from_other_processes(adds):
            self.refresh()
            yield

    def add(
        self,
        identity: str,
        kind: str,
        value: Any,
        name: str = "",
        about: Mapping[str, Any] | None = None,
        added: float | None = None,
    ) -> Item:
        """An item that is there already stays as it is. `value` is None for a run without a result."""
        with self.changing(adds=True):
            if held := self.get(identity):
                return held
            added = time.time() if added is None else added
            item = Item(identity, kind, "".join(name), added, about=dict(about or {}))
            if len(self._items) >= (most := limits().workspace_items):
                raise InputError(
                    "{name} was not kept: a workspace holds {most:,} items at most. Remove some on the Your "
                    "files page.",
                    name=label_of(item),
                    most=most,
                )
            return self._hold(self._store(item, value))

    def fill(self, identity: str, value: Any) -> Item | None:
        """Give an item its content, if it has none or a damaged one. Returns the item if it did."""
        with self.changing():
            if (item := self.get(identity)) and not (item.size and self.is_sound(item)):
                return self._hold(self._store(item, value))
            return None

    def replace_content(self, item: Item, value: Any, about: Mapping[str, Any]) -> None:
        """If that fails, the item stays as it was."""
        with self.changing():
            revision = item.about.get("revision", 0) + 1
            self._hold(self._store(replace(item, about={**item.about, **about, "revision": revision}), value))

    def update(self, identity: str, name: str | None = None, **about: Any) -> None:
        """Rename an item, or change entries of its `about`. None takes an entry away."""
        with self.changing():
            if not (item := self.get(identity)) or item.kind == DAMAGED:
                return
            entries = {key: value for key, value in {**item.about, **about}.items() if value is not None}
            changed = replace(item, name=item.name if name is None else checked_name(name), about=entries)
            if changed != item:
                if changed.room > item.room:
                    self._require_room(changed)
                self._record(changed)
                self._hold(changed)

    def remove(self, identity: str) -> None:
        with self.changing():
            if item := self.get(identity):
                self._discard(item)
                self._items = {key: other for key, other in self._items.items() if key != identity}

    def erase(self) -> None:
        with self._lock:
            self._items, self.choices = {}, {}

    def choose(self, **choices: str) -> None:
        self.choices = self.choices | choices

    @abstractmethod
    def refresh(self) -> None:
        """Take up what has changed from outside: by another process, or by the passing of time."""

    def is_whole(self, item: Item) -> bool:
        """As far as can be told without loading it."""
        return True

    def is_sound(self, item: Item) -> bool:
        """Whether its content is as it was stored. This reads all of it."""
        return True

    @abstractmethod
    def load(self, item: Item, label: str = "") -> Any:
        """Its content. If that is damaged, the refusal names it by `label` or by its own name."""

    @abstractmethod
    def content(self, item: Item, label: str = "") -> bytes:
        """Its content, in the format of its kind."""

    @abstractmethod
    def _store(self, item: Item, value: Any) -> Item:
        """Keep a value, and return its item with the size filled in."""

    @abstractmethod
    def _record(self, item: Item) -> None: ...

    @abstractmethod
    def _discard(self, item: Item) -> None: ...

    def _hold(self, item: Item) -> Item:
        self._items = self._items | {item.id: item}
        return item

    def _apart_from_other_processes(self, adds: bool) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def _growth(self, item: Item) -> int:
        """If it took the place of the item with its id."""
        return item.room - (held.room if (held := self.get(item.id)) else 0)

    def _require_room(self, item: Item) -> None:
        if (together := self.size + self._growth(item)) > limits().visitor_bytes:
            raise not_kept(item, about_no_room(item.room, together, limits().visitor_bytes))


def label_of(item: Item) -> str:
    return item.name or item.about.get("label") or item.id


def not_kept(item: Item, why: str) -> InputError:
    return InputError(sentences(msg("{name} was not kept.", name=label_of(item)), why))


def about_no_room(alone: int, together: int, limit: int) -> str:
    most = format_bytes(limit)
    if alone > limit:
        return sentences(
            msg("This alone is past the limit of {limit} for each visitor's own data.", limit=most),
            msg("Use a part of it."),
        )
    return msg(
        "With this your workspace would be {excess} past the limit of {limit} for each visitor. Remove "
        "something on the Your files page.",
        excess=format_bytes(together - limit),
        limit=most,
    )
