"""Reading and writing the lines of a vector file, and the numbers on them."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import IO

import numpy as np

from embedcore.errors import InputError
from embedcore.io.source import CHUNK_BYTES, File, check_size, excerpt, require_memory_to_read, warn
from embedcore.messages import msg, msg_n, sentences
from embedcore.vectors.formats import VectorFile
from embedcore.vectors.formats.collector import RowCollector
from embedcore.vectors.word_table import WordTable, dense

Line = tuple[int, bytes]  # its number, and its content with the line end
NUMBER = re.compile(rb"(?i)[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)")
DECIMALS = re.compile(rb"[ \t,;]-?\d++(\.[-+\deE]*+)?(?![^\s,;])")
LONGEST_LINE_BYTES = 20 * CHUNK_BYTES
BLOCK_CELLS = 1 << 18
TAIL_BYTES = 200_000


def numbered_lines(file: File, stream: IO[bytes]) -> Iterator[Line]:
    """The lines that are not blank."""
    # A lone CR ends lines only in a file without LF: elsewhere it can be part of a word.
    end = b"\r" if b"\r" in file.head and b"\n" not in file.head else b"\n"
    held, number, size, tail = b"", 1, 0, b""
    while chunk := stream.read(CHUNK_BYTES):
        tail = (tail + chunk[-TAIL_BYTES:])[-TAIL_BYTES:]
        *lines, held = (held + (chunk if size else chunk.removeprefix(b"\xef\xbb\xbf"))).split(end)
        size += len(chunk)
        if file.is_packed:
            check_size(file.name, size)
        if len(held) > LONGEST_LINE_BYTES:
            raise InputError(
                "{name}: line {line} is past the limit of 20 MB, so it is not a vector.",
                name=file.name,
                line=number,
            )
        if len(held) > CHUNK_BYTES:  # its numbers will be objects, in several lists at once
            require_memory_to_read(file.name, 260 * sum(map(held.count, (b" ", b"\t", b","))))
        if len(chunk.strip()) or any(map(bytes.strip, lines[:1])):
            yield from ((i, line + b"\n") for i, line in enumerate(lines, number) if line.strip())
        number += len(lines)
    if held.strip(b" \t\r\x1a"):
        yield number, held
        refuse_cut_number(file.name, tail)


def refuse_cut_number(name: str, data: bytes) -> None:
    """A file with no last line end is truncated if its last number is shorter than all others."""
    if not data[-1:] or data[-1:] not in b"0123456789.":
        return
    whole_lines = re.split(rb"[\r\n]", data[-TAIL_BYTES:], maxsplit=1)[-1]
    *others, last = [len(decimals) for decimals in DECIMALS.findall(whole_lines)] or [0]
    # Of a thousand numbers in their shortest form, some are short by chance.
    is_evident = len(others) >= 1000 or (len(others) >= 20 and min(others) == max(others))
    if is_evident and last < min(others):
        raise InputError(
            "{name} is cut off inside its last number, which has fewer digits than those before it. "
            "If the file is whole, add a line end after that number.",
            name=name,
        )


def batches(lines: Iterator[Line], rows: RowCollector) -> Iterator[list[Line]]:
    """Lines in blocks, for as long as `rows` has room."""
    while rows.room != 0:
        batch, size = [], 0
        for line in itertools.islice(lines, rows.room):
            batch.append(line)
            if (size := size + len(line[1])) > 2 * CHUNK_BYTES:
                break
        if not batch:
            return
        yield batch


def trailing_numbers(line: bytes) -> int:
    """How many numbers end the line, not counting its first field."""
    return sum(1 for _ in itertools.takewhile(NUMBER.fullmatch, reversed(line.split()[1:])))


def has_rows_of_numbers(source: VectorFile) -> bool:
    """Two or more a row, as a list of words with their counts has one."""
    if source.header and source.header[1] > 1:
        return True
    ends = (re.sub(rb'[,;|"]', b" ", line[-200:]) for line in source.top)
    return 2 * sum(trailing_numbers(b"word " + end) > 1 for end in ends) >= len(source.top) > 0


def parse_block(lines: Sequence[bytes], dim: int) -> np.ndarray | None:
    """The numbers, at the speed of C, if every line is just `dim` of them."""
    if not all(map(bytes.strip, lines)):
        return None
    try:
        block = np.loadtxt(lines, np.float32, comments=None, ndmin=2, encoding="ascii")
    except ValueError:
        return None
    return block if block.shape == (len(lines), dim) else None


def as_block(rows: Sequence[Sequence[float]], dim: int) -> np.ndarray:
    with np.errstate(over="ignore"):  # what overflows is refused later, as infinite
        return np.array(rows, np.float32).reshape(-1, dim)


def not_a_number(name: str, line: int, field: str | bytes) -> InputError:
    return InputError(
        "{name}: line {line} has {found} in place of a number.", name=name, line=line, found=excerpt(field)
    )


def wrong_width(name: str, line: int, found: int, dim: int) -> InputError:
    width = msg_n(
        "{name}: line {line} has {count:,} number instead of {dim:,}.",
        "{name}: line {line} has {count:,} numbers instead of {dim:,}.",
        found,
        name=name,
        line=line,
        dim=dim,
    )
    return InputError(sentences(width, msg("Is it cut off?") if found < dim else None))


def dense_blocks(vectors: WordTable) -> Iterator[np.ndarray]:
    """The rows as float32. A sparse matrix is filled in a block at a time."""
    step = max(1, BLOCK_CELLS // vectors.dim)
    for start in range(0, len(vectors), step):
        block = dense(vectors.matrix[start : start + step])
        if np.abs(block).max() > np.finfo(np.float32).max:
            raise InputError("These numbers are too large for 32 bits. Save them as .safetensors.")
        yield np.ascontiguousarray(block, "<f4")


def number_lines(vectors: WordTable, separator: bytes) -> Iterator[bytes]:
    """Each number has the fewest digits that give back its float32. orjson is quickest to find them."""
    import orjson

    for block in dense_blocks(vectors):
        rows = orjson.dumps(block, option=orjson.OPT_SERIALIZE_NUMPY)[2:-2].split(b"],[")
        yield from (row.replace(b",", separator) for row in rows)


def writable_words(words: list[str], separators: str, format_name: str) -> list[str]:
    """Words with an underscore for each character that the format keeps for itself, still all different."""
    forbidden = re.compile(f"[{separators}\0\ud800-\udfff]|^\\Z")
    taken, written, changed = set(words), [], []
    for word in words:
        if forbidden.search(word):
            changed.append(word)
            word = forbidden.sub("_", word)
            while word in taken:
                word += "_"
            taken.add(word)
        written.append(word)
    if changed:
        change = msg_n(
            "{format}: {count:,} word, {word}, got underscores for what the format cannot hold.",
            "{format}: {count:,} words, such as {word}, got underscores for what the format cannot hold.",
            len(changed),
            format=format_name,
            word=excerpt(changed[0]),
        )
        warn(msg("{change} A saved run (.safetensors) keeps every word as it is.", change=change))
    return written
