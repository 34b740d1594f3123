"""Trees as SVG: a Huffman tree with the path to one word, and a WordNet sense's hypernyms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.counts.huffman import Tree
from embedcore.messages import msg
from embedui.figures.colours import CENTRE, NEUTRAL
from embedui.figures.numbers import fixed, number
from embedui.figures.plane import fitted_size, text_width
from embedui.frame.escaping import escape
from embedui.frame.language import tr

WIDTH, HEIGHT, TOP, FONT = 590, 380, 24, 14
MOST_ROWS, LEAST_ROW, MOST_ROW = 14, 19, 34
ROOT, BRANCHES, NAMES, COUNTS, PROBABILITIES = 16, 272, 298, 496, 586  # where each column starts or ends
MAX_LETTERS = 40  # a long word is set smaller, and beyond this it could not be read
LABELLED_STEP = 44  # a shorter branch has no room for a number


def node_name(node: int) -> str:
    return f"n{node + 1}"


def _opened(tree: Tree, path: Sequence[int]) -> set[int]:
    """The path's nodes, then the heaviest others while there are rows to spare."""
    opened = set(path)
    for node in range(min(len(tree.children), MOST_ROWS)):
        if len(opened) + 1 < MOST_ROWS:
            opened.add(node)
    return opened


@dataclass(frozen=True, eq=False)
class HuffmanDrawing:
    """A subtree that does not fit is collapsed to one row, with the sum of its words' numbers."""

    tree: Tree
    words: Sequence[str]
    counts: np.ndarray
    target: int
    colour: str
    probabilities: np.ndarray | None = None  # of every word
    turns: np.ndarray | None = None  # the probability of each branch on the path
    pick: Callable[[int], str] | None = None

    def svg(self) -> str:
        tree = self.tree
        path = tree.nodes[self.target, : tree.lengths[self.target]].tolist()
        opened = _opened(tree, path)
        row = min(max((HEIGHT - TOP) / (len(opened) + 1), LEAST_ROW), MOST_ROW)
        depths = {0: 0}
        ends: list[int] = []
        heights: dict[int, float] = {}

        def place(node: int) -> None:
            if node not in opened:
                heights[node] = TOP + (len(ends) + 0.5) * row
                ends.append(node)
                return
            children = tree.children[node].tolist()
            for child in children:
                depths[child] = depths[node] + 1
                place(child)
            heights[node] = sum(heights[child] for child in children) / 2

        place(0)
        step = min(BRANCHES / max(depths.values()), 80)
        at = {node: (ROOT + depths[node] * step, heights[node]) for node in heights}
        way = [*path, ~self.target]
        shapes = [
            self._branch(at[node], at[child], child in way)
            for node in sorted(opened)
            for child in tree.children[node].tolist()
        ]
        shapes += [self._node(node, at[node], node in way, step >= LABELLED_STEP) for node in sorted(opened)]
        if step >= LABELLED_STEP:
            shapes += [self._turn(depth, at[child]) for depth, child in enumerate(way[1:])]
        shapes += self._rows({node: at[node] for node in ends}, TOP + (len(ends) + 0.5) * row)
        height = TOP + (len(ends) + 1) * row
        box = f'viewBox="0 0 {WIDTH} {height:.0f}" font-size="{FONT}" style="max-height:{height / 15:.1f}rem"'
        return f'<svg class="wv-drawing" {box}>{"".join(shapes)}</svg>'

    def _branch(self, start: tuple[float, float], end: tuple[float, float], is_taken: bool) -> str:
        stroke = f'stroke="{self.colour}" stroke-width="3"' if is_taken else f'stroke="{NEUTRAL}"'
        return f'<path d="M{start[0]:.1f} {start[1]:.1f}V{end[1]:.1f}H{end[0]:.1f}" fill="none" {stroke}/>'

    def _node(self, node: int, at: tuple[float, float], is_passed: bool, is_named: bool) -> str:
        colour, name = self.colour if is_passed else NEUTRAL, node_name(node)
        dot = (
            f'<circle cx="{at[0]:.1f}" cy="{at[1]:.1f}" r="4" fill="{colour}"><title>{name}</title></circle>'
        )
        return dot + _text(at[0] + 7, at[1], name, f'font-size="12" style="fill:{colour}"') * is_named

    def _turn(self, depth: int, end: tuple[float, float]) -> str:
        is_upper = self.tree.signs[self.target, depth] > 0
        label = ("+" if is_upper else "−") if self.turns is None else number(self.turns[depth])
        style = f'text-anchor="end" font-size="13" font-weight="600" style="fill:{self.colour}"'
        return _text(end[0] - 7, end[1] + (-11 if is_upper else 11), label, style)

    def _rows(self, ends: dict[int, tuple[float, float]], foot: float) -> list[str]:
        """Each end's name, count and probability, under headings and over their sums."""
        columns: dict[int, tuple[str, np.ndarray]] = {COUNTS: (msg("count"), self.counts)}
        if self.probabilities is not None:
            columns[PROBABILITIES] = (msg("probability"), self.probabilities)
        shapes = [_text(NAMES, foot, msg("sum"), 'font-weight="600"')]
        shapes.append(f'<path d="M{NAMES} {foot - 11:.1f}H{max(columns)}" stroke="#8887"/>')
        styles = {}
        for node, (x, y) in ends.items():
            is_target = node == ~self.target
            styles[node] = f'font-weight="700" style="fill:{self.colour}"' * is_target
            shapes.append(
                f'<path d="M{x + 3:.1f} {y:.1f}H{NAMES - 5}" stroke="#8886" stroke-dasharray="2 3"/>'
            )
            shapes.append(self._name(node, y, styles[node]))
        for x, (heading, values) in columns.items():
            under = self.tree.through(values)
            shapes.append(_text(x, 10, heading, 'text-anchor="end" font-weight="600"'))
            shapes.append(_text(x, foot, _written(values.sum(), x), 'text-anchor="end" font-weight="600"'))
            for node, (_, y) in ends.items():
                value = under[node] if node >= 0 else values[~node]
                shapes.append(_text(x, y, _written(value, x), f'text-anchor="end" {styles[node]}'))
        return shapes

    def _name(self, node: int, y: float, style: str) -> str:
        """A collapsed subtree is named after its most frequent word."""
        is_under = ((self.tree.nodes == node) & (self.tree.signs != 0)).any(axis=1)
        first, *others = np.flatnonzero(is_under).tolist() if node >= 0 else [~node]
        more = f" + {len(others):,}" if others else ""
        style += ' font-style="italic" opacity=".75"' * bool(others)
        style += f' data-pick="{escape(self.pick(first))}"' if self.pick else ""
        word = self.words[first]
        name = word[:MAX_LETTERS] + "…" * (len(word) > MAX_LETTERS) + more
        room = COUNTS - NAMES - text_width(f" {self.counts.sum():,}")
        return _text(NAMES, y, name, f'font-size="{fitted_size(name, room):.1f}" {style}')


def _written(value: float, column: int) -> str:
    return number(value, 4) if column == PROBABILITIES else fixed(value, 0)


def _text(x: float, y: float, text: str, style: str) -> str:
    return f'<text x="{x:.1f}" y="{y + 4.5:.1f}" {style}>{escape(text)}</text>'


ROW, INDENT, MAX_KINDS = 23, 15, 4


def hypernym_tree(paths: Sequence[Sequence[str]], kinds: Sequence[str]) -> str:
    """Every path runs from a root to the same sense; paths share their common start. Names can be clicked."""
    rows: list[tuple[str, int, int | None]] = []  # name, depth, and the parent's row
    seen: dict[tuple[str, ...], int] = {}
    for path in paths:
        for depth, name in enumerate(path):
            if tuple(path[: depth + 1]) not in seen:
                seen[tuple(path[: depth + 1])] = len(rows)
                rows.append((name, depth, seen.get(tuple(path[:depth]))))
    sense, last, depth = paths[0][-1], len(rows) - 1, rows[-1][1] + 1
    rows += [(name, depth, last) for name in kinds[:MAX_KINDS]]
    rows += [("… " + tr("and {more} more", more=len(kinds) - MAX_KINDS), depth, last)] * (
        len(kinds) > MAX_KINDS
    )
    shapes: list[str] = []
    width = 300.0
    for i, (name, depth, parent) in enumerate(rows):
        x, y, label = 8 + depth * INDENT, (i + 0.5) * ROW, name.rsplit(".", 2)[0].replace("_", " ")
        if parent is not None:
            shapes.insert(
                0, f'<path d="M{x - INDENT} {(parent + 0.5) * ROW}V{y}H{x}" fill="none" stroke="{NEUTRAL}"/>'
            )
        style = f' font-weight="700" style="fill:{CENTRE}"' if name == sense else ""
        click = f' data-pick="{escape(name)}"' * (not name.startswith("…"))
        shapes.append(f'<circle cx="{x}" cy="{y}" r="3.5" fill="{CENTRE if name == sense else NEUTRAL}"/>')
        shapes.append(f'<text x="{x + 9}" y="{y + 5}" font-size="15"{style}{click}>{escape(label)}</text>')
        width = max(width, x + 16 + text_width(label, 15))
    box = f'viewBox="0 0 {width:.0f} {len(rows) * ROW}" style="max-width:{width / 15:.1f}rem;margin:0"'
    return (
        '<div class="wv-scroll" style="max-height:32rem"><svg class="wv-drawing" '
        f"{box}>{''.join(shapes)}</svg></div>"
    )
