"""The Embedding Projector's pair: one file of numbers, and one of labels in the same order."""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from embedcore.errors import InputError
from embedcore.io.source import File
from embedcore.vectors.formats.collector import RowCollector
from embedcore.vectors.formats.labels import read_labels
from embedcore.vectors.formats.lines import NUMBER, Line, batches, not_a_number, parse_block, wrong_width
from embedcore.vectors.formats.word2vec_text import HEADER
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.writers.projector import metadata_path, plain_metadata_path


def metadata_names(tensor: str) -> list[str]:
    """Our names for a tensor's labels, gensim's, TensorBoard's and the TensorFlow tutorials'."""
    ours = [metadata_path(Path(tensor)).name, plain_metadata_path(Path(tensor)).name]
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


def is_tensor(top: list[bytes]) -> bool:
    """Whether these lines start with coordinates rather than words. A few may be faulty."""
    rows = [_spaced(line[:200]).split() or [b""] for line in top]
    if not top or re.match(rb"(word|token|)[,;]", top[0]):
        return False
    if HEADER.fullmatch(top[0]):
        return b"\t" in top[0] and all(len(row) == 2 for row in rows)
    firsts = [row[0] for row in rows if all(map(NUMBER.fullmatch, row[: 1 + (len(row) > 2)]))]
    return len(firsts) == len(rows) or 2 * sum(b"." in first for first in firsts) > len(rows)


def starts_with_ids(top: list[bytes]) -> bool:
    """Whether the first numbers are words after all, as in embeddings of a graph's nodes or of years."""
    firsts = [(_spaced(line).split() or [b""])[0] for line in top]
    if any(NUMBER.fullmatch(first) and not first.isdigit() for first in firsts):
        return False
    return all(b"." in line for line in top[1:]) and len(set(firsts)) == len(firsts) > 1


def read_projector(lines: Iterator[Line], name: str, metadata: File, limit: int | None) -> Vectors:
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
    return rows.vectors({column: cells[:kept] for column, cells in labels.items()})


def _bad_line(batch: list[Line], rows: RowCollector) -> InputError:
    number, line = next(line for line in batch if parse_block([line[1]], rows.dim) is None)
    if odd := [field for field in line.split() if not NUMBER.fullmatch(field)]:
        return not_a_number(rows.name, number, odd[0])
    return wrong_width(rows.name, number, len(line.split()), rows.dim)
