"""Documents and their passages as they were read, before any cleaning or tokenising."""

import copy
import hashlib
import json
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, get_args

import numpy as np

from embedcore.arguments import LIST, short_repr
from embedcore.errors import InputError
from embedcore.io.source import check_size, reading_tally, require_memory_to_read, warn
from embedcore.messages import msg, msg_n
from embedcore.resources.limits import MemoryMeter, limits
from embedcore.text.sentences import BLOCK_CHARS, blocks
from embedcore.text.table.rows import SEPARATOR, Header, StringArray, cells_of, joined_row

if TYPE_CHECKING:
    from embedcore.io.table import Table
    from embedcore.text.table.document_table import DocumentTable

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
    tokens: Sequence[str] | None = None  # of a sentence that its file has tokenised already, as CoNLL does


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


class Rows(NamedTuple):
    """Neighbouring rows of a table, each a document. They are stored together, which is much quicker."""

    file: str
    unit: Unit
    layout: Layout
    names: list[str]  # of the columns besides the text
    numbers: list[int]
    texts: list[str]
    cells: list[list[str]]

    @classmethod
    def of_table(cls, table: "Table", text: int) -> Iterator[Self]:
        """`text` is the place of the text among the columns."""
        names, size = table.columns[:text] + table.columns[text + 1 :], 0
        block = cls(table.name, "row", "paragraphs", names, [], [], [])
        for number, cells in table.numbered_rows():
            block.numbers.append(number)
            block.texts.append(cells[text])
            block.cells.append(cells[:text] + cells[text + 1 :])
            if (size := size + sum(map(len, cells)) + 60 * len(cells)) > BLOCK_CHARS:
                yield block
                block, size = cls(table.name, "row", "paragraphs", names, [], [], []), 0
        if size:
            yield block

    def documents(self) -> Iterator[Document]:
        for number, text, cells in zip(self.numbers, self.texts, self.cells, strict=True):
            passages = passages_at(text, self.unit, number, self.layout)
            yield Document(self.file, passages, dict(zip(self.names, cells, strict=True)))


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


LAYOUTS, UNITS = get_args(Layout), get_args(Unit)
PASSAGE_BYTES = 60  # beside its text


def _row_bytes(file: str, rows: list[str]) -> float:
    return len(rows) * (40 + 1.3 * len(file)) + sum((1.3 if row.isascii() else 5) * len(row) for row in rows)


class DocumentStore:
    """Documents as UTF-8, uncleaned, so that they can be prepared again with other options.

    A list of str would take several times the file's size.
    """

    def __init__(self, documents: Iterable[Document | Rows]) -> None:
        self._texts, self._tokens = StringArray(), StringArray()  # of each passage
        self._layouts, self._units, self._numbers = array("b"), array("b"), array("q")
        self.document_of = array("i")
        self.files, self.cells = StringArray(), StringArray()  # of each document
        self.header, tally = Header(), reading_tally(msg("this text"))
        for given in documents:
            if isinstance(given, Rows) and self._takes_in_bulk(given):
                tally.add(self._add_rows(given))
            else:
                for document in given.documents() if isinstance(given, Rows) else [given]:
                    self._add(document, tally)

    def _add(self, document: Document, tally: MemoryMeter) -> None:
        row = joined_row(cells_of(document.fields, self.header.names)) if document.fields else ""
        number = self.document_count
        self.files.append(document.file)
        self.cells.append(row)
        tally.add(_row_bytes(document.file, [row]))
        for passage in document.passages:
            tally.add(PASSAGE_BYTES + 3 * len(passage.text))
            self._texts.append(passage.text)
            self._tokens.append("" if passage.tokens is None else "\t".join(["", *passage.tokens]))
            self._layouts.append(LAYOUTS.index(passage.layout))
            self._units.append(UNITS.index(passage.unit))
            self._numbers.append(passage.number)
            self.document_of.append(number)

    def _takes_in_bulk(self, rows: Rows) -> bool:
        """If each text is one passage, and the cells are in the header's order."""
        return rows.names == self.header.names and max(map(len, rows.texts), default=0) <= BLOCK_CHARS

    def _add_rows(self, rows: Rows) -> float:
        """Returns the memory to count for them."""
        count, first, joined = len(rows.texts), self.document_count, list(map(joined_row, rows.cells))
        self.files.repeat(rows.file, count)
        self.cells.extend(joined)
        self._texts.extend(rows.texts)
        self._tokens.repeat("", count)
        self._layouts += array("b", [LAYOUTS.index(rows.layout)]) * count
        self._units += array("b", [UNITS.index(rows.unit)]) * count
        self._numbers.extend(rows.numbers)
        self.document_of.extend(range(first, first + count))
        return _row_bytes(rows.file, joined) + PASSAGE_BYTES * count + 3 * sum(map(len, rows.texts))

    @classmethod
    def of_texts(cls, texts: list[str], name: str) -> Self:
        """A document for each text."""
        return cls(
            [Rows(name, "text", "prose", [], list(range(1, len(texts) + 1)), texts, [[]] * len(texts))]
        )

    @property
    def document_count(self) -> int:
        return len(self.files.ends) - 1

    @property
    def text_bytes(self) -> bytearray:
        """All its passages as UTF-8, end to end."""
        return self._texts.data

    def passage(self, i: int) -> Passage:
        tokens = self._tokens[i].split("\t")[1:] or None
        return Passage(
            self._texts[i], LAYOUTS[self._layouts[i]], UNITS[self._units[i]], self._numbers[i], tokens
        )

    def file(self, document: int) -> str:
        return self.files[document]

    def fields(self, document: int) -> Mapping[str, str]:
        """Its cells as they were written, by column."""
        names = self.header.names
        return dict(zip_longest(names, self.cells[document].split(SEPARATOR)[: len(names)], fillvalue=""))

    @cached_property
    def table(self) -> "DocumentTable":
        from embedcore.text.table.document_table import DocumentTable

        require_memory_to_read(msg("this text"), 3 * self.table_bytes)
        return DocumentTable(self.header, self.cells, self.files)

    def with_header(self, header: Header) -> Self:
        """A copy that shares the text."""
        other = copy.copy(self)
        other.header = header
        for cached in ("table", "digest"):
            vars(other).pop(cached, None)
        return other

    def with_rows(self, header: Header, rows: Iterable[Collection[str]]) -> Self:
        """The same texts with another table, which has a row for each."""
        other, tally = self.with_header(header), reading_tally(msg("this text"))
        other.cells = StringArray()
        for row in map(joined_row, rows):
            other.cells.append(row)
            tally.add(10 + (1.3 if row.isascii() else 5) * len(row))
        return other

    def with_fields(self, fields: Iterable[Mapping[str, str]]) -> Self:
        names: list[str] = []
        return self.with_rows(Header(names), (cells_of(own, names) for own in fields))

    def of_documents(self, documents: np.ndarray) -> "DocumentStore":
        """A store that holds nothing of the other documents."""
        starts, stops = (
            np.searchsorted(self.document_of, documents, side).tolist() for side in ("left", "right")
        )
        spans = zip(documents.tolist(), starts, stops, strict=True)
        texts = (Document(self.file(i), map(self.passage, range(start, stop))) for i, start, stop in spans)
        return DocumentStore(texts).with_rows(*self.table.of_rows(documents))

    def document_bytes(self) -> np.ndarray:
        """The size of each document's text."""
        return np.bincount(self.document_of, self._texts.sizes())

    def quoted_bytes(self, passages: np.ndarray) -> int:
        """Each passage's text once, and its file's name and fields as often as it is listed."""
        documents = np.asarray(self.document_of)[passages]
        sources = (self.files.sizes() + self.cells.sizes() + len(self.header.names))[documents]
        return int(self._texts.sizes()[np.unique(passages)].sum() + sources.sum())

    def passages(self) -> Iterator[tuple[str, Passage]]:
        names: dict[str, str] = {}  # each row of a table is a document, and they can share its name
        files, numbers = [names.setdefault(name, name) for name in self.files], self.document_of
        given = (tokens.split("\t")[1:] if tokens else None for tokens in self._tokens)
        layouts, units = map(LAYOUTS.__getitem__, self._layouts), map(UNITS.__getitem__, self._units)
        passages = map(Passage._make, zip(self._texts, layouts, units, self._numbers, given, strict=True))
        return zip(map(files.__getitem__, numbers), passages, strict=True)

    def _buffers(self) -> dict[str, Any]:
        strings = {
            "passages.text": self._texts,
            "passages.tokens": self._tokens,
            "documents.file": self.files,
            "documents.cells": self.cells,
        }
        return {
            **{name: held.data for name, held in strings.items()},
            **{f"{name}.ends": held.ends for name, held in strings.items()},
            "passages.layout": self._layouts,
            "passages.unit": self._units,
            "passages.number": self._numbers,
            "passages.document": self.document_of,
        }

    def arrays(self) -> dict[str, np.ndarray]:
        """All that it holds. A stored corpus has these names, and the places in LAYOUTS and UNITS."""
        buffers = self._buffers()
        if self.header != Header():
            buffers["documents.header"] = json.dumps(asdict(self.header)).encode()
        return {name: np.asarray(memoryview(buffer)) for name, buffer in buffers.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], header: Header) -> Self:
        store = cls([]).with_header(header)
        for name, buffer in store._buffers().items():
            del buffer[:]
            if isinstance(buffer, array):
                buffer.frombytes(arrays[name].astype(buffer.typecode).tobytes())
            else:
                buffer.extend(arrays[name].data)
        store._check()
        return store

    def _check(self) -> None:
        """Raises ValueError unless every passage and document can be looked up."""
        passages, documents = len(self.document_of), self.document_count
        for strings in (self._texts, self._tokens):
            strings.check(passages)
        for strings in (self.files, self.cells):
            strings.check(documents)
        ranges = [(self._layouts, len(LAYOUTS)), (self._units, len(UNITS)), (self.document_of, documents)]
        for numbers, count in ranges:
            if len(numbers) != passages or not 0 <= np.min(numbers) <= np.max(numbers) < count:
                raise ValueError("passages")
        if len(self._numbers) != passages:
            raise ValueError("numbers")

    @property
    def table_bytes(self) -> int:
        """About the most that `table` holds, once it is asked for."""
        return len(self.cells.data) + 16 * self.document_count * len(self.header.names)

    @property
    def nbytes(self) -> int:
        return sum(buffer.nbytes for buffer in self.arrays().values()) + self.table_bytes

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for buffer in self.arrays().values():
            digest.update(buffer.nbytes.to_bytes(8))
            digest.update(buffer.data)
        return digest.hexdigest()[:24]
