"""The vectors among the files of an archive, and their words if those are in a second file.

An .npz file is such an archive, of .npy files.
"""

import contextlib
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from embedcore.errors import InputError
from embedcore.io.archives import is_archive, members_of, without_documentation
from embedcore.io.decoding import as_utf8
from embedcore.io.signatures import UnreadableFile, refuse_unsupported
from embedcore.io.source import File, warn
from embedcore.messages import msg
from embedcore.vectors.formats import VECTOR_FORMATS, VectorFile
from embedcore.vectors.formats.npy import is_npy, open_npy
from embedcore.vectors.formats.projector import metadata_names

SETTINGS = re.compile(r"(?i)(meta|config|info|param)[^/]*\.json$|\.pbtxt$")
WORD_LIST = re.compile(r"(?i)(word|vocab|token|label|meta|key|itos)[^/]*$")
MOST_FILES = 100  # each is looked into


@contextlib.contextmanager
def open_bundle(file: File, has_labels: bool) -> Iterator[tuple[File, File | None]]:
    """The file of vectors, and any file of their words. `has_labels` says that none is needed."""
    labels = None
    with contextlib.ExitStack() as stack:
        if is_archive(file) and not VECTOR_FORMATS.knows_signature(VectorFile(file)):
            file, labels = _chosen(file.name, stack.enter_context(members_of(file)), has_labels)
        if is_archive(file) and file.suffix == ".npz":
            members = stack.enter_context(members_of(file))
            file, inner = _chosen(file.name, members, has_labels)
            labels = inner or labels
        yield file, labels


def _chosen(name: str, members: list[File], has_labels: bool) -> tuple[File, File | None]:
    files = [file for file in without_documentation(members) if not SETTINGS.search(file.name)] or members
    if len(files) == 1:
        return files[0], None
    if len(files) > MOST_FILES:
        raise _no_vectors(name, files)
    if {"indptr.npy", "indices.npy", "format.npy"} <= {_base(file) for file in files}:
        raise InputError("{name} is a SciPy sparse matrix. Save it dense, with toarray().", name=name)
    file, labels = _projector_pair(files)
    file = file or _vector_file(name, files)
    others = [other for other in files if other is not file]
    if not has_labels and not labels and _lacks_words(file):
        labels = _word_list(name, others)
    if left := [_base(other) for other in others if other is not labels]:
        warn(
            msg(
                "{name}: the vectors were read from {file}, and not from {others}. "
                "To read another file, unpack it.",
                name=name,
                file=_base(file),
                others=left[:4],
            )
        )
    return file, labels


def _base(file: File) -> str:
    return PurePosixPath(file.name.replace("\\", "/")).name


def _projector_pair(files: list[File]) -> tuple[File | None, File | None]:
    """Known by their names, as labels may be numbers too."""
    if len(files) == 2:
        for tensor, labels in (files, files[::-1]):
            if _base(labels) in metadata_names(_base(tensor)):
                return tensor, labels
    return None, None


def _vector_file(name: str, files: list[File]) -> File:
    found = [file for file in files if _holds_vectors(file)]
    found = [file for file in found if "metadata" not in _base(file)] or found  # it may end in numbers
    if not found:
        for file in filter(is_npy, files):
            open_npy(file).refuse_pickle()
        raise _no_vectors(name, files)
    found = [file for file in found if not _lacks_words(file)] or found
    # A repository may offer one model twice, as model.bin and model.txt.
    if len({file.name.rpartition(".")[0] or file.name for file in found}) > 1:
        raise InputError(
            "{name} holds {count:,} files of vectors, including {names}. Unpack it and choose one.",
            name=name,
            count=len(found),
            names=[_base(file) for file in found[:4]],
        )
    return min(found, key=lambda file: file.suffix != ".bin")


def _no_vectors(name: str, files: list[File]) -> InputError:
    return InputError(
        "{name} holds {count:,} files, including {names}. No word vectors were found among them.",
        name=name,
        count=len(files),
        names=[file.name for file in files[:4]],
    )


def _is_unsupported(file: File) -> bool:
    try:
        refuse_unsupported(file)
    except UnreadableFile:
        return True
    return False


def _holds_vectors(file: File) -> bool:
    if file.suffix == ".npz" and not is_npy(file):
        return True
    try:
        return VECTOR_FORMATS.detect(source := VectorFile(as_utf8(file))).holds_vectors(source)
    except UnreadableFile:
        return False


def _lacks_words(file: File) -> bool:
    return file.suffix == ".npz" or VECTOR_FORMATS.detect(VectorFile(as_utf8(file))).needs_labels


def _word_list(name: str, files: list[File]) -> File | None:
    def could_be(file: File) -> bool:
        if is_npy(file):
            array = open_npy(file)
            return array.is_words or array.dtype.hasobject
        return not _is_unsupported(file)

    lists = list(filter(could_be, files))
    lists = [file for file in lists if WORD_LIST.search(_base(file))] or lists
    if len(lists) > 1:
        raise InputError(
            "{name} has several files that could hold the words: {names}. "
            "Unpack it, and give one of them as the metadata file.",
            name=name,
            names=[_base(file) for file in lists[:4]],
        )
    return lists[0] if lists else None
