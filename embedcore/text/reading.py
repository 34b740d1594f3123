"""Files, folders and pasted text to a Corpus."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from embedcore.arguments import FLAG, STRING, Kind, is_whole
from embedcore.errors import InputError
from embedcore.files.archives import files_in, is_folder
from embedcore.files.decoding import Text
from embedcore.files.kinds import NotText
from embedcore.files.source import (
    SOURCE,
    File,
    Source,
    Upload,
    check_size,
    require_memory_to_read,
    warn,
)
from embedcore.files.table import Table, read_content
from embedcore.messages import msg, msg_n
from embedcore.text.corpus import Corpus
from embedcore.text.sentences import BLOCK_CHARS, blocks, split_paragraphs, split_sentences
from embedcore.text.tokenise import split_at_spaces, tokenise_together

CELLS_TOGETHER = 500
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


def check_options(column: object, encoding: object, lowercase: object) -> None:
    COLUMN.or_none().require(column=column)
    STRING.or_none().require(encoding=encoding)
    FLAG.require(lowercase=lowercase)


def read_corpus(
    sources: Source | Sequence[Source],
    column: str | int | None = None,
    encoding: str | None = None,
    lowercase: bool = True,
    whole_rows: bool = False,
) -> Reading:
    """Read text files, tables, archives and folders as one corpus.

    With `whole_rows`, each row or line stands for a sentence, and its words are cut by `split_at_spaces`.
    """
    sources = list(sources) if isinstance(sources, list | tuple) else [sources]  # type: ignore[list-item]
    if not sources:
        raise InputError("No files were given.")
    name, *others = map(_name, sources)
    if others:
        name = msg_n("{name} and {count} more", "{name} and {count} more", len(others), name=name)
    reader = _Reader(column, encoding, lowercase, whole_rows)
    with contextlib.ExitStack() as stack:
        groups = [stack.enter_context(files_in(source)) for source in sources]
        size = 0
        for file in (file for files in groups for file in files):
            check_size(name, size := size + file.size)
        require_memory_to_read(name, 3 * size)
        corpus = Corpus.from_sentences((words for files in groups for words in reader.read(files)), name)
    if column is not None and not reader.columns:
        raise InputError("{name} is plain text, so it has no column {column!r}.", name=name, column=column)
    used = next((name for name in reader.encodings if name != "utf-8"), "utf-8")
    return Reading(replace(corpus, whole_rows=whole_rows), used, reader.columns, reader.chosen)


def corpus_from_text(text: str, name: str = PASTED, lowercase: bool = True) -> Corpus:
    check_size(name, len(text))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    pieces = (text[start : start + BLOCK_CHARS] for start in range(0, len(text), BLOCK_CHARS))
    return Corpus.from_sentences(prose_sentences(pieces, lowercase), name)


def prose_sentences(pieces: Iterable[str], lowercase: bool) -> Iterator[list[str]]:
    for block in blocks(pieces):
        yield from tokenise_together(split_sentences(block), lowercase)


def _name(source: Source) -> str:
    SOURCE.require(source=source)
    if isinstance(source, Upload):
        return source.name
    return (Path(source).resolve() if is_folder(source) else Path(source)).name


@dataclass
class _Reader:
    """Yields the sentences of files, and notes what it guessed on the way."""

    column: str | int | None
    encoding: str | None
    lowercase: bool
    whole_rows: bool
    encodings: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    chosen: str | None = None

    def read(self, files: list[File]) -> Iterator[list[str]]:
        skipped = []
        for file in files:
            started = False
            try:
                for sentence in self._sentences(file):
                    started = True
                    yield sentence
            except NotText as refusal:
                skipped.append(refusal)
                if started or len(skipped) == len(files):
                    raise
        if skipped:
            warn(
                msg_n(
                    "Skipped {count:,} file without readable text: {refusal}",
                    "Skipped {count:,} files without readable text. The first: {refusal}",
                    len(skipped),
                    refusal=skipped[0].message,
                )
            )

    def _sentences(self, file: File) -> Iterator[list[str]]:
        content = read_content(file, self.encoding)
        if self.whole_rows:
            yield from (split_at_spaces(row, self.lowercase) for row in self._rows(content) if row.strip())
        elif isinstance(content, Table):
            yield from self._cell_sentences(content)
        else:
            yield from prose_sentences(content.pieces(BLOCK_CHARS), self.lowercase)
        self.encodings.append(content.encoding)

    def _rows(self, content: Table | Text) -> Iterator[str]:
        if not isinstance(content, Table):
            return content.lines()
        index = self._choose(content)
        return (cells[index] for _, cells in content.rows())

    def _cell_sentences(self, table: Table) -> Iterator[list[str]]:
        index = self._choose(table)
        sentences: list[str] = []
        for _, cells in table.rows():
            for block in blocks([cells[index]]):
                sentences += split_paragraphs(block)
            if len(sentences) >= CELLS_TOGETHER or len(cells[index]) > BLOCK_CHARS:
                yield from tokenise_together(sentences, self.lowercase)
                sentences = []
        yield from tokenise_together(sentences, self.lowercase)

    def _choose(self, table: Table) -> int:
        if self.column is not None:
            index = table.index(self.column)
        elif table.has_header and self.chosen in table.columns:
            index = table.index(str(self.chosen))
        else:
            index = table.text_index()
        if not self.columns:
            self.columns, self.chosen = table.columns, table.columns[index]
        return index
