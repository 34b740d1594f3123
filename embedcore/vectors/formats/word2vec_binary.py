"""word2vec binary: a header line, then each word, a space and its float32 numbers."""

from typing import IO

import numpy as np

from embedcore.errors import InputError
from embedcore.io.source import CHUNK_BYTES, excerpt
from embedcore.vectors.formats.collector import RowCollector
from embedcore.vectors.vectors import Vectors

LONGEST_WORD_BYTES = 10_000


def read_binary(stream: IO[bytes], name: str, count: int, dim: int, limit: int | None) -> Vectors:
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
    return rows.vectors()
