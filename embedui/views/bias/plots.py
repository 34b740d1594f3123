"""The Bias page's charts."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from embedcore.bias.association import ASSOCIATION_AXIS, TARGET_LISTS, Weat
from embedcore.bias.frequency import FrequencyCheck
from embedcore.bias.remainder import MAP_AXES, RemainingBias, Separation, side_name
from embedui.figures import charts
from embedui.figures.colours import CENTRE, NEGATIVE, NEUTRAL, OUTSIDE
from embedui.frame.escaping import escape
from embedui.frame.language import tr

MAX_POINTS = 2000


def associations(result: Weat) -> go.Figure:
    order, words = result.drawn, result.sets.targets
    figure = charts.bars(
        [words[i] for i in order], result.associations[order], "", ASSOCIATION_AXIS, 330, margin_t=5
    )
    figure.update_xaxes(
        dtick=1, tickfont_size=13 if len(order) <= 30 else 10, tickangle=-45 if len(order) <= 30 else -90
    )
    return figure.update_traces(marker_color=[CENTRE if i < result.sets.sizes[0] else OUTSIDE for i in order])


def null_distributions(result: Weat) -> go.Figure:
    tests = {NEUTRAL: result.by_targets, NEGATIVE: result.by_attributes}
    edges = np.histogram_bin_edges(np.concatenate([test.null for test in tests.values()]), 40)
    figure = charts.figure(
        [], tr("difference between X and Y"), tr("share of permutations"), 190, bargap=0.05, margin_t=5
    )
    for colour, test in tests.items():
        shares = np.histogram(test.null, edges)[0] / len(test.null)
        figure.add_bar(x=(edges[1:] + edges[:-1]) / 2, y=shares, marker={"color": colour, "opacity": 0.6})
    observed = result.by_targets.difference
    figure.update_layout(barmode="overlay", showlegend=False).add_vline(
        observed, line={"color": CENTRE, "width": 3}
    )
    return figure.add_vline(-observed, line={"color": CENTRE, "width": 1.5, "dash": "dot"})


def _words_trace(
    x: np.ndarray, y: np.ndarray, words: Sequence[str], name: str, colour: str, size: int
) -> go.Scatter:
    """A word shows on hovering over its point."""
    return go.Scatter(
        x=x,
        y=y,
        mode="markers",
        name=escape(name),
        text=[escape(word) for word in words],
        hoverinfo="text",
        marker={"color": colour, "size": size, "opacity": 0.75},
    )


def by_frequency(result: Weat, check: FrequencyCheck) -> go.Figure:
    words, traces = result.sets.targets, []
    sides = np.split(np.arange(len(words)), result.sets.sizes[:1])
    for side, name, colour in zip(sides, TARGET_LISTS, (CENTRE, OUTSIDE), strict=True):
        own = side[check.values[side] > 0][:MAX_POINTS]
        traces.append(
            _words_trace(
                check.values[own], result.associations[own], [words[i] for i in own], name, colour, 10
            )
        )
    across = tr("rank in the file (log scale)") if check.by_rank else tr("count in the corpus (log scale)")
    known = check.values[check.values > 0]
    ticks = np.unique(np.geomspace(known.min(), known.max(), 5).round())
    figure = charts.figure(traces, across, ASSOCIATION_AXIS, 350)
    return figure.update_xaxes(type="log", tickvals=ticks, ticktext=[f"{tick:,.0f}" for tick in ticks])


def effects(
    labels: Sequence[str], sizes: Sequence[float], axis: str, intervals: Sequence[tuple[float, float]] = ()
) -> go.Figure:
    """A dot for each effect size. Those with one label share a row."""
    trace = go.Scatter(
        x=list(sizes),
        y=[escape(label) for label in labels],
        mode="markers",
        marker={"color": CENTRE, "size": 11, "opacity": 0.8},
    )
    if intervals:
        low, high = np.nan_to_num(np.array(intervals).T - sizes)
        trace.update(error_x={"array": high, "arrayminus": -low, "color": NEUTRAL})
    figure = charts.figure([trace], axis, "", 110 + 36 * len(set(labels)), margin_t=5)
    figure.update_yaxes(type="category", autorange="reversed")
    return figure.update_xaxes(rangemode="tozero", zeroline=True, zerolinecolor=NEUTRAL, zerolinewidth=2)


def word_map(result: RemainingBias, found: Separation) -> go.Figure:
    each = len(result.words) // 2
    traces = [
        _words_trace(
            found.points[part, 0],
            found.points[part, 1],
            result.words[part],
            side_name(end),
            colour,
            5 if each > 100 else 9,
        )
        for part, end, colour in zip(
            (slice(each), slice(each, None)), result.pairs[0], (CENTRE, OUTSIDE), strict=True
        )
    ]
    return charts.figure(traces, *MAP_AXES, 320)
