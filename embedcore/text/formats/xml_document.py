"""The text of an XML document, or of the elements with one name.

Expat opens no file or address by itself, so an external entity is never resolved.
"""

import html.entities
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from xml.parsers import expat

from embedcore.errors import unknown_choice
from embedcore.io.decoding import Text, TextFile
from embedcore.io.registry import CONTENT
from embedcore.io.signatures import XML, UnreadableFile, has_signature
from embedcore.io.source import require_memory_to_read, warn
from embedcore.io.table import TEXT_COLUMN
from embedcore.messages import msg, msg_n
from embedcore.resources.limits import MB
from embedcore.text.documents import Document, Layout, Passage, passages_of_lines
from embedcore.text.formats import Content, TextFormat
from embedcore.text.formats.web_page import BLOCKS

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
            raise UnreadableFile(
                "{name}: its XML entity {entity!r} is used before it is declared.",
                name=self._text.name,
                entity=name,
            )
        size = len(value) + BYTES_A_TAG * value.count("<") + sum(self._sizes.get(other, 0) for other in inner)
        self._sizes[name] = size
        self._room -= size * max(self._uses[name], 1)
        if self._room < 0:
            raise UnreadableFile(
                "{name}: its XML entities expand to far more than its size.", name=self._text.name
            )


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
            raise UnreadableFile(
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
            raise UnreadableFile("{name}: its XML is nested too deeply.", name=self.text.name)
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


TEXT_ELEMENTS = ("content", "text")
LEAST_SHARE = 0.2  # of all the text, for an element to be taken by its name
WORD_ELEMENTS = ("w", "c", "pc", "word", "tok", "token")  # as in TEI and OPUS
LONGEST_FIELD = 1000
INDENT = re.compile(r"\n[ \t]+")


def _is_xml(source: TextFile) -> bool:
    is_named = source.suffix == ".xml" and source.start.lstrip().startswith("<")
    return is_named or has_signature(XML, source.start.encode(errors="replace"))


class XmlFile:
    def __init__(self, text: Text) -> None:
        self.name = text.name
        self.root = parse(text)
        if not self.root.length:
            raise UnreadableFile("{name} is an XML document without text in its elements.", name=text.name)

    @cached_property
    def lengths(self) -> Counter[str]:
        """For each name in order of appearance, how much text its elements hold."""
        lengths: Counter[str] = Counter()

        def count(element: Element, above: frozenset[str]) -> None:
            if element.length and element.name not in above:
                lengths[element.name] += element.length
            if children := element.children:
                above |= {element.name}
                for child in children:
                    count(child, above)

        count(self.root, frozenset())
        return lengths

    def choose(self, column: str | int | None) -> str:
        """The name of the elements to read. That of the root stands for the whole document."""
        if column is None:
            least = LEAST_SHARE * self.root.length
            return next((name for name in TEXT_ELEMENTS if self.lengths[name] >= least), self.root.name)
        given = local_name(str(column).strip("<> "))
        names = {name.lower(): name for name in self.lengths} | {name: name for name in self.lengths}
        if found := names.get(given) or names.get(given.lower()):
            return found
        refusal = unknown_choice(msg("element"), column, self.lengths).message
        raise UnreadableFile("{name}: {refusal}", name=self.name, refusal=refusal)

    def documents(self, chosen: str) -> Iterator[Document]:
        for element, record in _found(self.root, chosen):
            layout: Layout = "prose" if element.has_own_text else "paragraphs"
            yield Document(self.name, _passages(element, layout), _fields(element, record))


def _found(element: Element, name: str) -> list[tuple[Element, Element]]:
    """The outermost elements of this name, each with the largest element that holds no other."""
    if element.name == name:
        return [(element, element)]
    if element.is_leaf:
        return []
    found = [pair for child in element.children for pair in _found(child, name)]
    return [(found[0][0], element)] if len(found) == 1 else found


def _fields(taken: Element, record: Element) -> dict[str, str]:
    """The attributes around the text, and each short value that its record has once."""
    fields: dict[str, str] = {}
    leaves: dict[str, Element | None] = {}  # None for a name that repeats

    def gather(element: Element) -> bool:
        if element.is_leaf and element is not taken:
            leaves[element.name] = None if element.name in leaves else element
            return False
        if holds_text := element is taken or sum(map(gather, element.children)) > 0:
            fields.update(
                (local_name(k), v) for k, v in element.attributes.items() if not k.startswith("xmlns")
            )
        return holds_text

    gather(record)
    short = (leaf for leaf in leaves.values() if leaf and 0 < leaf.length <= LONGEST_FIELD)
    return fields | {leaf.name: " ".join("".join(map(str, leaf.parts)).split()) for leaf in short}


def _passages(element: Element, layout: Layout) -> Iterator[Passage]:
    parts: list[str] = []
    first_line = element.line
    for part in [*_flow(element, is_inline=False), 0]:
        if isinstance(part, str):
            parts.append(part)
            continue
        if (text := "".join(parts)).strip():
            yield from passages_of_lines([INDENT.sub("\n", text)], layout, first_line)
        parts, first_line = [], part


def _flow(element: Element, is_inline: bool) -> Iterator[str | int]:
    """Its text in order, and between two blocks the line on which the second starts."""
    is_running = is_inline or element.has_own_text
    for part in element.parts:
        if isinstance(part, str):
            yield part
        elif part.name in BLOCKS or (part.length and not is_running and part.name not in WORD_ELEMENTS):
            yield part.line
            yield from _flow(part, is_inline=False)
            yield part.last_line
        else:
            yield from _flow(part, is_inline=True)
            if not part.length or part.name in WORD_ELEMENTS:
                yield " "


def _read_xml(source: TextFile) -> Content:
    xml, guess = XmlFile(source.text), None
    element = xml.choose(source.column)
    if xml.lengths[element] < xml.root.length:
        guess = msg(
            "{name}: only the text of its {element!r} elements was read. "
            "Set {control} to another element, or to {root!r} for all the text.",
            control=TEXT_COLUMN,
            name=xml.name,
            element=element,
            root=xml.root.name,
        )
    return Content(xml.documents(element), xml.root.length, list(xml.lengths), element, guess)


XML_DOCUMENT = TextFormat(
    label="XML",
    suffixes=(".xml",),
    precedence=CONTENT + 50,
    sniff=_is_xml,
    read=_read_xml,
)
