"""Telling the formats apart by their content."""

import codecs
import contextlib
import io
import itertools
import numbers
import re
from functools import partial
from pathlib import Path

from embedcore.arguments import described
from embedcore.errors import InputError
from embedcore.files.archives import is_workbook, only_file
from embedcore.files.decoding import decode
from embedcore.files.delimited import guess_delimiter, records
from embedcore.files.kinds import refuse_foreign
from embedcore.files.records import workbook_records
from embedcore.files.source import HEAD_BYTES, SOURCE, File, Source, Upload, warn
from embedcore.messages import msg
from embedcore.vectors.readers import projector
from embedcore.vectors.readers.lines import numbered_lines, trailing_numbers
from embedcore.vectors.readers.saved_run import is_safetensors, read_run
from embedcore.vectors.readers.spreadsheet import read_spreadsheet
from embedcore.vectors.readers.word2vec_binary import read_binary
from embedcore.vectors.readers.word2vec_text import HEADER, read_text
from embedcore.vectors.vectors import Vectors

CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19\x1b-\x1f]")
ENDS_IN_CELL = re.compile(rb'[,;|] *"?[-+]?[\d.][-+\d.,eE]*"?[,;\s]*$|\t"[-+\d.eE]+"\s*$')
WRITTEN_NUMBERS = re.compile(rb"[\s:]-?\d+[.,]\d+(e-?\d+)?(\s|$)|(\s-?\d+){2}\s*$")
SPACED_DECIMAL_COMMAS = re.compile(rb"[^,;] -?\d+,\d+( +-?\d+(,\d+)?)+\s*$")


def load_vectors(path: Source, metadata: Source | None = None, limit: int | None = None) -> Vectors:
    """Read any supported format. `metadata` labels a Projector tensor; `limit` keeps the first words."""
    SOURCE.require(path=path)
    SOURCE.or_none().require(metadata=metadata)
    if limit is not None and (not isinstance(limit, numbers.Integral) or limit < 1):
        raise InputError(
            "limit must be a whole number of words, at least 1, not {given}.", given=described(limit)
        )
    with contextlib.ExitStack() as stack:
        file = _without_utf16(stack.enter_context(only_file(path)))
        top = _top_lines(file)
        if projector.is_tensor(top):
            if metadata is None and not isinstance(path, Upload):
                metadata = projector.metadata_beside(Path(path).expanduser())
            if metadata is not None:
                lines = numbered_lines(file, stack.enter_context(file.opened()))
                return projector.read_projector(
                    lines, file.name, stack.enter_context(only_file(metadata)), limit
                )
            if not projector.starts_with_ids(top):
                raise InputError(
                    "{name} has numbers but no words in its first column. "
                    "If it is an Embedding Projector tensor, give its metadata file of labels too.",
                    name=file.name,
                )
        vectors = _read_with_words(file, top, limit)
    if metadata is not None:
        warn(msg("{name}: it has its own words, so the metadata file was not used.", name=file.name))
    return vectors


def labels_read_with(path: Path) -> Path | None:
    """The second file that loading `path` would read: only a Projector tensor has one."""
    labels = projector.metadata_beside(path)
    if labels is None or not path.is_file():  # a pipe can be read only once
        return labels
    with only_file(path) as file:
        return labels if projector.is_tensor(_top_lines(_without_utf16(file))) else None


def _without_utf16(file: File) -> File:
    if not file.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return file
    data = "".join(decode(file).lines()).encode()
    return File(file.name, partial(io.BytesIO, data), len(data))


def _read_with_words(file: File, top: list[bytes], limit: int | None) -> Vectors:
    if is_safetensors(file.head):
        return read_run(file, limit)
    if is_workbook(file):
        return read_spreadsheet(workbook_records(file), file.name, limit)
    refuse_foreign(file)
    header = HEADER.fullmatch(top[0]) if top else None
    if header and _is_binary(file.head.partition(b"\n")[2], int(header[2])):
        with file.opened() as stream:
            return read_binary(stream, file.name, int(header[1]), int(header[2]), limit)
    if b"\0" in file.head:
        raise InputError("{name} is binary data, but not word2vec binary or a saved run.", name=file.name)
    if not header and _is_table(top):
        text = decode(file)
        return read_spreadsheet(records(text.lines(), guess_delimiter(text)), file.name, limit)
    with file.opened() as stream:
        return read_text(numbered_lines(file, stream), file.name, limit)


def _top_lines(file: File) -> list[bytes]:
    lines = file.head.removeprefix(codecs.BOM_UTF8).splitlines()
    if len(lines) > 1 and len(file.head) == HEAD_BYTES:
        lines.pop()  # it is incomplete
    return list(itertools.islice(filter(bytes.strip, lines), 20))


def _is_binary(body: bytes, dim: int) -> bool:
    lines = [line for line in body.split(b"\n", 20)[:20] if line.strip()]
    if not lines or dim == 0 or trailing_numbers(lines[0]) >= dim:
        return False
    if CONTROL_BYTE.search(body.partition(b" ")[2][: 4 * dim]):
        return True
    # What is left is binary, or text with a fault that the text reader can name.
    return not any(WRITTEN_NUMBERS.search(line[-200:]) for line in lines[:3])


def _is_table(top: list[bytes]) -> bool:
    if top and re.match(rb'word,dim_1\b|"?sep=', top[0]):
        return True
    cells = [line for line in top if ENDS_IN_CELL.search(line[-200:])]
    return 2 * len(cells) >= len(top) > 0 and not any(SPACED_DECIMAL_COMMAS.search(c[-200:]) for c in cells)
