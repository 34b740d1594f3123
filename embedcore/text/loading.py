"""Files, folders and pasted text to documents, ready to be prepared."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from embedcore.arguments import STRING, TypeCheck, is_integer
from embedcore.errors import InputError
from embedcore.io import archives, signatures
from embedcore.io.archives import files_in, is_folder, single_file
from embedcore.io.decoding import Decoder, TextFile
from embedcore.io.delimited import DELIMITED
from embedcore.io.json_records import JSON
from embedcore.io.signatures import UnreadableFile
from embedcore.io.source import SOURCE, File, Source, Upload, check_size, require_memory_to_read, warn
from embedcore.io.table import Table, unnamed_column
from embedcore.messages import Message, msg, msg_n
from embedcore.resources.limits import MB
from embedcore.text.corpus import Corpus, build_corpus
from embedcore.text.documents import Document, DocumentStore, Rows, passages_of_lines
from embedcore.text.formats import TEXT_FORMATS, Content
from embedcore.text.formats.other_exports import own_texts
from embedcore.text.preparation import DEFAULT_PREPARATION
from embedcore.text.sentences import BLOCK_CHARS
from embedcore.text.table.metadata import USUAL_NAME, Metadata, join_metadata

if TYPE_CHECKING:
    import pandas as pd

PASTED = msg("pasted text")
COLUMN = TypeCheck(
    lambda value: isinstance(value, str) or is_integer(value),
    msg("{name} must be a column's name or its position from 0, not {given}."),
)


@dataclass(frozen=True)
class LoadedText:
    """Text, and the guesses that were made to read it."""

    name: str
    archive: DocumentStore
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
    metadata: "Source | pd.DataFrame | None" = None,
) -> LoadedText:
    """Read text files, tables, archives and folders as one corpus."""
    sources = list(sources) if isinstance(sources, list | tuple) else [sources]  # type: ignore[list-item]
    if not sources:
        raise InputError("No files were given.")
    name, *others = map(_name, sources)
    if others:
        name = msg_n("{name} and {count} more", "{name} and {count} more", len(others), name=name)
    reader = DocumentReader(column, encoding)
    with contextlib.ExitStack() as stack:
        groups = [stack.enter_context(files_in(source, _is_archive)) for source in sources]
        size = 0
        for file in (file for files in groups for file in files):
            check_size(name, size := size + file.size)
        require_memory_to_read(name, 4 * size)
        tables, groups = _without_metadata(groups, metadata, encoding)
        archive = DocumentStore(document for files in groups for document in reader.read(files))
    reader.report()
    tables += reader.metadata if metadata is None else []
    if tables and archive.document_count:
        archive = _with_metadata(archive, tables, is_asked=metadata is not None)
    if column is not None and not reader.columns:
        raise InputError(
            "{name} is plain text or a document, so it has no column {column!r}.", name=name, column=column
        )
    used = next((name for name in reader.encodings if name != "utf-8"), "utf-8")
    return LoadedText(name, archive, used, reader.columns, reader.chosen)


def _without_metadata(
    groups: list[list[File]], given: "Source | pd.DataFrame | None", encoding: str | None
) -> tuple[list[Metadata], list[list[File]]]:
    """The metadata tables, and the files of text. A metadata.csv that stands alone is a table of texts."""
    files = [file for own in groups for file in own]
    listed = {file for file in files if USUAL_NAME.search(file.name)}
    listed = listed if len(listed) < len(files) else set()
    if given is None:
        tables = [
            Metadata.read(file, encoding, file.name[: file.name.rfind("/") + 1])
            for file in files
            if file in listed
        ]
    elif hasattr(given, "columns"):
        tables = [Metadata.of_frame(given)]
    else:
        SOURCE.require(metadata=given)
        with single_file(given) as own:
            check_size(own.name, own.size)
            tables = [Metadata.read(own, encoding)]
            listed |= {file for file in files if file.size == own.size and file.read() == own.read()}
        if len(listed) == len(files):
            raise InputError("{name} is the metadata table, and no other file was given.", name=own.name)
    return tables, [[file for file in own if file not in listed] for own in groups]


def _with_metadata(store: DocumentStore, tables: list[Metadata], is_asked: bool) -> DocumentStore:
    """Where a document has a cell of its own, such as a page's title, the metadata's goes first."""
    joined = join_metadata(tables, list(dict.fromkeys(store.files)), is_asked)

    def fields(document: int, file: str) -> dict[str, str]:
        own = store.fields(document)
        return {**own, **{name: cell or own.get(name, "") for name, cell in joined.get(file, {}).items()}}

    return store.with_fields(itertools.starmap(fields, enumerate(store.files))) if joined else store


def pasted_text(text: str, name: str = PASTED) -> DocumentStore:
    check_size(name, len(text))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    pieces = (text[start : start + BLOCK_CHARS] for start in range(0, len(text), BLOCK_CHARS))
    return DocumentStore([Document(name, passages_of_lines(pieces))])


def corpus_from_text(text: str, name: str = PASTED) -> Corpus:
    return build_corpus(pasted_text(text, name), DEFAULT_PREPARATION, name)


def _name(source: Source) -> str:
    SOURCE.require(source=source)
    if isinstance(source, Upload):
        return source.name
    return (Path(source).resolve() if is_folder(source) else Path(source)).name


def _is_archive(file: File) -> bool:
    return archives.is_archive(file) and not TEXT_FORMATS.knows_signature(TextFile(file, Decoder()))


@dataclass
class DocumentReader:
    """Yields the documents of files, and notes what it guessed on the way."""

    column: str | int | None = None
    encoding: str | None = None
    encodings: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)  # of the first file that has any; for XML, its elements
    chosen: str | None = None  # the one of them that holds the text
    metadata: list[Metadata] = field(default_factory=list)  # found in archives that lie among the files

    def __post_init__(self) -> None:
        self._decoder = Decoder(self.encoding)
        self._size = self._file_count = 0  # of all that was read, with what only opening a file brings out
        self._skipped: list[UnreadableFile] = []
        self._guesses: dict[str, Message] = {}  # of each kind, the first
        self._has_read = False

    def read(self, files: list[File]) -> Iterator[Document | Rows]:
        self._skipped, self._has_read = [], False
        yield from self._each(own_texts(files), opens_archives=True)
        if self._skipped and not self._has_read:
            raise self._skipped[-1]
        if self._skipped:
            warn(
                msg_n(
                    "Skipped {count:,} file without readable text: {refusal}",
                    "Skipped {count:,} files without readable text. The first: {refusal}",
                    len(self._skipped),
                    refusal=self._skipped[0].message,
                )
            )

    def report(self) -> None:
        """Warn of what was guessed, once for all the files that were read."""
        self._decoder.report()
        for guess in self._guesses.values():
            warn(guess)
        self._guesses = {}

    def _each(self, files: list[File], opens_archives: bool) -> Iterator[Document | Rows]:
        for file in files:
            started = False
            try:
                for document in self._documents(file, opens_archives):
                    started = True
                    yield document
            except UnreadableFile as refusal:
                if started:
                    raise
                self._skipped.append(UnreadableFile(refusal.message))  # without the frames that hold the file

    def _documents(self, file: File, opens_archives: bool) -> Iterator[Document | Rows]:
        if opens_archives and _is_archive(file):
            with archives.members_of(file) as members:
                self._file_count += len(members)
                archives.check_file_count(msg("The text up to {name}", name=file.name), self._file_count)
                tables, (members,) = _without_metadata([members], None, self.encoding)
                self.metadata += tables
                yield from self._each(members, opens_archives=False)
            return
        self._count(file.name, file.size)
        # A web page under a table's name is a download that went wrong.
        is_table = file.suffix in DELIMITED.suffixes + JSON.suffixes
        markup = () if is_table else (signatures.WEB_PAGE, signatures.XML)
        source = TextFile(file, self._decoder, self.column, allowed_signatures=markup)
        found = TEXT_FORMATS.detect(source).read(source)
        if source.encoding:
            self.encodings.append(source.encoding)
        yield from self._rows(found) if isinstance(found, Table) else self._content(file, found)
        self._has_read = True

    def _count(self, name: str, size: int) -> None:
        self._size += size
        check_size(msg("The text up to {name}", name=name), self._size)
        if size > MB:  # asking the system takes longer than reading a small file
            require_memory_to_read(name, 3 * size)

    def _content(self, file: File, content: Content) -> Iterable[Document]:
        if content.size > file.size:
            self._count(file.name, content.size - file.size)
        if content.guess:
            self._note(content.guess)
        self._offer(content.columns, content.column)
        return content.documents

    def _rows(self, table: Table) -> Iterator[Document | Rows]:
        index = self._choose(table)
        # One far cell in a sheet makes thousands of columns with neither a name nor anything in them.
        spare = {name for i, name in enumerate(table.columns) if name == unnamed_column(i + 1)}
        spare -= {table.columns[index], *itertools.compress(table.columns, table.sample)}
        blocks = Rows.of_table(table, index)
        if not spare:
            yield from blocks
            return
        for document in itertools.chain.from_iterable(map(Rows.documents, blocks)):
            fields = {name: cell for name, cell in document.fields.items() if cell or name not in spare}
            yield document._replace(fields=fields)

    def _choose(self, table: Table) -> int:
        if table.note:
            self._guesses.setdefault(table.note.template, table.note)
        if self.column is not None:
            index = table.index(self.column)
        elif table.has_header and self.chosen in table.columns:
            index = table.index(str(self.chosen))
        else:
            index = table.text_index()
            if doubt := table.doubt_about_text():
                self._note(doubt)
        self._offer(table.columns, table.columns[index])
        return index

    def _note(self, guess: Message) -> None:
        if self.column is None:
            self._guesses.setdefault(guess.template, guess)

    def _offer(self, columns: Sequence[str], chosen: str | None) -> None:
        if not self.columns:
            self.columns, self.chosen = list(columns), chosen
