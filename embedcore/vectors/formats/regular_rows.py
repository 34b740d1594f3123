"""A large CSV's rows by Arrow's parser, for as long as each is one line of labels and then plain numbers."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from embedcore.io.decoding import Text
from embedcore.io.delimited import csv, records
from embedcore.io.table import Record
from embedcore.resources.limits import MB
from embedcore.resources.machine import cpu_count

PART_BYTES = 2 * MB
MOST_THREADS = 4
MOST_COLUMNS = 10_000  # Arrow takes some memory for each


class Rows(NamedTuple):
    words: list[str]
    numbers: np.ndarray
    quoted: list[int]  # the rows whose line starts with a quote


class RegularRows:
    def __init__(self, text: Text, delimiter: str) -> None:
        self._text, self._delimiter, self._line, self._position = text, delimiter, 1, 0

    @staticmethod
    def suits(text: Text, delimiter: str) -> bool:
        """A small file is read before Arrow is imported."""
        is_plain = text.encoding.startswith("utf-8") and delimiter in ",;|\t"
        return is_plain and len(text.data) > PART_BYTES and text.data.find(b"\0") < 0

    def start_at(self, line: int) -> bool:
        """False if some line above it ends in a lone CR."""
        for _ in range(line - 1):
            self._position = self._text.data.find(b"\n", self._position) + 1
        above, self._line = self._text.data[: self._position], line
        return above.count(b"\n") == line - 1 and above.count(b"\r") == above.count(b"\r\n")

    def read(self, word_at: int, labels: int, dim: int) -> Iterator[Rows]:
        """It stops before the first part of the file that has any other line."""
        data, threads = self._text.data, min(cpu_count(), MOST_THREADS)
        ends = [self._position or 3 * data.startswith(b"\xef\xbb\xbf")]
        while ends[-1] < len(data) and labels + dim <= MOST_COLUMNS:
            ends.append(data.find(b"\n", ends[-1] + PART_BYTES) + 1 or len(data))
        pool = ThreadPoolExecutor(threads)
        try:
            parsed = pool.map(partial(self._parse, word_at, labels, dim), ends, ends[1:])
            for end, rows in zip(ends[1:], parsed, strict=True):
                if rows is None:
                    return
                self._position, self._line = end, self._line + len(rows.words)
                yield rows
        finally:
            pool.shutdown(cancel_futures=True)

    def rest(self) -> Iterator[Record]:
        """What `read` left, for the reader that knows every irregularity."""
        lines = replace(self._text, data=self._text.data[self._position :]).lines()
        return ((self._line - 1 + line, cells) for line, cells in records(lines, self._delimiter))

    def _parse(self, word_at: int, labels: int, dim: int, start: int, end: int) -> Rows | None:
        import pyarrow as pa
        from pyarrow import csv as arrow_csv

        data, names = self._text.data, list(map(str, range(labels + dim)))
        types = dict.fromkeys(names[:labels], pa.string()) | dict.fromkeys(names[labels:], pa.float32())
        try:
            table = arrow_csv.read_csv(
                pa.BufferReader(memoryview(data)[start:end]),
                arrow_csv.ReadOptions(use_threads=False, block_size=end - start + 1, column_names=names),
                arrow_csv.ParseOptions(delimiter=self._delimiter, ignore_empty_lines=False),
                arrow_csv.ConvertOptions(column_types=types, null_values=[]),
                memory_pool=pa.system_memory_pool(),
            )
            words, quoted = table[word_at].to_pylist(), []
            if data.find(b'"', start, end) >= 0:
                quoted = self._check_quotes(data[start:end].decode(), words, word_at, labels)
        except (ValueError, csv.Error):
            return None
        (batch,) = table.select(names[labels:]).combine_chunks().to_batches()
        return Rows(words, batch.to_tensor(memory_pool=pa.system_memory_pool()).to_numpy(), quoted)

    def _check_quotes(self, part: str, words: list[str], word_at: int, labels: int) -> list[int]:
        """Raises ValueError unless each row is one line, whose word Arrow read as `records` would."""
        lines = part.removesuffix("\n").split("\n")
        rows = [row for row, line in enumerate(lines) if '"' in line]
        tails = (lines[row].rpartition('"') for row in rows)
        heads = (before + quote + after.split(self._delimiter, labels)[0] for before, quote, after in tails)
        cells = csv.reader(heads, delimiter=self._delimiter, strict=True, skipinitialspace=True)
        agrees = (own[word_at:][:1] in ([], [words[row]]) for row, own in zip(rows, cells, strict=True))
        if len(lines) != len(words) or not all(agrees):
            raise ValueError("quotes")
        return [row for row in rows if lines[row].startswith('"')]
