"""What a source of text yields, before anything is cleaned or cut into words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from embedcore.arguments import LIST, short_repr
from embedcore.errors import InputError
from embedcore.files.source import check_size, warn
from embedcore.messages import msg_n
from embedcore.resources.limits import limits
from embedcore.text.sentences import BLOCK_CHARS, blocks

Layout = Literal[
    "prose",  # a line end closes a sentence, unless the text is hard-wrapped
    "paragraphs",  # a single line end is only a space
    "sentence",  # exactly one
    "verbatim",  # one sentence that needs no cleaning, as the catalogue's are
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
    if len(text) <= BLOCK_CHARS:
        return [Passage(text, layout, unit, number)]
    return [Passage(block, layout, unit, number) for block in blocks([text])]


def checked_texts(texts: Iterable[str], name: str = "texts") -> Iterator[str | None]:
    """An argument that lists texts. A missing value, as a table has for an empty cell, comes as None."""
    LIST.require(**{name: texts})
    if hasattr(texts, "columns"):
        raise InputError("{name} must be one column of the table, not the whole table.", name=name)
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str) and not is_missing(text):
            raise InputError(
                "Each of the {name} must be a string, but text {number} is {given}.",
                name=name,
                number=number,
                given=short_repr(text),
            )
        yield text if isinstance(text, str) else None


def is_missing(value: object) -> bool:
    return not isinstance(value, str) and str(value) in ("None", "nan", "<NA>")  # not translated


def listed_texts(texts: Iterable[str], name: str) -> list[str]:
    """A missing value is an empty text."""
    listed, size, missing, most = [], 0, 0, limits().text_bytes
    for text in checked_texts(texts):
        if text is None:
            text, missing = "", missing + 1
        if (size := size + len(text)) > most:
            check_size(name, size)
        listed.append(text)
    if missing:
        warn(msg_n("{count:,} of the texts is missing.", "{count:,} of the texts are missing.", missing))
    return listed
