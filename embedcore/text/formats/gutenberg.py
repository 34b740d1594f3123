"""Finding Project Gutenberg's header and licence around the books in a text."""

import bisect
import itertools
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from embedcore.text.documents import Document, Passage
from embedcore.text.formats import Content

Span = tuple[int, int]
LONGEST_LICENCE = 40_000  # twice its usual length; text that is further from a marker is someone's own
MARKER = re.compile(
    r"^[^\S\n]{0,20}(?:"
    # A long title takes the closing stars to a later line.
    r"(?P<start>\*{3} ?START OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"(?:[^*\n]*(?:\n[^*\n]+){1,2}\*{3}[^\S\n]*$|.*)|\*END[* ]THE SMALL PRINT.*)"
    r"|(?P<end>(?:\*{3} ?END OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"|\**End of (?:th(?:e|is) )?Project Gutenberg(?:['’]s|,? E-?(?:book|text))).*)"
    r"|(?P<last>.*to hear about new eBooks\.)"
    r"|(?P<mention>.*Project Gutenberg.*)"
    r")",
    re.IGNORECASE | re.MULTILINE,
)


class Marker(NamedTuple):
    kind: str | None  # a group of LANDMARK
    start: int
    end: int


def licence_spans(chunks: Iterable[str]) -> list[Span]:
    """Where the headers and licences stand, in order, in a text that is given as runs of whole lines."""
    marks, length = [], 0
    for chunk in chunks:
        if "utenberg" in chunk or "UTENBERG" in chunk or "SMALL PRINT" in chunk or "new eBooks" in chunk:
            marks += [Marker(m.lastgroup, length + m.start(), length + m.end()) for m in _marks(chunk)]
        length += len(chunk)
    return _merged(sorted([*_headers(marks), *_licences(marks, length)]))


def _marks(chunk: str) -> Iterator[re.Match[str]]:
    # Only from the start of each line that names it: the whole pattern is slow on ordinary text.
    hints = re.finditer(r"(?:utenberg|UTENBERG|SMALL PRINT|new eBooks).*", chunk)
    found = (MARKER.match(chunk, chunk.rfind("\n", 0, hint.start()) + 1) for hint in hints)
    return filter(None, found)


def _headers(marks: list[Marker]) -> Iterator[Span]:
    """Each runs from the first line that names the project to a START line."""
    before: list[Marker] = []
    for mark in marks:
        if mark.kind == "mention":
            before.append(mark)
            continue
        if mark.kind == "start":
            near = (other.start for other in before if mark.start - other.start < LONGEST_LICENCE)
            yield next(near, mark.start), mark.end
        before = []


def _licences(marks: list[Marker], length: int) -> Iterator[Span]:
    """Each runs from an END line to its own last line, or else to the next book or the end of the text."""
    bounds = [mark for mark in marks if mark.kind != "mention"] + [Marker(None, length, length)]
    starts = [mark.start for mark in marks]
    for mark, following in itertools.pairwise(bounds):
        if mark.kind == "end" and following.end - mark.end <= LONGEST_LICENCE:
            yield mark.start, following.end
        elif mark.kind == "end":
            yield mark.start, marks[bisect.bisect(starts, mark.start + LONGEST_LICENCE) - 1].end


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def cut_at_licences(pieces: Iterable[str], licences: list[Span]) -> Iterator[tuple[int, str, bool]]:
    """Each part with the number of its piece, and whether it lies in one of these spans."""
    edges, offset = deque(itertools.chain.from_iterable(licences)), 0
    for number, piece in enumerate(pieces):
        while piece:
            size = min(len(piece), edges[0] - offset) if edges else len(piece)
            yield number, piece[:size], len(edges) % 2 == 1
            piece, offset = piece[size:], offset + size
            if edges and edges[0] == offset:
                edges.popleft()


def with_licence_marked(passages: list[Passage]) -> list[Passage]:
    """For a book in pages or paragraphs."""
    if not (licences := licence_spans(passage.text + "\n" for passage in passages)):
        return passages
    return [
        passages[i]._replace(text=part.strip(), layout="licence" if is_inside else passages[i].layout)
        for i, part, is_inside in cut_at_licences((passage.text + "\n" for passage in passages), licences)
        if part.strip()
    ]


def book_content(name: str, passages: list[Passage]) -> Content:
    """One document, from the pages or paragraphs of a compressed format."""
    size = sum(len(passage.text) for passage in passages)
    return Content([Document(name, with_licence_marked(passages))], size)
