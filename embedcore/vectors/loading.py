"""Vectors from a file of any format."""

import contextlib
import numbers
from pathlib import Path

from embedcore.arguments import short_repr
from embedcore.errors import InputError
from embedcore.io.archives import is_archive, is_workbook, single_file
from embedcore.io.decoding import decode
from embedcore.io.delimited import records
from embedcore.io.records import workbook_records
from embedcore.io.signatures import refuse_unsupported
from embedcore.io.source import SOURCE, File, Source, Upload, open_source, warn
from embedcore.messages import msg
from embedcore.vectors.formats import projector
from embedcore.vectors.formats.bundles import open_bundle
from embedcore.vectors.formats.lines import numbered_lines
from embedcore.vectors.formats.npy import is_npy
from embedcore.vectors.formats.numpy_matrix import read_matrix
from embedcore.vectors.formats.sample import Sample, sample_of
from embedcore.vectors.formats.saved_run import is_safetensors, read_run
from embedcore.vectors.formats.spreadsheet import first_rows, read_csv, read_spreadsheet, rows_needed
from embedcore.vectors.formats.vector_cells import has_vector_cells, read_vector_cells
from embedcore.vectors.formats.word2vec_binary import read_binary
from embedcore.vectors.formats.word2vec_text import read_text
from embedcore.vectors.vectors import Vectors


def load_vectors(path: Source, metadata: Source | None = None, limit: int | None = None) -> Vectors:
    """Read any supported format.

    `metadata` has the words of a Projector tensor or a NumPy matrix; `limit` keeps the first words.

    >>> import embedcore as ec
    >>> ec.load_vectors("glove.txt", limit=2).words
    ['the', 'of']
    """
    SOURCE.require(path=path)
    SOURCE.or_none().require(metadata=metadata)
    if limit is not None and (not isinstance(limit, numbers.Integral) or limit < 1):
        raise InputError(
            "limit must be a whole number of words, at least 1, not {given}.", given=short_repr(limit)
        )
    with contextlib.ExitStack() as stack:
        file, labels = stack.enter_context(open_bundle(open_source(path), has_labels=metadata is not None))
        layout = sample_of(file)
        if is_npy(file) or layout.is_tensor:
            if metadata is None and labels is None and layout.is_tensor and not isinstance(path, Upload):
                metadata = projector.metadata_beside(Path(path).expanduser())
            if metadata is not None:
                labels = stack.enter_context(single_file(metadata))
            if is_npy(file):
                return read_matrix(file, labels, limit)
            if labels or not projector.starts_with_ids(layout.top):
                return _read_tensor(layout.file, labels, limit)
        vectors = _read_with_words(layout, limit)
    if metadata is not None:
        warn(msg("{name}: it has its own words, so the metadata file was not used.", name=file.name))
    return vectors


def labels_read_with(path: Path) -> Path | None:
    """The second file that loading `path` may read: only a Projector tensor has one."""
    labels = projector.metadata_beside(path)
    if labels is None or not path.is_file():  # a pipe can be read only once
        return labels
    file = open_source(path)
    return labels if is_archive(file) or sample_of(file).is_tensor else None


def _read_tensor(file: File, labels: File | None, limit: int | None) -> Vectors:
    if labels is None:
        raise InputError(
            "{name} has numbers but no words in its first column. "
            "If it is an Embedding Projector tensor, give its metadata file of labels too.",
            name=file.name,
        )
    with file.opened() as stream:
        return projector.read_projector(numbered_lines(file, stream), file.name, labels, limit)


def _read_with_words(layout: Sample, limit: int | None) -> Vectors:
    file = layout.file
    if is_safetensors(file.head):
        return read_run(file, limit)
    if is_workbook(file):
        rows = workbook_records(file, rows_needed(limit))
        return (read_vector_cells if has_vector_cells(rows) else read_spreadsheet)(rows, file.name, limit)
    refuse_unsupported(file)
    if layout.header and layout.is_binary:
        with file.opened() as stream:
            return read_binary(stream, file.name, *layout.header, limit)
    if b"\0" in file.head:
        raise InputError("{name} is binary data, but not word2vec binary or a saved run.", name=file.name)
    if delimiter := layout.cell_delimiter:
        text = decode(first_rows(file, limit, delimiter))
        return read_vector_cells(records(text.lines(), delimiter), file.name, limit)
    if layout.is_table:
        return read_csv(decode(first_rows(file, limit, None)), limit)
    with file.opened() as stream:
        return read_text(numbered_lines(file, stream), file.name, limit)
