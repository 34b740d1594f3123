"""Workspaces in the user's data folder: a folder each, with a record and a content file for each item.

The content is written first, so a record always stands for a whole item.
"""

import contextlib
import glob
import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import filelock

from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.resources import storage
from embedcore.resources.limits import format_bytes, limits
from embedcore.workspace.base import Workspace, not_kept
from embedcore.workspace.item import DAMAGED, MAX_NAME, Item
from embedcore.workspace.serialisation import FORMATS, UNREADABLE, damaged, decoded
from embedcore.workspace.shared import LOADED

VERSION = 1
RECORD = ".item"
CHOICES = "choices.json"
LOCK = ".lock"
REMOVED = re.compile(r"(.+)\.(\d+)\.removed")  # a file's own name, and the stamp of its removal


def workspaces_folder() -> Path:
    return storage.data_folder() / "workspaces"


def _unload(path: Path) -> None:
    """The contents of this file, or of this folder."""
    LOADED.discard(lambda key: bool(key[0]) and path in (key[0], key[0].parent))


class DiskWorkspace(Workspace):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder.name)
        self.folder = folder
        self._seen: dict[tuple[object, ...], Item] = {}  # by a record's name and status
        self._found_damaged: set[tuple[object, ...]] = set()  # content files, likewise
        self._choices_seen: tuple[object, ...] = ()
        self._all_bytes: int | None = None  # of every workspace, at most; it holds only under the lock
        self.refresh()

    def refresh(self) -> None:
        with self._lock:
            seen, items, removed = {}, {}, dict[int, tuple[Item, ...]]()
            for path, status in _files(self.folder):
                name, stamp = _name_and_stamp(path)
                if name.suffix == RECORD:
                    mark = _mark(path, status)
                    item = seen[mark] = self._seen.get(mark) or _read_record(path, name, status)
                    if stamp:
                        removed[stamp] = (*removed.get(stamp, ()), item)
                    else:
                        items[item.id] = item
            self._seen, self._items, self._removed = seen, items, removed
            with contextlib.suppress(OSError, *UNREADABLE):  # they are only a convenience
                path = self.folder / CHOICES
                if (mark := _mark(path, path.stat())) != self._choices_seen:
                    self.choices = {name: str(value) for name, value in json.loads(path.read_bytes()).items()}
                    self._choices_seen = mark

    def batch(self) -> contextlib.AbstractContextManager[None]:
        """The folders are listed once, instead of for each item."""
        return self.changing(adds=True)

    def is_whole(self, item: Item) -> bool:
        """By its size, and by what an earlier reading showed."""
        if item.kind == DAMAGED or item.is_shared or not item.size:
            return item.kind != DAMAGED
        try:
            status = (path := self._path(item)).stat()
        except OSError:
            return False
        return status.st_size == item.size and _mark(path, status) not in self._found_damaged

    def is_sound(self, item: Item) -> bool:
        try:
            self.content(item)
        except InputError:
            return False
        return True

    def _load(self, item: Item, label: str) -> Any:
        if item.kind == DAMAGED:
            raise damaged(label)
        key = self._path(item), item.checksum
        if (value := LOADED.get(key)) is None:
            value = decoded(item.kind, self.content(item, label), label)
            LOADED.put(key, value, FORMATS[item.kind].memory(value))
        return value

    def _content(self, item: Item, label: str) -> bytes:
        if item.kind != DAMAGED:
            with contextlib.suppress(OSError):
                mark = _mark(path := self._path(item), path.stat())
                if hashlib.sha256(data := path.read_bytes()).hexdigest() == item.checksum:
                    return data
                self._found_damaged.add(mark)
        raise damaged(label)

    def choose(self, **choices: str) -> None:
        is_stored = not self._items or (self.folder / CHOICES).exists()
        if is_stored and choices.items() <= self.choices.items():
            return
        with self.changing():
            super().choose(**choices)
            if self._items or self._removed:
                with contextlib.suppress(InputError):
                    self._write(self.folder / CHOICES, json.dumps(self.choices).encode())

    def erase(self) -> None:
        with self.changing(), _removing(self.folder):
            for path, _ in _files(self.folder):  # the records first, so that a kill leaves none damaged
                if path.suffix == RECORD:
                    path.unlink()
            with contextlib.suppress(FileNotFoundError):
                shutil.rmtree(self.folder)
            _unload(self.folder)
            super().erase()

    @contextlib.contextmanager
    def _process_lock(self, adds: bool) -> Iterator[None]:
        """One lock serves all workspaces, as they share a limit. The system frees it when its holder dies."""
        with contextlib.ExitStack() as stack:
            if not self._is_apart and (adds or self.folder.exists()):
                # A full disk may have no room for the lock, and must still let things be removed.
                with contextlib.suppress(OSError):
                    self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
                    stack.enter_context(filelock.FileLock(self.folder.parent / LOCK))
                    self._is_apart, self._all_bytes = True, None
                    stack.callback(setattr, self, "_is_apart", False)
            yield

    def _path(self, item: Item) -> Path:
        """Revisions take turns between two names, so the record never points at a file being replaced."""
        turn = "2" * (item.about.get("revision", 0) % 2)
        return self.folder / (item.stem + FORMATS[item.kind].suffix + turn)

    def _store(self, item: Item, value: Any) -> Item:
        data = b"" if value is None else FORMATS[item.kind].write(value)
        if data:
            item = replace(item, size=len(data), checksum=hashlib.sha256(data).hexdigest())
        unread = self.get(f"{DAMAGED}-{item.stem}")
        if unread and "newer" in unread.about:
            raise not_kept(
                item, msg("A newer version has stored an item with the same id. Upgrade embedcore.")
            )
        if self._all_bytes is None:
            self._remove_strays()
        self._require_room(item)
        self._require_room_among_all(item)
        try:
            if data:
                self._write(self._path(item), data)
            self._record(item)
        except InputError as error:
            with contextlib.suppress(OSError):
                if not unread:
                    self._path(item).unlink(missing_ok=True)
                self.folder.rmdir()  # if this was to be its first item
            raise not_kept(item, error.message) from error
        if data:
            if self.get(item.id):
                _unload(self._path(item))
            LOADED.put((self._path(item), item.checksum), value, FORMATS[item.kind].memory(value))
        if unread:  # its record has just been mended
            self.refresh()
        return item

    def _require_room_among_all(self, item: Item) -> None:
        held, limit = self._all_bytes, limits().workspaces_bytes
        if held is None or not self._is_apart or held + item.room > limit:
            folders = (path for path, _ in _files(self.folder.parent))
            held = sum(status.st_size for folder in folders for _, status in _files(folder))
        self._all_bytes = held + item.room
        if not self.free(held + self._growth(item) - limit):
            why = msg(
                "Together the workspaces on this machine would be past their limit of {limit}. The command "
                "“embedcore workspaces” lists and deletes them.",
                limit=format_bytes(limit),
            )
            raise not_kept(item, why)

    def _record(self, item: Item) -> None:
        record = {"format": VERSION, **item.to_json()}
        self._write(self.folder / (item.stem + RECORD), json.dumps(record, indent=1).encode())

    def _write(self, path: Path, data: bytes) -> None:
        with contextlib.suppress(OSError):  # then writing names the cause
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        with storage.atomic_write(path) as temporary, temporary.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())

    def _files_of(self, item: Item, stamp: int = 0) -> list[tuple[Path, Path]]:
        """Each with the path that it has while it is not removed. The record comes first."""
        named = ((path, *_name_and_stamp(path)) for path in self.folder.glob(f"{glob.escape(item.stem)}.*"))
        own = ((path, name) for path, name, its in named if (name.stem, its) == (item.stem, stamp))
        return sorted(own, key=lambda pair: pair[1].suffix != RECORD)

    def _discard(self, item: Item) -> None:
        self._discard_removed(item, 0)

    def _discard_removed(self, item: Item, stamp: int) -> None:
        with _removing(self.folder):
            for path, _ in self._files_of(item, stamp):
                path.unlink(missing_ok=True)
                _unload(path)
            if not any(_name_and_stamp(path)[0].suffix == RECORD for path, _ in _files(self.folder)):
                shutil.rmtree(self.folder, ignore_errors=True)

    def _set_aside(self, item: Item, stamp: int) -> None:
        with _removing(self.folder):
            for path, _ in self._files_of(item):
                path.replace(path.with_name(f"{path.name}.{stamp}.removed"))
                _unload(path)

    def _untrash(self, item: Item, stamp: int, identity: str) -> None:
        restored = replace(item, id=identity)
        with _removing(self.folder):
            for path, name in reversed(self._files_of(item, stamp)):
                if name.suffix == RECORD and identity != item.id:
                    self._record(restored)
                    path.unlink()
                else:
                    path.replace(name.with_stem(restored.stem))

    def _remove_strays(self) -> None:
        """What a kill in mid-write left behind. Only the lock shows that nobody is still writing it."""
        stems = {item.stem for item in self._items.values()}
        removed = {(item.stem, stamp) for stamp, items in self._removed.items() for item in items}
        ours = {".part", *(held.suffix for held in FORMATS.values())}
        for path, _ in _files(self.folder):
            name, stamp = _name_and_stamp(path)
            has_record = (name.stem, stamp) in removed if stamp else name.stem in stems
            if self._is_apart and name.suffix.removesuffix("2") in ours and not has_record:
                with contextlib.suppress(OSError):
                    path.unlink()


def stored_workspaces() -> list[DiskWorkspace]:
    """Those with items, if only removed ones. The one last added to comes first."""
    folders = (path for path, _ in _files(workspaces_folder()) if path.is_dir())
    found = [workspace for workspace in map(DiskWorkspace, folders) if all_items(workspace)]
    return sorted(found, key=lambda workspace: -max(item.added for item in all_items(workspace)))


def all_items(workspace: Workspace) -> list[Item]:
    return [*workspace.items(), *(item for removal in workspace.removals() for item in removal.items)]


def _name_and_stamp(path: Path) -> tuple[Path, int]:
    """The path that a file had before it was removed, and when that was. 0 if it is not removed."""
    found = REMOVED.fullmatch(path.name)
    return (path.with_name(found[1]), int(found[2])) if found else (path, 0)


def _mark(path: Path, status: os.stat_result) -> tuple[object, ...]:
    """It changes when the file does."""
    return path.name, status.st_ino, status.st_mtime_ns, status.st_size


def _files(folder: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """Another process may remove any of them meanwhile."""
    with contextlib.suppress(OSError):
        for path in list(folder.iterdir()):
            with contextlib.suppress(OSError):
                yield path, path.stat()


@contextlib.contextmanager
def _removing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            "Cannot remove the item from {path}: {cause}.", path=folder, cause=error.strerror
        ) from error


def _read_record(path: Path, name: Path, status: os.stat_result) -> Item:
    about, data = {"stem": name.stem}, b""
    with contextlib.suppress(OSError, *UNREADABLE):
        stored = json.loads(data := path.read_bytes())
        if stored["format"] > VERSION:
            about["newer"] = str(stored["format"])
        elif (item := Item.from_json(stored)).stem == name.stem:
            return item
    return Item(
        f"{DAMAGED}-{name.stem}", DAMAGED, _name_within(data) or name.name, status.st_mtime, about=about
    )


def _name_within(record: bytes) -> str:
    """What a damaged record still shows of the name that its owner knows it by."""
    for field in (b"name", b"label"):
        with contextlib.suppress(ValueError):
            if found := re.search(rb'"%s": ("(?:[^"\\]|\\.)+")' % field, record):
                return json.loads(found[1]).encode(errors="replace").decode()[:MAX_NAME]
    return ""
