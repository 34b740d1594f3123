"""Where a corpus's text came from, and reading such a record back from untrusted JSON."""

import dataclasses
import types
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self, get_args, get_origin, get_type_hints

from embedcore.text.loading import LoadedText


def from_json_value(kind: Any, stored: Any) -> Any:
    """Raises TypeError unless all of it has the annotated types."""
    outer, inner = get_origin(kind), get_args(kind)
    if outer is types.UnionType:  # always `X | None`
        return None if stored is None else from_json_value(inner[0], stored)
    if dataclasses.is_dataclass(kind) and isinstance(kind, type) and isinstance(stored, dict):
        hints = get_type_hints(kind)
        return kind(**{name: from_json_value(hints[name], stored[name]) for name in hints if name in stored})
    if kind is not Any and not isinstance(stored, int | float if kind is float else outer or kind):
        raise TypeError(kind)
    if outer is list:
        return [from_json_value(inner[0], item) for item in stored]
    if outer is dict:
        return {name: from_json_value(inner[1], item) for name, item in stored.items()}
    return stored


@dataclass(frozen=True)
class TableStep:
    """A call of `Corpus.part` if it has `by`, and else one of `Corpus.with_types`."""

    types: dict[str, str] = field(default_factory=dict)
    date_column: str | None = None
    by: str | None = None
    values: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Provenance:
    """The source of a corpus. With no field set, it is unknown."""

    catalogue: str = ""
    is_pasted: bool = False
    files: list[str] = field(default_factory=list)  # in the order in which they were read
    column: str | None = None  # these two were chosen, and None is left to the reader
    encoding: str | None = None
    used_column: str | None = None  # of the first file that has any
    used_encoding: str = "utf-8"  # of the first file that is in another
    metadata: str | None = None  # the name of a table that was given with the files
    steps: list[TableStep] = field(default_factory=list)  # what was then done in the table view, in order

    def then(self, *steps: TableStep) -> Self:
        return dataclasses.replace(self, steps=[*self.steps, *steps])

    @classmethod
    def of_files(
        cls, files: Sequence[str], column: str | None, encoding: str | None, reading: LoadedText
    ) -> Self:
        return cls("", False, list(files), column, encoding, reading.column, reading.encoding)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        try:
            return from_json_value(cls, stored)
        except TypeError:
            return cls()
