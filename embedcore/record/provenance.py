"""Where a corpus's text came from, which its tokens do not tell."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from embedcore.record.stored import rebuilt
from embedcore.text.reading import Reading


@dataclass(frozen=True)
class Provenance:
    """With nothing set, it is not known."""

    catalogue: str = ""
    is_pasted: bool = False
    files: list[str] = field(default_factory=list)  # in the order in which they were read
    column: str | None = None  # these two were chosen, and None is left to the reader
    encoding: str | None = None
    used_column: str | None = None  # of the first file that has any
    used_encoding: str = "utf-8"  # of the first file that is in another

    @classmethod
    def of_files(
        cls, files: Sequence[str], column: str | None, encoding: str | None, reading: Reading
    ) -> Self:
        return cls("", False, list(files), column, encoding, reading.column, reading.encoding)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        try:
            return rebuilt(cls, stored)
        except TypeError:
            return cls()
