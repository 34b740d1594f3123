"""Fonts, text widths and label placement for printed maps. Lengths are in points, and y grows down."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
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


DIRECTIONS = [(math.cos(turn * math.pi / 8), math.sin(turn * math.pi / 8)) for turn in range(16)]
# Beside the dot first, then above and below, then the diagonals.
ORDER = (0, 8, 12, 4, 14, 2, 10, 6, 15, 1, 9, 7, 13, 3, 11, 5)
NEAR = 5
RINGS = (NEAR, 12, 21, 32, 45, 60, 80, 105)


@dataclass(frozen=True)
class LabelBox:
    left: float
    top: float
    width: float
    height: float
    side: float  # -1 is left of its dot, and 1 is right
    leader: tuple[float, float] | None  # where a line from a distant dot ends


class LabelPlacer:
    def __init__(self, width: float, height: float, margin: float = 3.5) -> None:
        self.width, self.height, self.margin = width, height, margin
        self._taken = np.empty((0, 4))  # left, top, right, bottom

    def keep_clear(self, dots: np.ndarray, radius: float) -> None:
        self._taken = np.vstack([self._taken, np.hstack([dots - radius, dots + radius])])

    def place_anywhere(self, dot: np.ndarray, width: float, height: float) -> LabelBox | None:
        """The nearest free place, on rings further and further out."""
        return self._first(dot, width, height, [(ring, turn) for ring in RINGS for turn in ORDER], 0.5)

    def offer(self, dot: np.ndarray, width: float, height: float) -> LabelBox | None:
        """A free place right beside the dot, with a margin around it."""
        return self._first(dot, width, height, [(3.5, 0)], self.margin)

    def centre(self, dot: np.ndarray, width: float, height: float) -> LabelBox | None:
        """Centred just above or below the dot, moved sideways if the sheet's edge requires it."""
        inside = np.array([min(max(dot[0], width / 2 + 1), self.width - width / 2 - 1), dot[1]])
        return self._first(inside, width, height, [(ring, turn) for ring in (0, 12) for turn in (12, 4)], 1)

    def _first(
        self, dot: np.ndarray, width: float, height: float, tries: Sequence[tuple[float, int]], air: float
    ) -> LabelBox | None:
        for distance, turn in tries:
            across, down = DIRECTIONS[turn]
            x, y = dot[0] + across * distance, dot[1] + down * distance
            # The box touches that point with its nearest edge or corner.
            side, level = (max(-1.0, min(1.0, 1.5 * part)) for part in (across, down))
            left, top = x + (side - 1) * width / 2, y + (level - 1) * height / 2
            box = np.array([left, top, left + width, top + height])
            if left < 0 or top < 0 or box[2] > self.width or box[3] > self.height:
                continue
            meets = (self._taken[:, :2] < box[2:] + air) & (self._taken[:, 2:] > box[:2] - air)
            if not meets.all(axis=1).any():
                self._taken = np.vstack([self._taken, box])
                return LabelBox(left, top, width, height, side, (x, y) if distance > NEAR else None)
        return None
