"""The Embedding Projector's pair: one file of numbers, and one of labels in the same order."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from embedcore.messages import msg
from embedcore.vectors.word_table import WordTable
from embedcore.vectors.writers.rows import number_lines, writable_words

METADATA_MARK = "_metadata"
TENSOR_SUFFIX = re.compile(r"(?i)(\.tsv(\.gz)?)?$")


def metadata_path(tensor: Path) -> Path:
    """Where this tensor's labels are written. They share its suffix, so p.tsv.gz leaves p.tsv's alone."""
    return tensor.with_name(TENSOR_SUFFIX.sub(rf"{METADATA_MARK}\g<0>", tensor.name, count=1))


def plain_metadata_path(tensor: Path) -> Path:
    """Where release 0.1.0 wrote the labels, even those of a compressed tensor."""
    return tensor.with_name(TENSOR_SUFFIX.sub(f"{METADATA_MARK}.tsv", tensor.name, count=1))


def write_tensor(vectors: WordTable) -> Iterator[bytes]:
    return (f"{numbers}\n".encode() for numbers in number_lines(vectors, "\t"))


def write_metadata(vectors: WordTable) -> Iterator[bytes]:
    words = writable_words(vectors.words, r"\t\n\r", msg("Projector metadata"))
    labels = vectors.origin.metadata
    header = [("word", *labels)] if labels else []
    for row in itertools.chain(header, zip(words, *labels.values(), strict=True)):
        yield ("\t".join(re.sub(r"[\t\n\r]", " ", cell) for cell in row) + "\n").encode()
