"""A whole run in one .safetensors file. docs/files.md describes the layout."""

import dataclasses
import hashlib
import json
from collections.abc import Iterator

import numpy as np

from embedcore.vectors.origin import Snapshots
from embedcore.vectors.subwords import Subwords
from embedcore.vectors.word_table import WordTable

FORMAT = "embedcore-run"
VERSION = 2
SPARSE_PARTS = ("data", "indices", "indptr")
LATER_FIELDS = ("subwords", "biases")  # only a run that holds one of these is written as format 2
Arrays = dict[str, np.ndarray]


def write_run(vectors: WordTable) -> Iterator[bytes]:
    import safetensors.numpy  # here, so that training runs without it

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
        elif field.name == "preparation" or (value is None and field.name in LATER_FIELDS):
            continue
        elif not isinstance(value, np.ndarray):
            plain[field.name] = value
        elif value is matrix:
            same_as_matrix.append(field.name)
        else:
            arrays[field.name] = value
    about = {"words": vectors.words, "shape": matrix.shape, "origin": plain, "same_as_matrix": same_as_matrix}
    if origin.preparation:  # apart from the origin, where an earlier release passes over it
        about["preparation"] = origin.preparation.to_json()
    arrays["about"] = np.frombuffer(
        json.dumps(about, default=lambda value: value.tolist()).encode(), np.uint8
    )
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    version = VERSION if any(getattr(origin, name) is not None for name in LATER_FIELDS) else 1
    metadata = {"format": FORMAT, "format_version": str(version), "sha256": checksum(arrays)}
    yield safetensors.numpy.save(arrays, metadata)


def checksum(arrays: Arrays) -> str:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(json.dumps([name, array.dtype.name, array.shape]).encode())
        digest.update(array.reshape(-1).data)
    return digest.hexdigest()
