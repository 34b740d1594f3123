"""Bytes that are gathered in memory and, once they are many, in a temporary file that is memory-mapped."""

import contextlib
import mmap
import tempfile
from typing import IO

import numpy as np

from embedcore.errors import InputError
from embedcore.resources.limits import limits
from embedcore.resources.storage import cache_folder


def is_mapped_size(size: float) -> bool:
    least = limits().mapped_bytes
    return least is not None and size >= least


def is_mapped(array: object) -> bool:
    while isinstance(array, np.ndarray | memoryview):
        array = array.base if isinstance(array, np.ndarray) else array.obj
    return isinstance(array, mmap.mmap)


class Spool:
    """The file is a private copy with no name, as a program would crash if a mapped file were cut short."""

    def __init__(self) -> None:
        self._held = bytearray()
        self._file: IO[bytes] | None = None

    def write(self, data: bytes) -> None:
        try:
            if self._file is None and is_mapped_size(len(self._held) + len(data)):
                self._file, data, self._held = _temporary_file(), bytes(self._held + data), bytearray()
            if self._file is None:
                self._held += data
            else:
                self._file.write(data)
                self._file.flush()
        except OSError as error:
            raise InputError(
                "Large vectors are held in a temporary file, which cannot be written in {folder}: {cause}. "
                "Set EMBEDCORE_CACHE to a folder that has room.",
                folder=cache_folder(),
                cause=error.strerror or str(error),
            ) from error

    def array(self) -> np.ndarray:
        """The bytes so far. It stays valid after the spool is gone."""
        if self._file is None:
            return np.frombuffer(self._held, np.uint8)
        return np.asarray(np.memmap(self._file, np.uint8, "r+"))

    def __del__(self) -> None:
        if self._file:
            with contextlib.suppress(OSError):
                self._file.close()


def _temporary_file() -> IO[bytes]:
    """In the cache folder if that can be written, as the system's temporary folder may itself be memory."""
    with contextlib.suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryFile(dir=cache_folder())
    return tempfile.TemporaryFile()
