"""Sentences with one token a line: CoNLL-U, and CoNLL-2003 with its relatives."""

import itertools
import re
from collections.abc import Iterable, Iterator
from statistics import mode
from typing import NamedTuple

from embedcore.errors import InputError, unknown_choice
from embedcore.io.decoding import Text, TextFile
from embedcore.io.delimited import DELIMITED
from embedcore.io.registry import CONTENT
from embedcore.io.signatures import UnreadableFile
from embedcore.io.source import excerpt
from embedcore.io.table import MOST_COLUMNS, TEXT_COLUMN, unnamed_column
from embedcore.messages import msg
from embedcore.text.documents import Document, Passage
from embedcore.text.formats import Content, TextFormat

FIELDS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
NUMBERED = re.compile(r"\d+(?:[-.]\d+)?\t[^\t]")
TEN_COLUMNS = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]+){5}\t(?:\d+|_)(?:\t[^\t]+){3}")
ENTITY_TAG = re.compile(r"O|[BIESLUM]-[\w.:/-]+")
DOCSTART = "-DOCSTART-"
DOCUMENT_ID = "newdoc id"  # not translated
SAMPLE_LINES = 200
LONGEST_SENTENCE = 10_000  # tokens; it bounds the memory for a file without gaps
PADDING = " \t\r\n"  # other white space can be a token
# With the fields of the document that it opens, if it opens one.
Sentence = tuple[dict[str, str] | None, Passage | None]


class Block(NamedTuple):
    line: int
    rows: list[str]


def _is_conll(source: TextFile) -> bool:
    start, suffix = source.start, source.suffix
    if suffix.startswith(".conll") or start.lstrip().startswith(DOCSTART):
        return True
    lines = [line.strip(PADDING) for line in start.split("\n", SAMPLE_LINES)[:-1]]  # the last may be cut
    if not (rows := _token_rows(lines)):
        return False
    # Without a comment or a gap between sentences, it could be any table.
    if len(rows) == len(lines) and suffix in DELIMITED.suffixes:
        return False
    return all(map(TEN_COLUMNS.fullmatch, rows)) or bool(_tag_columns(rows))


def _token_rows(lines: Iterable[str]) -> list[str]:
    return [line for line in lines if line and not line.startswith(("#", DOCSTART))]


def _are_numbered(rows: list[str]) -> bool:
    """Whether the first column counts the tokens, and is not itself tokens that happen to be numbers."""
    ids = [row.partition("\t")[0] for row in rows if NUMBERED.match(row)]
    return 2 * len(ids) > len(rows) and (any(map(TEN_COLUMNS.fullmatch, rows)) or {"1", "2"} <= set(ids))


def _cells(row: str) -> list[str]:
    return re.split(r"[ \t]+", row)


def _tag_columns(rows: list[str]) -> list[int]:
    """The columns of tags such as B-PER and O, if every row has the same columns."""
    cells = list(map(_cells, rows))
    if len(cells) < 3 or len({len(row) for row in cells}) > 1 or len(cells[0]) < 2:
        return []
    columns = enumerate(zip(*cells, strict=True))
    return [i for i, tags in columns if "O" in tags and all(map(ENTITY_TAG.fullmatch, tags))]


class ConllFile:
    def __init__(self, text: Text) -> None:
        self._text = text
        rows = _token_rows(line.strip(PADDING) for line in itertools.islice(text.lines(), SAMPLE_LINES))
        self._is_numbered = not rows or _are_numbered(rows)
        cells = [row.split("\t") if self._is_numbered else _cells(row) for row in rows] or [FIELDS]
        self._width = min(mode(map(len, cells)), MOST_COLUMNS)
        self.columns = [unnamed_column(number + 1) for number in range(self._width)]
        if self._is_numbered and self._width == len(FIELDS):
            self.columns = FIELDS
        self._words = int(self._width > 1 and (self._is_numbered or _tag_columns(rows) == [0]))

    def choose(self, column: str | int | None) -> int:
        if column is None:
            return self._words
        given = str(column).strip().lower()
        if given in self.columns:
            return self.columns.index(given)
        if given.isdecimal() and int(given) < self._width:
            return int(given)
        refusal = unknown_choice(msg("column"), column, self.columns).message
        raise UnreadableFile("{name}: {refusal}", name=self._text.name, refusal=refusal)

    def documents(self, index: int) -> Iterator[Document]:
        count, fields = 0, {}

        def document(sentence: Sentence) -> tuple[int, dict[str, str]]:
            nonlocal count, fields
            if sentence[0] is not None:
                count, fields = count + 1, sentence[0]
            return count, fields

        read = self._numbered if self._is_numbered else self._spaced
        sentences = (read(block, index) for block in _blocks(self._text.lines()))
        for (_, found), of_one in itertools.groupby(sentences, document):
            passages = (passage for _, passage in of_one if passage)
            if first := next(passages, None):
                yield Document(self._text.name, itertools.chain([first], passages), found)

    def _numbered(self, block: Block, index: int) -> Sentence:
        import conllu

        for number, row in enumerate(block.rows, block.line):
            if not row.startswith("#") and not (NUMBERED.match(row) and row.count("\t") >= index):
                raise self._not_a_token(number, row)
        fields = [
            "id",
            *map(str, range(1, index + 1)),
        ]  # under other names, the library would parse the cells
        try:
            sentence = conllu.parse_token_and_metadata("\n".join(block.rows), fields=fields)
        except (conllu.exceptions.ParseException, ValueError) as error:
            raise InputError(
                "{name}: the CoNLL sentence from line {line} has a token with a wrong id.",
                name=self._text.name,
                line=block.line,
            ) from error
        # A range such as 1-2 is the written form of the words below it, and 8.1 is a word that was not said.
        tokens = [token for token in sentence if isinstance(token["id"], int)]
        words = [str(token.get(fields[index], "_")) for token in tokens]
        notes = sentence.metadata
        opened = {"id": notes[DOCUMENT_ID]} if DOCUMENT_ID in notes else {} if "newdoc" in notes else None
        passage = Passage(notes.get("text") or " ".join(words), "sentence", "line", block.line, words)
        return opened, passage if words else None

    def _spaced(self, block: Block, index: int) -> Sentence:
        """conllu cannot read these: their columns are parted by one space, and # is a token."""
        opened: dict[str, str] | None = None
        words: list[str] = []
        for number, row in enumerate(block.rows, block.line):
            cells = _cells(row)
            if cells[0] == DOCSTART:
                opened = {}
            elif row.startswith("#") and not words and (len(cells) != self._width or "=" in cells):
                continue  # a comment
            elif index < len(cells):
                words.append(cells[index])
            else:
                raise self._not_a_token(number, row)
        return opened, Passage(" ".join(words), "sentence", "line", block.line, words) if words else None

    def _not_a_token(self, line: int, row: str) -> InputError:
        return InputError(
            "{name}: line {line} should be a CoNLL token with its columns, not {found}.",
            name=self._text.name,
            line=line,
            found=excerpt(row),
        )


def _blocks(lines: Iterable[str]) -> Iterator[Block]:
    number = 1
    for is_filled, run in itertools.groupby((line.strip(PADDING) for line in lines), bool):
        while rows := list(itertools.islice(run, LONGEST_SENTENCE)):
            if is_filled:
                yield Block(number, rows)
            number += len(rows)


def _read_conll(source: TextFile) -> Content:
    conll, guess = ConllFile(source.text), None
    index = conll.choose(source.column)
    if conll.columns != FIELDS and not source.suffix.startswith(".conll"):
        guess = msg(
            "{name} was read as CoNLL, with one token a line in {column}. Choose another with {control}.",
            control=TEXT_COLUMN,
            name=source.file.name,
            column=conll.columns[index],
        )
    return Content(conll.documents(index), columns=conll.columns, column=conll.columns[index], guess=guess)


CONLL = TextFormat(
    label="CoNLL",
    suffixes=(".conllu", ".conll"),
    precedence=CONTENT + 30,
    sniff=_is_conll,
    read=_read_conll,
)
