"""Documents and their passages as they were read, before any cleaning or tokenising."""

import hashlib
import json
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Literal, NamedTuple, Self, get_args

import numpy as np

from embedcore.arguments import LIST, short_repr
from embedcore.errors import InputError
from embedcore.io.source import check_size, reading_tally, warn
from embedcore.messages import msg, msg_n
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


class StringArray:
    def __init__(self) -> None:
        self.data, self.ends = bytearray(), array("q", [0])

    def append(self, text: str) -> None:
        if text:
            self.data += text.encode("utf-8", "surrogatepass")
        self.ends.append(len(self.data))

    def extend(self, texts: Iterable[str]) -> None:
        encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
        self.ends.fromlist(list(accumulate(map(len, encoded), initial=self.ends.pop())))
        self.data += b"".join(encoded)

    def __getitem__(self, i: int) -> str:
        return self.data[self.ends[i] : self.ends[i + 1]].decode(errors="surrogatepass")

    def __iter__(self) -> Iterator[str]:
        data = self.data
        return (data[a:b].decode("utf-8", "surrogatepass") if a < b else "" for a, b in pairwise(self.ends))

    def sizes(self) -> np.ndarray:
        return np.diff(self.ends)

    def check(self, count: int) -> None:
        ends = np.asarray(self.ends)
        if len(ends) != count + 1 or ends[0] or ends[-1] != len(self.data) or (np.diff(ends) < 0).any():
            raise ValueError("ends")


def _distinct(strings: StringArray) -> tuple[list[str], np.ndarray]:
    places: dict[str, int] = {}
    numbers = np.fromiter((places.setdefault(text, len(places)) for text in strings), np.int32)
    return list(places), numbers


class DocumentStore:
    """Documents as UTF-8, uncleaned, so that they can be prepared again with other options.

    A list of str would take several times the file's size.
    """

    def __init__(self, documents: Iterable[Document]) -> None:
        self._texts, self._tokens = StringArray(), StringArray()  # of each passage
        self._layouts, self._units, self._numbers = array("b"), array("b"), array("q")
        self.document_of = array("i")
        self._files, self._fields = StringArray(), StringArray()  # of each document
        fields: Mapping[str, str] = {}
        spelled, tally = "", reading_tally(msg("this text"))
        for number, document in enumerate(documents):
            if document.fields != fields:  # long runs of documents have the same
                fields = dict(document.fields)
                spelled = json.dumps(fields, ensure_ascii=False) if fields else ""
            before = len(self._files.data) + len(self._fields.data)
            self._files.append(document.file)
            self._fields.append(spelled)
            tally.add(40 + 1.3 * (len(self._files.data) + len(self._fields.data) - before))
            for passage in document.passages:
                tally.add(60 + 3 * len(passage.text))
                self._texts.append(passage.text)
                self._tokens.append("" if passage.tokens is None else "\t".join(["", *passage.tokens]))
                self._layouts.append(LAYOUTS.index(passage.layout))
                self._units.append(UNITS.index(passage.unit))
                self._numbers.append(passage.number)
                self.document_of.append(number)

    @classmethod
    def of_texts(cls, texts: list[str], name: str) -> Self:
        """A document for each text. If all fit one passage, they are stored in bulk, which is quicker."""
        numbers = range(1, len(texts) + 1)
        if max(map(len, texts), default=0) > BLOCK_CHARS:
            each = zip(texts, numbers, strict=True)
            return cls(Document(name, passages_at(text, "text", number, "prose")) for text, number in each)
        store = cls([])
        store._texts.extend(texts)
        store._files.extend([name] * len(texts))
        for empty in (store._tokens, store._fields):
            empty.ends *= len(texts) + 1
        store._layouts = array("b", [LAYOUTS.index("prose")]) * len(texts)
        store._units = array("b", [UNITS.index("text")]) * len(texts)
        store._numbers, store.document_of = array("q", numbers), array("i", range(len(texts)))
        return store

    @property
    def document_count(self) -> int:
        return len(self._files.ends) - 1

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
        return self._files[document]

    def fields(self, document: int) -> Mapping[str, str]:
        return json.loads(self._fields[document] or "{}")

    def document_bytes(self) -> np.ndarray:
        """The size of each document's text."""
        return np.bincount(self.document_of, self._texts.sizes())

    def quoted_bytes(self, passages: np.ndarray) -> int:
        """Each passage's text once, and its file's name and fields as often as it is listed."""
        documents = np.asarray(self.document_of)[passages]
        sources = (self._files.sizes() + self._fields.sizes())[documents]
        return int(self._texts.sizes()[np.unique(passages)].sum() + sources.sum())

    def field_names(self, documents: Iterable[int]) -> list[str]:
        return list(dict.fromkeys(name for document in documents for name in self.fields(document)))

    def distinct_files(self) -> tuple[list[str], np.ndarray]:
        """The names, and each document's place among them."""
        return _distinct(self._files)

    def distinct_fields(self) -> tuple[list[Mapping[str, str]], np.ndarray]:
        spelled, places = _distinct(self._fields)
        return [json.loads(fields or "{}") for fields in spelled], places

    def passages(self) -> Iterator[tuple[str, Passage]]:
        names: dict[str, str] = {}  # each row of a table is a document, and they can share its name
        files, numbers = [names.setdefault(name, name) for name in self._files], self.document_of
        given = (tokens.split("\t")[1:] if tokens else None for tokens in self._tokens)
        layouts, units = map(LAYOUTS.__getitem__, self._layouts), map(UNITS.__getitem__, self._units)
        passages = map(Passage._make, zip(self._texts, layouts, units, self._numbers, given, strict=True))
        return zip(map(files.__getitem__, numbers), passages, strict=True)

    def _buffers(self) -> dict[str, Any]:
        strings = {
            "passages.text": self._texts,
            "passages.tokens": self._tokens,
            "documents.file": self._files,
            "documents.fields": self._fields,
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
        return {name: np.asarray(memoryview(buffer)) for name, buffer in self._buffers().items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        store = cls([])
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
        for strings in (self._files, self._fields):
            strings.check(documents)
        ranges = [(self._layouts, len(LAYOUTS)), (self._units, len(UNITS)), (self.document_of, documents)]
        for numbers, count in ranges:
            if len(numbers) != passages or not 0 <= np.min(numbers) <= np.max(numbers) < count:
                raise ValueError("passages")
        if len(self._numbers) != passages:
            raise ValueError("numbers")

    @property
    def nbytes(self) -> int:
        return sum(buffer.nbytes for buffer in self.arrays().values())

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for buffer in self.arrays().values():
            digest.update(buffer.nbytes.to_bytes(8))
            digest.update(buffer.data)
        return digest.hexdigest()[:24]
