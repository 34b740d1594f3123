"""Repairs for text that a program damaged: escape sequences, mojibake, OCR marks and letter spacing.

A corpus notes which of them its text needs, so a stored corpus is split again just as it was at first.
"""

import itertools
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

import regex

from embedcore.messages import Message, msg_n
from embedcore.text.scripts import UNSPACED, UNSPACED_RUN
from embedcore.text.sentences import BREAK

Data = bytes | bytearray
SAMPLES, SAMPLE_BYTES = 100, 1500
LEAST_ESCAPES = 0.8  # of the backslashes. In LaTeX and in code, most start something else
LEAST_SINGLE = 0.95  # of the runs of Chinese. In segmented text, about half are one character
LEAST_RUNS = 30

HEX = "[0-9a-fA-F]"
ESCAPE = re.compile(
    # A Windows path or a LaTeX command only looks like one.
    r"(?P<kept>\b[C-H]:\\(?![nr][\\A-Z])\S*|\\(?:n(?:u|abla|eq|ewline|oindent)|r(?:ho|ef|m|ight(?:arrow)?)"
    r"|t(?:au|heta|imes|ilde|ext[a-z]{0,2}))(?![a-z])|\\to(?= ?[\\$]))"
    rf"|(?P<lines>(?:\\{{1,2}}[rn])+)|(?P<bytes>(?:\\x{HEX}{{2}})+)|(?P<units>(?:\\u{HEX}{{4}})+)"
    rf"|\\U(?P<point>000{HEX}{{5}})|\\(?P<mark>[t\"'/\\])"
)
# R writes <U+2019> for what its locale lacks, and Excel _x000D_ for a control character.
CODE_POINT = re.compile(rf"<U\+0*({HEX}{{4,5}})>|_x(00[01]{HEX})_")
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[mK]")  # a terminal's
BYTES_LITERAL = re.compile(r"""^b(['"])(.*)\1[ \t]*$""", re.MULTILINE)
LITERAL_START = re.compile(rb"""b(?<![^'"\n]b)['"]""")  # the passages stand end to end
# The first byte of a UTF-8 character and the next, as Windows-1252, Latin-1 or Mac Roman shows them.
GARBLED = re.compile("[Â-ô][\x80-¿ŒœŠšŸŽžƒˆ˜–-›€™]|‚Ä|√[^\0-\x7f]")
GARBLED_BYTES = re.compile(rb"\xc3(?:[\x82-\xb4][\xc2\xc5\xc6\xcb\xe2]|(?<=\xe2\x80\x9a.)\x84)")
OCR_HYPHEN = re.compile(r"[¬⸗](?<=[^\W\d_].)(?:(?=[ \t]*\n)|(?<=[^\W\d_]{2}.) ?(?=[a-zß-öø-ÿſ]{2}))")
LETTER_SPACE = regex.compile(rf"(?<={UNSPACED})[^\S\n](?={UNSPACED})")


def _around(data: Data, sign: re.Pattern[bytes]) -> Iterator[str]:
    for found in itertools.islice(sign.finditer(data), 20 * SAMPLES):
        yield data[max(found.start() - 30, 0) : found.end() + 30].decode(errors="ignore")


def _is_garbled(data: Data) -> bool:
    return not data.isascii() and any(_decoded_again(part)[1] for part in _around(data, GARBLED_BYTES))


def _decoded_again(text: str) -> tuple[str, int]:
    if text.isascii() or not GARBLED.search(text):
        return text, 0
    import ftfy

    lines = text.split("\n")
    fixed = [ftfy.fix_encoding(line) if GARBLED.search(line) else line for line in lines]
    return "\n".join(fixed), sum(map(str.__ne__, lines, fixed))


def _has_escapes(data: Data) -> bool:
    if (first := data.find(b"\\")) < 0:
        return False
    sample = data[max(first - 10, 0) : first + SAMPLES * SAMPLE_BYTES].decode(errors="ignore")
    escapes = [found for found in ESCAPE.finditer(sample) if not found["kept"]]
    is_telling = any(found["mark"] in (None, "t") for found in escapes)
    return is_telling and sum(found[0].count("\\") for found in escapes) >= LEAST_ESCAPES * sample.count("\\")


def _unescaped(text: str) -> tuple[str, int]:
    count = 0

    def character(found: re.Match[str]) -> str:
        nonlocal count
        if found["kept"]:
            return found[0]
        count += 1
        if lines := found["lines"]:  # as in a cell, only a blank line ends a sentence
            return BREAK if lines.count("n") > 1 else " "
        if found["bytes"]:
            data = bytes.fromhex(found[0].replace("\\x", ""))
            return _printable(data.decode(errors="ignore") or data.decode("latin-1"))
        if found["mark"]:
            return found["mark"].replace("t", " ")
        return _printable(json.loads(f'"{found[0]}"') if found["units"] else chr(int(found["point"], 16)))

    return ESCAPE.sub(character, text) if "\\" in text else text, count


def _printable(text: str) -> str:
    return re.sub("[\0-\x1f\ud800-\udfff]", " ", text)


def _from_code_points(text: str) -> tuple[str, int]:
    return CODE_POINT.subn(lambda found: _printable(chr(int(found[1] or found[2], 16))), text)


def _with_soft_hyphens(text: str) -> tuple[str, int]:
    """Cleaning joins the word at a soft hyphen, and counts it."""
    return OCR_HYPHEN.sub("\u00ad", text), 0


def _is_letter_spaced(text: str, least_runs: int) -> bool:
    runs = UNSPACED_RUN.findall(text)
    return len(runs) >= least_runs and sum(len(run) == 1 for run in runs) >= LEAST_SINGLE * len(runs)


def _has_letter_spacing(data: Data) -> bool:
    starts = range(0, len(data), max(SAMPLE_BYTES, len(data) // SAMPLES))
    samples = (data[start : start + SAMPLE_BYTES].decode(errors="ignore") for start in starts)
    # Prose has commas and stops; a list of single characters is meant as one.
    return any(re.search("[，。、]", text) and _is_letter_spaced(text, LEAST_RUNS) for text in samples)


def _without_letter_spacing(text: str) -> tuple[str, int]:
    return LETTER_SPACE.subn("", text) if _is_letter_spaced(text, 2) else (text, 0)


class Repair(NamedTuple):
    is_needed: Callable[[Data], object]  # by all of a corpus's text, as UTF-8
    apply: Callable[[str], tuple[str, int]]  # the text, with the same lines, and the number of changes


# In the order in which they apply. Stored corpora have these names.
REPAIRS = {
    "bytes_literals": Repair(
        lambda data: LITERAL_START.search(data, 0, SAMPLES * SAMPLE_BYTES),
        lambda text: BYTES_LITERAL.subn(r"\2", text) if "b'" in text or 'b"' in text else (text, 0),
    ),
    "escapes": Repair(_has_escapes, _unescaped),
    "code_points": Repair(lambda data: b"<U+" in data or b"_x00" in data, _from_code_points),
    "colour_codes": Repair(lambda data: b"\x1b[" in data, lambda text: COLOUR_CODE.subn("", text)),
    "mojibake": Repair(_is_garbled, _decoded_again),
    "ocr_hyphens": Repair(lambda data: "¬".encode() in data or "⸗".encode() in data, _with_soft_hyphens),
    "letter_spaces": Repair(_has_letter_spacing, _without_letter_spacing),
}


def needed_repairs(data: Data) -> frozenset[str]:
    return frozenset(name for name, repair in REPAIRS.items() if repair.is_needed(data))


@cache
def _in_order(repairs: frozenset[str]) -> list[tuple[str, Callable[[str], tuple[str, int]]]]:
    return [(name, repair.apply) for name, repair in REPAIRS.items() if name in repairs]


def repaired(text: str, repairs: frozenset[str], counts: Counter[str] | None = None) -> str:
    for name, apply in _in_order(repairs):
        text, count = apply(text)
        if count and counts is not None:
            counts[name] += count
    return text


def describe_repaired(counts: Mapping[str, int]) -> list[Message]:
    count = Counter(counts)
    kinds = [
        msg_n(
            "{count:,} text saved as Python bytes, b'…'",
            "{count:,} texts saved as Python bytes, b'…'",
            count["bytes_literals"],
        ),
        msg_n(
            "{count:,} escape sequence",
            "{count:,} escape sequences",
            count["escapes"] + count["code_points"] + count["colour_codes"],
        ),
        msg_n(
            "{count:,} line of mojibake (UTF-8 that was decoded in another encoding)",
            "{count:,} lines of mojibake (UTF-8 that was decoded in another encoding)",
            count["mojibake"],
        ),
        msg_n(
            "{count:,} space between single Chinese or Japanese characters",
            "{count:,} spaces between single Chinese or Japanese characters",
            count["letter_spaces"],
        ),
    ]
    return [kind for kind in kinds if any(kind.values.values())]
