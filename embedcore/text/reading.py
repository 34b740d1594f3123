"""Files, folders and pasted text to documents, ready to be prepared."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from embedcore.arguments import STRING, TypeCheck, is_integer
from embedcore.errors import InputError
from embedcore.files.archives import files_in, is_folder
from embedcore.files.source import SOURCE, Source, Upload, check_size, require_memory_to_read
from embedcore.messages import msg, msg_n
from embedcore.text.archive import Archive
from embedcore.text.corpus import Corpus, corpus_of
from embedcore.text.documents import Document, passages_of_lines
from embedcore.text.preparation import USUAL
from embedcore.text.sentences import BLOCK_CHARS
from embedcore.text.sources.reader import Reader

PASTED = msg("pasted text")
COLUMN = TypeCheck(
    lambda value: isinstance(value, str) or is_integer(value),
    msg("{name} must be a column's name or its position from 0, not {given}."),
)


@dataclass(frozen=True)
class Reading:
    """Text, and the guesses that were made to read it."""

    name: str
    archive: Archive
    encoding: str  # of the first file that is not UTF-8, if there is one
    columns: list[str]  # of the first table; empty for plain text
    column: str | None


def check_options(column: object, encoding: object) -> None:
    COLUMN.or_none().require(column=column)
    STRING.or_none().require(encoding=encoding)


def read_text(
    sources: Source | Sequence[Source],
    column: str | int | None = None,
    encoding: str | None = None,
) -> Reading:
    """Read text files, tables, archives and folders as one corpus."""
    sources = list(sources) if isinstance(sources, list | tuple) else [sources]  # type: ignore[list-item]
    if not sources:
        raise InputError("No files were given.")
    name, *others = map(_name, sources)
    if others:
        name = msg_n("{name} and {count} more", "{name} and {count} more", len(others), name=name)
    reader = Reader(column, encoding)
    with contextlib.ExitStack() as stack:
        groups = [stack.enter_context(files_in(source)) for source in sources]
        size = 0
        for file in (file for files in groups for file in files):
            check_size(name, size := size + file.size)
        require_memory_to_read(name, 4 * size)
        archive = Archive(document for files in groups for document in reader.read(files))
    reader.report()
    if column is not None and not reader.columns:
        raise InputError(
            "{name} is plain text or a document, so it has no column {column!r}.", name=name, column=column
        )
    used = next((name for name in reader.encodings if name != "utf-8"), "utf-8")
    return Reading(name, archive, used, reader.columns, reader.chosen)


def pasted_text(text: str, name: str = PASTED) -> Archive:
    check_size(name, len(text))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    pieces = (text[start : start + BLOCK_CHARS] for start in range(0, len(text), BLOCK_CHARS))
    return Archive([Document(name, passages_of_lines(pieces))])


def corpus_from_text(text: str, name: str = PASTED) -> Corpus:
    return corpus_of(pasted_text(text, name), USUAL, name)


def _name(source: Source) -> str:
    SOURCE.require(source=source)
    if isinstance(source, Upload):
        return source.name
    return (Path(source).resolve() if is_folder(source) else Path(source)).name
