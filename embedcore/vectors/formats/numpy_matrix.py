"""A NumPy matrix, with its words in a second file."""

import numpy as np

from embedcore.errors import InputError
from embedcore.io.registry import SIGNATURE
from embedcore.vectors.formats import VectorFile, VectorFormat
from embedcore.vectors.formats.collector import RowCollector, trim_words
from embedcore.vectors.formats.labels import read_labels, without_counts
from embedcore.vectors.formats.npy import is_npy, open_npy
from embedcore.vectors.word_table import WordTable


def _read(source: VectorFile) -> WordTable:
    file, labels, limit = source.file, source.labels, source.limit
    array = open_npy(file)
    array.refuse_pickle()
    if not array.is_matrix:
        raise InputError(
            "{name} is an array of {kind} with the shape {shape}, not a matrix with a row of real numbers "
            "for each word.",
            name=file.name,
            kind=array.dtype.name,
            shape=str(array.shape),
        )
    if labels is None:
        raise InputError(
            "{name} is a NumPy matrix, which has no words. Give them as its metadata file, one word a line.",
            name=file.name,
        )
    count, dim = array.shape
    rows = RowCollector(file.name, dim, limit, count)
    words, columns = read_labels(labels, file.name, count)
    if not is_npy(labels) and labels.suffix != ".json":
        words = without_counts(labels.name, trim_words(labels.name, words))
    for block in array.blocks(min(count, limit or count)):
        done = len(rows.words)
        with np.errstate(over="ignore"):  # what overflows is refused, as infinite
            rows.add(words[done : done + len(block)], block.astype(np.float32))
    return rows.table({name: cells[: len(rows.words)] for name, cells in columns.items()})


def _is_matrix(source: VectorFile) -> bool:
    return open_npy(source.file).is_matrix


NUMPY_MATRIX = VectorFormat(
    label="NumPy",  # not translated
    suffixes=(".npy",),
    precedence=SIGNATURE + 30,
    sniff=lambda source: is_npy(source.file),
    holds_vectors=_is_matrix,
    needs_labels=True,
    read=_read,
)
