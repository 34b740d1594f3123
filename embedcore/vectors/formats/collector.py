"""Collecting a file's words and rows, less a spreadsheet's padding, quotes and totals."""

import codecs
import re
from collections import Counter
from collections.abc import Container, Sequence

import numpy as np

from embedcore.errors import InputError
from embedcore.io.source import CHUNK_BYTES, excerpt, require_memory_to_read, warn
from embedcore.messages import msg, msg_n, option
from embedcore.resources.limits import require_cells
from embedcore.resources.spool import Spool, is_mapped, is_mapped_size
from embedcore.vectors.origin import FIRST_WORDS, Origin
from embedcore.vectors.word_table import WordTable

LIMIT = "limit (--first in a command)"  # not translated
FIRST = option(LIMIT, msg("Read only the first N words (0 reads all)"))
FEWER_WORDS = msg("To read fewer words, set {first}.", first=FIRST)
MOST_INVALID = 10  # words, in a file that has no other sign of being UTF-8


class RowCollector:
    """Gathers a file's rows. Memory grows with what was read, never with what a header claims."""

    def __init__(self, name: str, dim: int, limit: int | None, promised: int | None = None) -> None:
        self.name, self.dim, self.limit, self.promised = name, dim, limit, promised
        self.words: list[str] = []
        self._numbers = Spool()
        self._cut_words = 0
        self._invalid: list[int] = []  # the rows whose words are not UTF-8
        if promised is not None:
            refusal = msg("By its header, {name} is too large.", name=name)
            require_cells(min(promised, limit or promised), dim, FEWER_WORDS, refusal)

    @property
    def room(self) -> int | None:
        return None if self.limit is None else self.limit - len(self.words)

    def add(self, words: Sequence[bytes | str], block: np.ndarray) -> None:
        count = len(self.words) + len(words)
        require_cells(count, self.dim, FEWER_WORDS, msg("{name} is too large.", name=self.name))
        numbers = 0 if is_mapped_size(4 * count * self.dim) else 4.5 * count * self.dim
        require_memory_to_read(self.name, numbers + 360 * count, FEWER_WORDS)
        if not (finite := np.isfinite(block).all(axis=1)).all():
            row = int(finite.argmin())
            raise self._not_finite(len(self.words) + row + 1, words[row])
        numbered = enumerate(words, len(self.words))
        self.words += [word if isinstance(word, str) else self._decoded(word, row) for row, word in numbered]
        self._numbers.write(block.astype(np.float32, copy=False).tobytes())

    def _not_finite(self, number: int, word: bytes | str) -> InputError:
        if not word:
            return InputError(
                "{name}: vector {number} holds NaN or an infinite number.", name=self.name, number=number
            )
        return InputError(
            "{name}: vector {number}, {word}, holds NaN or an infinite number.",
            name=self.name,
            number=number,
            word=excerpt(word),
        )

    def _decoded(self, word: bytes, row: int) -> str:
        try:
            return word.decode()
        except UnicodeDecodeError as error:
            # word2vec.c cuts long words at a byte count. Latin-1 "café" ends the same way, but is short.
            is_latin = word[:-1].isascii() and len(word) < 40 and word[-1] >= 0xDF
            is_cut = error.reason == "unexpected end of data"  # not translated
            if is_latin or not is_cut:
                self._invalid.append(row)
                return word.decode(errors="replace")
        self._cut_words += 1
        return codecs.utf_8_decode(word, "strict", False)[0]

    def _valid_rows(self) -> list[int]:
        """A few damaged words are skipped. More of them mean that the file is in another encoding."""
        invalid, example = set(self._invalid), excerpt(self.words[self._invalid[0]])
        valid = [row for row in range(len(self.words)) if row not in invalid]
        others = sum(not self.words[row].isascii() for row in valid)
        if len(invalid) > max(others / 2, min(MOST_INVALID, len(self.words) / 20)):
            raise InputError(
                "{name}: the word {word} is not in the UTF-8 encoding, which this format uses. "
                "Save the file as UTF-8.",
                name=self.name,
                word=example,
            )
        warn(
            msg_n(
                "{name}: {count:,} word, {word}, has bytes that are not valid UTF-8, and was skipped.",
                "{name}: {count:,} words, such as {word}, have bytes that are not valid UTF-8, and were "
                "skipped.",
                len(invalid),
                name=self.name,
                word=example,
            )
        )
        return valid

    def drop_last(self) -> None:
        self.words.pop()

    def matrix(self) -> np.ndarray:
        return self._numbers.array().view(np.float32).reshape(-1, self.dim)[: len(self.words)]

    def table(self, metadata: dict[str, list[str]] | None = None) -> WordTable:
        count, metadata = len(self.words), metadata or {}
        if count == 0:
            raise InputError("{name} holds no vectors: it is empty or cut off.", name=self.name)
        if not any(self.words):
            raise InputError("{name} has numbers, but its words are all empty.", name=self.name)
        if self.promised is not None and self.promised != count and self.room != 0:
            warn(
                msg_n(
                    "{name}: the header says {count:,} word, but the file has {found:,}.",
                    "{name}: the header says {count:,} words, but the file has {found:,}.",
                    self.promised,
                    name=self.name,
                    found=count,
                )
            )
        if self._cut_words:
            warn(
                msg_n(
                    "{name}: {count:,} word ended in an incomplete character, which was dropped.",
                    "{name}: {count:,} words ended in an incomplete character, which was dropped.",
                    self._cut_words,
                    name=self.name,
                )
            )
        words, matrix = self.words, self.matrix()
        valid = self._valid_rows() if self._invalid else range(count)
        first_rows = {words[row]: row for row in reversed(valid)}
        if len(first_rows) < len(valid):
            example = next(words[row] for row in valid if first_rows[words[row]] != row)
            warn(
                msg_n(
                    "{name}: {count:,} duplicate word dropped, {word}; the first vector is kept.",
                    "{name}: {count:,} duplicate words dropped, such as {word}; the first vector is kept.",
                    len(valid) - len(first_rows),
                    name=self.name,
                    word=excerpt(example),
                )
            )
        if len(first_rows) < count:
            kept = sorted(first_rows.values())
            words, matrix = [words[row] for row in kept], _compacted(matrix, kept)
            metadata = {name: [labels[row] for row in kept] for name, labels in metadata.items()}
        settings = {FIRST_WORDS: count} if self.room == 0 and self.promised != count else {}
        return WordTable(words, matrix, Origin(source=self.name, settings=settings, metadata=metadata))


def _compacted(matrix: np.ndarray, kept: list[int]) -> np.ndarray:
    """These rows, in rising order, moved up in place, so that a mapped matrix stays mapped."""
    for start in range(0, len(kept), step := max(CHUNK_BYTES // matrix[0].nbytes, 1)):
        rows = kept[start : start + step]
        matrix[start : start + len(rows)] = matrix[rows]
    moved = matrix[: len(kept)]
    return moved if is_mapped(moved) else moved.copy()


TOTAL = re.compile(r"(?i)((grand |sub-?)?totals?|sum|summe|gesamt|合计|总计|合計|總計) ?:?")
R_WORD = re.compile(r'(?s)(?:"\d+"[ \t]+)?"(.*)"')  # after the row's number, if it is a data frame's


def trim_words(name: str, words: list[str], exact: Container[int] = ()) -> list[str]:
    """`exact` holds the rows to leave alone. Padding that tells two words apart stays too."""
    trimmed = [word if row in exact else word.strip() or word for row, word in enumerate(words)]
    if trimmed == words:
        return words
    pairs = list(zip(trimmed, words, strict=True))
    spellings = Counter(short for short, _ in set(pairs))
    if kept := [word for short, word in pairs if short != word and spellings[short] > 1]:
        warn(
            msg_n(
                "{name}: {count:,} word, {word}, kept its spaces, which tell it from another.",
                "{name}: {count:,} words, such as {word}, kept their spaces, which tell them from others.",
                len(kept),
                name=name,
                word=excerpt(kept[0]),
            )
        )
    return [word if spellings[short] > 1 else short for short, word in pairs]


def unquoted(words: list[str]) -> list[str]:
    """Without the quotes of R's write.table, if every word has them."""
    if not all(map(R_WORD.fullmatch, words)):
        return words
    return [re.sub(r'\\"|""', '"', R_WORD.sub(r"\1", word)) for word in words]


def is_total(cell: str) -> bool:
    return TOTAL.fullmatch(cell.strip()) is not None


def skip_total(name: str, line: int, word: str) -> None:
    warn(
        msg(
            "{name}: line {line}, {word}, was taken for a row of totals and skipped.",
            name=name,
            line=line,
            word=excerpt(word.strip()),
        )
    )


def drop_totals_row(rows: RowCollector, in_spreadsheet: bool) -> None:
    """Total is also a word, so its row goes only if it has the sums. A spreadsheet's capital is a hint."""
    if len(rows.words) < 2 or rows.room == 0 or not is_total(word := rows.words[-1]):
        return
    if _ends_in_sums(rows.matrix()):
        rows.drop_last()
        warn(
            msg(
                "{name}: the last row, {word}, holds the sums of the others, and was skipped.",
                name=rows.name,
                word=excerpt(word),
            )
        )
    elif in_spreadsheet and word[0].isupper():
        warn(
            msg(
                "{name}: the last row, {word}, looks like a row of totals, but was read as a word. "
                "To leave it out, delete it or set {first} to {count:,}.",
                first=FIRST,
                name=rows.name,
                word=excerpt(word),
                count=len(rows.words) - 1,
            )
        )


def _ends_in_sums(matrix: np.ndarray) -> bool:
    """To within rounding, which any row of tiny numbers would be."""
    sums, last = matrix[:-1].sum(axis=0, dtype=np.float64), matrix[-1]
    return len(matrix) > 2 and np.abs(last).max() > 0.1 and np.allclose(sums, last, rtol=0.001, atol=0.005)
