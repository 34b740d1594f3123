"""Plain text, with the wrappers that WikiExtractor and Project Gutenberg put around it."""

import html
import itertools
import re
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from embedcore.io.decoding import Text, TextFile
from embedcore.io.delimited import DELIMITED
from embedcore.io.registry import CONTENT, FALLBACK
from embedcore.messages import msg
from embedcore.text.documents import Document, Layout, Passage, passages_of_lines
from embedcore.text.formats import Content, TextFormat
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


def _has_articles(source: TextFile) -> bool:
    if source.suffix in DELIMITED.suffixes:
        return False
    return FIRST_ARTICLE.search(source.start) is not None and not source.start.lstrip().startswith("<?xml")


def _read_plain(text: Text) -> Document:
    parts = cut_at_licences(text.pieces(BLOCK_CHARS), licence_spans(_whole_lines(text)))
    segments = _numbered((part, "licence" if is_inside else "prose") for _, part, is_inside in parts)
    return Document(text.name, _passages(segments))


def _read_articles(text: Text) -> Iterator[Document]:
    """A document for each <doc>, with its attributes as fields."""
    count, fields = 0, {}

    def article(segment: Segment) -> tuple[int, dict[str, str]]:
        nonlocal count, fields
        if segment.layout == "wrapper" and segment.text.startswith("<doc"):
            attributes = ATTRIBUTE.findall(segment.text[:2000].strip())
            count, fields = count + 1, {name: html.unescape(value) for name, value in attributes}
        return count, fields

    filled = itertools.dropwhile(lambda segment: segment.text.isspace(), _numbered(_cut_at_doc_lines(text)))
    for (_, found), segments in itertools.groupby(filled, article):
        yield Document(text.name, _passages(segments), found)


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


def _passages(segments: Iterable[Segment]) -> Iterator[Passage]:
    for layout, run in itertools.groupby(segments, attrgetter("layout")):
        first = next(run)
        pieces = itertools.chain([first.text], map(attrgetter("text"), run))  # noqa: B031 (it goes on)
        yield from passages_of_lines(pieces, layout, first.line)


PLAIN_TEXT = TextFormat(
    label=msg("Plain text"),
    suffixes=(".txt",),
    precedence=FALLBACK,
    sniff=lambda source: True,
    read=lambda source: Content([_read_plain(source.text)]),
)


WIKI_ARTICLES = TextFormat(
    label=PLAIN_TEXT.label,
    suffixes=(),
    precedence=CONTENT + 60,
    sniff=_has_articles,
    read=lambda source: Content(_read_articles(source.text)),
)
