"""Each kind of item as bytes in an open format, and back. Nothing is pickled."""

import io
import json
import zipfile
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy

from embedcore.datasets.catalogue import TOKENISER_VERSION
from embedcore.errors import InputError
from embedcore.io.bounded_parsing import open_zip, parse_json, safetensors_header
from embedcore.io.source import CORRUPTION_ERRORS, File, Upload, require_memory_to_read
from embedcore.record.provenance import from_json_value
from embedcore.text.corpus import Corpus, build_corpus, with_provenance
from embedcore.text.documents import DocumentStore
from embedcore.text.originals import Originals
from embedcore.text.preparation import Preparation
from embedcore.text.table.rows import Header
from embedcore.text.vocabulary import Vocabulary
from embedcore.text.word_lists import WordList
from embedcore.vectors.formats.saved_run import read_run, write_run
from embedcore.vectors.vectors import as_vectors
from embedcore.workspace.item import corpus_footprint, deep_sizeof, vectors_footprint

# The tokenisers that end sentences where this one does. Their tokens are kept, since runs were trained on
# them. Add a new version here if that holds for it, and else start again from it.
SAME_SENTENCES = (2, 3, 4)


def corpus_bytes(corpus: Corpus) -> bytes:
    about = {
        "name": corpus.name,
        "words": corpus.vocabulary.words,
        "preparation": corpus.preparation and corpus.preparation.to_json(),
        "removed": corpus.removed,
        "tokeniser": TOKENISER_VERSION,
        "is_part": bool(corpus.originals and corpus.originals.is_part),
    }
    arrays = {
        "about": np.frombuffer(json.dumps(about).encode(), np.uint8),
        "tokens": corpus.tokens.astype(np.int32, copy=False),
        "offsets": corpus.offsets.astype(np.int64, copy=False),
    }
    if originals := corpus.originals:
        arrays |= {"sentences.passage": originals.passages, "sentences.place": originals.places}
        arrays |= originals.archive.arrays()
    return safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in arrays.items()})


def read_stored_corpus(data: bytes, label: str = "corpus") -> Corpus:
    require_memory_to_read(label, 4 * len(data))
    safetensors_header(data, label)
    arrays = safetensors.numpy.load(data)
    about = parse_json(arrays["about"].tobytes(), label)
    preparation = about["preparation"] and Preparation.from_json(about["preparation"])
    corpus = _checked_corpus(arrays["tokens"], arrays["offsets"], about["words"], str(about["name"]))
    if "sentences.passage" not in arrays:
        return with_provenance(corpus, preparation, None)
    archive = _checked_archive(arrays, label)
    if about["tokeniser"] not in SAME_SENTENCES:
        return build_corpus(archive, preparation, corpus.name)
    passages, places = arrays["sentences.passage"], arrays["sentences.place"]
    if not passages.shape == places.shape == (corpus.sentence_count,):
        raise ValueError("sentences")
    passages, places = passages.astype(np.int32), places.astype(np.int32)
    if min(passages.min(), places.min()) < 0 or passages.max() >= len(archive.document_of):
        raise ValueError("passages")
    removed = {str(kind): int(count) for kind, count in about["removed"].items()}
    originals = Originals(archive, passages, places, bool(about.get("is_part")))
    return with_provenance(corpus, preparation, originals, removed)


def _checked_archive(arrays: dict[str, np.ndarray], label: str) -> DocumentStore:
    if is_first_format := "documents.fields" in arrays:  # each document's cells were a JSON object
        arrays = {name.replace(".fields", ".cells"): array for name, array in arrays.items()}
    # Numbers of a narrower type would be widened, to as much as eight times the file's size.
    if any(arrays[name].itemsize != usual.itemsize for name, usual in DocumentStore([]).arrays().items()):
        raise ValueError("types")
    header = Header()
    if "documents.header" in arrays:
        header = from_json_value(Header, parse_json(arrays["documents.header"].tobytes(), label))
    archive = DocumentStore.from_arrays(arrays, header)
    if not (is_first_format and archive.cells.data):
        return archive
    # If the longest can be parsed within the limits, all can.
    parse_json(archive.cells[int(archive.cells.sizes().argmax())].encode(errors="surrogatepass"), label)
    rows = (json.loads(fields or "{}") for fields in archive.cells)
    return archive.with_fields({name: str(cell) for name, cell in row.items()} for row in rows)


def _checked_corpus(tokens: np.ndarray, offsets: np.ndarray, words: list[str], name: str) -> Corpus:
    """The compiled kernels trust these arrays, and a project file may come from anywhere."""
    if (tokens.dtype, offsets.dtype, tokens.ndim, offsets.ndim) != (np.int32, np.int64, 1, 1):
        raise ValueError("types")
    if not 0 <= tokens.min() <= tokens.max() < len(words):
        raise ValueError("tokens")
    if offsets[0] or offsets[-1] != len(tokens) or (np.diff(offsets) < 0).any():
        raise ValueError("offsets")
    words = list(map(str, words))
    counts = np.bincount(tokens, minlength=len(words))
    if (np.diff(counts) > 0).any() or not counts[-1] or len(set(words)) < len(words):
        raise ValueError("words")
    return Corpus(tokens, offsets, Vocabulary(words, counts), name)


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
    lambda data, name: as_vectors(read_run(File(name, partial(io.BytesIO, data), len(data)), None)),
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
    "figure": Format(".figure", ".json", _json, lambda data, name: dict(parse_json(data, name)), deep_sizeof),
}


# What the libraries raise for bytes that are not what they should be.
UNREADABLE = (
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError, RuntimeError),
    *(safetensors.SafetensorError, *CORRUPTION_ERRORS),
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
