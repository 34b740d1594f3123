"""A whole run in one .safetensors file. docs/files.md describes the layout."""

import dataclasses
import hashlib
import json
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from embedcore.errors import InputError
from embedcore.io.bounded_parsing import parse_json, safetensors_header
from embedcore.io.registry import SIGNATURE
from embedcore.io.source import CHUNK_BYTES, File, excerpt, require_memory_to_read
from embedcore.messages import msg
from embedcore.resources.limits import profile, require_cells
from embedcore.resources.spool import Spool, is_mapped_size
from embedcore.text.preparation import Preparation
from embedcore.vectors.formats import VectorFormat
from embedcore.vectors.origin import FIRST_WORDS, Origin, Snapshots
from embedcore.vectors.subwords import Subwords
from embedcore.vectors.word_table import WordTable

FORMAT = "embedcore-run"
VERSION = 2
CLASSIFIER_FORMAT = "embedcore-classifier"
SPARSE_PARTS = ("data", "indices", "indptr")
DTYPES = {f"{kind}{8 * size}": f"<{kind.lower()}{size}" for kind in "FIU" for size in (1, 2, 4, 8)} | {
    "BOOL": "?"
}
DAMAGE = (ValueError, LookupError, TypeError, AttributeError)
Arrays = dict[str, np.ndarray]
ONE_ROW_A_WORD = ("counts", "centre", "outside")


def is_safetensors(file: File) -> bool:
    return file.head[4:10] == b'\0\0\0\0{"'


def read_run(file: File, limit: int | None) -> WordTable:
    import safetensors.numpy  # here, so that training runs without it

    data = _content(file)
    try:
        header = safetensors_header(data, file.name)
        metadata = header.pop("__metadata__", None) or {}
        _check_format(metadata, file.name)
        arrays = safetensors.numpy.load(data) if isinstance(data, bytes) else _views(data, header)
        del data
        if checksum(arrays) != metadata["sha256"]:
            raise InputError(
                "The saved run {name} is damaged: its content does not match its checksum.", name=file.name
            )
        vectors = _rebuilt(arrays, file.name)
    except InputError:
        raise
    except (*DAMAGE, safetensors.SafetensorError) as error:
        raise InputError(
            "The saved run {name} is damaged or cut off: {cause}.", name=file.name, cause=str(error)
        ) from error
    return _first_words(vectors, limit) if limit and limit < len(vectors) else vectors


def _content(file: File) -> bytes | memoryview:
    """That of a large file is memory-mapped."""
    if not is_mapped_size(file.size):
        require_memory_to_read(file.name, 2 * file.size, msg("Convert it to .bin on a larger machine."))
        with file.opened() as stream:
            return stream.read()
    spool = Spool()
    with file.opened() as stream:
        while chunk := stream.read(CHUNK_BYTES):
            spool.write(chunk)
    return spool.array().data


def _views(data: memoryview, header: dict[str, Any]) -> Arrays:
    """The arrays where they lie, as safetensors itself would copy them."""
    arrays, body, place = {}, data[8 + int.from_bytes(data[:8], "little") :], 0
    for name, entry in sorted(header.items(), key=lambda item: item[1]["data_offsets"]):
        start, end = entry["data_offsets"]
        if not place == start <= end <= len(body):
            raise ValueError(msg("its arrays do not fit its length"))
        arrays[name], place = (
            np.frombuffer(body[start:end], DTYPES[entry["dtype"]]).reshape(entry["shape"]),
            end,
        )
    return arrays


def _check_format(metadata: dict[str, str], name: str) -> None:
    if metadata.get("format") == CLASSIFIER_FORMAT:
        raise InputError("{name} is a saved classifier, not word vectors.", name=name)
    if metadata.get("format") != FORMAT:
        raise InputError(
            "{name} is a safetensors file from another program, not a saved run with words.", name=name
        )
    if (version := metadata["format_version"]) in map(str, range(1, VERSION + 1)):
        return
    if not (version.isdecimal() and int(version) > VERSION):
        raise InputError(
            "The saved run {name} is damaged: there is no format version {version}.",
            name=name,
            version=excerpt(version),
        )
    raise InputError(
        "{name} is a saved run of format version {version}, newer than format {known}. Upgrade embedcore.",
        name=name,
        version=excerpt(version),
        known=VERSION,
    )


def _check_cells(name: str, words: int, dim: int) -> None:
    advice = msg("Open it on your own computer, under the local profile.") if profile() != "local" else None
    require_cells(words, dim, advice, msg("{name} is too large.", name=name))


def _rebuilt(arrays: Arrays, name: str) -> WordTable:
    about = parse_json(arrays.pop("about").tobytes(), name)
    matrix: Any
    if "matrix" in arrays:
        matrix = arrays.pop("matrix")
        _check_cells(name, len(matrix), matrix.shape[1])
        if matrix.dtype not in (np.float32, np.float64):  # it will be widened
            require_memory_to_read(name, 2 * matrix.nbytes + 8 * matrix.size)
    else:
        parts = tuple(arrays.pop(f"matrix.{part}") for part in SPARSE_PARTS)
        require_memory_to_read(
            name, sum(part.nbytes + 16 * part.size * (part.itemsize < 4) for part in parts)
        )
        matrix = sparse.csr_array(parts, shape=tuple(about["shape"]))
        matrix.check_format(full_check=True)  # SciPy's C code trusts the indices
        _check_cells(name, 1, matrix.shape[1])
    fields = about["origin"] | dict.fromkeys(about["same_as_matrix"], matrix)
    if "preparation" in about:
        fields["preparation"] = Preparation.from_json(about["preparation"])
    if "snapshots.frames" in arrays:
        fields["snapshots"] = Snapshots(arrays.pop("snapshots.epochs"), arrays.pop("snapshots.frames"))
    if "subwords" in fields:
        fields["subwords"] = _subwords(fields["subwords"], arrays, matrix.shape[1], name)
    return WordTable(about["words"], matrix, Origin(**fields | arrays))


def _subwords(about: dict[str, Any], arrays: Arrays, dim: int, name: str) -> Subwords:
    rows, table = arrays.pop("subwords.rows"), arrays.pop("subwords.table")
    ngrams, shortest, longest = about["ngrams"], about["shortest"], about["longest"]
    if table.ndim != 2 or table.shape[1] != dim or table.dtype not in (np.float32, np.float64):
        raise ValueError(msg("the n-grams' vectors do not fit the words'"))
    _check_cells(name, *table.shape)
    if not np.isfinite(table).all():
        raise ValueError(msg("an n-gram's vector holds NaN or an infinity"))
    if not isinstance(ngrams, list) or not all(isinstance(ngram, str) for ngram in ngrams):
        raise ValueError(msg("its n-grams are not a list of text"))
    if rows.shape != (len(ngrams),) or rows.dtype.kind != "i" or ((rows < 0) | (rows >= len(table))).any():
        raise ValueError(msg("not every n-gram has a row"))
    if not (isinstance(shortest, int) and isinstance(longest, int) and 1 <= shortest <= longest):
        raise ValueError(msg("its shortest and longest n-gram lengths are not a valid range"))
    return Subwords(ngrams, rows, table, shortest, longest)


def _first_words(vectors: WordTable, count: int) -> WordTable:
    origin = vectors.origin
    changes: dict[str, Any] = {"metadata": {name: cells[:count] for name, cells in origin.metadata.items()}}
    changes["settings"] = origin.settings | {FIRST_WORDS: int(count)}
    for name in ONE_ROW_A_WORD:
        if (array := getattr(origin, name)) is not None:
            changes[name] = array[:count].copy()
    if origin.biases is not None:
        changes["biases"] = origin.biases[:, :count].copy()
    if origin.snapshots:
        changes["snapshots"] = Snapshots(origin.snapshots.epochs, origin.snapshots.frames[:, :count])
    return WordTable(
        vectors.words[:count], vectors.matrix[:count].copy(), dataclasses.replace(origin, **changes)
    )


def write_run(vectors: WordTable) -> Iterator[bytes]:
    import safetensors.numpy

    origin, matrix = vectors.origin, vectors.matrix
    arrays = {f"matrix.{p}": getattr(matrix, p) for p in SPARSE_PARTS} if vectors.is_sparse else {}
    arrays = arrays or {"matrix": matrix}
    plain, same_as_matrix = {}, []
    for field in dataclasses.fields(origin):
        value = getattr(origin, field.name)
        if isinstance(value, Snapshots):
            arrays |= {"snapshots.epochs": value.epochs, "snapshots.frames": value.frames}
        elif isinstance(value, Subwords):
            arrays |= {"subwords.rows": value.rows, "subwords.table": value.table}
            plain[field.name] = {"ngrams": value.ngrams, "shortest": value.shortest, "longest": value.longest}
        elif field.name == "preparation" or (value is None and field.name in ("subwords", "biases")):
            continue
        elif not isinstance(value, np.ndarray):
            plain[field.name] = value
        elif value is matrix:
            same_as_matrix.append(field.name)
        else:
            arrays[field.name] = value
    about = {"words": vectors.words, "shape": matrix.shape, "origin": plain, "same_as_matrix": same_as_matrix}
    if origin.preparation:
        about["preparation"] = origin.preparation.to_json()
    arrays["about"] = np.frombuffer(
        json.dumps(about, default=lambda value: value.tolist()).encode(), np.uint8
    )
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    metadata = {"format": FORMAT, "format_version": str(VERSION), "sha256": checksum(arrays)}
    yield safetensors.numpy.save(arrays, metadata)


def checksum(arrays: Arrays) -> str:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(json.dumps([name, array.dtype.name, array.shape]).encode())
        digest.update(array.reshape(-1).data)
    return digest.hexdigest()


SAVED_RUN = VectorFormat(
    label=msg("Saved run, to open here again"),
    suffixes=(".safetensors",),
    precedence=SIGNATURE + 20,
    sniff=lambda source: is_safetensors(source.file),
    read=lambda source: read_run(source.file, source.limit),
    write=write_run,
    size=lambda vectors: vectors.nbytes,
    lossless=True,
)
