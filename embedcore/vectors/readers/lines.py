"""The lines of a vector file and the numbers on them."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import IO

import numpy as np

from embedcore.errors import InputError
from embedcore.files.source import CHUNK_BYTES, File, check_size, excerpt, require_memory_to_read
from embedcore.messages import msg, msg_n, sentences
from embedcore.vectors.readers.rows import Rows

Line = tuple[int, bytes]  # its number, and its content with the line end
NUMBER = re.compile(rb"(?i)[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)")
LONGEST_LINE_BYTES = 20 * CHUNK_BYTES


def numbered_lines(file: File, stream: IO[bytes]) -> Iterator[Line]:
    """The lines that are not blank."""
    # A lone CR ends lines only in a file without LF: elsewhere it can be part of a word.
    end = b"\r" if b"\r" in file.head and b"\n" not in file.head else b"\n"
    held, number, size = b"", 1, 0
    while chunk := stream.read(CHUNK_BYTES):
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


def batches(lines: Iterator[Line], rows: Rows) -> Iterator[list[Line]]:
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
