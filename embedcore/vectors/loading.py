"""Vectors from a file of any format."""

import contextlib
import numbers
from pathlib import Path

from embedcore.arguments import short_repr
from embedcore.errors import InputError
from embedcore.io.archives import is_archive, single_file
from embedcore.io.decoding import as_utf8
from embedcore.io.source import SOURCE, Source, Upload, open_source, warn
from embedcore.messages import msg
from embedcore.vectors.formats import VECTOR_FORMATS, VectorFile
from embedcore.vectors.formats.bundles import open_bundle
from embedcore.vectors.vectors import Vectors, as_vectors


def load_vectors(path: Source, metadata: Source | None = None, limit: int | None = None) -> Vectors:
    """Read word vectors. The format is detected from the file's content.

    Args:
        path: A saved run, word2vec text or binary, GloVe or fastText text, a CSV or Excel table, an Embedding
            Projector tensor or a NumPy matrix. It may be compressed, or in an archive.
        metadata: The path of the words, for a Projector tensor or a NumPy matrix, which have none.
            By default they are looked for in the same archive, and for a tensor also beside it.
        limit: Read only the first so many words.

    Returns:
        `Vectors` of shape (words, dim), in the file's order. Of a repeated word, the first row is kept.
        A matrix of 16 MB or more is memory-mapped, from a temporary copy in the cache folder.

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
        source = VectorFile(as_utf8(file), limit)
        format = VECTOR_FORMATS.detect(source)
        if format.needs_labels:
            if metadata is None and labels is None and format.sidecar and not isinstance(path, Upload):
                metadata = format.sidecar.find(Path(path).expanduser())
            if metadata is not None:
                labels = stack.enter_context(single_file(metadata))
            source = VectorFile(source.file, limit, labels, labels_absent=labels is None)
            if labels is None:  # then a first column of ids may be the words
                format = VECTOR_FORMATS.detect(source)
        vectors = as_vectors(format.read(source))
    if metadata is not None and not format.needs_labels:
        warn(msg("{name} lists its own words, so the metadata file was not used.", name=file.name))
    return vectors


def labels_read_with(path: Path) -> Path | None:
    """The sidecar that loading `path` may read."""
    for format in VECTOR_FORMATS:
        if format.sidecar and (labels := format.sidecar.find(path)):
            if not path.is_file():  # a pipe can be read only once
                return labels
            file = open_source(path)
            if is_archive(file) or VECTOR_FORMATS.detect(VectorFile(as_utf8(file))) is format:
                return labels
    return None
