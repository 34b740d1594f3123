"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass, field

import chardet

from embedcore.errors import InputError
from embedcore.files.kinds import NotText, refuse_foreign
from embedcore.files.source import File
from embedcore.messages import msg

# Ordinary ASCII such as "+AGE-" or "~{" would pass for these.
UNLIKELY_ENCODINGS = ("utf-7", "hz")


@dataclass(frozen=True)
class Text:
    """Decoded a piece at a time, because a whole str can take four bytes a character."""

    name: str
    data: bytes = field(repr=False)
    encoding: str

    def pieces(self, size: int) -> Iterator[str]:
        """Runs of `size` characters, with every real line end as a newline."""
        stream = self._stream(newline=None)
        return self._checked(iter(lambda: stream.read(size), ""))

    def lines(self) -> Iterator[str]:
        """Lines with their own ends. Unlike str.splitlines(), only CR and LF end one."""
        return self._checked(self._stream(newline=""))

    def _stream(self, newline: str | None) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline=newline)

    def _checked(self, parts: Iterator[str]) -> Iterator[str]:
        try:
            for number, part in enumerate(parts):
                if "\0" in part:
                    raise NotText(
                        msg(
                            "{name} is binary data, not {encoding} text: it has NUL bytes.",
                            name=self.name,
                            encoding=self.encoding,
                        )
                    )
                yield part if number else part.removeprefix("\ufeff")
        except UnicodeError as error:
            raise NotText(
                msg(
                    "{name} is not {encoding} text ({cause}). "
                    "It is binary, cut off, or needs another encoding.",
                    name=self.name,
                    encoding=self.encoding,
                    cause=str(getattr(error, "reason", error)),
                )
            ) from error


def decode(file: File, encoding: str | None = None) -> Text:
    refuse_foreign(file)
    data = file.read()
    encoding = encoding or chardet.detect(
        data, max_bytes=len(data) + 1, prefer_superset=False, exclude_encodings=UNLIKELY_ENCODINGS
    ).get("encoding")
    try:
        name = codecs.lookup(encoding or "utf-8").name
        "".encode(name)  # refuses codecs that are not for text, such as zip
    except (LookupError, ValueError):
        raise InputError(
            "Unknown encoding {encoding!r}. Try utf-8, cp1252, gb18030 or utf-16.", encoding=encoding
        ) from None
    return Text(file.name, data, "utf-8" if name == "ascii" else name)
