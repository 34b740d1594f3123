"""UTF-16 as UTF-8, a piece at a time, for readers that work on bytes and may stop early."""

import codecs
import io
from collections.abc import Callable
from functools import cached_property
from typing import IO, Any

from embedcore.files.decoding import not_text
from embedcore.files.source import File


def as_utf8(file: File) -> File:
    """The file itself, unless it starts with the byte order mark of UTF-16."""
    if not file.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return file
    return _RecodedFile(file.name, file.open_stored, file.stored_bytes)


class _RecodedFile(File):
    """Its size is known only once it is read, so it is treated as a compressed file is."""

    @cached_property
    def _decompressor(self) -> Callable[[IO[bytes]], Any]:
        stored = File(self.name, self.open_stored, self.stored_bytes)
        unpack = stored._decompressor or (lambda stream: stream)
        encoding = "utf-32" if stored.head.startswith(codecs.BOM_UTF32_LE) else "utf-16"
        return lambda stream: io.BufferedReader(_RecodedStream(self.name, unpack(stream), encoding))


class _RecodedStream(io.RawIOBase):
    def __init__(self, name: str, stream: IO[bytes], encoding: str) -> None:
        self._name, self._text, self._held = name, io.TextIOWrapper(stream, encoding, newline=""), b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            held = self._held or self._text.read(len(buffer)).encode()
        except UnicodeError as error:
            raise not_text(self._name, self._text.encoding, error) from error
        size = min(len(buffer), len(held))
        buffer[:size], self._held = held[:size], held[size:]
        return size
