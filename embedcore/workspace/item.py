"""What is known of a thing in a workspace without loading it."""

import dataclasses
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from embedcore.errors import InputError
from embedcore.messages import msg

KINDS = {
    "corpus": msg("Corpus"),
    "vectors": msg("Vectors"),
    "run": msg("Run"),
    "labelled": msg("Labelled texts"),
    "pairs": msg("Sentence pairs"),
    "word_pairs": msg("Word pairs"),
    "analogies": msg("Analogies"),
    "figure": msg("In the report"),
}
DAMAGED = "damaged"  # the kind of a record that cannot be read
MAX_NAME = 200
RECORD_BYTES = 2000  # counted for every item, so that empty ones are bounded too


@dataclass(frozen=True)
class Item:
    id: str
    kind: str
    name: str  # empty for a run that goes by its settings
    added: float  # seconds since 1970
    size: int = 0  # of its content; a run has none until it finishes
    checksum: str = ""  # SHA-256 of its content on disk
    about: Mapping[str, Any] = field(default_factory=dict)

    @property
    def stem(self) -> str:
        """For its files: an id may be long, and hold any character."""
        if self.kind == DAMAGED:
            return self.about["stem"]
        return hashlib.sha256(self.id.encode(errors="replace")).hexdigest()[:24]

    def to_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Raises ValueError, TypeError or KeyError for anything that `to_json` would not give."""
        types = {"id": str, "kind": str, "name": str, "added": float | int, "size": int, "checksum": str}
        for name, kind in (types | {"about": dict}).items():
            if not isinstance(stored[name], kind):
                raise TypeError(name)
        if stored["kind"] not in KINDS or stored["size"] < 0:
            raise ValueError(stored["kind"])
        return cls(**{name: stored[name] for name in (*types, "about")})


def checked_name(name: str) -> str:
    if len(name := " ".join(name.split())) > MAX_NAME:
        raise InputError(
            "A name may have {most} characters, and this has {length:,}.", most=MAX_NAME, length=len(name)
        )
    return name
