"""Words and rows as they go out to a file."""

import re
from collections.abc import Iterator

import numpy as np

from embedcore.errors import InputError
from embedcore.io.source import excerpt, warn
from embedcore.messages import msg, msg_n
from embedcore.vectors.word_table import WordTable, dense

BLOCK_CELLS = 1 << 18


def dense_rows(vectors: WordTable) -> Iterator[np.ndarray]:
    """Each row as float32. A sparse matrix is filled in a block at a time."""
    step = max(1, BLOCK_CELLS // vectors.dim)
    for start in range(0, len(vectors), step):
        block = dense(vectors.matrix[start : start + step])
        if np.abs(block).max() > np.finfo(np.float32).max:
            raise InputError("These numbers are too large for 32 bits. Save them as .safetensors.")
        yield from block.astype("<f4", copy=False)


def number_lines(vectors: WordTable, separator: str) -> Iterator[str]:
    template = separator.join(["%.9g"] * vectors.dim)  # nine digits give back every float32 exactly
    return (template % tuple(row.tolist()) for row in dense_rows(vectors))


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
