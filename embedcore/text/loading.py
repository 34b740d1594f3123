"""Files, folders and pasted text to documents, ready to be prepared."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from embedcore.arguments import STRING, TypeCheck, is_integer
from embedcore.errors import InputError
from embedcore.io import archives, signatures
from embedcore.io.archives import files_in, is_folder
from embedcore.io.decoding import Decoder, Text
from embedcore.io.headers import TEXT_NAMES
from embedcore.io.records import JSON_SUFFIXES
from embedcore.io.signatures import UnreadableFile
from embedcore.io.source import SOURCE, File, Source, Upload, check_size, require_memory_to_read, warn
from embedcore.io.table import TABLE_SUFFIXES, Table, read_table, table_or_text, unnamed_column
from embedcore.messages import Message, msg, msg_n
from embedcore.resources.limits import MB
from embedcore.text.corpus import Corpus, build_corpus
from embedcore.text.documents import Document, DocumentStore, Passage, passages_at, passages_of_lines
from embedcore.text.formats.conll import FIELDS, ConllFile, is_conll
from embedcore.text.formats.gutenberg import with_licence_marked
from embedcore.text.formats.pdf import is_pdf, read_pdf
from embedcore.text.formats.plain import has_articles, read_articles, read_plain
from embedcore.text.formats.subtitles import is_subtitles, read_subtitles
from embedcore.text.formats.web_page import is_web_page, read_web_page
from embedcore.text.formats.word_document import read_word_document
from embedcore.text.formats.xml_document import XmlFile, is_xml
from embedcore.text.preparation import DEFAULT_PREPARATION
from embedcore.text.sentences import BLOCK_CHARS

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
        groups = [stack.enter_context(files_in(source)) for source in sources]
        size = 0
        for file in (file for files in groups for file in files):
            check_size(name, size := size + file.size)
        require_memory_to_read(name, 4 * size)
        archive = DocumentStore(document for files in groups for document in reader.read(files))
    reader.report()
    if column is not None and not reader.columns:
        raise InputError(
            "{name} is plain text or a document, so it has no column {column!r}.", name=name, column=column
        )
    used = next((name for name in reader.encodings if name != "utf-8"), "utf-8")
    return LoadedText(name, archive, used, reader.columns, reader.chosen)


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


START_CHARS = 20_000
PROSE_WORDS = 3  # in a cell, on average
RIVAL_SHARE = 0.5  # of the chosen column's words, for another column to be worth naming


@dataclass
class DocumentReader:
    """Yields the documents of files, and notes what it guessed on the way."""

    column: str | int | None = None
    encoding: str | None = None
    encodings: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)  # of the first file that has any; for XML, its elements
    chosen: str | None = None  # the one of them that holds the text

    def __post_init__(self) -> None:
        self._decoder = Decoder(self.encoding)
        self._size = self._file_count = 0  # of all that was read, with what only opening a file brings out
        self._skipped: list[UnreadableFile] = []
        self._choices: dict[str, Message] = {}  # of each kind, the first
        self._has_read = False

    def read(self, files: list[File]) -> Iterator[Document]:
        self._skipped, self._has_read = [], False
        yield from self._each(files, opens_archives=True)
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
        for choice in self._choices.values():
            warn(choice)
        self._choices = {}

    def _each(self, files: list[File], opens_archives: bool) -> Iterator[Document]:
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

    def _documents(self, file: File, opens_archives: bool) -> Iterator[Document]:
        if opens_archives and archives.is_archive(file):
            with archives.members_of(file) as members:
                self._file_count += len(members)
                archives.check_file_count(msg("The text up to {name}", name=file.name), self._file_count)
                yield from self._each(members, opens_archives=False)
            return
        self._count(file.name, file.size)
        if archives.is_workbook(file):
            documents: Iterable[Document] = self._rows(read_table(file))
        elif archives.is_word_document(file):
            documents = self._unpacked(file, read_word_document(file))
        elif is_pdf(file):
            documents = self._unpacked(file, read_pdf(file))
        else:
            # A web page under a table's name is a download that went wrong.
            markup = (
                () if file.suffix in TABLE_SUFFIXES + JSON_SUFFIXES else (signatures.WEB_PAGE, signatures.XML)
            )
            text = self._decoder.decode(file, besides=markup)
            documents = self._of_text(text, file.suffix)
            self.encodings.append(text.encoding)
        yield from documents
        self._has_read = True

    def _count(self, name: str, size: int) -> None:
        self._size += size
        check_size(msg("The text up to {name}", name=name), self._size)
        if size > MB:  # asking the system takes longer than reading a small file
            require_memory_to_read(name, 3 * size)

    def _unpacked(self, file: File, passages: list[Passage]) -> list[Document]:
        self._count(file.name, max(0, sum(len(passage.text) for passage in passages) - file.size))
        return [Document(file.name, with_licence_marked(passages))]

    def _of_text(self, text: Text, suffix: str) -> Iterable[Document]:
        start = next(text.pieces(START_CHARS), "")
        if is_web_page(start, suffix):
            return [read_web_page(text)]
        if suffix not in TABLE_SUFFIXES and has_articles(start):
            return read_articles(text)
        if is_xml(start, suffix):
            return self._elements(XmlFile(text))
        if is_subtitles(start, suffix):
            return [Document(text.name, read_subtitles(text))]
        if is_conll(start, suffix):
            return self._tokens(ConllFile(text), text.name, suffix)
        content = table_or_text(text, suffix)
        return self._rows(content) if isinstance(content, Table) else [read_plain(text)]

    def _elements(self, xml: XmlFile) -> Iterator[Document]:
        element = xml.choose(self.column)
        self._count(xml.name, max(0, xml.root.length - xml.size))
        if xml.lengths[element] < xml.root.length:
            self._note(
                msg(
                    "{name}: only the text of its {element!r} elements was read. "
                    "The option column names another element, or {root!r} for all the text.",
                    name=xml.name,
                    element=element,
                    root=xml.root.name,
                )
            )
        self._offer(list(xml.lengths), element)
        return xml.documents(element)

    def _tokens(self, conll: ConllFile, name: str, suffix: str) -> Iterator[Document]:
        index = conll.choose(self.column)
        if conll.columns != FIELDS and not suffix.startswith(".conll"):
            self._note(
                msg(
                    "{name} was read as CoNLL, with one token a line in {column}. "
                    "The option column names another.",
                    name=name,
                    column=conll.columns[index],
                )
            )
        self._offer(conll.columns, conll.columns[index])
        return conll.documents(index)

    def _rows(self, table: Table) -> Iterator[Document]:
        index = self._choose(table)
        # One far cell in a sheet makes thousands of columns with neither a name nor anything in them.
        spare = {name for i, name in enumerate(table.columns) if name == unnamed_column(i + 1)}
        spare -= {table.columns[index], *itertools.compress(table.columns, table.sample)}
        for number, cells in table.numbered_rows():
            pairs = zip(table.columns, cells, strict=True)
            fields = {name: cell for name, cell in pairs if cell or name not in spare}
            yield Document(table.name, passages_at(fields.pop(table.columns[index]), "row", number), fields)

    def _choose(self, table: Table) -> int:
        if self.column is not None:
            index = table.index(self.column)
        elif table.has_header and self.chosen in table.columns:
            index = table.index(str(self.chosen))
        else:
            index = table.text_index()
            self._note_doubt(table, index)
        self._offer(table.columns, table.columns[index])
        return index

    def _note_doubt(self, table: Table, index: int) -> None:
        if len(table.columns) == 1 or table.named(["text"]) == index:
            return
        rival = table.text_index(besides=index)
        if table.mean_word_counts[rival] > max(PROSE_WORDS, RIVAL_SHARE * table.mean_word_counts[index]):
            self._note(
                msg(
                    "{name}: the text was taken from {column!r}, but {rival!r} holds text too. "
                    "The option column chooses.",
                    name=table.name,
                    column=table.columns[index],
                    rival=table.columns[rival],
                )
            )
        elif table.sample[index] and table.mean_word_counts[index] <= 1 and table.named(TEXT_NAMES) != index:
            self._note(
                msg(
                    "{name} seems to have no column of prose, so {column!r} was taken for its text. "
                    "The option column chooses.",
                    name=table.name,
                    column=table.columns[index],
                )
            )

    def _note(self, choice: Message) -> None:
        if self.column is None:
            self._choices.setdefault(choice.template, choice)

    def _offer(self, columns: list[str], chosen: str) -> None:
        if not self.columns:
            self.columns, self.chosen = columns, chosen
