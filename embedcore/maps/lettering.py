"""Fonts and the width of text, for figures in print."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import regex
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font, LoadFlags

# It comes with matplotlib. It is also wider than the fonts that a reader of an SVG may put in its place.
BASE = "DejaVu Sans"  # not translated
COMMON = "Arial"  # not translated
CHINESE = ("Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei", "Hiragino Sans GB")  # not translated
PLACEHOLDERS = "Last Resort"  # matplotlib's font of empty boxes  # not translated
BOLDER = 1.16
UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\ufffe\uffff]")


def printable(text: str) -> str:
    """XML has no way to write a control character."""
    return UNPRINTABLE.sub("\ufffd", text)


def _font(family: str) -> FT2Font:
    return font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[family])))


def fonts_for(texts: Iterable[str]) -> tuple[list[str], set[str]]:
    """The families on this machine that these texts need, and the characters that none of them has."""
    installed = {entry.name for entry in font_manager.fontManager.ttflist if PLACEHOLDERS not in entry.name}
    by_merit = sorted(
        installed, key=lambda name: (name != BASE, name not in CHINESE, "sans" not in name.lower(), name)
    )
    missing = {letter for text in texts for letter in text if unicodedata.category(letter) != "Cf"}
    families = [BASE]
    for family in by_merit:
        if not missing:
            break
        font = _font(family)
        if found := {letter for letter in missing if font.get_char_index(ord(letter))}:
            families.append(family)
            missing -= found
    return list(dict.fromkeys(families)), missing


@cache
def _advance(letter: str) -> float:
    """In ems. A letter that the base font lacks counts as a square, as a Chinese one is."""
    font = _font(BASE)
    if not font.get_char_index(ord(letter)):
        return 1.05
    font.set_size(100, 72)
    return font.load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100


def width_of(text: str, size: float, bold: bool = False) -> float:
    return size * sum(map(_advance, text)) * (BOLDER if bold else 1)


def wrapped(text: str, size: float, width: float, bold: bool = False) -> list[str]:
    """Lines break at spaces, between Chinese characters, and inside a very long word."""
    lines = [""]
    for piece in regex.findall(r"[^\s\p{Han}]{1,30}\s*|.\s*", text):
        if lines[-1] and width_of(lines[-1] + piece.rstrip(), size, bold) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines if line]
