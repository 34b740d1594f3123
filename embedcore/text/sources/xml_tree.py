"""An XML document as a tree of elements that know their lines.

Expat opens no file or address by itself, so an external entity is never resolved.
"""

import html.entities
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from xml.parsers import expat

from embedcore.files.decoding import Text
from embedcore.files.kinds import NotText
from embedcore.files.source import require_memory_to_read, warn
from embedcore.messages import msg_n
from embedcore.resources.limits import MB

DEEPEST = 200
PIECE_CHARS = 1 << 20  # expat starts an unfinished tag again with each piece
BYTES_A_TAG = 250
REFERENCE = re.compile(r"&([^\s&;#<>]+);")


@dataclass(slots=True, eq=False)
class Element:
    name: str  # without the prefix of its namespace
    attributes: dict[str, str]
    line: int
    last_line: int = 0
    parts: list["Element | str"] = field(default_factory=list)
    length: int = 0  # of all the text inside it, without the space around each part
    is_leaf: bool = True

    @property
    def children(self) -> list["Element"]:
        return [] if self.is_leaf else [part for part in self.parts if isinstance(part, Element)]

    @property
    def has_own_text(self) -> bool:
        return any(isinstance(part, str) and not part.isspace() for part in self.parts)


@lru_cache(maxsize=1000)  # so that elements of one name share it
def local_name(name: str) -> str:
    return name.rpartition(":")[2]


def parse(text: Text) -> Element:
    require_memory_to_read(text.name, 4 * len(text.data) + BYTES_A_TAG * text.data.count(b"<"))
    builder = _Builder(text)
    builder.read()
    if builder.unresolved:
        warn(
            msg_n(
                "{name}: left out {count:,} entity whose text is not in the file itself.",
                "{name}: left out {count:,} entities whose text is not in the file itself.",
                builder.unresolved,
                name=text.name,
            )
        )
    return builder.open[0].children[0]


class _Entities:
    """Bounds their growth when they are declared, as expat expands an attribute before it reports it."""

    def __init__(self, text: Text) -> None:
        self._text = text
        self._sizes: dict[str, int] = {}
        self._awaited: set[str] = set()  # used by an entity, but not declared yet
        self._room = len(text.data) + MB

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(found[1] for line in self._text.lines() for found in REFERENCE.finditer(line))

    def declare(self, name: str, is_parameter: bool, value: str | None, *address: str | None) -> None:
        if is_parameter or value is None:
            return
        inner = REFERENCE.findall(value)
        self._awaited.update(other for other in inner if other not in self._sizes)
        if name in self._awaited and f"{name};" not in html.entities.html5:
            raise NotText(
                "{name}: its XML entity {entity!r} is used before it is declared.",
                name=self._text.name,
                entity=name,
            )
        size = len(value) + BYTES_A_TAG * value.count("<") + sum(self._sizes.get(other, 0) for other in inner)
        self._sizes[name] = size
        self._room -= size * max(self._uses[name], 1)
        if self._room < 0:
            raise NotText("{name}: its XML entities expand to far more than its size.", name=self._text.name)


class _Builder:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.open = [Element("", {}, 0)]
        self.unresolved = self._lines_above = 0

    def read(self) -> None:
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.EntityDeclHandler = _Entities(self.text).declare
        parser.SkippedEntityHandler = self._undeclared
        parser.ExternalEntityRefHandler = self._external
        parser.UseForeignDTD(True)  # so that &nbsp; is no error where nothing declares it
        try:
            for number, piece in enumerate(self.text.pieces(PIECE_CHARS)):
                if number == 0:  # nothing may stand before the declaration
                    self._lines_above = piece.removesuffix(piece := piece.lstrip()).count("\n")
                parser.Parse(piece, False)
            parser.Parse("", True)
        except expat.ExpatError as error:
            raise NotText(
                "{name} cannot be read as XML: {cause}, on line {line}. "
                "Under a name that ends in .html, it is read as a web page, whatever its errors.",
                name=self.text.name,
                cause=expat.ErrorString(error.code),
                line=error.lineno + self._lines_above,
            ) from error
        finally:
            del self._parser  # it refers back to this object, which would keep the tree alive

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self.open) > DEEPEST:
            raise NotText("{name}: its XML is nested too deeply.", name=self.text.name)
        element = Element(local_name(name), attributes, self._parser.CurrentLineNumber + self._lines_above)
        self.open[-1].parts.append(element)
        self.open[-1].is_leaf = False
        self.open.append(element)

    def _end(self, name: str) -> None:
        element = self.open.pop()
        element.last_line = self._parser.CurrentLineNumber + self._lines_above
        self.open[-1].length += element.length

    def _characters(self, text: str) -> None:
        self.open[-1].parts.append(text)
        self.open[-1].length += len(text.strip())

    def _undeclared(self, name: str, is_parameter: bool) -> None:
        if not is_parameter:
            self._characters(html.entities.html5.get(f"{name};", " "))
            self.unresolved += f"{name};" not in html.entities.html5

    def _external(self, *address: str | None) -> int:
        self._characters(" ")
        self.unresolved += 1
        return 1
