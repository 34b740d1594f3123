"""Words and rows as they come in from a file."""

import codecs
from collections.abc import Sequence

import numpy as np

from embedcore.errors import InputError
from embedcore.files.source import counted, excerpt, warn
from embedcore.limits import require_memory
from embedcore.vectors.origin import Origin
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.writers.rows import check_cells

FEWER_WORDS = "Read only the first words, with the limit option."


class Rows:
    """Gathers a file's rows. Memory grows with what was read, never with what a header claims."""

    def __init__(self, name: str, dim: int, limit: int | None, promised: int | None = None) -> None:
        self.name, self.dim, self.limit, self.promised = name, dim, limit, promised
        self.words: list[str] = []
        self._numbers = bytearray()
        self._cut_words = 0
        if promised is not None:
            check_cells(f"By its header, {name}", min(promised, limit or promised), dim, FEWER_WORDS)

    @property
    def room(self) -> int | None:
        return None if self.limit is None else self.limit - len(self.words)

    def add(self, words: Sequence[bytes | str], block: np.ndarray) -> None:
        count = len(self.words) + len(words)
        check_cells(self.name, count, self.dim, FEWER_WORDS)
        require_memory(count * (4 * self.dim + 200), f"Reading {self.name}", FEWER_WORDS)
        if not (finite := np.isfinite(block).all(axis=1)).all():
            row = int(finite.argmin())
            place = f"vector {len(self.words) + row + 1}" + (
                f", {excerpt(words[row])}," if words[row] else ""
            )
            raise InputError(f"{self.name}: {place} holds NaN or an infinite number.")
        self.words += [word if isinstance(word, str) else self._decoded(word) for word in words]
        self._numbers += block.astype(np.float32, copy=False).tobytes()

    def _decoded(self, word: bytes) -> str:
        try:
            return word.decode()
        except UnicodeDecodeError as error:
            # word2vec.c cuts long words at a byte count. Latin-1 "café" ends the same way, but is short.
            is_latin = word[:-1].isascii() and len(word) < 40 and word[-1] >= 0xDF
            if error.reason != "unexpected end of data" or is_latin:
                raise InputError(
                    f"{self.name}: the word {excerpt(word)} is not in the UTF-8 encoding, which this format "
                    "uses. Save the file as UTF-8."
                ) from None
        self._cut_words += 1
        return codecs.utf_8_decode(word, "strict", False)[0]

    def vectors(self, metadata: dict[str, list[str]] | None = None) -> Vectors:
        count, metadata = len(self.words), metadata or {}
        if count == 0:
            raise InputError(f"{self.name} holds no vectors: it is empty or cut off.")
        if not any(self.words):
            raise InputError(f"{self.name} has numbers, but its words are all empty.")
        if self.promised not in (None, count) and self.room != 0:
            warn(self.name, f"the header says {self.promised:,} words, but the file has {count:,}")
        if self._cut_words:
            warn(
                self.name, f"{counted(self._cut_words, 'word')} ended in an incomplete character, now dropped"
            )
        words, matrix = self.words, np.frombuffer(self._numbers, np.float32).reshape(count, self.dim)
        first_rows = {word: row for row, word in zip(range(count)[::-1], reversed(words), strict=True)}
        if len(first_rows) < count:
            example = next(word for row, word in enumerate(words) if first_rows[word] != row)
            dropped = counted(count - len(first_rows), "duplicate word")
            warn(self.name, f"{dropped} dropped, such as {excerpt(example)}; the first vector is kept")
            kept = sorted(first_rows.values())
            words, matrix = [words[row] for row in kept], matrix[kept]
            metadata = {name: [labels[row] for row in kept] for name, labels in metadata.items()}
        return Vectors(words, matrix, Origin(source=self.name, metadata=metadata))
