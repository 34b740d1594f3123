"""Vectors in the plane, as SVG: points, arrows and trails, with labels placed so that they do not overlap."""

import math
import unicodedata
from dataclasses import dataclass, field

import numpy as np

from embedcore.messages import msg
from embedui.figures.colours import NEUTRAL
from embedui.figures.numbers import amount
from embedui.frame.escaping import escape
from embedui.frame.language import shown

FONT = 14
ORIGIN = np.zeros(2)
DIMENSIONS = (msg("dimension 1"), msg("dimension 2"))


def text_width(text: str, size: float = FONT) -> float:
    return size * sum(1.0 if unicodedata.east_asian_width(letter) in "WF" else 0.56 for letter in text)


@dataclass(frozen=True, eq=False)
class Mark:
    kind: str  # dot, ring, arrow, dashed, gap or trail
    path: np.ndarray  # (points, 2); the label goes at the last
    colour: str
    label: str
    faint: bool


@dataclass
class Plane:
    """Marks added first get the best places for their labels. Both axes have one scale."""

    width: int = 560
    height: int = 390
    axes: tuple[str, str] = DIMENSIONS
    through_origin: bool = True  # False frames the marks alone
    stretched: bool = False  # True gives each axis a scale of its own
    frame: np.ndarray | None = None  # more points to make room for, so that two planes share a view
    marks: list[Mark] = field(default_factory=list)

    def point(
        self,
        at: np.ndarray,
        colour: str = NEUTRAL,
        label: str = "",
        hollow: bool = False,
        faint: bool = False,
    ) -> None:
        self.marks.append(Mark("ring" if hollow else "dot", np.array([at]), colour, label, faint))

    def arrow(
        self,
        start: np.ndarray,
        end: np.ndarray,
        colour: str,
        label: str = "",
        dashed: bool = False,
        faint: bool = False,
    ) -> None:
        self.marks.append(Mark("dashed" if dashed else "arrow", np.array([start, end]), colour, label, faint))

    def gap(self, start: np.ndarray, end: np.ndarray, colour: str, label: str) -> None:
        """A dashed arrow labelled at its middle, for one whose ends have labels of their own."""
        self.marks.append(Mark("gap", np.array([start, end]), colour, label, False))

    def trail(self, path: np.ndarray, colour: str) -> None:
        self.marks.append(Mark("trail", path, colour, "", True))

    def svg(self) -> str:
        points = np.concatenate(
            [mark.path for mark in self.marks] + [np.array([ORIGIN])] * self.through_origin
        )
        points = points if self.frame is None else np.concatenate([points, self.frame])
        low, high = points.min(axis=0), points.max(axis=0)
        scales = np.array([self.width - 110, self.height - 70]) / np.maximum(high - low, 1e-6)
        scales = scales if self.stretched else np.full(2, scales.min())
        scale = float(scales[0])

        def pixels(path: np.ndarray) -> np.ndarray:
            return (path - (low + high) / 2) * scales * [1, -1] + [self.width / 2, self.height / 2]

        x, y = pixels(ORIGIN)
        unit = 10 ** math.floor(math.log10(120 / scale))
        shapes = [
            f'<path d="M18 {y:.1f}H{self.width}M{x:.1f} 0V{self.height - 18}" stroke="#8886"/>'
            * self.through_origin,
            self._scale_bar(unit, unit * scale),
            _caption(self.axes[0], f"translate({self.width / 2} {self.height - 4})", self.width),
            _caption(self.axes[1], f"translate(12 {self.height / 2 - 15}) rotate(-90)", self.height - 34),
        ]
        paths = [pixels(mark.path) for mark in self.marks]
        shapes += reversed([_shape(mark, path) for mark, path in zip(self.marks, paths, strict=True)])
        taken = [(0.0, self.height - 30.0, float(self.width), 30.0), (0.0, 0.0, 16.0, float(self.height))]
        taken += [(path[-1, 0] - 3, path[-1, 1] - 3, 6.0, 6.0) for path in paths]
        shapes += [
            self._label(mark, path, taken) for mark, path in zip(self.marks, paths, strict=True) if mark.label
        ]
        box = f'viewBox="0 0 {self.width} {self.height}" style="max-height:{self.height / 15:.1f}rem"'
        return f'<svg class="wv-drawing" {box}>{"".join(shapes)}</svg>'

    def _scale_bar(self, unit: float, length: float) -> str:
        if self.stretched:
            label = msg("scale bar: {unit}, for the horizontal axis only", unit=amount(unit))
        else:
            label = msg("scale bar: {unit}", unit=amount(unit))
        return (
            f'<path d="M8 {self.height - 24}h{length:.1f}" stroke="#888" stroke-width="2"/>'
            f'<text x="{length + 14:.1f}" y="{self.height - 20}" font-size="12" opacity=".75">'
            f"{escape(label)}</text>"
        )

    def _label(self, mark: Mark, path: np.ndarray, taken: list[tuple[float, float, float, float]]) -> str:
        (x, y), size = path.mean(axis=0) if mark.kind == "gap" else path[-1], FONT - mark.faint
        width, onward = text_width(shown(mark.label), size), math.atan2(*(path[-1] - path[0])[::-1])
        onward -= math.pi / 2 * (mark.kind == "gap") * (1 if math.sin(onward) > 0 else -1)
        for distance in (8, 22, 38, 56)[: 2 if mark.faint else 4]:
            for turn in (0, 1, -1, 2, -2, 3, -3, 4):
                dx, dy = math.cos(onward + turn * math.pi / 4), math.sin(onward + turn * math.pi / 4)
                left, top = x + dx * distance + (dx - 1) * width / 2, y + dy * distance + (dy - 1) * size / 2
                if not (0 <= left <= self.width - width and 0 <= top <= self.height - size):
                    continue
                if any(
                    left < a + w and a < left + width and top < b + h and b < top + size
                    for a, b, w, h in taken
                ):
                    continue
                taken.append((left, top, width, size))
                leader = (
                    f'<path d="M{x:.1f} {y:.1f}l{dx * distance:.1f} {dy * distance:.1f}" stroke="#8887"/>'
                )
                style = (
                    f'font-size="{size}" font-weight="{400 if mark.faint else 600}" '
                    f'style="fill:{mark.colour}"'
                )
                label = f'<text x="{left:.1f}" y="{top + 0.8 * size:.1f}" {style}>{escape(mark.label)}</text>'
                return leader * (distance > 8) + label
        return ""


def fitted_size(text: str, room: float, size: float = FONT) -> float:
    """The font size, at most `size`, at which the whole text fits."""
    return min(size, size * room / max(text_width(shown(text), size), 1))


def _caption(text: str, place: str, room: float) -> str:
    """An axis title."""
    style = f'font-size="{fitted_size(text, room, 13):.1f}" text-anchor="middle" opacity=".75"'
    return f'<text transform="{place}" {style}>{escape(text)}</text>' * bool(text)


def _shape(mark: Mark, path: np.ndarray) -> str:
    (x, y), colour = path[-1], mark.colour
    corners = " ".join(f"{a:.1f},{b:.1f}" for a, b in path)
    if mark.kind in ("dot", "ring"):
        fill = colour if mark.kind == "dot" else "none"
        shape = (
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{3.5 if mark.faint else 5}" fill="{fill}" '
            'stroke-width="1.6"/>'
        )
    elif mark.kind == "trail":
        shape = f'<polyline points="{corners}" fill="none" stroke-width="1.3"/>'
    else:
        length = float(np.linalg.norm(path[1] - path[0]))
        back = (path[0] - path[1]) / (length or 1) * min(7 if mark.faint else 11, 0.7 * length)
        wings = [path[1] + back + side * 0.4 * back[::-1] * [1, -1] for side in (1, -1)]
        head = " ".join(f"{a:.1f},{b:.1f}" for a, b in (path[1], *wings))
        dashes = ' stroke-dasharray="5 4"' * (mark.kind != "arrow")
        shape = f'<polyline points="{corners}" stroke-width="{1.4 if mark.faint else 2.4}"{dashes}/>'
        shape += f'<polygon points="{head}" fill="{colour}"/>'
    opacity = 0.65 if mark.faint else 1
    return f'<g stroke="{colour}" opacity="{opacity}"><title>{escape(mark.label)}</title>{shape}</g>'


def projection_2d(rows: np.ndarray) -> tuple[np.ndarray, tuple[str, str]]:
    """A (dim, 2) matrix that takes vectors to the plane, and the axes' names. 2-D vectors are unchanged."""
    if rows.shape[1] <= 2:
        return np.eye(rows.shape[1], 2), DIMENSIONS if rows.shape[1] == 2 else (DIMENSIONS[0], "")
    directions = np.linalg.svd(rows, full_matrices=False)[2][:2]
    directions = directions * np.where(directions.sum(axis=1) < 0, -1, 1)[:, None]
    return np.pad(directions, ((0, 2 - len(directions)), (0, 0))).T, (
        msg("first singular direction of the {dim}-D vectors", dim=rows.shape[1]),
        msg("second singular direction"),
    )
