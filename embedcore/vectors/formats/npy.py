"""NumPy's .npy files. The header is read first, so that nothing is unpickled and no claim is trusted."""

import io
import math
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np
from numpy.lib import format as npy

from embedcore.errors import InputError
from embedcore.io.source import CHUNK_BYTES, File, check_size, require_memory_to_read


def is_npy(file: File) -> bool:
    return file.head.startswith(npy.MAGIC_PREFIX)


@dataclass(frozen=True)
class NpyArray:
    file: File
    shape: tuple[int, ...]
    by_column: bool  # Fortran's order, which saving a transposed matrix gives
    dtype: np.dtype
    start: int  # of the data

    @property
    def is_matrix(self) -> bool:
        return len(self.shape) == 2 and self.dtype.kind in "fiub"

    @property
    def is_words(self) -> bool:
        return self.shape[1:] in ((), (1,)) and len(self.shape) > 0 and self.dtype.kind in "US"

    def refuse_pickle(self) -> None:
        if self.dtype.hasobject:
            raise InputError(
                "{name} holds Python objects as a pickle. Pickles can run code and are never opened. "
                "Save the numbers as a float array, and the words with np.array(words, dtype=str).",
                name=self.file.name,
            )

    def blocks(self, count: int) -> Iterator[np.ndarray]:
        """The first `count` rows, some at a time."""
        row_bytes = self.dtype.itemsize * math.prod(self.shape[1:])
        if not row_bytes or not count:
            raise InputError("{name} is an empty array.", name=self.file.name)
        stored = self.shape[0] if self.by_column else count
        if self.start + stored * row_bytes > self.file.stored_bytes and not self.file.is_compressed:
            raise self._cut_off()
        if self.file.is_packed:
            check_size(self.file.name, stored * row_bytes)
        step = count if self.by_column else max(1, CHUNK_BYTES // row_bytes)
        require_memory_to_read(self.file.name, 3 * step * row_bytes)
        with self.file.opened() as stream:
            stream.read(self.start)
            for first in range(0, count, step):
                if self.by_column and count < stored:
                    data = self._column_tops(stream, count)
                else:
                    data = stream.read(min(step, count - first) * row_bytes)
                if len(data) < min(step, count - first) * row_bytes:  # an archive can overstate a size
                    raise self._cut_off()
                cells = np.frombuffer(data, self.dtype)
                yield cells.reshape((-1, *self.shape[1:]), order="F" if self.by_column else "C")

    def _column_tops(self, stream: IO[bytes], count: int) -> bytes:
        data = bytearray()
        for column in range(math.prod(self.shape[1:])):
            stream.seek(self.start + column * self.shape[0] * self.dtype.itemsize)
            data += stream.read(count * self.dtype.itemsize)
        return bytes(data)

    def _cut_off(self) -> InputError:
        return InputError(
            "{name} is cut off: its header gives the shape {shape}.",
            name=self.file.name,
            shape=str(self.shape),
        )


def open_npy(file: File) -> NpyArray:
    stream = io.BytesIO(file.head)
    try:
        is_first_version = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, by_column, dtype = read_header(stream)
        if min(shape, default=0) < 0:
            raise ValueError(shape)
    except (ValueError, TypeError, LookupError, SyntaxError, RecursionError, tokenize.TokenError) as error:
        raise InputError("{name} is a NumPy file whose header is damaged.", name=file.name) from error
    return NpyArray(file, shape, by_column, dtype, stream.tell())
