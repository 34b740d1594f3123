"""Bytes to text."""

import codecs
import io
import itertools
import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import IO, Any

from embedcore.errors import InputError
from embedcore.io.signatures import UnreadableFile, refuse_unsupported
from embedcore.io.source import CHUNK_BYTES, File, warn
from embedcore.messages import msg, msg_n, option, sentences

# Ordinary ASCII such as "+AGE-" or "~{" would pass for the first two, and Western tables for the third.
UNLIKELY_ENCODINGS = ("utf-7", "hz", "hp-roman8")
LATIN_ENCODINGS = re.compile(
    r"cp(125[02478]|437|775|85[0278]|86[0135])|iso8859-([1-49]|1\d)|mac-(roman|latin2|iceland|turkish)"
)
MOJIBAKE_PIECES, MOJIBAKE_PIECE_CHARS = 200, 500
MOST_GARBLED_LINES = 0.2  # a real code page looks like mojibake now and then
MOST_REPLACED = 0.01
START_CHARS = 20_000
NO_OPTION = ""
ENCODING = option("encoding", msg("Encoding"))
SET_ENCODING = msg("If letters look wrong, set {encoding}.", encoding=ENCODING)
SAVE_AS_UTF8 = msg("If letters look wrong, save the file as UTF-8.")


@dataclass(frozen=True)
class Text:
    """Decoded a piece at a time, because a whole str can take four bytes a character."""

    name: str
    data: bytes = field(repr=False)
    encoding: str
    errors: str = "strict"

    def pieces(self, size: int) -> Iterator[str]:
        """Runs of `size` characters, with every real line end as a newline."""
        stream = self._stream(newline=None)
        return self._checked(iter(lambda: stream.read(size), ""))

    def lines(self) -> Iterator[str]:
        """Lines with their own ends. Unlike str.splitlines(), only CR and LF end one."""
        return self._checked(self._stream(newline=""))

    def length(self) -> int:
        stream = self._stream(newline="")
        return sum(map(len, self._checked(iter(lambda: stream.read(CHUNK_BYTES), ""))))

    def split_bytes(self, marks: Iterable[str] = ()) -> int:
        """The most memory that it takes as rows, with cells between these marks, and their copies."""
        rows = max(self.data.count(b"\n"), self.data.count(b"\r"))
        return 8 * len(self.data) + 600 * rows + 140 * sum(self.data.count(mark.encode()) for mark in marks)

    def _stream(self, newline: str | None) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding, self.errors, newline=newline)

    def _checked(self, parts: Iterator[str]) -> Iterator[str]:
        try:
            for number, part in enumerate(parts):
                if "\0" in part:
                    raise UnreadableFile(
                        msg(
                            "{name} is binary data, not {encoding} text: it has NUL bytes.",
                            name=self.name,
                            encoding=self.encoding,
                        )
                    )
                yield part if number else part.removeprefix("\ufeff")
        except UnicodeError as error:
            raise decoding_error(self.name, self.encoding, error) from error


@dataclass
class Decoder:
    """Decodes any number of files, and warns once for them all."""

    encoding: str | None = None
    guessed: list[tuple[str, str]] = field(default_factory=list)  # a file, and what it was taken for
    replaced: list[tuple[str, int]] = field(default_factory=list)  # a file, and the characters that it lost

    def decode(self, file: File, besides: Container[bytes] = ()) -> Text:
        """`besides` holds the signatures of kinds that are not to be refused."""
        refuse_unsupported(file, besides)
        data = file.read()
        if self.encoding:
            return self._as_given(Text(file.name, data, _codec(self.encoding), "replace"))
        import chardet  # here, so that vectors can be saved without it

        found = chardet.detect(
            data, max_bytes=len(data) + 1, prefer_superset=False, exclude_encodings=UNLIKELY_ENCODINGS
        )
        text = Text(file.name, data, _codec(found["encoding"] or "utf-8"))
        if not found["encoding"]:
            text.length()  # binary data is refused now, not after some of it was read
        if not text.encoding.startswith("utf"):
            if _is_uncertain_guess(text, found["confidence"]):
                text.length()  # binary data is only skipped in a folder, but no text may go missing
                raise self._unknown_encoding(text)
            self.guessed.append((file.name, text.encoding))
        return text

    def _unknown_encoding(self, text: Text) -> InputError:
        refusal = msg(
            "The encoding of {name} is unclear: it may be UTF-8 with some invalid bytes, or {encoding}.",
            name=text.name,
            encoding=text.encoding,
        )
        if self.encoding == NO_OPTION:
            return InputError(sentences(refusal, msg("Open it in an editor and save it as UTF-8.")))
        return InputError(
            sentences(
                refusal, msg("Set the encoding with {encoding}, and try utf-8 first.", encoding=ENCODING)
            )
        )

    def _as_given(self, text: Text) -> Text:
        length = text.length()
        # Counting U+FFFD would also count those that the file really holds.
        lost = length - replace(text, errors="ignore").length()
        if lost > MOST_REPLACED * length:
            raise UnreadableFile(
                "{name} is not {encoding} text: {lost:,} of {length:,} characters could not be decoded, "
                "which is more than {most:.0%}. Choose another encoding.",
                name=text.name,
                encoding=text.encoding,
                lost=lost,
                length=length,
                most=MOST_REPLACED,
            )
        if lost:
            self.replaced.append((text.name, lost))
        return text

    def report(self) -> None:
        if self.guessed:
            advice = SAVE_AS_UTF8 if self.encoding == NO_OPTION else SET_ENCODING
            warn(msg("{guess} {advice}", guess=self._guesses(), advice=advice))
        if self.replaced:
            warn(
                msg_n(
                    "{count:,} character, in {name}, was not valid {encoding} and was replaced by �.",
                    "{count:,} characters, the first in {name}, were not valid {encoding} "
                    "and were replaced by �.",
                    sum(lost for _, lost in self.replaced),
                    name=self.replaced[0][0],
                    encoding=self.encoding,
                )
            )
        self.guessed, self.replaced = [], []

    def _guesses(self) -> str:
        (name, encoding), *others = self.guessed
        if not others:
            return msg("{name} was read in the encoding {encoding}.", name=name, encoding=encoding)
        return msg_n(
            "{name} and {count:,} more file were read in an encoding other than Unicode: {encodings}.",
            "{name} and {count:,} more files were read in an encoding other than Unicode: {encodings}.",
            len(others),
            name=name,
            encodings=list(dict.fromkeys(encoding for _, encoding in self.guessed)),
        )


@dataclass
class TextFile:
    """What a format of tables or documents sniffs and reads: a file, decoded once its text is asked for."""

    file: File
    decoder: Decoder
    column: str | int | None = None  # the one that the user chose
    expects_table: bool = False
    allowed_signatures: Container[bytes] = ()
    encoding: str | None = field(default=None, init=False)  # once it is decoded

    @cached_property
    def text(self) -> Text:
        """Raises UnreadableFile if it has the signature of an unsupported format."""
        text = self.decoder.decode(self.file, self.allowed_signatures)
        self.encoding = text.encoding
        return text

    @cached_property
    def start(self) -> str:
        return next(self.text.pieces(START_CHARS), "")

    @cached_property
    def suffix(self) -> str:
        return self.file.suffix


def decode(file: File, encoding: str | None = NO_OPTION) -> Text:
    """One file, with its warnings. A reader that has no option for the encoding leaves it out."""
    decoder = Decoder(encoding)
    text = decoder.decode(file)
    decoder.report()
    return text


def decoding_error(name: str, encoding: str, error: UnicodeError) -> UnreadableFile:
    return UnreadableFile(
        "{name} is not {encoding} text ({cause}). It is binary, cut off, or needs another encoding.",
        name=name,
        encoding=encoding,
        cause=str(getattr(error, "reason", error)),
    )


def _is_uncertain_guess(text: Text, confidence: float) -> bool:
    """chardet takes UTF-8 with one stray byte for a legacy encoding. Such a guess is refused, not repaired.

    Its confidence shows that only for other scripts than Latin, so for Latin ftfy looks for mojibake.
    """
    if not LATIN_ENCODINGS.fullmatch(text.encoding):
        import chardet

        return confidence <= chardet.MINIMUM_THRESHOLD
    import ftfy  # only legacy files need it; it brings the codec below, which takes any byte

    pieces = replace(text, encoding="sloppy-windows-1252").pieces(MOJIBAKE_PIECE_CHARS)
    sample = itertools.islice(itertools.filterfalse(str.isascii, pieces), MOJIBAKE_PIECES)
    lines = [line for piece in sample for line in piece.split("\n") if not line.isascii()]
    garbled = sum(ftfy.fix_encoding(line, fix_c1_controls=False) != line for line in lines)
    return garbled > MOST_GARBLED_LINES * len(lines)


def _codec(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
        "".encode(name)  # refuses codecs that are not for text, such as zip
    except (LookupError, ValueError):
        raise InputError(
            "Unknown encoding {encoding!r}. Try utf-8, cp1252, gb18030 or utf-16.", encoding=encoding
        ) from None
    return "utf-8" if name == "ascii" else name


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
            raise decoding_error(self._name, self._text.encoding, error) from error
        size = min(len(buffer), len(held))
        buffer[:size], self._held = held[:size], held[size:]
        return size
