"""The start of a table of vectors, so that a `limit` spares reading and decoding the rest."""

import io
import itertools
from collections.abc import Iterator
from functools import partial

from embedcore.files.decoding import Text
from embedcore.files.delimited import guess_delimiter, records
from embedcore.files.source import CHUNK_BYTES, File, check_size, reading_tally
from embedcore.vectors.readers.word_first import TOP_ROWS

# Every byte is a character in it, and delimiters, quotes and line ends are where they are in any other.
BYTE_FOR_BYTE = "latin-1"


def rows_needed(limit: int | None) -> int | None:
    """With room for titles and a header."""
    return limit and limit + 2 * TOP_ROWS


def first_rows(file: File, limit: int | None, delimiter: str | None) -> File:
    """As a file of its own, which holds at least `limit` vectors if this one does."""
    if limit is None:
        return file
    if not delimiter:
        with file.opened() as stream:
            start = stream.read(CHUNK_BYTES)
        delimiter = guess_delimiter(Text(file.name, start[: start.rfind(b"\n") + 1] or start, BYTE_FOR_BYTE))
    kept, tally = io.BytesIO(), reading_tally(file.name)

    def copied(text: io.TextIOWrapper) -> Iterator[str]:
        held = ""
        while piece := text.readline(CHUNK_BYTES):  # in pieces, as one line may be the whole file
            tally.add(3 * kept.write(piece.encode(BYTE_FOR_BYTE)))
            check_size(file.name, kept.tell())
            held += piece
            if len(piece) < CHUNK_BYTES or piece.endswith("\n"):
                yield held
                held = ""

    with file.opened() as stream:
        rows = records(copied(io.TextIOWrapper(stream, BYTE_FOR_BYTE, newline="")), delimiter)
        next(itertools.islice(rows, rows_needed(limit), None), None)
    return File(file.name, partial(io.BytesIO, kept.getvalue()), kept.tell())
