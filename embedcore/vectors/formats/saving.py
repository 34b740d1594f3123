"""Writing vectors in the format that a suffix names."""

import contextlib
import gzip
import io
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from embedcore.arguments import PATH
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.resources import storage
from embedcore.resources.limits import require_cells, require_memory
from embedcore.vectors.formats import VECTOR_FORMATS, Sidecar, VectorFormat, Writer
from embedcore.vectors.word_table import WordTable


def writable_formats() -> dict[str, VectorFormat]:
    """By each of their suffixes."""
    return {suffix: format for format in VECTOR_FORMATS if format.write for suffix in format.suffixes}


def output_paths(path: str | os.PathLike[str]) -> list[Path]:
    """The files that saving to `path` writes. One that cannot be written is refused, before any work."""
    PATH.require(path=path)
    targets = list(_writers(storage.as_path(path)))
    for target in targets:
        storage.check_writable(target)
    return targets


def save_vectors(vectors: WordTable, path: str | os.PathLike[str]) -> None:
    """Write the file, and any sidecar of labels, whole or not at all."""
    path = output_paths(path)[0]
    suffix, format = _checked_format(vectors, path.name)
    if format.sidecar:
        _protect_shared_labels(vectors, path, format.sidecar)
    with contextlib.ExitStack() as renames:  # neither file of a pair appears until both are written
        for target, writer in _writers(path).items():
            with renames.enter_context(storage.atomic_write(target)).open("wb") as stream:
                _write(writer(vectors), stream, target.name)
    if vectors.origin.subwords and not format.lossless:
        lost = msg(
            "A {suffix} file cannot hold n-grams, so {name} has no vectors for unseen words. "
            "A saved run (.safetensors) keeps them.",
            suffix=suffix,
            name=path.name,
        )
        warnings.warn(lost, stacklevel=3)


def _writers(path: Path) -> dict[Path, Writer]:
    _, format = _format_of(path.name)
    assert format.write
    labels = {format.sidecar.path(path): format.sidecar.write} if format.sidecar else {}
    return {path: format.write, **labels}


def _protect_shared_labels(vectors: WordTable, tensor: Path, sidecar: Sidecar) -> None:
    """A p.tsv.gz without labels of its own is read with p.tsv's, so other words there would mislabel it."""
    packed, labels = Path(f"{tensor}.gz"), sidecar.path(tensor)
    is_shared = os.path.lexists(packed) and not os.path.lexists(sidecar.path(packed))
    with contextlib.suppress(OSError):  # then there are no labels to protect
        if is_shared and labels.read_bytes() != b"".join(sidecar.write(vectors)):
            raise InputError(
                "Cannot write {path}: {labels} holds the labels of {other}. Choose another name.",
                path=tensor,
                labels=labels.name,
                other=packed.name,
            )


def writers_for(vectors: WordTable, suffix: str) -> dict[str, Writer]:
    """By the ending of each file's name."""
    _checked_format(vectors, suffix)
    return {path.name.removeprefix("stem"): write for path, write in _writers(Path(f"stem{suffix}")).items()}


def export(vectors: WordTable, suffix: str) -> dict[str, bytes]:
    """What `save_vectors` would write, by the ending of each file's name."""
    suffix = "." + suffix.removeprefix(".")
    writers, (_, format) = writers_for(vectors, suffix), _format_of(suffix)
    size = format.size(vectors) * (2 if format.lossless else 1)  # a saved run is built whole, then copied
    is_smaller_as_run = 2 * vectors.nbytes < size
    advice = msg("Choose .safetensors, or fewer words.") if is_smaller_as_run else msg("Use fewer words.")
    require_memory(size, msg("A {suffix} file of these vectors", suffix=suffix), advice)
    contents = {}
    for ending, writer in writers.items():
        _write(writer(vectors), stream := io.BytesIO(), ending)
        contents[ending] = stream.getvalue()
    return contents


def _format_of(name: str) -> tuple[str, VectorFormat]:
    """The longest known suffix of the name, and its format."""
    formats = writable_formats()
    if suffix := max(filter(name.lower().removesuffix(".gz").endswith, formats), key=len, default=""):
        return suffix, formats[suffix]
    raise InputError(
        "Cannot tell the format from the suffix of {name!r}. Use {suffixes}; add .gz to compress.",
        name=name,
        suffixes=list(formats),
    )


def _checked_format(vectors: WordTable, name: str) -> tuple[str, VectorFormat]:
    suffix, format = _format_of(name)
    if not format.lossless:
        advice = msg("A saved run (.safetensors) keeps sparse vectors small.") if vectors.is_sparse else None
        require_cells(len(vectors), vectors.dim, advice, msg("A {suffix} file is too large.", suffix=suffix))
    return suffix, format


def _write(parts: Iterator[bytes], stream: IO[bytes], name: str) -> None:
    if not name.lower().endswith(".gz"):
        stream.writelines(parts)
        return
    # Without a name or a time in it, the same vectors give the same bytes.
    with gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0) as packed:
        packed.writelines(parts)
