"""The formats with a word and its numbers on each line: word2vec text and binary, and CSV."""

from collections.abc import Iterator

from embedcore.io.safe_csv import csv_cell, csv_line
from embedcore.messages import msg
from embedcore.vectors.word_table import WordTable
from embedcore.vectors.writers.rows import dense_rows, number_lines, writable_words


def write_text(vectors: WordTable) -> Iterator[bytes]:
    yield f"{len(vectors)} {vectors.dim}\n".encode()
    words = writable_words(vectors.words, r" \t-\r", msg("word2vec text"))
    for word, numbers in zip(words, number_lines(vectors, " "), strict=True):
        yield f"{word} {numbers}\n".encode()


def write_binary(vectors: WordTable) -> Iterator[bytes]:
    yield f"{len(vectors)} {vectors.dim}\n".encode()
    words = writable_words(vectors.words, r" \t-\r", msg("word2vec binary"))
    for word, row in zip(words, dense_rows(vectors), strict=True):
        yield word.encode() + b" " + row.tobytes() + b"\n"


def csv_header(dim: int) -> list[str]:
    return ["word", *(f"dim_{i + 1}" for i in range(dim))]


def write_csv(vectors: WordTable) -> Iterator[bytes]:
    yield csv_line(csv_header(vectors.dim)).encode("utf-8-sig")
    words = writable_words(vectors.words, "", "CSV")
    for word, numbers in zip(words, number_lines(vectors, ","), strict=True):
        yield f"{csv_cell(word)},{numbers}\r\n".encode()
