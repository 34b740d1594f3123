"""Files, folders and pasted text to a Corpus."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from embedcore.arguments import STRING, Kind, is_whole
from embedcore.errors import InputError
from embedcore.files.archives import files_in, is_folder
from embedcore.files.source import SOURCE, Source, Upload, check_size, require_memory_to_read
from embedcore.messages import msg, msg_n
from embedcore.text.corpus import Corpus, corpus_of
from embedcore.text.documents import Document, passages_of_lines
from embedcore.text.preparation import USUAL, Preparation
from embedcore.text.preparing import prepare, prepare_again
from embedcore.text.sentences import BLOCK_CHARS
from embedcore.text.sources.reader import Reader

PASTED = msg("pasted text")
COLUMN = Kind(
    lambda value: isinstance(value, str) or is_whole(value),
    msg("{name} must be a column's name or its position from 0, not {given}."),
)


@dataclass(frozen=True)
class Reading:
    """A corpus, and the guesses that were made to read it."""

    corpus: Corpus
    encoding: str  # of the first file that is not UTF-8, if there is one
    columns: list[str]  # of the first table; empty for plain text
    column: str | None


def check_options(column: object, encoding: object) -> None:
    COLUMN.or_none().require(column=column)
    STRING.or_none().require(encoding=encoding)


def read_corpus(
    sources: Source | Sequence[Source],
    column: str | int | None = None,
    encoding: str | None = None,
    preparation: Preparation = USUAL,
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
        documents = (document for files in groups for document in reader.read(files))
        prepared = prepare(documents, preparation, name)
    reader.report()
    corpus = corpus_of(prepared, name)
    if column is not None and not reader.columns:
        raise InputError("{name} is plain text, so it has no column {column!r}.", name=name, column=column)
    used = next((name for name in reader.encodings if name != "utf-8"), "utf-8")
    return Reading(corpus, used, reader.columns, reader.chosen)


def corpus_from_text(text: str, name: str = PASTED, preparation: Preparation = USUAL) -> Corpus:
    check_size(name, len(text))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    pieces = (text[start : start + BLOCK_CHARS] for start in range(0, len(text), BLOCK_CHARS))
    return corpus_of(prepare([Document(name, passages_of_lines(pieces))], preparation, name), name)


def prepared_again(corpus: Corpus, preparation: Preparation) -> Corpus:
    """All the text that a corpus was read from, prepared in another way."""
    if corpus.originals is None:
        raise InputError("{name} was made from tokens, so it has no text to prepare again.", name=corpus.name)
    return corpus_of(prepare_again(corpus.originals.held, preparation, corpus.name), corpus.name)


def _name(source: Source) -> str:
    SOURCE.require(source=source)
    if isinstance(source, Upload):
        return source.name
    return (Path(source).resolve() if is_folder(source) else Path(source)).name
