"""The text of an XML document, or of the elements with one name."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from embedcore.errors import unknown_choice
from embedcore.files.decoding import Text
from embedcore.files.kinds import XML, NotText, starts_as
from embedcore.messages import msg
from embedcore.text.documents import Document, Layout, Passage, passages_of_lines
from embedcore.text.sources.web_page import BLOCKS
from embedcore.text.sources.xml_tree import Element, local_name, parse

TEXT_ELEMENTS = ("content", "text")
LEAST_SHARE = 0.2  # of all the text, for an element to be taken by its name
WORD_ELEMENTS = ("w", "c", "pc", "word", "tok", "token")  # as in TEI and OPUS
LONGEST_FIELD = 1000
INDENT = re.compile(r"\n[ \t]+")


def is_xml(start: str, suffix: str) -> bool:
    is_named = suffix == ".xml" and start.lstrip().startswith("<")
    return is_named or starts_as(XML, start.encode(errors="replace"))


class XmlFile:
    def __init__(self, text: Text) -> None:
        self.name, self.size = text.name, len(text.data)
        self.root = parse(text)
        if not self.root.length:
            raise NotText("{name} is an XML document without text in its elements.", name=text.name)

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
        raise NotText("{name}: {refusal}", name=self.name, refusal=refusal)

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
