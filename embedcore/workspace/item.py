"""An item's record, which is known without loading it, and the memory that its content takes."""

import dataclasses
import hashlib
import json
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.text.corpus import Corpus
from embedcore.text.preparation import DEFAULT_PREPARATION, SPLITS, Preparation
from embedcore.vectors.vectors import Vectors

SHORT_WORD = sys.getsizeof("x" * 12)  # `nbytes` allows this much for each word


def deep_sizeof(value: Any) -> int:
    """The bytes of strings, numbers and arrays in any nesting of the built-in containers."""
    if isinstance(value, str):
        return sys.getsizeof(value)
    if isinstance(value, Mapping):
        return sys.getsizeof(value) + sum(map(deep_sizeof, value)) + sum(map(deep_sizeof, value.values()))
    if isinstance(value, list | tuple | frozenset):
        return sys.getsizeof(value) + sum(map(deep_sizeof, value))
    return max(sys.getsizeof(value), getattr(value, "nbytes", 0))


def corpus_footprint(corpus: Corpus) -> int:
    about = deep_sizeof([corpus.name, corpus.removed]) + _preparation_bytes(corpus.preparation)
    return corpus.nbytes + _long_words_bytes(corpus.vocabulary.words) + about


def vectors_footprint(vectors: Vectors) -> int:
    origin = vectors.origin
    counted = [vectors.matrix, origin.centre, origin.outside, origin.biases, origin.subwords]
    rest = [value for value in vars(origin).values() if not any(value is part for part in counted)]
    size = vectors.nbytes + _long_words_bytes(vectors.words) + deep_sizeof(rest)
    size += _long_words_bytes(origin.subwords.ngrams) if origin.subwords else 0
    size += origin.snapshots.epochs.nbytes if origin.snapshots else 0
    return size + _preparation_bytes(origin.preparation)


def _long_words_bytes(words: Sequence[str]) -> int:
    return max(0, sum(map(sys.getsizeof, words)) - SHORT_WORD * len(words))


def _preparation_bytes(preparation: Preparation | None) -> int:
    return deep_sizeof(vars(preparation)) if preparation else 0


KINDS = {
    "corpus": msg("Corpus"),
    "vectors": msg("Vectors"),
    "run": msg("Run"),
    "labelled": msg("Labelled texts"),
    "pairs": msg("Sentence pairs"),
    "word_pairs": msg("Word pairs"),
    "analogies": msg("Analogies"),
    "dictionary": msg("Dictionary"),
    "word_list": msg("Word list"),
    "figure": msg("In the report"),
}
DAMAGED = "damaged"  # the kind of a record that cannot be read
PRIVATE = "own-"  # starts the id of anything that exists only in a workspace
OWN_ID = re.compile(rf"{PRIVATE}[\w-]{{1,64}}", re.ASCII)
MAX_NAME = 200
RECORD_BYTES = 2000  # the least that a record counts for, so that empty items are bounded too
MAX_TIMESTAMP = 2**33  # every system can write a date before it


@dataclass(frozen=True)
class Item:
    id: str
    kind: str
    name: str  # empty for a run that goes by its settings
    added: float  # seconds since 1970
    size: int = 0  # of its content; a run has none until it finishes
    checksum: str = ""  # SHA-256 of its content on disk
    about: Mapping[str, Any] = field(default_factory=dict)
    is_shared: bool = False  # by a class, and so not stored in the workspace

    @property
    def stem(self) -> str:
        """The stem of its files' names. It is a digest, as an id may be long and hold any character."""
        if self.kind == DAMAGED:
            return self.about["stem"]
        return hashlib.sha256(self.id.encode(errors="replace")).hexdigest()[:24]

    @cached_property
    def room(self) -> int:
        """The bytes that it counts for, against a workspace's limit."""
        return self.size + max(
            RECORD_BYTES, len(json.dumps(self.to_json())), deep_sizeof([self.id, self.about])
        )

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in dataclasses.asdict(self).items() if name != "is_shared"}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Raises ValueError, TypeError or KeyError. Entries of `about` that no page could use are dropped."""
        types = {"id": str, "kind": str, "name": str, "added": float | int, "size": int, "checksum": str}
        for name, kind in (types | {"about": dict}).items():
            if not isinstance(stored[name], kind):
                raise TypeError(name)
        if stored["kind"] not in KINDS or stored["size"] < 0 or not 0 <= stored["added"] < MAX_TIMESTAMP:
            raise ValueError(stored["kind"])
        json.dumps(stored, ensure_ascii=False).encode()  # half a surrogate pair cannot be sent to a browser
        about = {name: value for name, value in stored["about"].items() if _is_usable(name, value)}
        return cls(**{name: stored[name] for name in types}, about=about)


def _is_count(value: Any) -> bool:
    return isinstance(value, int) and value >= 0


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_outline(value: Any) -> bool:
    outline = DEFAULT_PREPARATION.outline | value
    return outline.pop("split") in SPLITS and all(map(_is_count, outline.values()))


ENTRIES: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(["tokens", "words", "dim", "first_words", "rows", "finished", "revision"], _is_count),
    **dict.fromkeys(["fingerprint", "label", "note", "report", "encoding"], _is_text),
    "place": lambda value: 0 <= value < MAX_TIMESTAMP,
    "preparation": _is_outline,
    "prepared": Preparation.from_json,
    "columns": lambda value: isinstance(value, list) and len(value) == 2 and all(map(_is_text, value)),
}


def _is_usable(name: str, value: Any) -> bool:
    try:
        return name not in ENTRIES or bool(ENTRIES[name](value))
    except (ValueError, TypeError, LookupError):
        return False


def is_private(identity: str) -> bool:
    """Whether an id names a visitor's own item, or a run on their own corpus."""
    return identity.startswith(PRIVATE)


def checked_name(name: str) -> str:
    if len(name := " ".join(name.split())) > MAX_NAME:
        raise InputError(
            "A name may have at most {most} characters, and this name has {length:,}.",
            most=MAX_NAME,
            length=len(name),
        )
    return name
