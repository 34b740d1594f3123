"""A sense's hypernyms and hyponyms, drawn as a tree."""

from collections.abc import Sequence

from embedui.figures.colours import CENTRE, NEUTRAL
from embedui.figures.plane import text_width
from embedui.frame.language import tr
from embedui.frame.literal import escape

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
        '<div class="wv-scroll" style="max-height:32rem"><svg class="wv-drawing" role="img" '
        f"{box}>{''.join(shapes)}</svg></div>"
    )
