"""What every result shares that goes into a paper: its table, its figure and its methods paragraph."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from embedcore.arguments import PATH
from embedcore.errors import InputError
from embedcore.io.paper_tables import TABLE_SUFFIXES, PaperColumn, table_bytes
from embedcore.methods.citations import references_in
from embedcore.resources import storage

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUFFIXES = (*TABLE_SUFFIXES, ".svg", ".pdf", ".png")
Shown = Callable[[str], str]  # translates a message


def result_path(path: str | os.PathLike[str]) -> Path:
    if (checked := storage.as_path(path)).suffix.lower() not in SUFFIXES:
        raise InputError(
            "{out!r} must end in .csv, .tex or .docx for the table, or in .svg, .pdf or .png for the figure.",
            out=os.fspath(path),
        )
    return checked


class PaperResult(ABC):
    @property
    @abstractmethod
    def methods(self) -> str:
        """The methods paragraph."""

    @property
    @abstractmethod
    def caption(self) -> str:
        """Of the table."""

    @abstractmethod
    def paper_columns(self, suffix: str) -> Mapping[str, PaperColumn]: ...

    @abstractmethod
    def figure(self, shown: Shown = str) -> "Figure":
        """A matplotlib figure."""

    @property
    def references(self) -> list[str]:
        """The works that `methods` cites."""
        return references_in(self.methods)

    def file(self, suffix: str, shown: Shown = str) -> bytes:
        """What `save` writes."""
        if suffix in TABLE_SUFFIXES:
            columns = {
                name: PaperColumn(
                    shown(heading), [shown(c) if isinstance(c, str) else c for c in cells], style
                )
                for name, (heading, cells, style) in self.paper_columns(suffix).items()
            }
            return table_bytes(columns, shown(self.caption), suffix)
        from embedcore.maps.printing import printed

        return printed(partial(self.figure, shown), suffix)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table or the figure.

        Args:
            path: Its suffix decides: .csv, .tex (LaTeX) or .docx for the table; .svg, .pdf or .png for the
                figure.
        """
        PATH.require(path=path)
        content = self.file((checked := result_path(path)).suffix.lower())
        with storage.atomic_write(checked) as temporary:
            temporary.write_bytes(content)
