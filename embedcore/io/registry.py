"""File formats and their registries. Tables, documents and vectors each have one."""

import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Generic, TypeVar

# A format's precedence is one of these plus a number below 100. The highest that sniffs a file reads it.
SIGNATURE = 200  # known by its bytes, and asked before a file is refused as unsupported
CONTENT = 100  # guessed from its suffix and first lines
FALLBACK = 0  # takes whatever is left

Input = TypeVar("Input")
Output = TypeVar("Output")
F = TypeVar("F", bound="Format[Any, Any]")


@dataclass(frozen=True, kw_only=True)
class Format(Generic[Input, Output]):
    label: str
    suffixes: tuple[str, ...]  # the usual one first; `sniff` decides how far to trust them
    precedence: int
    sniff: Callable[[Input], bool]
    read: Callable[[Input], Output]


class Registry(Generic[F]):
    """Formats, each given as "module:NAME" and imported at first use. Their order is only that of menus."""

    def __init__(self, *entries: str) -> None:
        self.entries = entries

    @cached_property
    def _formats(self) -> list[F]:
        return [pkgutil.resolve_name(entry) for entry in self.entries]

    @cached_property
    def _by_precedence(self) -> list[F]:
        formats = sorted(self._formats, key=lambda format: -format.precedence)
        for first, second in pairwise(formats):
            if first.precedence == second.precedence:
                raise ValueError(f"{first.label} and {second.label} have the same precedence")
        return formats

    def __iter__(self) -> Iterator[F]:
        return iter(self._formats)

    def detect(self, source: Any) -> F:
        return next(format for format in self._by_precedence if format.sniff(source))

    def knows_signature(self, source: Any) -> bool:
        """If so, a zip file is a document in its own right, and not an archive to unpack."""
        return any(format.precedence >= SIGNATURE and format.sniff(source) for format in self)
