"""The figures and tables that a visitor has collected. docs/report.md describes how one is stored."""

import dataclasses
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from embedcore.errors import InputError
from embedcore.workspace.base import Workspace, label_of
from embedcore.workspace.item import MAX_NAME, Item, checked_name
from embedcore.workspace.serialisation import damaged

KIND = "figure"
FORMAT = 1
MAX_NOTE = 100_000


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[str]]  # as they read on screen
    numeric: list[int] = field(default_factory=list)  # columns, from 0
    marked: list[int] = field(default_factory=list)  # rows, from 0
    cells: list[list[int]] = field(default_factory=list)  # marked ones, by row and column


@dataclass(frozen=True)
class Methods:
    """A run's record when the figure was added, so that the report outlives the run."""

    label: str
    paragraph: str
    python: str
    references: list[str]
    reads: str = ""  # a file that the Python needs, and that only the app can give
    files: dict[str, str] = field(default_factory=dict)  # the source of each such file, by its name


@dataclass(frozen=True)
class Figure:
    link: str  # a page and its parameters, relative to the app
    svg: str = ""  # from a browser or a project file, so never to be trusted
    table: Table | None = None
    source: str = ""  # the line under its title, which names its vectors
    methods: list[Methods] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT} | {name: part for name, part in dataclasses.asdict(self).items() if part}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Raises TypeError or KeyError for what `to_json` would not give."""
        table = stored.get("table")
        if not (table or stored.get("svg")):
            raise KeyError("svg")
        return cls(
            _checked(stored.get("link", ""), str),
            _checked(stored.get("svg", ""), str),
            _table(_checked(table, dict)) if table else None,
            _checked(stored.get("source", ""), str),
            [_methods(entry) for entry in _list_of(stored.get("methods", []), dict)],
        )


def _checked(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError(kind)
    return value


def _list_of(values: Any, kind: type) -> list[Any]:
    return [_checked(value, kind) for value in _checked(values, list)]


def _table(stored: Mapping[str, Any]) -> Table:
    return Table(
        _list_of(stored["columns"], str),
        [_list_of(row, str) for row in _list_of(stored["rows"], list)],
        _list_of(stored.get("numeric", []), int),
        _list_of(stored.get("marked", []), int),
        [_list_of(cell, int) for cell in _list_of(stored.get("cells", []), list)],
    )


def _methods(stored: Mapping[str, Any]) -> Methods:
    label, paragraph, python = (_checked(stored[name], str) for name in ("label", "paragraph", "python"))
    references = _list_of(stored.get("references", []), str)
    files = {name: _checked(source, str) for name, source in _checked(stored.get("files", {}), dict).items()}
    return Methods(label, paragraph, python, references, _checked(stored.get("reads", ""), str), files)


def _text(item: Item, name: str) -> str:
    return value if isinstance(value := item.about.get(name), str) else ""


def _position(item: Item) -> float:
    return place if isinstance(place := item.about.get("place"), int | float) else item.added


def note_of(item: Item) -> str:
    return _text(item, "note")


def _checked_note(note: str) -> str:
    if len(note) > MAX_NOTE:
        raise InputError(
            "A note may have at most {most:,} characters, and this note has {length:,}.",
            most=MAX_NOTE,
            length=len(note),
        )
    return note.strip()


@dataclass(frozen=True)
class Report:
    workspace: Workspace

    @property
    def items(self) -> list[Item]:
        """In the report's order. No content is loaded."""
        return sorted(self.workspace.items(KIND), key=_position)

    @property
    def title(self) -> str:
        """The workspace's own, or else the one that its figures came with."""
        own = self.workspace.choices.get("report")
        removals = self.workspace.removals() if own is None else []
        figures = [*self.items, *(item for removal in reversed(removals) for item in removal.items)]
        return own or next(filter(None, (_text(item, "report") for item in figures)), "")

    def name(self, title: str) -> None:
        """Each figure holds the title too, so that a project file has it."""
        self.workspace.choose(report=(title := checked_name(title)))
        for item in self.items:
            self.workspace.update(item.id, report=title or None)

    def add(self, figure: Figure, title: str, note: str = "") -> Item:
        about = {"note": _checked_note(note), "report": self.title}
        about = {name: value for name, value in about.items() if value}
        identity = f"{KIND}-{secrets.token_hex(6)}"
        return self.workspace.add(identity, KIND, figure.to_json(), title[:MAX_NAME], about)

    def figure(self, item: Item) -> Figure:
        stored = self.workspace.load(item)
        if isinstance(version := stored.get("format"), int) and version > FORMAT:
            raise InputError("{name} was added by a later version of this app.", name=label_of(item))
        try:
            return Figure.from_json(stored)
        except (TypeError, KeyError) as error:
            raise damaged(label_of(item)) from error

    def annotate(self, identity: str, note: str) -> None:
        self.workspace.update(identity, note=_checked_note(note) or None)

    def move(self, identity: str, steps: int) -> None:
        """Positions are small numbers. A new figure has none and sorts by its time, so it comes last."""
        order = [item.id for item in self.items]
        if identity not in order:
            return
        place = max(order.index(identity) + steps, 0)
        order.remove(identity)
        order.insert(place, identity)
        for place, other in enumerate(order):
            self.workspace.update(other, place=place)
