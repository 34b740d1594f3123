"""Small results about public data, cached on disk so that a restarted server draws its pages at once.

They are stored as JSON. Arrays, messages and a few dataclasses are encoded, so nothing is unpickled.
"""

import dataclasses
import hashlib
import json
import math
from collections.abc import Hashable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

import embedcore
import embedui
from embedcore.datasets.wordnet_senses import Sense
from embedcore.maps.projection import Coordinates, Projection
from embedcore.maps.quality import MapQuality
from embedcore.messages import Message
from embedcore.resources import storage
from embedcore.resources.memory_cache import Budget, MemoryCache
from embedcore.vectors.vectors import Vectors

T = TypeVar("T")
CODE = [Path(package.__file__ or "").parent for package in (embedcore, embedui)]
RESULT_TYPES = {kind.__name__: kind for kind in (Coordinates, Projection, MapQuality, Sense)}
# The catalogue's data, and what was made from it alone. Anything else must never reach the disk.
_public = MemoryCache(Budget(lambda: math.inf), max_entries=10_000)


def _fingerprint(item: object) -> Hashable:
    """All of an item that a result could carry. None for what has no digest, such as a typed word."""
    if isinstance(item, Vectors):
        origin = item.origin  # which the digest leaves out
        counts = None if origin.counts is None else hash(origin.counts.tobytes())
        preparation = origin.preparation and origin.preparation.digest
        return item.digest, origin.source, preparation, counts, tuple(origin.metadata)
    return getattr(item, "text_digest", None) or getattr(item, "digest", None)


def mark_public(item: T) -> T:
    """Record that it is the catalogue's data, or derives from that alone."""
    if fingerprint := _fingerprint(item):
        _public.put(fingerprint, True, 0)
    return item


def is_public(*items: object) -> bool:
    """Whether there are items, and the content of each has been marked public."""
    return bool(items) and all(_public.get(_fingerprint(item)) for item in items)


@cache
def _code_digest() -> str:
    """Part of every name, so that a result never outlives the code that computed it."""
    paths = (path for folder in CODE for path in sorted(folder.rglob("*.py")))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def _encode(value: Any) -> Any:
    if isinstance(value, Message):
        return {"__message__": [value.template, value.plural, _encode(value.values)]}
    if isinstance(value, np.ndarray):
        return {"__array__": value.tolist(), "dtype": value.dtype.name}
    if type(value) in RESULT_TYPES.values():
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return {"__class__": type(value).__name__, **_encode(fields)}
    if isinstance(value, dict):
        return {name: _encode(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encode(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _decode(entry: dict[str, Any]) -> Any:
    if "__message__" in entry:
        return Message(*entry["__message__"])
    if "__array__" in entry:
        return np.array(entry["__array__"], entry["dtype"])
    if (name := entry.pop("__class__", None)) is None:
        return entry
    return RESULT_TYPES[name](**entry)


def _write(value: Any, path: Path) -> None:
    text = json.dumps(_encode(value)).encode()
    with storage.atomic_write(path) as temporary:
        temporary.write_bytes(hashlib.sha256(text).hexdigest().encode() + text)


def _read(path: Path) -> tuple[Any]:
    content = path.read_bytes()
    if hashlib.sha256(content[64:]).hexdigest().encode() != content[:64]:
        raise ValueError("its content does not match its checksum")
    return (json.loads(content[64:], object_hook=_decode),)


def _file_name(key: str) -> str:
    return hashlib.sha256(f"{_code_digest()}{key}".encode()).hexdigest()[:24] + ".json"


def load(key: str) -> tuple[Any] | None:
    """The result in a tuple, as it may itself be None."""
    return storage.read_cached(_file_name(key), _read)


def store(key: str, result: object) -> None:
    storage.write_cached(_file_name(key), partial(_write, result))
