"""A word's uses as points, and their groups' typical sentences."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from embedcore.context.clustering import MAX_CLUSTERS, SenseClusters
from embedcore.context.occurrences import Use
from embedcore.messages import msg, msg_n
from embedui.figures.colours import NEUTRAL, SERIES
from embedui.figures.tables import hint_line
from embedui.frame import components
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import escape
from embedui.frame.language import shown
from embedui.queries import wordnet
from embedui.widgets import figure_menu, markup

SCRIPT = markup.FIGURE_SCRIPT + Path(__file__).with_name("scatter.js").read_text("utf-8")
WIDTH, HEIGHT, MARGIN = 600, 330, 16
SNIPPET_CHARS = 70
STAR = "M0-13 3.5-4.5 12.5-4 5.5 2 8 11 0 6-8 11-5.5 2-12.5-4-3.5-4.5Z"


@dataclass(frozen=True)
class Colouring:
    of_use: list[str]
    hints: list[str]
    legend: dict[str, str]
    names: dict[int, str]  # of each coloured use's cluster or sense
    listing: str  # markup: each colour, with its sentences


def _marked(use: Use, colour: str) -> str:
    before, after = (short := use.shortened(SNIPPET_CHARS)).around
    word = f'<b style="color:{colour}">{escape(short.word)}</b>'
    return f'<div class="wv-example" dir="auto">{escape(before)}{word}{escape(after)}</div>'


def _listing(uses: Sequence[Use], parts: Sequence[tuple[str, list[int]]]) -> str:
    each = max(8 // len(parts), 2)
    blocks = (
        f'<div class="wv-group" style="border-color:{colour}"><b>{escape(name)}</b>'
        f"{''.join(_marked(uses[i], colour) for i in own[:each])}</div>"
        for colour, (name, own) in zip(SERIES, parts, strict=False)
    )
    return f'<div class="wv-scroll wv-groups">{"".join(blocks)}</div>'


def _group_name(groups: SenseClusters, number: int) -> str:
    size, words = len(groups.typical[number]), groups.words[number]
    name = msg_n("Cluster {number}: {count} use", "Cluster {number}: {count} uses", size, number=number + 1)
    return msg("{group}, often with {words}", group=name, words=words) if words else name


def colouring(uses: Sequence[Use], groups: SenseClusters, word: str, by: str) -> Colouring:
    senses = [sense for sense, _ in Counter(use.sense for use in uses if use.sense).most_common(MAX_CLUSTERS)]
    meanings = (
        {sense.name: sense.definition for sense in await_result(wordnet.look_up_senses(word))}
        if senses
        else {}
    )
    if by == "senses" and senses:
        parts = [
            (meanings[sense], [i for i, use in enumerate(uses) if use.sense == sense]) for sense in senses
        ]
        names = [meaning for meaning, _ in parts]
    else:
        parts = [(_group_name(groups, number), own) for number, own in enumerate(groups.typical)]
        names = [msg("Cluster {number}", number=number + 1) for number in range(len(parts))]
    colours = {i: colour for colour, (_, own) in zip(SERIES, parts, strict=False) for i in own}
    sources = (
        msg("WordNet's sense: {meaning}", meaning=meanings[use.sense]) if use.sense else use.source
        for use in uses
    )
    return Colouring(
        [colours.get(i, NEUTRAL) for i in range(len(uses))],
        [
            f"{use.shortened(100).sentence} [{shown(source)}]"
            for use, source in zip(uses, sources, strict=True)
        ],
        {colour: name for colour, (name, _) in zip(SERIES, parts, strict=False)},
        {i: name for name, (_, own) in zip(names, parts, strict=True) for i in own},
        _listing(uses, parts),
    )


def _dots(pixels: np.ndarray, uses: Sequence[Use], colours: Colouring, radius: float) -> str:
    dots = []
    for i in sorted(range(len(uses)), key=lambda i: bool(uses[i].sense)):  # the labelled lie on top
        ring = ' stroke="currentColor" stroke-width="1.5"' * bool(uses[i].sense)
        dots.append(
            f'<g data-use="{i}" transform="translate({pixels[i, 0]:.1f} {pixels[i, 1]:.1f})">'
            f'<circle r="{radius}" fill="{colours.of_use[i]}" fill-opacity="0.8"{ring} '
            f'data-hint="{escape(colours.hints[i])}"/></g>'
        )
    return "".join(dots)


def draw(
    steps: np.ndarray,
    step: int,
    uses: Sequence[Use],
    colours: Colouring,
    title: str,
    typed: Sequence[Use] = (),
) -> None:
    """Draws `steps[step]`, of (layers, points, 2), on axes that fit every layer. Typed uses are last."""
    low, high = steps.min(axis=(0, 1)), steps.max(axis=(0, 1))
    scale = ((np.array([WIDTH, HEIGHT]) - 2 * MARGIN) / np.maximum(high - low, 1e-3)).min()
    pixels = (steps[step] - (low + high) / 2) * scale + np.array([WIDTH, HEIGHT]) / 2
    marks = _dots(pixels, uses, colours, 5 if len(uses) < 150 else 4)
    for number, (use, (x, y)) in enumerate(zip(typed, pixels[len(uses) :], strict=True), 1):
        label = f'<text x="13" y="-6" font-size="15" fill="currentColor">{number}</text>' * (len(typed) > 1)
        marks += (
            f'<g data-use="typed{number}" transform="translate({x:.1f} {y:.1f})">{label}'
            f'<path d="{STAR}" fill="currentColor" data-hint="{escape(use.shortened(100).sentence)}"/></g>'
        )
    frame = f'<rect width="{WIDTH}" height="{HEIGHT}" rx="6" fill="#88888812"/>'
    svg = (
        f'<svg class="wv-drawing wv-uses" viewBox="0 0 {WIDTH} {HEIGHT}" '
        f'aria-label="{escape(title)}">{frame}{marks}</svg>'
    )
    hint = (
        msg(
            "Each point is one use of the word: hover for its sentence. Ringed points have a sense "
            "label from WordNet."
        )
        if any(use.sense for use in uses)
        else msg("Each point is one use of the word: hover for its sentence.")
    )
    data = {
        "name": "uses",
        "html": svg + hint_line(hint),
        "figure": figure_menu.register("uses", title, legend=colours.legend),
    }
    components.mount("uses", SCRIPT, key="uses", data=data)
