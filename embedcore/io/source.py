"""A path or an upload, opened as a stream of bytes with any compression taken off."""

import bz2
import contextlib
import gzip
import io
import lzma
import os
import re
import tarfile
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, Any

from embedcore.arguments import PATH, TypeCheck, is_path
from embedcore.errors import InputError
from embedcore.messages import Message, msg
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.resources.limits import MB, MemoryMeter, format_bytes, limits, require_memory
from embedcore.resources.storage import as_path

HEAD_BYTES = 1 << 16
CHUNK_BYTES = 1 << 20
COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
CORRUPTION_ERRORS = (
    EOFError,
    zlib.error,
    lzma.LZMAError,
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    tarfile.TarError,
)
USE_A_PART = msg("Use a part of it.")


@dataclass(frozen=True)
class Upload:
    """A file that is held in memory. Its name is only ever shown, never opened."""

    name: str
    data: bytes = field(repr=False)


Source = str | os.PathLike[str] | Upload
SOURCE = TypeCheck(lambda value: isinstance(value, Upload) or is_path(value), PATH.refusal)


@dataclass(frozen=True, eq=False)
class File:
    """Content that can be read from its start any number of times."""

    name: str
    open_stored: Callable[[], IO[bytes]]
    stored_bytes: int
    zipped: bool = False

    @contextlib.contextmanager
    def _stored(self) -> Iterator[IO[bytes]]:
        try:
            with self.open_stored() as stream:
                yield stream
        except CORRUPTION_ERRORS as error:
            raise InputError(
                "{name} is damaged or cut off: {cause}.", name=self.name, cause=str(error)
            ) from error
        except OSError as error:
            raise cannot_read(self.name, error) from error

    @cached_property
    def _decompressor(self) -> Callable[[IO[bytes]], Any] | None:
        with self._stored() as stream:
            start = stream.read(10)
        return next((opener for magic, opener in COMPRESSIONS.items() if re.match(magic, start)), None)

    @contextlib.contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        with self._stored() as stored, (self._decompressor or contextlib.nullcontext)(stored) as stream:
            yield stream

    @property
    def is_compressed(self) -> bool:
        """If so, only reading all of it tells its size."""
        return self._decompressor is not None

    @property
    def is_packed(self) -> bool:
        return self.zipped or self.is_compressed

    @property
    def suffix(self) -> str:
        return PurePath(re.sub(r"\.(gz|gzip|bz2|xz)$", "", self.name.lower())).suffix

    @cached_property
    def head(self) -> bytes:
        with self.opened() as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def size(self) -> int:
        """Bytes after decompression. They are counted, not kept, so that a bomb costs no memory."""
        if self._decompressor is None:
            return self.stored_bytes
        size = 0
        with self.opened() as stream:
            while chunk := stream.read(CHUNK_BYTES):
                size += len(chunk)
                check_size(self.name, size)
        return size

    def read(self) -> bytes:
        check_size(self.name, self.size)
        require_memory_to_read(self.name, 2 * self.size)
        with self.opened() as stream:
            return stream.read()


def cannot_read(name: str | Path, error: OSError) -> InputError:
    return InputError("Cannot read {name}: {cause}.", name=str(name), cause=error.strerror or str(error))


def require_memory_to_read(name: str, needed: float, advice: str = USE_A_PART) -> None:
    require_memory(needed, msg("Reading {name}", name=name), advice)


def reading_tally(name: str, advice: str = USE_A_PART) -> MemoryMeter:
    return MemoryMeter(msg("Reading {name}", name=name), advice)


def check_size(name: str, size: int) -> None:
    if size > (limit := limits().text_bytes):
        raise InputError(
            "{name} is too large: the limit is {limit} after decompression. Use a part of it.",
            name=name,
            limit=format_bytes(limit),
        )


def open_source(source: Source) -> File:
    if isinstance(source, Upload):
        if len(source.data) > (limit := limits().upload_bytes):
            raise InputError(
                "{name} is too large: the upload limit is {limit}.",
                name=source.name,
                limit=format_bytes(limit),
            )
        return File(source.name, partial(io.BytesIO, source.data), len(source.data))
    SOURCE.require(source=source)
    path = as_path(source)
    try:
        size = path.stat().st_size
        if path.is_dir():
            raise InputError("{path} is a folder, not a file.", path=path)
        if path.is_file():
            return File(path.name, lambda: path.open("rb"), size)
        with path.open("rb") as pipe:  # it can be read only once
            data = pipe.read(limits().upload_bytes + 1)
    except FileNotFoundError:
        raise InputError("No such file: {path} does not exist.", path=path) from None
    except OSError as error:
        raise cannot_read(path, error) from error
    return open_source(Upload(path.name, data))


def warn(message: Message) -> None:
    if (collected := _collected.get()) is None:
        warnings.warn(message, stacklevel=3)
    else:
        collected.append(message)


_collected: ContextVar[list[Message] | None] = ContextVar("warnings", default=None)


@contextlib.contextmanager
def collected_warnings() -> Iterator[list[Message]]:
    """Collects this thread's warnings. `warnings.catch_warnings` would also take another visitor's."""
    collected: list[Message] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)


def excerpt(text: str | bytes) -> str:
    """A short, one-line quotation for a message."""
    text = text.decode(errors="replace") if isinstance(text, bytes) else text
    return repr(text if len(text) <= 40 else text[:40] + "…")


PACKED = re.compile(b"|".join([*COMPRESSIONS, rb"PK\x03\x04", b"%PDF"]))


def reading_cost(size: float, seconds_a_megabyte: float = 0.25, rows: int = 0) -> Cost:
    """The cost of a pass over this many bytes of text. Its size alone is no reason to refuse it."""
    seconds = min(size / MB * seconds_a_megabyte + 1.5e-5 * rows, (limits().run_seconds or 3600) / 2)
    return NEGLIGIBLE.plus(seconds, min(3 * size, 100 * MB))


def upload_cost(upload: Upload) -> Cost:
    """Text is packed to about a quarter, and workbooks, documents and PDFs are slow to parse."""
    size = len(upload.data)
    if PACKED.match(upload.data):
        return reading_cost(4 * size, 0.5)
    return reading_cost(size, 0.1, upload.data.count(b"\n"))
