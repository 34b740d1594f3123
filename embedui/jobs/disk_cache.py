"""Small results about public data, kept on disk so that a restarted server draws its pages at once.

They are stored as JSON. Arrays, messages and a few dataclasses are spelled out, so nothing is unpickled.
"""

import dataclasses
import hashlib
import json
import weakref
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

import embedcore
import embedui
from embedcore.datasets.wordnet_senses import Sense
from embedcore.maps.projection import Projection
from embedcore.maps.quality import MapQuality
from embedcore.messages import Message
from embedcore.resources import storage
from embedui.frame import awaiting
from embedui.jobs.job_queue import Costing

T = TypeVar("T")
CODE = [Path(package.__file__ or "").parent for package in (embedcore, embedui)]
RESULT_TYPES = {kind.__name__: kind for kind in (Projection, MapQuality, Sense)}
# The catalogue's data, and what was made from it alone. Anything else must never reach the disk.
_public: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def public(item: T) -> T:
    """Mark data that is nobody's own."""
    _public[id(item)] = item
    return item


def are_public(inputs: Sequence[object]) -> bool:
    """With no inputs named, nothing is known, so the answer is no."""
    return bool(inputs) and all(id(item) in _public for item in inputs)


def derived(item: T, inputs: Sequence[object]) -> T:
    """Mark `item` as public if all that it was made from is."""
    return public(item) if are_public(inputs) else item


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


@lru_cache(64)
def _recalled(folder: Path, name: str) -> Any:
    """Raises KeyError for an absent entry, which lru_cache does not remember."""
    if found := storage.read_cached(name, _read):
        return found[0]
    raise KeyError(name)


def kept(content: object, produce: Callable[[], T], inputs: Sequence[object]) -> T:
    """`produce()`, from disk if all its `inputs` are public and it ran before. Tuples come back as lists."""
    if not are_public(inputs):
        return produce()
    name = hashlib.sha256(f"{_code_digest()}{content!r}".encode()).hexdigest()[:24] + ".json"
    try:
        return _recalled(storage.cache_folder(), name)
    except KeyError:
        value = produce()
    storage.write_cached(name, partial(_write, value))
    return value


def compute_and_keep(
    label: str, function: Callable[..., T], *arguments: object, cost: Costing | None = None
) -> T:
    """`waiting.compute`, kept if every argument is public."""
    content = awaiting.content_of(function, arguments)
    return kept(content, lambda: awaiting.compute(label, function, *arguments, cost=cost), arguments)
