"""Workspaces in the user's data folder: a folder each, with a record and a content file for each item.

The content is written first, so a record always stands for a whole item.
"""

import contextlib
import hashlib
import json
import os
import shutil
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from embedcore import storage
from embedcore.errors import InputError
from embedcore.limits import format_bytes, limits
from embedcore.messages import msg
from embedcore.workspace.base import Workspace, label_of, not_kept
from embedcore.workspace.contents import FORMATS, damaged, decoded
from embedcore.workspace.item import DAMAGED, Item

VERSION = 1
RECORD = ".item"
CHOICES = "choices.json"
STRAY_SECONDS = 3600  # a younger file without a record may be another server's, still being written


def workspaces_folder() -> Path:
    return storage.data_folder() / "workspaces"


class _Loaded:
    """The contents in use, of all workspaces together."""

    def __init__(self) -> None:
        self._values: OrderedDict[tuple[Path, str], tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: tuple[Path, str]) -> Any:
        with self._lock:
            if key not in self._values:
                return None
            self._values.move_to_end(key)
            return self._values[key][0]

    def put(self, key: tuple[Path, str], value: Any, size: int) -> None:
        with self._lock:
            self._values[key] = value, size
            while len(self._values) > 1 and sum(s for _, s in self._values.values()) > limits().results_bytes:
                self._values.popitem(last=False)

    def forget(self, path: Path) -> None:
        """Those of this file, or of this folder."""
        with self._lock:
            for key in [key for key in self._values if path in (key[0], key[0].parent)]:
                del self._values[key]


_loaded = _Loaded()


class DiskWorkspace(Workspace):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder.name)
        self.folder = folder
        self._seen: dict[tuple[str, int, int], Item] = {}  # by a record's name, inode and time
        self.refresh()
        with contextlib.suppress(OSError, ValueError, AttributeError):  # they are only a convenience
            self.choices = {k: str(v) for k, v in json.loads((folder / CHOICES).read_bytes()).items()}
        self._remove_strays()

    def refresh(self) -> None:
        with self._lock:
            seen = {}
            for path, status in _files(self.folder):
                if path.suffix == RECORD:
                    mark = (path.name, status.st_ino, status.st_mtime_ns)
                    seen[mark] = self._seen.get(mark) or _read_record(path, status)
            self._seen, self._items = seen, {item.id: item for item in seen.values()}

    def is_whole(self, item: Item) -> bool:
        """By its size alone. Only loading it shows more."""
        try:
            return item.kind != DAMAGED and (not item.size or self._path(item).stat().st_size == item.size)
        except OSError:
            return False

    def load(self, item: Item, label: str = "") -> Any:
        key = self._path(item), item.checksum
        if (value := _loaded.get(key)) is None:
            value = decoded(item.kind, self.content(item, label), label or label_of(item))
            _loaded.put(key, value, FORMATS[item.kind].memory(value))
        return value

    def content(self, item: Item, label: str = "") -> bytes:
        try:
            data = self._path(item).read_bytes()
        except OSError as error:
            raise damaged(label or label_of(item)) from error
        if hashlib.sha256(data).hexdigest() != item.checksum:
            raise damaged(label or label_of(item))
        return data

    def choose(self, **choices: str) -> None:
        before = self.choices
        super().choose(**choices)
        if self._items and (self.choices != before or not (self.folder / CHOICES).exists()):
            with contextlib.suppress(InputError):
                self._write(self.folder / CHOICES, json.dumps(self.choices).encode())

    def erase(self) -> None:
        with self._lock, _removing(self.folder):
            with contextlib.suppress(FileNotFoundError):
                shutil.rmtree(self.folder)
            _loaded.forget(self.folder)
            super().erase()

    def _path(self, item: Item) -> Path:
        return self.folder / (item.stem + FORMATS[item.kind].suffix)

    def _store(self, item: Item, value: Any) -> Item:
        data = b"" if value is None else FORMATS[item.kind].write(value)
        self._require_room(item, len(data))
        self._require_room_among_all(item, len(data))
        if data:
            item = replace(item, size=len(data), checksum=hashlib.sha256(data).hexdigest())
        try:
            if data:
                self._write(self._path(item), data)
            self._record(item)
        except InputError as error:
            with contextlib.suppress(OSError):
                self._path(item).unlink()
            raise not_kept(item, error.message) from error
        if data:
            _loaded.put((self._path(item), item.checksum), value, FORMATS[item.kind].memory(value))
        return item

    def _require_room_among_all(self, item: Item, size: int) -> None:
        folders = (path for path, _ in _files(self.folder.parent))
        held = sum(status.st_size for folder in folders for _, status in _files(folder))
        if held + size > (limit := limits().workspaces_bytes):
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
        with storage.replacing(path) as temporary, temporary.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())

    def _discard(self, item: Item) -> None:
        with _removing(self.folder):
            (self.folder / (item.stem + RECORD)).unlink(missing_ok=True)
            for path, _ in _files(self.folder):
                if path.stem == item.stem:
                    path.unlink(missing_ok=True)
                    _loaded.forget(path)
            if all(path.name == CHOICES for path, _ in _files(self.folder)):
                shutil.rmtree(self.folder, ignore_errors=True)

    def _remove_strays(self) -> None:
        """What a kill in mid-write left behind."""
        stems = {item.stem for item in self._items.values()}
        ours = {".part", *(held.suffix for held in FORMATS.values())}
        for path, status in _files(self.folder):
            if (
                path.suffix in ours
                and path.stem not in stems
                and status.st_mtime < time.time() - STRAY_SECONDS
            ):
                with contextlib.suppress(OSError):
                    path.unlink()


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
        raise InputError("Cannot remove from {path}: {cause}.", path=folder, cause=error.strerror) from error


def _read_record(path: Path, status: os.stat_result) -> Item:
    about = {"stem": path.stem}
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
        stored = json.loads(path.read_bytes())
        if stored["format"] > VERSION:
            about["newer"] = str(stored["format"])
        elif (item := Item.from_json(stored)).stem == path.stem:
            return item
    return Item(f"{DAMAGED}-{path.stem}", DAMAGED, path.name, status.st_mtime, about=about)
