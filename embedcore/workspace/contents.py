"""Each kind of item as bytes in an open format, and back. Nothing is pickled."""

import io
import json
import zipfile
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import safetensors

from embedcore.errors import InputError
from embedcore.files.bounded import open_zip, parse_json
from embedcore.files.source import DAMAGE, File, Upload
from embedcore.text.word_list import WordList
from embedcore.vectors.readers.saved_run import read_run
from embedcore.vectors.writers.saved_run import write_run
from embedcore.workspace.footprint import corpus_footprint, plain_bytes, vectors_footprint
from embedcore.workspace.stored_corpus import corpus_bytes, read_stored_corpus


class Format(NamedTuple):
    suffix: str  # in a workspace's folder
    open_suffix: str  # in a project file: the one by which other programs know it
    write: Callable[[Any], bytes]
    read: Callable[[bytes, str], Any]  # also takes the item's name, for its refusals
    memory: Callable[[Any], int]


def _zipped(uploads: Sequence[Upload]) -> bytes:
    """Uncompressed, so that its size is what it takes to open."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for place, upload in enumerate(uploads, 1):
            archive.writestr(zipfile.ZipInfo(f"{place}/{upload.name}"), upload.data)
    return buffer.getvalue()


def _unzipped(data: bytes, name: str) -> list[Upload]:
    with open_zip(io.BytesIO(data), name) as archive:
        members = archive.infolist()
        is_packed = any(member.compress_type != zipfile.ZIP_STORED for member in members)
        if not 1 <= len(members) <= 2 or is_packed or sum(member.file_size for member in members) > len(data):
            raise ValueError("members")
        return [Upload(member.filename.partition("/")[2], archive.read(member)) for member in members]


def _json(value: Any) -> bytes:
    return json.dumps(value).encode()


_VECTORS = Format(
    ".safetensors",
    ".safetensors",
    lambda vectors: b"".join(write_run(vectors)),
    lambda data, name: read_run(File(name, partial(io.BytesIO, data), len(data)), None),
    vectors_footprint,
)
# Tables and benchmarks stay as their files came, so that another column can still be chosen.
_FILES = Format(
    ".zip", ".zip", _zipped, _unzipped, lambda uploads: sum(len(upload.data) for upload in uploads)
)
FORMATS = {
    "corpus": Format(".corpus", ".safetensors", corpus_bytes, read_stored_corpus, corpus_footprint),
    "vectors": _VECTORS,
    "run": _VECTORS,
    "labelled": _FILES,
    "pairs": _FILES,
    "word_pairs": _FILES,
    "analogies": _FILES,
    "dictionary": _FILES,
    "word_list": Format(
        ".words",
        ".json",
        WordList.to_json,
        lambda data, name: WordList.from_json(parse_json(data, name)),
        lambda v: v.nbytes,
    ),
    "figure": Format(".figure", ".json", _json, lambda data, name: dict(parse_json(data, name)), plain_bytes),
}


# What the libraries raise for bytes that are not what they should be.
UNREADABLE = (
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError, RuntimeError),
    *(safetensors.SafetensorError, *DAMAGE),
)


def damaged(name: str) -> InputError:
    return InputError("{name} is damaged, and cannot be opened. Your other items are unharmed.", name=name)


def decoded(kind: str, data: bytes, name: str) -> Any:
    try:
        return FORMATS[kind].read(data, name)
    except InputError:
        raise
    except UNREADABLE as error:
        raise damaged(name) from error
