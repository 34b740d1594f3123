"""word2vec binary: a header line, then each word, a space and its float32 numbers."""

import itertools
import re
from collections.abc import Iterator
from typing import IO

import numpy as np

from embedcore.errors import InputError
from embedcore.io.registry import CONTENT
from embedcore.io.source import CHUNK_BYTES, excerpt
from embedcore.messages import msg
from embedcore.vectors.formats import VectorFile, VectorFormat, bytes_per_number
from embedcore.vectors.formats.collector import RowCollector
from embedcore.vectors.formats.lines import (
    dense_blocks,
    has_rows_of_numbers,
    trailing_numbers,
    writable_words,
)
from embedcore.vectors.word_table import WordTable

LONGEST_WORD_BYTES = 10_000
CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19\x1b-\x1f]")
WRITTEN_NUMBERS = re.compile(rb"[\s:]-?\d+[.,]\d+(e-?\d+)?(\s|$)|(\s-?\d+){2}\s*$")


def _is_binary(source: VectorFile) -> bool:
    if not source.header:
        return False
    body, dim = source.file.head.partition(b"\n")[2], source.header[1]
    lines = [line for line in body.split(b"\n", 20)[:20] if line.strip()]
    if source.file.name.endswith(".bin") and _are_binary_rows(body, dim):
        return True
    if not lines or dim == 0 or trailing_numbers(lines[0]) >= dim:
        return False
    if CONTROL_BYTE.search(body.partition(b" ")[2][: 4 * dim]):
        return True
    # What is left is binary, or text with a fault that the text reader can name.
    return not any(WRITTEN_NUMBERS.search(line[-200:]) for line in lines[:3])


def _are_binary_rows(body: bytes, dim: int) -> bool:
    """In a short file, the bytes of a few numbers may by chance look like text."""
    if not 0 < 4 * dim < len(body) or not re.fullmatch(rb"(?s)(?:[^ \n]++ .{%d}\n)+" % (4 * dim), body):
        return False
    return not all(len(line.split()) - 1 == trailing_numbers(line) == dim for line in body.splitlines())


def _read(source: VectorFile) -> WordTable:
    assert source.header
    with source.file.opened() as stream:
        return _read_rows(stream, source.file.name, *source.header, source.limit)


def _read_rows(stream: IO[bytes], name: str, count: int, dim: int, limit: int | None) -> WordTable:
    rows, size, held = RowCollector(name, dim, limit, count), 4 * dim, b""
    stream.readline()
    while rows.room != 0 and (chunk := stream.read(max(CHUNK_BYTES, size))):
        held += chunk
        words: list[bytes] = []
        numbers, start, room = [], 0, rows.room
        while len(words) != room and 0 <= (space := held.find(b" ", start)) < len(held) - size:
            words.append(held[start:space].lstrip(b"\r\n"))  # only some writers end a row with a newline
            start = space + 1 + size
            numbers.append(held[space + 1 : start])
        held = held[start:]
        is_lost = len(words) != room and len(held) > size + LONGEST_WORD_BYTES
        if is_lost or not all(word and b"\0" not in word and b"\n" not in word for word in words):
            raise InputError(
                "{name} is damaged, or not word2vec binary: "
                "its rows do not fit the header's {dim:,} × 32 bits. "
                "A word with a space in it has this effect too.",
                name=name,
                dim=dim,
            )
        rows.add(words, np.frombuffer(b"".join(numbers), "<f4").reshape(-1, dim))
    if rows.room != 0 and held.strip():
        word = excerpt(held.strip().split(b" ")[0])
        raise InputError(
            "{name} is cut off (truncated) in vector {number:,}, at {word}.",
            name=name,
            number=len(rows.words) + 1,
            word=word,
        )
    return rows.table()


def _write(vectors: WordTable) -> Iterator[bytes]:
    yield f"{len(vectors)} {vectors.dim}\n".encode()
    words = writable_words(vectors.words, r" \t-\r", WORD2VEC_BINARY.label)
    for word, row in zip(words, itertools.chain.from_iterable(dense_blocks(vectors)), strict=True):
        yield word.encode() + b" " + row.tobytes() + b"\n"


WORD2VEC_BINARY = VectorFormat(
    label=msg("word2vec binary"),
    suffixes=(".bin",),
    precedence=CONTENT + 30,
    sniff=_is_binary,
    holds_vectors=has_rows_of_numbers,
    read=_read,
    write=_write,
    size=bytes_per_number(4),
)
