"""The file formats that hold word vectors. To add one, write its module and list it in VECTOR_FORMATS.

`Vectors.save` uses them, so they stand below it, and read and write its base class, `WordTable`.
"""

import codecs
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from embedcore.io.registry import Format, Registry
from embedcore.io.signatures import refuse_unsupported
from embedcore.io.source import CHUNK_BYTES, File
from embedcore.vectors.word_table import WordTable

Writer = Callable[[WordTable], Iterator[bytes]]
HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d{1,30})[ \t]+(\d{1,30})\s*")
TOP_LINES = 20
SAMPLE_LINES = 5000  # NumPy prints one vector over many lines


@dataclass(frozen=True)
class VectorFile:
    """What a format of vectors sniffs and reads."""

    file: File
    limit: int | None = None  # of words to read
    labels: File | None = None  # the words, for a format that has none
    labels_absent: bool = False  # they were looked for, and not found

    @cached_property
    def sample(self) -> list[bytes]:
        """The first lines that are not blank. Raises UnreadableFile at an unsupported format's signature."""
        refuse_unsupported(self.file)
        with self.file.opened() as stream:
            start = stream.read(CHUNK_BYTES)  # a row of some thousand numbers is longer than the head
        found = (line[0] for line in re.finditer(rb"[^\r\n]+", start.removeprefix(codecs.BOM_UTF8)))
        lines = list(itertools.islice(filter(bytes.strip, found), SAMPLE_LINES))
        if len(lines) > 2 and len(start) == CHUNK_BYTES:
            lines.pop()  # it may be incomplete
        return lines

    @property
    def top(self) -> list[bytes]:
        return self.sample[:TOP_LINES]

    @cached_property
    def header(self) -> tuple[int, int] | None:
        """word2vec's numbers of words and of dimensions."""
        found = HEADER.fullmatch(self.top[0]) if self.top else None
        return (int(found[1]), int(found[2])) if found else None


class Sidecar(NamedTuple):
    """A second file, of labels, beside the file of numbers."""

    path: Callable[[Path], Path]  # where it is written
    find: Callable[[Path], Path | None]  # where it is, under any of its usual names
    write: Writer


def bytes_per_number(count: int) -> Callable[[WordTable], int]:
    """The `size` of a format that writes every number out."""
    return lambda vectors: count * len(vectors) * vectors.dim


TEXT_SIZE = bytes_per_number(12)


@dataclass(frozen=True, kw_only=True)
class VectorFormat(Format[VectorFile, WordTable]):
    write: Writer | None = None
    size: Callable[[WordTable], int] = TEXT_SIZE  # roughly, of the file that `write` gives
    lossless: bool = False  # it keeps the origin and its n-grams, and a sparse matrix stays sparse
    needs_labels: bool = False
    sidecar: Sidecar | None = None
    # A loose sniff also takes a list of words, so among an archive's files it must pass this too.
    holds_vectors: Callable[[VectorFile], bool] = lambda source: True


VECTOR_FORMATS: Registry[VectorFormat] = Registry(
    "embedcore.vectors.formats.word2vec_text:WORD2VEC_TEXT",
    "embedcore.vectors.formats.word2vec_binary:WORD2VEC_BINARY",
    "embedcore.vectors.formats.projector:PROJECTOR",
    "embedcore.vectors.formats.spreadsheet:CSV",
    "embedcore.vectors.formats.saved_run:SAVED_RUN",
    "embedcore.vectors.formats.vector_cells:VECTOR_CELLS",
    "embedcore.vectors.formats.workbook:WORKBOOK",
    "embedcore.vectors.formats.numpy_matrix:NUMPY_MATRIX",
    "embedcore.vectors.formats.json_object:JSON_OBJECT",
)
