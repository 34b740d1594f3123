"""A workspace as one zip: a manifest, and each item in its open format. docs/workspace.md describes it."""

import contextlib
import hashlib
import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import IO, Any

from embedcore.errors import InputError
from embedcore.io.bounded_parsing import open_zip, parse_json, require_few_values
from embedcore.io.source import require_memory_to_read
from embedcore.messages import msg, sentences
from embedcore.resources.limits import format_bytes, limits
from embedcore.workspace.base import Workspace, about_no_room, label_of, not_kept
from embedcore.workspace.item import DAMAGED, KINDS, MAX_NAME, Item
from embedcore.workspace.serialisation import FORMATS, UNREADABLE, damaged

FORMAT = "embedcore-project"
VERSION = 1
MANIFEST = "manifest.json"
MAX_MANIFEST_BYTES = 20_000_000
SLACK = 2  # a hosted workspace counts an item's memory, which is not quite the size of its file


def write_project(workspace: Workspace, stream: IO[bytes], items: Sequence[Item] | None = None) -> list[str]:
    """Write all items, or these. Returns the names of the damaged ones, which are left out."""
    entries, left_out = [], []
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, item in enumerate(workspace.items() if items is None else items, 1):
            try:
                data = workspace.content(item) if item.size or item.kind == DAMAGED else b""
            except InputError:
                left_out.append(label_of(item))
                continue
            member = _member_name(number, item) if data else None
            if member:
                archive.writestr(member, data)
            checksum = hashlib.sha256(data).hexdigest() if data else ""
            entries.append(replace(item, size=len(data), checksum=checksum).to_json() | {"file": member})
        manifest = {
            "format": FORMAT,
            "format_version": VERSION,
            "choices": workspace.choices if items is None else {},
            "left_out": left_out,
            "items": entries,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return left_out


def _member_name(number: int, item: Item) -> str:
    """In ASCII, which every zip program repacks as it found it."""
    words = re.findall(r"[A-Za-z0-9]+", label_of(item))
    return f"{item.kind}/{'-'.join([str(number), *words])[:60]}{FORMATS[item.kind].open_suffix}"


@dataclass(frozen=True)
class Entry:
    item: Item
    member: zipfile.ZipInfo | None  # none if it has no content, or if that is missing


class Project:
    """A project file whose manifest has been read. Nothing in it is trusted."""

    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._archive = archive
        # Unpacking a zip and packing it again often puts everything into a folder.
        manifests = [member for member in archive.namelist() if member.rpartition("/")[2] == MANIFEST]
        if not manifests:
            raise _no_project(name)
        path = PurePosixPath(min(manifests, key=lambda member: member.count("/")))
        manifest = self._manifest(str(path), name)
        self.choices = {key: value for key, value in manifest["choices"].items() if isinstance(value, str)}
        self.entries: list[Entry] = []
        self.troubles: list[str] = [
            msg(
                "{name} is not in the project file, because it was damaged when the project was exported.",
                name=_as_name(label),
            )
            for label in manifest["left_out"][: limits().workspace_items]
        ]
        _require_few_enough(name, len(manifest["items"]))
        members = {member.filename: member for member in archive.infolist()}
        for number, stored in enumerate(manifest["items"], 1):
            try:
                item = Item.from_json(stored)
                member = members.get(str(path.parent / stored["file"])) if item.size else None
                self.entries.append(Entry(replace(item, name=_as_name(item.name)), member))
            except UNREADABLE:
                self.troubles.append(_about_entry(stored, number))
        _require_small_enough(name, sum(entry.member.file_size for entry in self.entries if entry.member))

    def content(self, entry: Entry) -> bytes:
        item, member = entry.item, entry.member
        if not member:
            raise InputError("{name} is missing from the project file.", name=label_of(item))
        if member.file_size > (limit := limits().visitor_bytes):
            raise not_kept(item, about_no_room(member.file_size, member.file_size, limit))
        require_memory_to_read(label_of(item), 3 * member.file_size)
        try:
            if hashlib.sha256(data := self._read(member)).hexdigest() != item.checksum:
                raise ValueError("checksum")
            if FORMATS[item.kind].open_suffix == ".json":
                require_few_values(data, label_of(item))
        except InputError:
            raise
        except (OSError, *UNREADABLE) as error:
            raise damaged(label_of(item)) from error
        return data

    def _read(self, member: zipfile.ZipInfo) -> bytes:
        """Never more than it declares. Only deflate can be unpacked within a bound."""
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("compression")
        with self._archive.open(member) as stream:
            return stream.read(member.file_size)

    def _manifest(self, path: str, name: str) -> dict[str, Any]:
        try:
            member = self._archive.getinfo(path)
            if member.flag_bits & 1:
                raise InputError(
                    "{name} is encrypted with a password. Zip it again without a password.", name=name
                )
            if member.file_size > MAX_MANIFEST_BYTES:
                raise InputError(
                    "The manifest of {name} is past the limit of {limit}.",
                    name=name,
                    limit=format_bytes(MAX_MANIFEST_BYTES),
                )
            label = msg("The manifest of {name}", name=name)
            require_few_values(data := self._read(member), label)
            manifest = parse_json(data, name)
            if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
                raise _no_project(name)
            _require_known(manifest["format_version"], name)
            for field, kind in {"choices": dict, "left_out": list, "items": list}.items():
                if not isinstance(manifest[field], kind):
                    raise TypeError(field)
        except InputError:
            raise
        except (OSError, *UNREADABLE) as error:
            raise InputError(
                "The project file {name} cannot be opened: its {manifest} is damaged.",
                name=name,
                manifest=MANIFEST,
            ) from error
        return manifest


@contextlib.contextmanager
def read_project(stream: IO[bytes], name: str) -> Iterator[Project]:
    is_zip = stream.read(2) == b"PK"
    try:
        archive = open_zip(stream, name)
    except InputError:
        raise
    except (OSError, *UNREADABLE) as error:
        if not is_zip:
            raise _no_project(name) from error
        raise InputError("{name} is damaged or cut off. Download or copy it again.", name=name) from error
    with archive:
        yield Project(archive, name)


def _no_project(name: str) -> InputError:
    return InputError(
        "{name} is not a project file, which is a zip that Word Vector Lab has exported. Add texts "
        "under Text, and vectors under Vectors, on the Your files page.",
        name=name,
    )


def _require_known(version: Any, name: str) -> None:
    if type(version) is not int or version < 1:
        raise ValueError("version")
    if version > VERSION:
        raise InputError(
            "{name} is a project file of format version {version}, newer than format {known}. Upgrade "
            "embedcore.",
            name=name,
            version=version,
            known=VERSION,
        )


def _require_few_enough(name: str, count: int) -> None:
    if count > (most := limits().workspace_items):
        raise InputError(
            "{name} holds {count:,} items, and a workspace here holds {most:,} at most.",
            name=name,
            count=count,
            most=most,
        )


def _require_small_enough(name: str, size: int) -> None:
    if size > SLACK * (limit := limits().visitor_bytes):
        cause = msg(
            "{name} unpacks to {size}, and a workspace here holds {limit}.",
            name=name,
            size=format_bytes(size),
            limit=format_bytes(limit),
        )
        raise InputError(sentences(cause, msg("Export one corpus with its runs instead of everything.")))


def _as_name(value: object) -> str:
    return " ".join(str(value).encode(errors="replace").decode().split())[:MAX_NAME]


def _about_entry(stored: Any, number: int) -> str:
    """Why an entry of the manifest cannot be read."""
    stored = stored if isinstance(stored, dict) else {}
    name = _as_name(stored.get("name") or stored.get("id") or "") or msg("Item {number}", number=number)
    if isinstance(kind := stored.get("kind"), str) and kind not in KINDS:
        return msg(
            "{name} is of a kind that this release does not know, {kind!r}.", name=name, kind=kind[:40]
        )
    return damaged(name).message
