"""What a source of text yields, before anything is cleaned or cut into words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from embedcore.text.sentences import blocks

Layout = Literal[
    "prose",  # a line end closes a sentence, unless the text is hard-wrapped
    "paragraphs",  # a single line end is only a space
    "sentence",  # exactly one
    "licence",  # Project Gutenberg's header or licence, which cleaning removes
    "wrapper",  # a line that only marks where a document starts or ends, which cleaning removes
]
Unit = Literal["line", "row", "page", "paragraph", "text"]


class Passage(NamedTuple):
    text: str
    layout: Layout = "prose"
    unit: Unit = "line"
    number: int = 1  # from 1; for lines, that of its first
    tokens: Sequence[str] | None = None  # of a sentence that its file has cut already, as CoNLL does


class Document(NamedTuple):
    """A file, a table's row, or one article or talk among those of a file."""

    file: str
    passages: Iterable[Passage]  # read once, and before the next document is asked for
    fields: Mapping[str, str] = {}  # a row's other cells, or an article's title and the like


def passages_of_lines(pieces: Iterable[str], layout: Layout = "prose", line: int = 1) -> Iterator[Passage]:
    """Text of any length, whose first line has this number."""
    for block in blocks(pieces):
        yield Passage(block, layout, "line", line)
        line += block.count("\n")


def passages_at(text: str, unit: Unit, number: int, layout: Layout = "paragraphs") -> list[Passage]:
    """Text of any length from one cell, page or paragraph."""
    return [Passage(block, layout, unit, number) for block in blocks([text])]
