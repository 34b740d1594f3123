"""Plain text, with the wrappers that WikiExtractor and Project Gutenberg put around it."""

import html
import itertools
import re
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from embedcore.io.decoding import Text
from embedcore.text.documents import Document, Layout, Passage, passages_of_lines
from embedcore.text.formats.gutenberg import cut_at_licences, licence_spans
from embedcore.text.sentences import BLOCK_CHARS

FIRST_ARTICLE = re.compile(r'^<doc id="[^"\n]*" (?=.*\b(?:url|title)=").*>[^\S\n]*$', re.MULTILINE)
DOC_LINE = re.compile(r"^(<doc .*>|</doc>)[^\S\n]*$\n?", re.MULTILINE)
# Older releases do not escape the quotes in a title.
ATTRIBUTE = re.compile(r'\b(\w+)="(.*?)"(?= \w+="|>$)')


class Segment(NamedTuple):
    text: str
    layout: Layout
    line: int


def has_articles(start: str) -> bool:
    return FIRST_ARTICLE.search(start) is not None and not start.lstrip().startswith("<?xml")


def read_plain(text: Text) -> Document:
    parts = cut_at_licences(text.pieces(BLOCK_CHARS), licence_spans(_whole_lines(text)))
    stretches = _numbered((part, "licence" if is_inside else "prose") for _, part, is_inside in parts)
    return Document(text.name, _passages(stretches))


def read_articles(text: Text) -> Iterator[Document]:
    """A document for each <doc>, with its attributes as fields."""
    count, fields = 0, {}

    def article(stretch: Segment) -> tuple[int, dict[str, str]]:
        nonlocal count, fields
        if stretch.layout == "wrapper" and stretch.text.startswith("<doc"):
            attributes = ATTRIBUTE.findall(stretch.text[:2000].strip())
            count, fields = count + 1, {name: html.unescape(value) for name, value in attributes}
        return count, fields

    filled = itertools.dropwhile(lambda stretch: stretch.text.isspace(), _numbered(_cut_at_doc_lines(text)))
    for (_, found), stretches in itertools.groupby(filled, article):
        yield Document(text.name, _passages(stretches), found)


def _whole_lines(text: Text) -> Iterator[str]:
    """Pieces that end between paragraphs or lines, wherever there are any."""
    held = ""
    for piece in text.pieces(BLOCK_CHARS):
        cut = piece.rfind("\n\n", -2000) + 1 or piece.rfind("\n") + 1
        if cut or len(held) > 10 * BLOCK_CHARS:
            yield held + piece[:cut]
            held = ""
        held += piece[cut:]
    yield held


def _cut_at_doc_lines(text: Text) -> Iterator[tuple[str, Layout]]:
    for chunk in _whole_lines(text):
        position = 0
        for line in DOC_LINE.finditer(chunk):
            yield chunk[position : line.start()], "prose"
            yield line[0], "wrapper"
            position = line.end()
        yield chunk[position:], "prose"


def _numbered(parts: Iterable[tuple[str, Layout]]) -> Iterator[Segment]:
    line = 1
    for part, layout in parts:
        if part:
            yield Segment(part, layout, line)
            line += part.count("\n")


def _passages(stretches: Iterable[Segment]) -> Iterator[Passage]:
    for layout, run in itertools.groupby(stretches, attrgetter("layout")):
        first = next(run)
        pieces = itertools.chain([first.text], map(attrgetter("text"), run))  # noqa: B031 (it goes on)
        yield from passages_of_lines(pieces, layout, first.line)
