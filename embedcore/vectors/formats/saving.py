"""Writing vectors in the format that a suffix names."""

import contextlib
import gzip
import io
import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from embedcore.arguments import PATH
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.resources import storage
from embedcore.resources.limits import require_cells, require_memory
from embedcore.vectors.word_table import WordTable
from embedcore.vectors.writers import projector
from embedcore.vectors.writers.lines import write_binary, write_csv, write_text
from embedcore.vectors.writers.saved_run import write_run

Writer = Callable[[WordTable], Iterator[bytes]]
WRITERS: dict[str, Writer] = {
    ".vec": write_text,
    ".txt": write_text,
    ".bin": write_binary,
    ".tsv": projector.write_tensor,
    ".csv": write_csv,
    ".safetensors": write_run,
}
SUFFIXES = tuple(WRITERS)


def output_paths(path: str | os.PathLike[str]) -> list[Path]:
    """The files that saving to `path` writes. One that cannot be written is refused, before any work."""
    PATH.require(path=path)
    targets = list(_writers(storage.as_path(path)))
    for target in targets:
        storage.check_writable(target)
    return targets


def save_vectors(vectors: WordTable, path: str | os.PathLike[str]) -> None:
    """Write the file whole or not at all. A Projector tensor gets its labels in a second file beside it."""
    path, *labels = output_paths(path)
    _checked_format(vectors, path.name)
    if labels:
        _spare_shared_labels(vectors, path, labels[0])
    with contextlib.ExitStack() as renames:  # neither file of a pair appears until both are written
        for target, writer in _writers(path).items():
            with renames.enter_context(storage.atomic_write(target)).open("wb") as stream:
                _write(writer(vectors), stream, target.name)
    if vectors.origin.subwords and (suffix := _format(path.name)) != ".safetensors":
        lost = msg(
            "A {suffix} file cannot hold n-grams, so {name} has no vectors for unseen words. "
            "A saved run (.safetensors) keeps them.",
            suffix=suffix,
            name=path.name,
        )
        warnings.warn(lost, stacklevel=3)


def _writers(path: Path) -> dict[Path, Writer]:
    suffix = _format(path.name)
    labels = {projector.metadata_path(path): projector.write_metadata} if suffix == ".tsv" else {}
    return {path: WRITERS[suffix], **labels}


def _spare_shared_labels(vectors: WordTable, tensor: Path, labels: Path) -> None:
    """A p.tsv.gz without labels of its own is read with p.tsv's, so other words there would mislabel it."""
    packed = Path(f"{tensor}.gz")
    is_shared = os.path.lexists(packed) and not os.path.lexists(projector.metadata_path(packed))
    with contextlib.suppress(OSError):  # then there are no labels to spare
        if is_shared and labels.read_bytes() != b"".join(projector.write_metadata(vectors)):
            raise InputError(
                "Cannot write {path}: {labels} holds the labels of {other}. Choose another name.",
                path=tensor,
                labels=labels.name,
                other=packed.name,
            )


def writers_for(vectors: WordTable, suffix: str) -> dict[str, Writer]:
    """By the ending of each file's name."""
    writers = {suffix: WRITERS[plain := _checked_format(vectors, suffix)]}
    if plain == ".tsv":
        writers[projector.METADATA_MARK + suffix] = projector.write_metadata
    return writers


def export(vectors: WordTable, suffix: str) -> dict[str, bytes]:
    """What `save_vectors` would write, by the ending of each file's name."""
    suffix = "." + suffix.removeprefix(".")
    writers, plain = writers_for(vectors, suffix), _format(suffix)
    size = {".safetensors": 2 * vectors.nbytes, ".bin": 4 * len(vectors) * vectors.dim}.get(plain)
    size = size or 2 * len(vectors) * vectors.dim + 11 * vectors.nonzeros
    is_smaller_as_run = 2 * vectors.nbytes < size
    advice = msg("Choose .safetensors, or fewer words.") if is_smaller_as_run else msg("Use fewer words.")
    require_memory(size, msg("A {suffix} file of these vectors", suffix=suffix), advice)
    contents = {}
    for ending, writer in writers.items():
        _write(writer(vectors), stream := io.BytesIO(), ending)
        contents[ending] = stream.getvalue()
    return contents


def _format(name: str) -> str:
    plain = name.lower().removesuffix(".gz")
    for suffix in WRITERS:
        if plain.endswith(suffix):
            return suffix
    raise InputError(
        "Cannot tell the format from the suffix of {name!r}. Use {suffixes}; add .gz to compress.",
        name=name,
        suffixes=list(WRITERS),
    )


def _checked_format(vectors: WordTable, name: str) -> str:
    suffix = _format(name)
    if suffix != ".safetensors":
        advice = msg("A saved run (.safetensors) keeps sparse vectors small.") if vectors.is_sparse else None
        require_cells(len(vectors), vectors.dim, advice, msg("A {suffix} file is too large.", suffix=suffix))
    return suffix


def _write(parts: Iterator[bytes], stream: IO[bytes], name: str) -> None:
    if not name.lower().endswith(".gz"):
        stream.writelines(parts)
        return
    # Without a name or a time in it, the same vectors give the same bytes.
    with gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0) as packed:
        packed.writelines(parts)
