"""The Contrast page's charts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go

from embedcore.semantic_change.detection import running_median
from embedcore.semantic_change.limitations import SIGNIFICANCE_LEVEL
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


def shift_by_frequency(details: "pd.DataFrame", shown: "pd.DataFrame") -> go.Figure:
    """The null band and the median line come from all the words, and the points from `shown`."""
    counts = rarer_counts(details)
    floor = running_median((details.chance_5 - details.chance_95).to_numpy(), counts, BAND_WORDS)
    order = np.argsort(counts, kind="stable")
    steps = np.geomspace(counts.min(), counts.max(), BAND_POINTS).round()
    at = order[np.unique(np.searchsorted(counts[order], steps))]
    traces = [
        go.Scatter(
            x=np.r_[counts[at], counts[at][::-1]],
            y=np.r_[floor[at], np.zeros(len(at))],
            name=escape(tr("chance (90%)")),
            mode="none",
            fill="toself",
            fillcolor=FAINT,
            hoverinfo="skip",
        )
    ]
    for name, colour, own in (
        ("q ≥ 0.05", NEUTRAL, shown[shown.q >= SIGNIFICANCE_LEVEL]),
        ("q < 0.05", CENTRE, shown[shown.q < SIGNIFICANCE_LEVEL]),
    ):
        traces.append(
            go.Scatter(
                x=rarer_counts(own),
                y=own["shift"],
                name=escape(name),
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
            name=escape(tr("typical word")),
            mode="lines",
            line=line,
            hoverinfo="skip",
        )
    )
    figure = charts.figure(
        traces,
        tr("uses on the side where it is rarer"),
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


def null_histogram(distance: float, by_chance: np.ndarray, top: float) -> go.Figure:
    """The null distribution on the scale of the shift, where `top`, its 95th percentile, is 0."""
    counts, edges = np.histogram(by_chance - top, 24)
    if np.ptp(by_chance) < 1e-4:  # every permutation gave the same distance
        counts, edges = np.array([len(by_chance)]), by_chance[0] - top + np.array([-0.005, 0.005])
    bars = go.Bar(
        x=(edges[:-1] + edges[1:]) / 2,
        y=counts,
        width=np.diff(edges),
        name=escape(tr("by chance")),
        marker_color=NEUTRAL,
    )
    line = go.Scatter(
        x=[distance - top] * 2,
        y=[0, counts.max()],
        name=escape(tr("the real split")),
        mode="lines",
        line={"color": CENTRE, "width": 3},
    )
    low, high = min(edges[0], distance - top), max(edges[-1], distance - top)
    span = [low - (high - low) / 20, high + (high - low) / 20]
    return charts.figure([bars, line], tr("shift"), tr("deals"), 330, xaxis_zeroline=True, xaxis_range=span)


def trend_lines(
    trend: Trend, groups: Sequence[str], targets: Sequence[str], x: str, y: str, is_ordered: bool
) -> go.Figure:
    traces = []
    for i, name in enumerate(targets):
        values = trend.values[:, i]
        errors = {
            "array": trend.high[:, i] - values,
            "arrayminus": values - trend.low[:, i],
            "thickness": 1.5,
        }
        traces.append(
            go.Scatter(
                x=np.arange(len(groups)) + 0.07 * (i - (len(targets) - 1) / 2),
                y=values,
                name=escape(name),
                mode="lines+markers" if is_ordered else "markers",
                marker={
                    "color": SERIES[i],
                    "size": 9,
                    "symbol": np.where(np.isnan(trend.low[:, i]), "circle-open", "circle"),
                },
                error_y=errors,
                hovertemplate="%{y:.3f}",
            )
        )
    ticks = [escape(group if len(group) <= 24 else f"…{group[-23:]}") for group in groups]
    axis = {
        "tickvals": list(range(len(groups))),
        "ticktext": ticks,
        "range": [-0.5, len(groups) - 0.5],
        "zeroline": False,
    }
    return charts.figure(traces, x, y, 340, xaxis=axis, showlegend=True)
