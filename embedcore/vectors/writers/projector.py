"""The Embedding Projector's pair: one file of numbers, and one of labels in the same order."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from embedcore.vectors.table import WordTable
from embedcore.vectors.writers.rows import number_lines, writable_words

METADATA_ENDING = "_metadata.tsv"


def metadata_path(tensor: Path) -> Path:
    """Where the labels of this tensor file are written."""
    return tensor.with_name(re.sub(r"(?i)\.tsv(\.gz)?$", "", tensor.name) + METADATA_ENDING)


def write_tensor(vectors: WordTable) -> Iterator[bytes]:
    return (f"{numbers}\n".encode() for numbers in number_lines(vectors, "\t"))


def write_metadata(vectors: WordTable) -> Iterator[bytes]:
    words = writable_words(vectors.words, r"\t\n\r", "Projector metadata")
    labels = vectors.origin.metadata
    header = [("word", *labels)] if labels else []
    for row in itertools.chain(header, zip(words, *labels.values(), strict=True)):
        yield ("\t".join(re.sub(r"[\t\n\r]", " ", cell) for cell in row) + "\n").encode()
