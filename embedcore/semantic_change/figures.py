"""A contrast and a trend as figures for print. Importing it loads matplotlib."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from embedcore.maps.labels import printable, wrapped
from embedcore.maps.paper_result import Shown
from embedcore.messages import msg
from embedcore.semantic_change.permutation import SIGNIFICANCE_LEVEL

if TYPE_CHECKING:
    import pandas as pd

WIDTH, MAX_WORDS, MAX_LETTERS, MAX_TICKS = 6.5, 25, 32, 16  # inches, and counts
# Okabe and Ito's, which colour-blind readers can tell apart. Markers differ too, for print in grey.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MARKERS = "osD^vPX"


def _short(text: str) -> str:
    return printable(text if len(text) <= MAX_LETTERS else text[: MAX_LETTERS - 1] + "…")


def _frame(title: str, height: float) -> tuple[Figure, Axes]:
    figure = Figure((WIDTH, height), layout="constrained")
    figure.suptitle("\n".join(wrapped(printable(title), 10, 68 * WIDTH)), size=10)
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8.5)
    return figure, axes


def contrast_figure(details: "pd.DataFrame", title: str, shown: Shown) -> Figure:
    """The most shifted words, each beside its own null distribution."""
    top = details.head(MAX_WORDS)
    figure, axes = _frame(title, 1.7 + 0.21 * len(top))
    rows, is_found = np.arange(len(top)), (top.q < SIGNIFICANCE_LEVEL).to_numpy()
    null = shown(msg("Null distribution, 5th to 95th percentile"))
    axes.hlines(rows, top.chance_5, top.chance_95, "#c4c9d1", lw=6, label=null)
    for own, label, face in ((is_found, "q < 0.05", COLOURS[0]), (~is_found, "q ≥ 0.05", "white")):
        axes.plot(top.distance[own], rows[own], "o", color=COLOURS[0], mfc=face, ms=5.5, label=label)
    axes.set_yticks(rows, list(map(_short, top.index)))
    axes.set(ylim=(len(top) - 0.4, -0.6), xlim=(0, None))
    axes.set_xlabel(shown(msg("Distance between the word's mean uses on the two sides")), size=9)
    figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize=8.5)
    return figure


def trend_figure(
    lines: "dict[str, pd.DataFrame]",
    places: Sequence[float],
    is_ordered: bool,
    texts: Sequence[str],
    shown: Shown,
) -> Figure:
    """`lines` has each line's rows of the table, and `texts` the title and the two axes' names."""
    title, x_name, y_name = (printable(shown(text)) for text in texts)
    figure, axes = _frame(title, 4)
    x = np.array(places, float)
    gap = np.diff(x).min() if len(x) > 1 else 1
    handles = []
    for i, rows in enumerate(lines.values()):
        own, colour = (
            x + gap * min(0.1, 0.6 / len(lines)) * (i - (len(lines) - 1) / 2),
            COLOURS[i % len(COLOURS)],
        )
        marker, is_bare = MARKERS[i % len(MARKERS)], rows.low.isna().to_numpy()
        axes.vlines(own, rows.low, rows.high, colour, lw=1)
        handles += axes.plot(
            own, rows.closeness, marker=marker, color=colour, ms=5, ls="-" if is_ordered else ""
        )
        axes.plot(own[is_bare], rows.closeness[is_bare], marker, color=colour, mfc="white", ms=5)
        if len(x) <= MAX_TICKS:
            for place, uses, value in zip(own, rows.uses, rows.closeness, strict=True):
                if uses:
                    axes.annotate(
                        f"{uses:,}",
                        (place, value),
                        (4, 4),
                        textcoords="offset points",
                        color=colour,
                        size=6.5,
                    )
        axes.plot(
            own[rows.uses == 0],
            [0.03] * (rows.uses == 0).sum(),
            "x",
            color=colour,
            ms=5,
            transform=axes.get_xaxis_transform(),
        )
    step, periods = -(-len(x) // MAX_TICKS), next(iter(lines.values())).period
    names = [_short(shown(period)) for period in periods.iloc[::step]]
    is_tight = sum(map(len, names)) > 65
    axes.set_xticks(x[::step], names, rotation=35 * is_tight, ha="right" if is_tight else "center")
    axes.margins(y=0.1)
    axes.set_xlim(x[0] - gap / 2, x[-1] + gap / 2)
    key = msg("Bars: 95% intervals. Numbers: uses. Open points: too few units for an interval. ×: no uses.")
    axes.set_xlabel(f"{x_name}\n{shown(key)}", size=8)
    axes.set_ylabel(_short(y_name), size=9)
    names = [_short(shown(name)) for name in lines]
    figure.legend(
        handles, names, loc="outside lower center", ncols=min(len(names), 3), frameon=False, fontsize=8.5
    )
    return figure
