"""Small results about public data, kept on disk so that a restarted server draws its pages at once.

They are stored as JSON. Arrays and embedcore's own dataclasses are spelled out, so nothing is unpickled.
"""

import dataclasses
import hashlib
import json
import pkgutil
import weakref
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

import embedcore
from embedcore import storage
from embedcore.vectors.vectors import Vectors
from embedui.work import waiting

T = TypeVar("T")
# Runs on the catalogue. Anything else is some visitor's own, and must never reach the disk.
PUBLIC: weakref.WeakSet[Vectors] = weakref.WeakSet()


@cache
def _code_digest() -> str:
    """Part of every name, so that a result never outlives the code that computed it."""
    return hashlib.sha256(
        b"".join(path.read_bytes() for path in sorted(Path(embedcore.__file__).parent.rglob("*.py")))
    ).hexdigest()


def _spell(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"__array__": value.tolist(), "dtype": value.dtype.name}
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return {"__class__": f"{type(value).__module__}:{type(value).__name__}", **fields}
    raise TypeError(f"{type(value).__name__} cannot be kept")


def _revive(entry: dict[str, Any]) -> Any:
    if "__array__" in entry:
        return np.array(entry["__array__"], entry["dtype"])
    if (name := entry.pop("__class__", None)) is None:
        return entry
    kind = pkgutil.resolve_name(name) if name.startswith("embedcore.") else None
    if not (isinstance(kind, type) and dataclasses.is_dataclass(kind)):
        raise ValueError(f"{name} is not a result")
    return kind(**entry)


def _write(value: Any, path: Path) -> None:
    text = json.dumps(value, default=_spell).encode()
    with storage.replacing(path) as temporary:
        temporary.write_bytes(hashlib.sha256(text).hexdigest().encode() + text)


def _read(path: Path) -> tuple[Any]:
    content = path.read_bytes()
    if hashlib.sha256(content[64:]).hexdigest().encode() != content[:64]:
        raise ValueError("its content does not match its checksum")
    return (json.loads(content[64:], object_hook=_revive),)


@lru_cache(64)
def _recalled(folder: Path, name: str) -> Any:
    """Raises KeyError for an absent entry, which lru_cache does not remember."""
    if found := storage.recall(name, _read):
        return found[0]
    raise KeyError(name)


def kept(content: object, produce: Callable[[], T], about: Iterable[Vectors] = ()) -> T:
    """`produce()`, from disk if it was produced before. Tuples come back as lists."""
    if not all(vectors in PUBLIC for vectors in about):
        return produce()
    name = hashlib.sha256(f"{_code_digest()}{content!r}".encode()).hexdigest()[:24] + ".json"
    try:
        return _recalled(storage.cache_folder(), name)
    except KeyError:
        value = produce()
    storage.remember(name, partial(_write, value))
    return value


def compute_and_keep(label: str, function: Callable[..., T], *arguments: Any) -> T:
    """`waiting.compute`, kept if all the vectors among its arguments are public."""
    flat = (
        item for argument in arguments for item in (argument if isinstance(argument, list) else [argument])
    )
    about = [item for item in flat if isinstance(item, Vectors)]
    return kept(
        waiting.content_of(function, arguments), lambda: waiting.compute(label, function, *arguments), about
    )
