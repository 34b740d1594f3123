"""The Embedding Projector's pair: one file of numbers, and one of labels in the same order."""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from embedcore.errors import InputError
from embedcore.files.decoding import decode
from embedcore.files.delimited import records
from embedcore.files.headers import is_number
from embedcore.files.source import File, excerpt, warn
from embedcore.files.table import unnamed_column
from embedcore.messages import msg, msg_n
from embedcore.vectors.readers.lines import NUMBER, Line, batches, not_a_number, parse_block, wrong_width
from embedcore.vectors.readers.rows import Rows
from embedcore.vectors.readers.word2vec_text import HEADER
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.writers.projector import metadata_path, plain_metadata_path

WORD_NAMES = ("word", "words", "token", "tokens", "term", "name", "text", "label", "labels")


def metadata_beside(tensor: Path) -> Path | None:
    """The labels under our name for them, gensim's, TensorBoard's or the TensorFlow tutorials'."""
    if not tensor.name:
        return None
    ours = [metadata_path(tensor).name, plain_metadata_path(tensor).name]
    usual = re.sub(r"(tensors?|vectors|vecs)\.tsv(\.gz)?$", "metadata.tsv", tensor.name)
    names = [*ours, usual, tensor.name.replace("vecs.tsv", "meta.tsv")]
    if not os.path.lexists(f"{tensor}.gz"):  # the tensor may have been unpacked without its labels
        names.append(f"{ours[0]}.gz")
    paths = (tensor.with_name(name) for name in names if name != tensor.name)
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
    rows = Rows(name, len(first[1].split()), limit)
    for batch in batches(itertools.chain([first], lines), rows):
        block = parse_block([line for _, line in batch], rows.dim)
        if block is None:
            raise _bad_line(batch, rows)
        rows.add([""] * len(batch), block)
    kept = len(rows.words)
    labels = _read_labels(metadata, name, kept + sum(1 for _ in lines))
    rows.words = labels.pop(_word_column(labels))[:kept]
    return rows.vectors({column: cells[:kept] for column, cells in labels.items()})


def _bad_line(batch: list[Line], rows: Rows) -> InputError:
    number, line = next(line for line in batch if parse_block([line[1]], rows.dim) is None)
    if odd := [field for field in line.split() if not NUMBER.fullmatch(field)]:
        return not_a_number(rows.name, number, odd[0])
    return wrong_width(rows.name, number, len(line.split()), rows.dim)


def _read_labels(file: File, tensor: str, count: int) -> dict[str, list[str]]:
    """The Projector's rule: tabs and no quoting, with a header only where there are several columns."""
    lines = [line.rstrip("\r\n") for line in decode(file).lines()]
    while len(lines) > count and not lines[-1].strip(" \t"):
        lines.pop()
    if len(lines) > count + 1 or (len(lines) > count and "\t" not in lines[0]):
        lines = [line for line in lines if line.strip(" \t")]
    table = _label_cells(lines) or [[]]
    width = len(table[0])
    if wide := [row for row in table if any(row[width:])]:
        raise InputError(
            "{name}: the row of {word} has more columns than the first row.",
            name=file.name,
            word=excerpt(wide[0][0]),
        )
    is_named = any(cell.strip().lower() in WORD_NAMES for cell in table[0])
    if width > 1 and (is_named or len(table) != count):
        names = table.pop(0)
    elif is_named and len(table) == count + 1:
        names = table.pop(0)
        warn(
            msg(
                "{name}: its first line, {text}, was taken for a header and skipped.",
                name=file.name,
                text=excerpt(names[0]),
            )
        )
    else:
        names = [unnamed_column(i + 1) for i in range(width)]
    if len(table) != count or not width:
        vectors = msg_n("{count:,} vector", "{count:,} vectors", count)
        labels = msg_n("{count:,} label", "{count:,} labels", len(table) if width else 0)
        raise InputError(
            "{tensor} has {vectors}, but {name} has {labels}.",
            tensor=tensor,
            vectors=vectors,
            name=file.name,
            labels=labels,
        )
    names = [f"{name} ({i + 1})" if name in names[:i] else name for i, name in enumerate(names)]
    return {name: [row[i] if i < len(row) else "" for row in table] for i, name in enumerate(names)}


def _label_cells(lines: list[str]) -> list[list[str]]:
    """Split at tabs, unless the first line shows that a spreadsheet saved the file its own way."""
    header = re.match(rf'(?i)"?(?:{"|".join(WORD_NAMES)})"?([,;])', lines[0]) if lines else None
    if header and "\t" not in lines[0] and all(header[1] in line for line in lines):
        return [cells for _, cells in records(lines, header[1])]
    if len(lines) > 1 and all(re.match(r'"[^\t]+"(\t|$)', line) for line in lines):
        return [cells for _, cells in records(lines, "\t")]
    return [line.split("\t") for line in lines]


def _word_column(labels: dict[str, list[str]]) -> str:
    """The column named word; else the one that tells most rows apart and is not just numbers."""

    def merit(name: str) -> tuple[bool, bool, int]:
        cells = labels[name]
        return name.strip().lower() in WORD_NAMES[:4], not all(map(is_number, cells)), len(set(cells))

    return max(labels, key=merit)
