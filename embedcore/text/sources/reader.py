"""Choosing how each file is read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from embedcore.files.kinds import NotText
from embedcore.files.source import File, warn
from embedcore.files.table import Table, read_content
from embedcore.messages import msg_n
from embedcore.text.documents import Document, passages_at, passages_of_lines
from embedcore.text.sentences import BLOCK_CHARS


@dataclass
class Reader:
    """Yields the documents of files, and notes what it guessed on the way."""

    column: str | int | None = None
    encoding: str | None = None
    encodings: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)  # of the first table
    chosen: str | None = None  # the one of them that holds the text

    def read(self, files: list[File]) -> Iterator[Document]:
        skipped = []
        for file in files:
            try:
                documents = self._documents(file)
            except NotText as refusal:
                skipped.append(refusal)
                if len(skipped) == len(files):
                    raise
            else:
                yield from documents
        if skipped:
            warn(
                msg_n(
                    "Skipped {count:,} file without readable text: {refusal}",
                    "Skipped {count:,} files without readable text. The first: {refusal}",
                    len(skipped),
                    refusal=skipped[0].message,
                )
            )

    def _documents(self, file: File) -> Iterator[Document]:
        """A file that is not text is refused here, before its first document."""
        content = read_content(file, self.encoding)
        self.encodings.append(content.encoding)
        if isinstance(content, Table):
            return self._rows(content)
        pieces = content.pieces(BLOCK_CHARS)
        return iter([Document(file.name, passages_of_lines(chain([next(pieces, "")], pieces)))])

    def _rows(self, table: Table) -> Iterator[Document]:
        index = self._choose(table)
        for number, (_, cells) in enumerate(table.rows(), 1):
            fields = dict(zip(table.columns, cells, strict=True))
            yield Document(table.name, passages_at(fields.pop(table.columns[index]), "row", number), fields)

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
