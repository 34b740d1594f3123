"""The Contrast page's charts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go

from embedcore.messages import Message, msg
from embedcore.semantic_change.closeness import Direction
from embedcore.semantic_change.permutation import SIGNIFICANCE_LEVEL
from embedcore.semantic_change.result import running_median
from embedcore.semantic_change.senses import SenseMap
from embedcore.semantic_change.trends import Trend
from embedui.figures import charts
from embedui.figures.colours import CENTRE, NEUTRAL, OUTSIDE, SERIES
from embedui.frame.escaping import escape
from embedui.frame.language import tr

if TYPE_CHECKING:
    import pandas as pd

MAX_POINTS, MAX_LABELS, BAND_POINTS, BAND_WORDS = 3000, 10, 40, 15
# A label's character width and line height, as fractions of the plot.
LETTER, LINE = 0.02, 0.06
TICKS = [step * 10**power for power in range(8) for step in (1, 3)]
MAX_LISTED, MAX_TICKS, MAX_COUNTED, HOVER_CHARACTERS = 30, 16, 60, 35
FAINT = "rgba(125,139,161,0.28)"


def rarer_counts(frame: "pd.DataFrame") -> np.ndarray:
    return frame[["count_first", "count_second"]].to_numpy().min(axis=1)


def subsample(frame: "pd.DataFrame") -> "pd.DataFrame":
    """At most MAX_POINTS rows: the most shifted words, and an even sample of the rest."""
    if len(frame) <= MAX_POINTS:
        return frame
    half = MAX_POINTS // 2
    return frame.iloc[np.r_[:half, np.linspace(half, len(frame) - 1, half).astype(int)]]


def _labelled(words: Sequence[str], x: np.ndarray, y: np.ndarray) -> list[int]:
    """Indices of the first points whose labels do not overlap. x and y are fractions of the plot."""
    chosen: list[int] = []
    widths = [LETTER * (len(word) + len(word.encode()) // 3 * (not word.isascii())) for word in words]
    for i in range(min(len(words), 3 * MAX_LABELS)):
        if all(abs(y[i] - y[j]) > LINE or abs(x[i] - x[j]) > (widths[i] + widths[j]) / 2 for j in chosen):
            chosen.append(i)
    return chosen[:MAX_LABELS]


def _by_significance(frame: "pd.DataFrame") -> "list[tuple[str, str, pd.DataFrame]]":
    is_found = frame.q < SIGNIFICANCE_LEVEL
    return [(escape("q ≥ 0.05"), NEUTRAL, frame[~is_found]), (escape("q < 0.05"), CENTRE, frame[is_found])]


def _null_range(details: "pd.DataFrame") -> np.ndarray:
    """(2, words): the 5th and 95th percentiles, on the scale of the shift."""
    return details[["chance_5", "chance_95"]].to_numpy().T - details.baseline.to_numpy()


def shift_by_frequency(details: "pd.DataFrame", shown: "pd.DataFrame") -> go.Figure:
    """The null band and the median line come from all the words, and the points from `shown`."""
    counts = rarer_counts(details)
    floor, ceiling = (running_median(end, counts, BAND_WORDS) for end in _null_range(details))
    order = np.argsort(counts, kind="stable")
    steps = np.geomspace(counts.min(), counts.max(), BAND_POINTS).round()
    at = order[np.unique(np.searchsorted(counts[order], steps))]
    traces = [
        go.Scatter(
            x=np.r_[counts[at], counts[at][::-1]],
            y=np.r_[floor[at], ceiling[at][::-1]],
            name=escape(tr("middle 90% of the null distribution")),
            mode="none",
            fill="toself",
            fillcolor=FAINT,
            hoverinfo="skip",
        )
    ]
    for name, colour, own in _by_significance(shown):
        traces.append(
            go.Scatter(
                x=rarer_counts(own),
                y=own["shift"],
                name=name,
                mode="markers",
                marker={"color": colour, "size": 6 if len(shown) < 1000 else 4, "opacity": 0.75},
                text=list(map(escape, own.index)),
                hovertemplate="%{text}: %{y:.3f}<extra></extra>",
            )
        )
    typical = details.typical_shift.to_numpy()[at]
    line = {"color": OUTSIDE, "dash": "dash"}
    traces.append(
        go.Scatter(
            x=counts[at],
            y=typical,
            name=escape(tr("median of words as frequent")),
            mode="lines",
            line=line,
            hoverinfo="skip",
        )
    )
    figure = charts.figure(
        traces,
        tr("the word's count on the side where it is rarer"),
        tr("shift"),
        400,
        xaxis_type="log",
        xaxis_tickvals=TICKS,
        xaxis_tickformat=",",
    )
    if counts.max() < 30 * counts.min():
        figure.update_xaxes(tickvals=[step * 10**power for power in range(8) for step in (1, 2, 3, 5)])
    x, y = np.log10(rarer_counts(shown)), shown["shift"].to_numpy()
    height = details["shift"].max() - min(floor.min(), details["shift"].min())
    for i in _labelled(list(shown.index), x / (np.ptp(np.log10(counts)) or 1), y / (height or 1)):
        figure.add_annotation(
            x=x[i], y=y[i], text=escape(shown.index[i]), showarrow=False, yshift=11, font_size=13
        )
    return figure


def null_histogram(distance: float, by_chance: np.ndarray, baseline: float) -> go.Figure:
    """The null distribution on the scale of the shift, where the distance `baseline` is 0."""
    counts, edges = np.histogram(by_chance - baseline, 24)
    if np.ptp(by_chance) < 1e-4:  # every permutation gave the same distance
        counts, edges = np.array([len(by_chance)]), by_chance[0] - baseline + np.array([-0.005, 0.005])
    bars = go.Bar(
        x=(edges[:-1] + edges[1:]) / 2,
        y=counts,
        width=np.diff(edges),
        name=escape(tr("null distribution")),
        marker_color=NEUTRAL,
    )
    line = go.Scatter(
        x=[distance - baseline] * 2,
        y=[0, counts.max()],
        name=escape(tr("observed shift")),
        mode="lines",
        line={"color": CENTRE, "width": 3},
    )
    low, high = min(edges[0], distance - baseline), max(edges[-1], distance - baseline)
    span = [low - (high - low) / 20, high + (high - low) / 20]
    return charts.figure(
        [bars, line], tr("shift"), tr("permutations"), 330, xaxis_zeroline=True, xaxis_range=span
    )


def listed_shifts(details: "pd.DataFrame") -> go.Figure:
    """Each word of a list, beside its own null distribution."""
    top = details.head(MAX_LISTED)
    rows, (low, high) = list(range(len(top))), _null_range(top)
    name = escape(tr("middle 90% of the null distribution"))
    traces = [
        go.Bar(
            x=high - low,
            base=low,
            y=rows,
            orientation="h",
            width=0.4,
            name=name,
            marker_color=FAINT,
            hoverinfo="skip",
        )
    ]
    for name, colour, own in _by_significance(top):
        places, style = top.index.get_indexer(own.index), {"color": colour, "size": 11}
        traces.append(go.Scatter(x=own["shift"], y=places, name=name, mode="markers", marker=style))
    words = {
        "tickvals": rows,
        "ticktext": list(map(escape, top.index)),
        "autorange": "reversed",
        "zeroline": False,
    }
    return charts.figure(traces, tr("shift"), "", 150 + 26 * len(top), yaxis=words, xaxis_zeroline=True)


def sense_points(found: SenseMap, chosen: int) -> go.Figure:
    traces = []
    for sense in np.unique(found.senses).tolist():
        own = np.flatnonzero(found.senses == sense)
        symbols = np.where(found.sides[own], "x", "circle")
        traces.append(
            go.Scatter(
                x=found.points[own, 0],
                y=found.points[own, 1],
                name=escape(tr("Cluster {number}", number=sense)),
                mode="markers",
                marker={
                    "color": SERIES[sense - 1],
                    "size": np.where(own == chosen, 18, 9),
                    "symbol": symbols,
                },
                unselected={"marker": {"opacity": 0.8}},
                customdata=own[:, None].tolist(),
                text=[escape(found.uses[i].shortened(HOVER_CHARACTERS).sentence) for i in own],
                hovertemplate="%{text}<extra></extra>",
            )
        )
    return charts.figure(traces, tr("first principal component"), tr("second principal component"), 340)


def direction_interval(found: Direction) -> go.Figure:
    margin = 0 if np.isnan(found.low) else found.high - found.difference
    marker, error = (
        {"color": CENTRE, "size": 13},
        {"array": [margin], "thickness": 3, "visible": bool(margin)},
    )
    point = go.Scatter(x=[found.difference], y=[0], mode="markers", marker=marker, error_x=error)
    reach = 1.15 * max(abs(found.difference) + margin, 0.005)
    x = tr("closeness in A − closeness in B, with its 95% interval")
    figure = charts.figure([point], x, "", 200, xaxis_range=[-reach, reach], yaxis_visible=False)
    return figure.add_vline(0, line_color=NEUTRAL)


def _with_gaps(values: "pd.Series") -> list[float | None]:
    return [None if np.isnan(value) else value for value in values]


def trend_lines(trend: Trend, labels: Sequence[str], y: str) -> go.Figure:
    middles, lines, traces = trend.design.middles, trend.lines, []
    places = np.arange(len(labels)) if middles is None else middles
    gap, values = np.diff(places).min(), trend.table[["closeness", "low"]].min(axis=None)
    floor = values - 0.08 * max(trend.table[["closeness", "high"]].max(axis=None) - values, 0.01)
    for i, (name, rows) in enumerate(lines.items()):
        x, colour = (
            places + gap * min(0.12, 0.7 / len(lines)) * (i - (len(lines) - 1) / 2),
            SERIES[i % len(SERIES)],
        )
        traces.append(
            go.Scatter(
                x=x,
                y=_with_gaps(rows.closeness),
                name=escape(name if isinstance(name, Message) else msg("“{name}”", name=name)),
                mode="lines+" * (middles is not None)
                + "markers"
                + "+text" * (len(trend.table) <= MAX_COUNTED),
                marker={
                    "color": colour,
                    "size": 9,
                    "symbol": np.where(rows.low.isna(), "circle-open", "circle"),
                },
                line={"dash": "solid" if i < len(SERIES) else "dot"},
                error_y={"array": _with_gaps(rows.high - rows.closeness), "thickness": 1.5},
                text=[f"{uses:,}" for uses in rows.uses],
                textposition="top right" if 2 * i >= len(lines) - 1 else "top left",
                textfont={"size": 11},
                hovertemplate="%{y:.3f} (n = %{text})",  # not translated
            )
        )
        if len(empty := x[rows.uses == 0]):
            cross = {"color": colour, "symbol": "x", "size": 8}
            traces.append(
                go.Scatter(
                    x=empty,
                    y=[floor] * len(empty),
                    mode="markers",
                    marker=cross,
                    showlegend=False,
                    hoverinfo="skip",
                )
            )
    step = -(-len(labels) // MAX_TICKS)
    axis = {
        "tickvals": places[::step],
        "ticktext": list(map(escape, labels[::step])),
        "range": [places[0] - gap / 2, places[-1] + gap / 2],
        "zeroline": False,
    }
    return charts.figure(traces, trend.design.by, y, 340, xaxis=axis, showlegend=True)
