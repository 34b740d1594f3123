"""The Embedding Projector's pair: one file of numbers, and one of labels in the same order."""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from embedcore.errors import InputError
from embedcore.io.registry import CONTENT
from embedcore.io.source import File
from embedcore.messages import msg
from embedcore.vectors.formats import HEADER, Sidecar, VectorFile, VectorFormat
from embedcore.vectors.formats.collector import RowCollector
from embedcore.vectors.formats.labels import read_labels
from embedcore.vectors.formats.lines import (
    NUMBER,
    Line,
    batches,
    has_rows_of_numbers,
    not_a_number,
    number_lines,
    numbered_lines,
    parse_block,
    writable_words,
    wrong_width,
)
from embedcore.vectors.formats.spreadsheet import names_word_column
from embedcore.vectors.formats.vector_cells import cell_delimiter
from embedcore.vectors.word_table import WordTable

METADATA_MARK = "_metadata"
TENSOR_SUFFIX = re.compile(r"(?i)(\.tsv(\.gz)?)?$")


def metadata_path(tensor: Path) -> Path:
    """Where this tensor's labels are written. They share its suffix, so p.tsv.gz leaves p.tsv's alone."""
    return tensor.with_name(TENSOR_SUFFIX.sub(rf"{METADATA_MARK}\g<0>", tensor.name, count=1))


def _plain_metadata_path(tensor: Path) -> Path:
    """Where release 0.1.0 wrote the labels, even those of a compressed tensor."""
    return tensor.with_name(TENSOR_SUFFIX.sub(f"{METADATA_MARK}.tsv", tensor.name, count=1))


def metadata_names(tensor: str) -> list[str]:
    """Our names for a tensor's labels, gensim's, TensorBoard's and the TensorFlow tutorials'."""
    ours = [metadata_path(Path(tensor)).name, _plain_metadata_path(Path(tensor)).name]
    usual = re.sub(r"(tensors?|vectors|vecs)\.tsv(\.gz)?$", "metadata.tsv", tensor)
    return [name for name in (*ours, usual, tensor.replace("vecs.tsv", "meta.tsv")) if name != tensor]


def metadata_beside(tensor: Path) -> Path | None:
    if not tensor.name:
        return None
    names = metadata_names(tensor.name)
    if not os.path.lexists(f"{tensor}.gz"):  # the tensor may have been unpacked without its labels
        names.append(f"{names[0]}.gz")
    paths = map(tensor.with_name, names)
    return next(filter(os.path.isfile, paths), None)


def _spaced(line: bytes) -> bytes:
    """A row of numbers with white space between them, however a spreadsheet saved it."""
    line = line.replace("−".encode(), b"-")
    if not (b"," in line or b";" in line or b'"' in line):
        return line
    comma = b"." if re.search(rb"[\t;]", line) else b" "
    return line.replace(b'"', b"").replace(b",", comma).replace(b";", b" ")


def _starts_with_numbers(top: list[bytes]) -> bool:
    """Whether these lines start with coordinates rather than words. A few may be faulty."""
    rows = [_spaced(line[:200]).split() or [b""] for line in top]
    if not top or re.match(rb"(word|token|)[,;]", top[0]):
        return False
    if HEADER.fullmatch(top[0]):
        return b"\t" in top[0] and all(len(row) == 2 for row in rows)
    firsts = [row[0] for row in rows if all(map(NUMBER.fullmatch, row[: 1 + (len(row) > 2)]))]
    return len(firsts) == len(rows) or 2 * sum(b"." in first for first in firsts) > len(rows)


def _starts_with_ids(top: list[bytes]) -> bool:
    """Whether the first numbers are words after all, as in embeddings of a graph's nodes or of years."""
    firsts = [(_spaced(line).split() or [b""])[0] for line in top]
    if any(NUMBER.fullmatch(first) and not first.isdigit() for first in firsts):
        return False
    return all(b"." in line for line in top[1:]) and len(set(firsts)) == len(firsts) > 1


def _is_tensor(source: VectorFile) -> bool:
    if not _starts_with_numbers(source.top) or cell_delimiter(source) or names_word_column(source):
        return False
    return not (source.labels_absent and _starts_with_ids(source.top))


def _read(source: VectorFile) -> WordTable:
    file = source.file
    if source.labels is None:
        raise InputError(
            "{name} has numbers but no words in its first column. "
            "If it is an Embedding Projector tensor, give its metadata file of labels too.",
            name=file.name,
        )
    with file.opened() as stream:
        return _read_lines(numbered_lines(file, stream), file.name, source.labels, source.limit)


def _read_lines(lines: Iterator[Line], name: str, metadata: File, limit: int | None) -> WordTable:
    lines = ((number, _spaced(line)) for number, line in lines)
    first = next(lines)
    rows = RowCollector(name, len(first[1].split()), limit)
    for batch in batches(itertools.chain([first], lines), rows):
        block = parse_block([line for _, line in batch], rows.dim)
        if block is None:
            raise _bad_line(batch, rows)
        rows.add([""] * len(batch), block)
    kept = len(rows.words)
    words, labels = read_labels(metadata, name, kept + sum(1 for _ in lines))
    rows.words = words[:kept]
    return rows.table({column: cells[:kept] for column, cells in labels.items()})


def _bad_line(batch: list[Line], rows: RowCollector) -> InputError:
    number, line = next(line for line in batch if parse_block([line[1]], rows.dim) is None)
    if odd := [field for field in line.split() if not NUMBER.fullmatch(field)]:
        return not_a_number(rows.name, number, odd[0])
    return wrong_width(rows.name, number, len(line.split()), rows.dim)


def _write_tensor(vectors: WordTable) -> Iterator[bytes]:
    return (numbers + b"\n" for numbers in number_lines(vectors, b"\t"))


def _write_metadata(vectors: WordTable) -> Iterator[bytes]:
    words = writable_words(vectors.words, r"\t\n\r", msg("Projector metadata"))
    labels = vectors.origin.metadata
    header = [("word", *labels)] if labels else []
    for row in itertools.chain(header, zip(words, *labels.values(), strict=True)):
        yield ("\t".join(re.sub(r"[\t\n\r]", " ", cell) for cell in row) + "\n").encode()


PROJECTOR = VectorFormat(
    label=msg("Embedding Projector pair"),
    suffixes=(".tsv",),
    precedence=CONTENT + 40,
    sniff=_is_tensor,
    holds_vectors=has_rows_of_numbers,
    needs_labels=True,
    read=_read,
    write=_write_tensor,
    sidecar=Sidecar(metadata_path, metadata_beside, _write_metadata),
)
