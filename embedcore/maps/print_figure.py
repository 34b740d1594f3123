"""A map as a figure for print: SVG, PDF or PNG. Importing it loads matplotlib.

Lengths are in points, from the top left corner.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from embedcore.errors import InputError
from embedcore.maps.clusters import MAX_FULLY_LABELLED
from embedcore.maps.labels import LabelBox, LabelPlacer, printable, width_of, wrapped
from embedcore.maps.printing import printed
from embedcore.maps.viewer_scene import Scene, View, is_of_documents, points_of
from embedcore.messages import msg

WIDTH, EDGE = 468, 6  # 6.5 inches, the text of a page
HEIGHTS = (170, 400)  # of the map itself, which takes the shape of its points
INSET = np.array([42, 18])  # room for the outermost labels
MAX_TRIED = 3000
MAX_VECTOR_DOTS = 3000  # more are drawn as one picture, under labels that stay text
CROWD = 30_000  # more are drawn as their density
DENSITY_CELL = 0.6
MAX_LETTERS = 70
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
    return printed(lambda: _Drawing(_with_guest(scene), view or View(), shown).draw(title, source), suffix)


def _with_guest(scene: Scene) -> Scene:
    """A chosen word that is not mapped becomes the last point."""
    if "guest" not in scene:
        return scene
    (word, host), points = scene["guest"], points_of(scene)
    note = msg(
        "“{word}” is not on this map. It is drawn at its nearest mapped word, “{nearest}”.",
        word=word,
        nearest=scene["words"][host],
    )
    added = {"words": [*scene["words"], word], "points": np.vstack([points, points[host]])}
    if "shades" in scene:
        added["shades"] = np.append(scene["shades"], scene["shades"][host])
    return scene | added | {"selected": len(points), "notes": [*scene.get("notes", []), note]}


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
        self.shades = np.asarray(scene.get("shades", np.zeros(path.shape[1], int)))
        self.palette = list(map(_colour, scene["palette"])) if "shades" in scene else [POINT]
        self.is_visible = view.holds(path[-1])
        if view.shades:
            self.is_visible &= np.isin(self.shades, view.shades)
        self.visible = np.flatnonzero(self.is_visible)
        self.is_lit = np.zeros(len(self.shades), bool)
        self.is_lit[np.asarray(view.matches or scene.get("highlighted", ()), int)] = True
        if not len(self.visible):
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
        scene, lit = self.scene, self.visible[self.is_lit[self.visible]]
        groups = [
            ([scene.get("selected")], SELECTED),
            (scene.get("followed", []), MATCH),
            (scene.get("neighbours", []), NEIGHBOUR),
            (scene.get("strangers", []), STRANGER),
            (lit.tolist() if len(lit) <= MAX_FULLY_LABELLED else [], MATCH),
        ]
        marked: dict[int, str] = {}
        for words, colour in groups:
            marked |= {i: colour for i in words if i is not None and self.is_visible[i] and i not in marked}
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
        lit, alpha = self.visible[self.is_lit[self.visible]], 0.9 if count <= MAX_FULLY_LABELLED else 0.5
        self._points(self.visible, self.palette, diameter, alpha / 2.5 if len(lit) else alpha)
        if len(lit):
            own = self.palette if self.scene.get("legend") else [MATCH] * len(self.palette)
            self._points(lit, own, diameter, 0.9)
        elif count > CROWD and self.scene.get("legend"):  # a small group would be lost in the crowd
            is_small = np.bincount(self.shades)[self.shades[self.visible]] <= min(
                1500, len(self.shades) / 100
            )
            self._points(self.visible[is_small], self.palette, 2.2, 0.9)
        # A marked dot keeps the colour that the legend explains, inside a ring of its mark's.
        for i, colour in reversed(list(self.marked.items())[:MAX_TRIED]):
            inside = self.palette[self.shades[i]] if "shades" in self.scene else colour
            size = 7 if colour == SELECTED else 5
            self.axes.plot(*self.dots[i], "o", ms=size, mfc=inside, mec=colour, mew=0.9, zorder=4)

    def _points(self, ids: np.ndarray, palette: list[str], diameter: float, alpha: float) -> None:
        if len(ids) > CROWD:
            self._density(ids, palette, min(2 * alpha, 1))
            return
        # The largest group first, so that it hides no other.
        sizes = np.bincount(self.shades[ids])
        for shade in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]:
            style: dict[str, Any] = {"color": palette[shade], "ms": diameter, "mew": 0, "alpha": alpha}
            dots = self.dots[ids[self.shades[ids] == shade]]
            self.axes.plot(*dots.T, "o", rasterized=len(self.visible) > MAX_VECTOR_DOTS, **style)

    def _density(self, ids: np.ndarray, palette: list[str], alpha: float) -> None:
        """As in viewer/density.js: a cell has the colour of a point drawn by lot, stronger for more."""
        ids = np.random.default_rng(0).permutation(ids)
        columns, rows = (np.array([WIDTH - 2 * EDGE, self.height]) / DENSITY_CELL + 1).astype(int)
        cells = (self.dots[ids] / DENSITY_CELL).astype(int) @ [1, columns]
        counts, picture = np.bincount(cells, minlength=rows * columns), np.zeros((rows * columns, 4), "f4")
        level = (np.log(counts[cells]) / np.log(7 * len(ids) / np.count_nonzero(counts))).clip(0, 1)
        colours = to_rgba_array(palette)[self.shades[ids]] * (1 - 0.35 * level[:, None] ** 3)
        colours[:, 3] = alpha * (0.45 + 0.8 * level).clip(0, 1)
        picture[cells] = colours
        extent = (0, columns * DENSITY_CELL, rows * DENSITY_CELL, 0)
        image = (255 * picture).astype(np.uint8).reshape(rows, columns, 4)
        self.axes.imshow(image, extent=extent, aspect="auto", interpolation="none")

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
        sheet = LabelPlacer(WIDTH - 2 * EDGE, self.height, 12 if len(self.visible) > CROWD else 3.5)
        sheet.keep_clear(self.dots[self.visible if few else list(self.marked)[:MAX_FULLY_LABELLED]], 2.5)
        placed, minor = [], set(self.scene.get("minor", ()))
        first = sorted(self.visible[: MAX_TRIED + len(minor)].tolist(), key=minor.__contains__)
        lit = self.visible[self.is_lit[self.visible]][: MAX_TRIED // 10].tolist()
        by_merit = dict.fromkeys([*self.marked, *lit, *first])
        for order, i in enumerate(list(by_merit)[:MAX_TRIED]):
            if order == len(self.marked):
                self._name_regions(sheet)
            word, bold = _label(self.scene["words"][i]), i in self.marked
            find = sheet.place_anywhere if few or (bold and order < 40) else sheet.offer
            if word and (place := find(self.dots[i], width_of(word, size, bold), 1.2 * size)):
                self._place(word, self.dots[i], place, size, self.marked.get(i, INK))
                placed.append(i)
        if not few:  # among so many, a ring shows which dot a label names
            self.axes.plot(*self.dots[placed].T, "o", ms=2.8, mfc="none", mec=INK, mew=0.35)
        return len(placed)

    def _name_regions(self, sheet: LabelPlacer) -> None:
        for name, middle in self.view.regions(self.scene):
            text = _label(name)
            if self.is_visible[middle] and (
                at := sheet.centre(self.dots[middle], width_of(text, 9, True), 11)
            ):
                self._write(at.left + at.width / 2, at.top + at.height / 2, text, 9, REGION, True, "center")
                self.has_names = True
                if len(self.visible) > MAX_VECTOR_DOTS:
                    self._clear_behind(at)

    def _place(self, word: str, dot: np.ndarray, place: LabelBox, size: float, colour: str) -> None:
        """It is anchored at the end by its dot, so it stays there in a narrower font."""
        side = round(place.side)
        x, anchor = place.left + place.width * (1 - side) / 2, ("right", "center", "left")[side + 1]
        self._write(x, place.top + place.height / 2, word, size, colour, colour != INK, anchor)
        if place.leader:
            self._strokes([np.array([dot, place.leader])], "#999999" if colour == INK else colour, 0.3)
        if colour != INK or len(self.visible) > MAX_VECTOR_DOTS:  # dots and links crowd around it
            self._clear_behind(place)

    def _clear_behind(self, place: LabelBox) -> None:
        box = (place.left, place.top), place.width, place.height
        self.axes.add_patch(Rectangle(*box, color="white", alpha=0.75, lw=0, zorder=3.5))

    def _keys(self) -> list[Key]:
        scene = self.scene
        kept = {self.palette[shade] for shade in self.view.shades}
        keys = [(_colour(colour), "o", text) for colour, text in scene.get("legend", [])]
        keys = [key for key in keys if not kept or key[0] in kept]
        if scene.get("selected") is not None:
            word = _label(scene["words"][scene["selected"]])
            if scene.get("neighbours"):
                keys.append((NEIGHBOUR, "-", msg("nearest to “{word}” by cosine", word=word)))
            if scene.get("strangers"):
                keys.append((STRANGER, "--", msg("near “{word}” only on the map", word=word)))
        if scene.get("followed") and len(self.path) > 1:
            keys.append((FAINT, "-", msg("a word's path so far")))
        if self.is_lit[self.visible].any() and (MATCH in self.marked.values() or not scene.get("legend")):
            keys.append((MATCH, "o", msg("found by the search") if self.view.matches else msg("selected")))
        return keys

    def _legend(self, top: float) -> float:
        """In rows. Returns where they end."""
        x, keys = 0.0, self._keys()
        for line in self._lines(self.scene.get("legendTitle", ""), 7.5, True):
            self._write(0, top + 5.5, line, 7.5, INK, True)
            top += 11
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
        if visible > CROWD:
            notes.append(msg("Where points crowd, stronger colour means higher density."))
        if self.is_lit[self.visible].any():
            notes.append(msg("Points that were not selected or found are paler."))
        guests = "guest" in scene and bool(self.is_visible[-1])
        total, visible, labelled = (
            len(scene["words"]) - ("guest" in scene),
            visible - guests,
            labelled - guests,
        )
        counts = {"visible": visible, "total": total, "labelled": labelled}
        if is_of_documents(scene):
            notes.append(
                msg("Documents in view: {visible:,} of {total:,}. Labelled: {labelled:,}.", **counts)
            )
        elif visible < total:
            notes.append(msg("Words in view: {visible:,} of {total:,}. Labelled: {labelled:,}.", **counts))
        elif labelled < visible:
            notes.append(msg("Words labelled: {labelled:,} of {total:,}.", labelled=labelled, total=visible))
        return notes
