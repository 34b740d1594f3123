"""A map as a figure for print: SVG, PDF or PNG. Importing it loads matplotlib.

Lengths are in points, from the top left corner.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from embedcore.errors import InputError
from embedcore.maps.clusters import MAX_FULLY_LABELLED
from embedcore.maps.labels import LabelBox, LabelPlacer, printable, width_of, wrapped
from embedcore.maps.printing import printed
from embedcore.maps.viewer_scene import Scene, View
from embedcore.messages import msg

WIDTH, EDGE = 468, 6  # 6.5 inches, the text of a page
HEIGHTS = (170, 400)  # of the map itself, which takes the shape of its points
INSET = np.array([42, 18])  # room for the outermost labels
MAX_TRIED = 3000
MAX_VECTOR_DOTS = 3000  # more are drawn as one picture, under labels that stay text
MAX_LETTERS = 40
INK, FAINT, POINT, REGION = "#222222", "#666666", "#7d93ad", "#4a4a55"
# As in viewer/paint.js.
SELECTED, NEIGHBOUR, STRANGER, MATCH = "#2f7fd1", "#d9780b", "#b5569b", "#0f9a76"

Key = tuple[str, str, str]  # a colour; "o", "-" or "--"; and what it means


def map_figure(
    scene: Scene,
    suffix: str,
    title: str,
    view: View | None = None,
    source: str = "",
    shown: Callable[[str], str] = str,
) -> bytes:
    """The words in `view`, with the scene's colours and marks. `shown` translates a message."""
    return printed(lambda: _Drawing(scene, view or View(), shown).draw(title, source), suffix)


def _colour(css: str) -> str:
    if css.startswith("#"):
        return css
    return "#" + "".join(f"{int(channel):02x}" for channel in re.findall(r"\d+", css))


def _label(word: str) -> str:
    return printable(word if len(word) <= MAX_LETTERS else word[: MAX_LETTERS - 1] + "…")


class _Drawing:
    def __init__(self, scene: Scene, view: View, shown: Callable[[str], str]) -> None:
        self.scene, self.view, self.shown = scene, view, shown
        path = view.path(scene)
        self.visible = np.flatnonzero(view.holds(path[-1])).tolist()
        if not self.visible:
            raise InputError("No word is in view. Move the map, or press Fit all.")
        self.marked = self._marks()
        self.has_names = False
        trails = path[:, scene.get("followed", [])].reshape(-1, 2)
        framed = np.vstack([path[-1, self.visible], trails[view.holds(trails)]])
        low, high = framed.min(axis=0), framed.max(axis=0)
        # A margin around a crowd cut from a larger map would look like a place with no words.
        inset = INSET / 6 if MAX_FULLY_LABELLED < len(self.visible) < len(scene["words"]) else INSET
        room = np.array([WIDTH - 2 * EDGE, HEIGHTS[1]]) - 2 * inset
        scale = (room / np.maximum(high - low, 1e-9)).min() if (high > low).any() else 1
        self.height = max((high - low)[1] * scale + 2 * inset[1], HEIGHTS[0])
        # On the sheet, whose corner is (0, 0). Headings stand above it, at negative heights.
        self.path = (path - (low + high) / 2) * [scale, -scale] + [WIDTH / 2 - EDGE, self.height / 2]
        self.dots = self.path[-1]
        self.figure = Figure()
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()
        self.frame = Rectangle((0, 0), WIDTH - 2 * EDGE, self.height, fill=False, color="#cccccc", lw=0.5)
        self.axes.add_patch(self.frame)

    def _marks(self) -> dict[int, str]:
        """In the order in which they get their labels."""
        scene, visible = self.scene, set(self.visible)
        groups = [
            ([scene.get("selected")], SELECTED),
            (scene.get("followed", []), MATCH),
            (scene.get("neighbours", []), NEIGHBOUR),
            (scene.get("strangers", []), STRANGER),
            (self.view.matches, MATCH),
        ]
        marked: dict[int, str] = {}
        for words, colour in groups:
            marked |= {i: colour for i in words if i in visible and i not in marked}
        return marked

    def draw(self, title: str, source: str) -> Figure:
        self._dots()
        self._links()
        labelled = self._labels()
        top = -5.0
        for text, size, bold in ((source, 8.5, False), (title, 11, True)):
            for line in reversed(self._lines(text, size, bold)):
                top -= 1.35 * size
                self._write(0, top + 0.6 * size, line, size, INK if bold else FAINT, bold)
        bottom = self._legend(self.height + 4)
        for note in self._notes(labelled):
            for line in self._lines(note, 7.5):
                self._write(0, bottom + 5.5, line, 7.5, FAINT)
                bottom += 10.5
        self.axes.set(xlim=(-EDGE, WIDTH - EDGE), ylim=(bottom + EDGE, top - EDGE))
        self.figure.set_size_inches(WIDTH / 72, (bottom - top + 2 * EDGE) / 72)
        return self.figure

    def _lines(self, text: str, size: float, bold: bool = False) -> list[str]:
        return wrapped(printable(self.shown(text)), size, WIDTH - 2 * EDGE, bold)

    def _write(
        self,
        x: float,
        middle: float,
        text: str,
        size: float,
        colour: str,
        bold: bool = False,
        ha: str = "left",
    ) -> None:
        weight = "bold" if bold else "normal"
        self.axes.text(x, middle + 0.35 * size, text, size=size, color=colour, weight=weight, ha=ha, zorder=5)

    def _dots(self) -> None:
        count = len(self.visible)
        diameter = min(max(110 / count**0.5, 1.3), 4.5)
        shades, palette = self.scene.get("shades"), self.scene.get("palette", [])
        groups: dict[str, list[int]] = {}
        for i in self.visible:
            groups.setdefault(palette[shades[i]] if shades else POINT, []).append(i)
        for colour, ids in groups.items():
            alpha = 0.9 if count <= MAX_FULLY_LABELLED else 0.5
            style: dict[str, Any] = {"color": _colour(colour), "ms": diameter, "mew": 0, "alpha": alpha}
            self.axes.plot(*self.dots[ids].T, "o", rasterized=count > MAX_VECTOR_DOTS, **style)
        # A marked dot keeps the colour that the legend explains, inside a ring of its mark's.
        for i, colour in reversed(list(self.marked.items())[:MAX_TRIED]):
            inside = _colour(palette[shades[i]]) if shades else colour
            size = 7 if colour == SELECTED else 5
            self.axes.plot(*self.dots[i], "o", ms=size, mfc=inside, mec=colour, mew=0.9, zorder=4)

    def _strokes(self, lines: Sequence[np.ndarray], colour: str, width: float, dashes: str = "-") -> None:
        strokes = LineCollection(lines, colors=colour, linewidths=width, linestyles=dashes, zorder=3)
        self.axes.add_collection(strokes)
        strokes.set_clip_path(self.frame)

    def _links(self) -> None:
        self._strokes([self.path[:, i] for i in self.scene.get("followed", [])], FAINT, 0.7)
        if (selected := self.scene.get("selected")) is not None:
            for name, colour, dashes in (("neighbours", NEIGHBOUR, "-"), ("strangers", STRANGER, "--")):
                self._strokes(
                    [self.dots[[selected, i]] for i in self.scene.get(name, [])], colour, 0.5, dashes
                )

    def _labels(self) -> int:
        """Marked words first, then regions, then the other words by frequency. Returns how many words."""
        few = len(self.visible) <= MAX_FULLY_LABELLED
        size = 9 if len(self.visible) <= 40 else 7.5
        sheet = LabelPlacer(WIDTH - 2 * EDGE, self.height)
        sheet.keep_clear(self.dots[self.visible if few else list(self.marked)[:MAX_FULLY_LABELLED]], 2.5)
        placed, minor = [], set(self.scene.get("minor", ()))
        by_merit = dict.fromkeys([*self.marked, *sorted(self.visible, key=minor.__contains__)])
        for order, i in enumerate(list(by_merit)[:MAX_TRIED]):
            if order == len(self.marked):
                self._name_regions(sheet)
            word, bold = _label(self.scene["words"][i]), i in self.marked
            find = sheet.place_anywhere if few or (bold and order < 40) else sheet.offer
            if place := find(self.dots[i], width_of(word, size, bold), 1.2 * size):
                self._place(word, self.dots[i], place, size, self.marked.get(i, INK))
                placed.append(i)
        if not few:  # among so many, a ring shows which dot a label names
            self.axes.plot(*self.dots[placed].T, "o", ms=2.8, mfc="none", mec=INK, mew=0.35)
        return len(placed)

    def _name_regions(self, sheet: LabelPlacer) -> None:
        visible = set(self.visible)
        for name, middle in self.view.regions(self.scene):
            text = _label(name)
            if middle in visible and (at := sheet.centre(self.dots[middle], width_of(text, 9, True), 11)):
                self._write(at.left + at.width / 2, at.top + at.height / 2, text, 9, REGION, True, "center")
                self.has_names = True

    def _place(self, word: str, dot: np.ndarray, place: LabelBox, size: float, colour: str) -> None:
        """It is anchored at the end by its dot, so it stays there in a narrower font."""
        side = round(place.side)
        x, anchor = place.left + place.width * (1 - side) / 2, ("right", "center", "left")[side + 1]
        self._write(x, place.top + place.height / 2, word, size, colour, colour != INK, anchor)
        if place.leader:
            self._strokes([np.array([dot, place.leader])], "#999999" if colour == INK else colour, 0.3)
        if colour != INK:  # dots and links crowd around a marked word
            box = (place.left, place.top), place.width, place.height
            self.axes.add_patch(Rectangle(*box, color="white", alpha=0.75, lw=0, zorder=3.5))

    def _keys(self) -> list[Key]:
        scene = self.scene
        keys = [(_colour(colour), "o", text) for colour, text in scene.get("legend", [])]
        if scene.get("selected") is not None:
            word = _label(scene["words"][scene["selected"]])
            if scene.get("neighbours"):
                keys.append((NEIGHBOUR, "-", msg("nearest to “{word}” by cosine", word=word)))
            if scene.get("strangers"):
                keys.append((STRANGER, "--", msg("near “{word}” only on the map", word=word)))
        if scene.get("followed") and len(self.path) > 1:
            keys.append((FAINT, "-", msg("a word's path so far")))
        if any(i in self.marked for i in self.view.matches):
            keys.append((MATCH, "o", msg("found by the search")))
        return keys

    def _legend(self, top: float) -> float:
        """In rows. Returns where they end."""
        x, keys = 0.0, self._keys()
        for colour, style, meaning in keys:
            text = self._lines(meaning, 7.5)[0] if meaning.strip() else ""
            width = 15 + width_of(text, 7.5)
            if x and x + width > WIDTH - 2 * EDGE:
                x, top = 0, top + 11
            ends = [x + 7] if style == "o" else [x, x + 12]
            self.axes.plot(ends, [top + 5.5] * len(ends), style, color=colour, ms=5, mew=0, lw=1)
            self._write(x + 15, top + 5.5, text, 7.5, INK)
            x += width + 8
        return top + 13 * bool(keys)

    def _notes(self, labelled: int) -> list[str]:
        scene, visible = self.scene, len(self.visible)
        notes = [scene["title"], *scene.get("notes", [])]
        if captions := scene.get("captions"):
            notes.insert(0, captions[min(max(int(self.view.time + 0.5), 0), len(captions) - 1)])
        if scene["dims"] == 3:
            notes.append(msg("Three dimensions, seen from one side."))
        if self.has_names:
            notes.append(msg("Each region is labelled in bold grey with its most typical words."))
        counts = {"visible": visible, "total": len(scene["words"]), "labelled": labelled}
        if visible < len(scene["words"]):
            notes.append(msg("Words in view: {visible:,} of {total:,}. Labelled: {labelled:,}.", **counts))
        elif labelled < visible:
            notes.append(msg("Words labelled: {labelled:,} of {total:,}.", labelled=labelled, total=visible))
        return notes
