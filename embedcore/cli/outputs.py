"""An output never replaces an input, by any path or link. Each command checks that before any work."""

import itertools
import os
from collections.abc import Iterable
from pathlib import Path

from embedcore.errors import InputError
from embedcore.files.archives import folder_paths, is_folder
from embedcore.storage import PACKAGED_DATA, as_path
from embedcore.vectors.readers.loading import labels_read_with


def vector_files(vectors: str | None, metadata: str | None = None) -> list[Path]:
    """What loading these vectors may read: a Projector tensor has its labels in a second file."""
    if not vectors:
        return []
    labels = metadata or labels_read_with(as_path(vectors))
    return [as_path(path) for path in (vectors, labels) if path]


def protect_inputs(outputs: Iterable[Path], inputs: Iterable[str | Path | None]) -> None:
    """Refuse an output that is an input, a file of an input folder, or another of the outputs.

    The built-in data always counts as an input, since commands take it by name.
    """
    outputs = list(outputs)
    for first, second in itertools.combinations(outputs, 2):
        if _identity(first) == _identity(second):
            raise InputError(
                "The outputs {first} and {second} are the same file. Each needs its own.",
                first=first,
                second=second,
            )
    existing = {_identity(output): output for output in outputs if os.path.lexists(output)}
    if not existing:
        return
    for source in map(as_path, filter(None, [*inputs, PACKAGED_DATA])):
        for path in folder_paths(source) if is_folder(source) else [source]:
            if output := existing.get(_identity(path)):
                raise InputError(
                    "Writing {output} would replace the input {path}. Choose another name for the output.",
                    output=output,
                    path=path,
                )


def _identity(path: Path) -> object:
    """The same for every name of one file, whether or not the file exists yet."""
    try:
        status = path.stat()
    except OSError:
        return os.path.normcase(os.path.realpath(path))
    return status.st_dev, status.st_ino or os.path.realpath(path)  # some file systems number no files
