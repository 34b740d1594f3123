"""A visitor's items. Each is stored on its own, so two tabs never overwrite each other."""

import contextlib
import secrets
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.resources.limits import format_bytes, limits
from embedcore.workspace.item import DAMAGED, PRIVATE, Item, checked_name
from embedcore.workspace.run_spec import dependencies_of
from embedcore.workspace.shared import SharedItems


@dataclass(frozen=True)
class Removal:
    """Items that were removed together, and can be restored together."""

    stamp: int  # nanoseconds since 1970
    items: tuple[Item, ...]  # the oldest first

    @property
    def room(self) -> int:
        return sum(item.room for item in self.items)


class Workspace(ABC):
    def __init__(self, identity: str) -> None:
        self.id = identity  # a digest of its key, which gives no access
        self.choices: dict[str, str] = {}  # such as the current corpus
        self.shared = SharedItems()  # seen among the items, but never changed or counted
        self._items: dict[str, Item] = {}  # replaced whole, so that a reader needs no lock
        self._removed: dict[int, tuple[Item, ...]] = {}  # by stamp; likewise
        self._lock = threading.RLock()
        self._is_apart = False  # whether it holds the lock against other processes

    def items(self, *kinds: str) -> list[Item]:
        """The items of these kinds, or of all, the oldest first. No content is loaded."""
        every = {**self.shared.items, **self._items}
        chosen = (item for item in every.values() if not kinds or item.kind in kinds)
        return sorted(chosen, key=lambda item: item.added)

    def get(self, identity: str) -> Item | None:
        return self._items.get(identity) or self.shared.items.get(identity)

    @property
    def size(self) -> int:
        return sum(item.room for item in self._items.values())

    def removals(self) -> list[Removal]:
        """The oldest first."""
        return [
            Removal(stamp, tuple(sorted(items, key=lambda item: item.added)))
            for stamp, items in sorted(self._removed.items())
        ]

    @property
    def removed_size(self) -> int:
        return sum(item.room for items in self._removed.values() for item in items)

    def with_sources(self, items: Iterable[Item]) -> list[Item]:
        """These, and the corpora and vectors that the runs among them are made from. The oldest first."""
        wanted = {identity for item in items for identity in (item.id, *dependencies_of(item.id))}
        return [item for item in self.items() if item.id in wanted]

    @contextlib.contextmanager
    def changing(self, adds: bool = False) -> Iterator[None]:
        """In this block the items are up to date, and nobody else changes them."""
        with self._lock:
            is_fresh = self._is_apart
            with self._process_lock(adds):
                if not is_fresh:
                    self.refresh()
                yield

    def batch(self) -> contextlib.AbstractContextManager[None]:
        """Around several additions, where that makes them cheaper. It may hold the workspace's lock."""
        return contextlib.nullcontext()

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
            self._require_places(item, 1)
            return self._hold(self._store(item, value))

    def fill(self, identity: str, value: Any) -> Item | None:
        """Give an item its content, if it has none or a damaged one. Returns the item if it did."""
        with self.changing():
            if (item := self._items.get(identity)) and not (item.size and self.is_sound(item)):
                return self._hold(self._store(item, value))
            return None

    def replace_content(self, item: Item, value: Any, about: Mapping[str, Any]) -> None:
        """If that fails, the item stays as it was."""
        if item.is_shared:
            raise InputError("{name} belongs to your class, and cannot be changed.", name=label_of(item))
        with self.changing():
            revision = item.about.get("revision", 0) + 1
            self._hold(self._store(replace(item, about={**item.about, **about, "revision": revision}), value))

    def update(self, identity: str, name: str | None = None, **about: Any) -> None:
        """Rename an item, or change entries of its `about`. None takes an entry away."""
        with self.changing():
            if not (item := self._items.get(identity)) or item.kind == DAMAGED:
                return
            entries = {key: value for key, value in {**item.about, **about}.items() if value is not None}
            changed = replace(item, name=item.name if name is None else checked_name(name), about=entries)
            if changed != item:
                if changed.room > item.room:
                    self._require_room(changed)
                self._record(changed)
                self._hold(changed)

    def remove(self, *identities: str) -> None:
        """`restore` undoes this, until the items are deleted or their room is needed."""
        with self.changing():
            stamp = max(time.time_ns(), max(self._removed, default=0) + 1)
            items = [item for item in map(self._items.get, dict.fromkeys(identities)) if item]
            # The runs go first, so that a kill in between leaves none without its corpus.
            for item in sorted(items, key=lambda item: -len(dependencies_of(item.id))):
                self._set_aside(item, stamp)
                self._drop(item)
                self._removed = self._removed | {stamp: (*self._removed.get(stamp, ()), item)}
            for oldest in self.removals()[:-1]:
                if sum(map(len, self._removed.values())) > limits().workspace_items:
                    self._delete_removal(oldest)

    def restore(self, stamp: int) -> None:
        """Undo a removal, with whatever its runs are made from. If that does not fit, nothing changes."""
        with self.changing():
            items = self._removed.get(stamp, ())
            lacking = {source for item in items for source in dependencies_of(item.id)} - self._items.keys()
            wanted = {
                item.id: (item, removal.stamp)
                for removal in self.removals()
                for item in removal.items
                if item.id in lacking
            } | {item.id: (item, stamp) for item in items}
            if not wanted:
                return
            ordered = sorted(wanted.values(), key=lambda pair: len(dependencies_of(pair[0].id)))
            by_stem = {item.stem: item for item in self._items.values()}
            places, growth = 0, 0
            for item, _ in ordered:
                if (held := by_stem.get(item.stem)) and _are_copies(held, item):
                    growth += max(item.room - held.room, 0)
                else:
                    places, growth = places + 1, growth + item.room
            self._require_places(first := ordered[0][0], places)
            if (together := self.size + growth) > limits().visitor_bytes:
                raise not_kept(first, about_no_room(growth, together, limits().visitor_bytes))
            for item, own_stamp in ordered:
                self._restore(item, own_stamp, by_stem.get(item.stem))

    def delete(self, identity: str) -> None:
        """Delete an item permanently. A visitor's request goes through `remove`, which can be undone."""
        with self.changing():
            if item := self._items.get(identity):
                self._delete(item)

    def delete_removed(self) -> None:
        with self.changing():
            for removal in self.removals():
                self._delete_removal(removal)

    def free(self, size: float) -> bool:
        """Delete removed items, the oldest first, for so many bytes. If all are too few, none is deleted."""
        if size > self.removed_size:
            return False
        for removal in self.removals():
            if size > 0:
                self._delete_removal(removal)
                size -= removal.room
        return True

    def erase(self) -> None:
        with self._lock:
            self._items, self._removed, self.choices = {}, {}, {}

    def choose(self, **choices: str) -> None:
        self.choices = self.choices | choices

    @abstractmethod
    def refresh(self) -> None:
        """Take up what has changed from outside: by another process, or by the passing of time."""

    def is_whole(self, item: Item) -> bool:
        """Whether its content seems intact, as far as can be told without reading it."""
        return True

    def is_sound(self, item: Item) -> bool:
        """Whether its content is as it was stored. This reads all of it."""
        return True

    def load(self, item: Item, label: str = "") -> Any:
        """Its content. If that is damaged, the refusal names it by `label` or by its own name."""
        return (self.shared.load if item.is_shared else self._load)(item, label or label_of(item))

    def content(self, item: Item, label: str = "") -> bytes:
        """An item's content as bytes, in the format of its kind."""
        return (
            self.shared.content(item.id) if item.is_shared else self._content(item, label or label_of(item))
        )

    @abstractmethod
    def _load(self, item: Item, label: str) -> Any: ...

    @abstractmethod
    def _content(self, item: Item, label: str) -> bytes: ...

    @abstractmethod
    def _store(self, item: Item, value: Any) -> Item:
        """Keep a value, and return its item with the size filled in."""

    @abstractmethod
    def _record(self, item: Item) -> None: ...

    @abstractmethod
    def _discard(self, item: Item) -> None: ...

    @abstractmethod
    def _set_aside(self, item: Item, stamp: int) -> None:
        """Keep it as a removed item. This must not need room."""

    @abstractmethod
    def _untrash(self, item: Item, stamp: int, identity: str) -> None:
        """Undo `_set_aside`, under an id that is free."""

    @abstractmethod
    def _discard_removed(self, item: Item, stamp: int) -> None: ...

    def _drop(self, item: Item) -> None:
        self._items = {key: other for key, other in self._items.items() if key != item.id}

    def _drop_removed(self, item: Item, stamp: int) -> None:
        rest = tuple(other for other in self._removed[stamp] if other.id != item.id)
        self._removed = {key: items for key, items in (self._removed | {stamp: rest}).items() if items}

    def _delete(self, item: Item) -> None:
        self._discard(item)
        self._drop(item)

    def _delete_removal(self, removal: Removal) -> None:
        for item in removal.items:
            self._discard_removed(item, removal.stamp)
            self._drop_removed(item, removal.stamp)

    def _restore(self, item: Item, stamp: int, held: Item | None) -> None:
        """`held` has taken its id meanwhile. Of two copies of one thing, the one with content stays."""
        identity = item.id
        if held and not _are_copies(held, item):
            identity = PRIVATE + secrets.token_hex(6)
        elif held and (held.size or not item.size):
            self._discard_removed(item, stamp)
            self._drop_removed(item, stamp)
            return self.update(held.id, held.name or item.name)
        elif held:
            self._delete(held)
        self._untrash(item, stamp, identity)
        self._drop_removed(item, stamp)
        self._hold(replace(item, id=identity))
        if held and held.kind == "run" and held.name:
            self.update(identity, held.name)

    def _hold(self, item: Item) -> Item:
        self._items = self._items | {item.id: item}
        return item

    def _process_lock(self, adds: bool) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def _growth(self, item: Item) -> int:
        """If it took the place of the item with its id."""
        return item.room - (held.room if (held := self.get(item.id)) else 0)

    def _require_places(self, item: Item, count: int) -> None:
        if len(self._items) + count > (most := limits().workspace_items):
            raise InputError(
                "{name} was not saved: a workspace holds {most:,} items at most. Remove some on the "
                "Your files page.",
                name=label_of(item),
                most=most,
            )

    def _require_room(self, item: Item) -> None:
        if (together := self.size + self._growth(item)) > limits().visitor_bytes:
            raise not_kept(item, about_no_room(item.room, together, limits().visitor_bytes))
        self.free(together + self.removed_size - limits().visitor_bytes)


def _are_copies(first: Item, second: Item) -> bool:
    """Of two items with one id. A run's id says all about it, and a word list keeps its id as it changes."""
    same = first.about.get("fingerprint") == second.about.get("fingerprint")
    return same or DAMAGED in (first.kind, second.kind)


def label_of(item: Item) -> str:
    return item.name or item.about.get("label") or item.id


def not_kept(item: Item, why: str) -> InputError:
    return InputError(sentences(msg("{name} was not saved.", name=label_of(item)), why))


def about_no_room(alone: int, together: int, limit: int) -> str:
    most = format_bytes(limit)
    if alone > limit:
        return sentences(
            msg(
                "This item alone is larger than the limit of {limit} for each visitor's own data.", limit=most
            ),
            msg("Use a part of it."),
        )
    return msg(
        "This item would take your workspace {excess} past the limit of {limit} for each visitor. "
        "Remove something on the Your files page.",
        excess=format_bytes(together - limit),
        limit=most,
    )
