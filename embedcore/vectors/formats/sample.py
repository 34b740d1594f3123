"""Telling the formats apart by their first lines."""

import codecs
import itertools
import re
from dataclasses import dataclass
from functools import cached_property

from embedcore.io.decoding import as_utf8
from embedcore.io.source import CHUNK_BYTES, File
from embedcore.vectors.formats import projector, vector_cells
from embedcore.vectors.formats.lines import trailing_numbers
from embedcore.vectors.formats.spreadsheet import named_word_column
from embedcore.vectors.formats.word2vec_text import HEADER

CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19\x1b-\x1f]")
ENDS_IN_CELL = re.compile(rb'[,;|] *"?[-+]?[\d.][-+\d.,eE]*"?[,;\s]*$|\t"[-+\d.eE]+"\s*$')
WRITTEN_NUMBERS = re.compile(rb"[\s:]-?\d+[.,]\d+(e-?\d+)?(\s|$)|(\s-?\d+){2}\s*$")
SPACED_DECIMAL_COMMAS = re.compile(rb"[^,;] -?\d+,\d+( +-?\d+(,\d+)?)+\s*$")
TOP_LINES = 20
SAMPLE_LINES = 5000  # NumPy prints one vector over many lines


@dataclass(frozen=True)
class Sample:
    file: File
    sample: list[bytes]  # the first lines that are not blank

    @property
    def top(self) -> list[bytes]:
        return self.sample[:TOP_LINES]

    @cached_property
    def header(self) -> tuple[int, int] | None:
        """word2vec's numbers of words and of dimensions."""
        found = HEADER.fullmatch(self.top[0]) if self.top else None
        return (int(found[1]), int(found[2])) if found else None

    @cached_property
    def cell_delimiter(self) -> str | None:
        """That of a table which has each vector in one cell."""
        if self.header or b"\0" in self.file.head or self._has_our_header:
            return None
        return vector_cells.delimiter_of([line.decode("latin-1") + "\n" for line in self.sample])

    @property
    def is_tensor(self) -> bool:
        return projector.is_tensor(self.top) and not self.cell_delimiter and not self._names_its_words

    @property
    def is_binary(self) -> bool:
        body, dim = self.file.head.partition(b"\n")[2], self.header[1] if self.header else 0
        lines = [line for line in body.split(b"\n", 20)[:20] if line.strip()]
        if self.file.name.endswith(".bin") and _are_binary_rows(body, dim):
            return True
        if not lines or dim == 0 or trailing_numbers(lines[0]) >= dim:
            return False
        if CONTROL_BYTE.search(body.partition(b" ")[2][: 4 * dim]):
            return True
        # What is left is binary, or text with a fault that the text reader can name.
        return not any(WRITTEN_NUMBERS.search(line[-200:]) for line in lines[:3])

    @property
    def is_table(self) -> bool:
        if self.header or not self.top:
            return False
        if self._has_our_header or self._names_its_words or re.match(rb'"?sep=', self.top[0]):
            return True
        ends = [line[-200:] for line in self.top if ENDS_IN_CELL.search(line[-200:])]
        return 2 * len(ends) >= len(self.top) and not any(map(SPACED_DECIMAL_COMMAS.search, ends))

    @property
    def has_rows_of_numbers(self) -> bool:
        """Two or more a row, as a list of words with their counts has one."""
        if (self.header and self.header[1] > 1) or self.cell_delimiter:
            return True
        ends = (re.sub(rb'[,;|"]', b" ", line[-200:]) for line in self.top)
        return 2 * sum(trailing_numbers(b"word " + end) > 1 for end in ends) >= len(self.top) > 0

    @property
    def _names_its_words(self) -> bool:
        """Whether it starts with a table's header that has a column named word."""
        for mark in "\t;,":
            rows = [line.decode("latin-1").split(mark) for line in self.top[:2]]
            if len(rows) == 2 and 2 < len(rows[0]) <= len(rows[1]):
                place = named_word_column(rows[0])
                # With tabs and the word first, it is GloVe's format.
                if place is not None and (place > 0 or mark != "\t"):
                    return True
        return False

    @property
    def _has_our_header(self) -> bool:
        return bool(self.top and re.match(rb"word,dim_1\b", self.top[0]))


def _are_binary_rows(body: bytes, dim: int) -> bool:
    """In a short file, the bytes of a few numbers may by chance look like text."""
    if not 0 < 4 * dim < len(body) or not re.fullmatch(rb"(?s)(?:[^ \n]++ .{%d}\n)+" % (4 * dim), body):
        return False
    return not all(len(line.split()) - 1 == trailing_numbers(line) == dim for line in body.splitlines())


def sample_of(file: File) -> Sample:
    file = as_utf8(file)
    with file.opened() as stream:
        start = stream.read(CHUNK_BYTES)  # a row of some thousand numbers is longer than the head
    found = (line[0] for line in re.finditer(rb"[^\r\n]+", start.removeprefix(codecs.BOM_UTF8)))
    lines = list(itertools.islice(filter(bytes.strip, found), SAMPLE_LINES))
    if len(lines) > 2 and len(start) == CHUNK_BYTES:
        lines.pop()  # it may be incomplete
    return Sample(file, lines)
