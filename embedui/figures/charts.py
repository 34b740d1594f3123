"""The Plotly charts that several pages draw."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from embedui.figures.colours import CENTRE, SERIES
from embedui.figures.plane import text_width
from embedui.frame.escaping import escape
from embedui.frame.language import shown

Values = Sequence[float] | np.ndarray
# Plotly would write a count of 35,506 as "35.506k", and a small loss with a "µ".
NUMBERS = {"exponentformat": "power", "minexponent": 7, "separatethousands": True}
NARROWEST = 330  # pixels for a horizontal title on a phone
MAX_TITLE_LINES = 5


def _axis_title(title: str, room: float) -> str:
    """Wrapped, as Plotly clips a title that is longer than its axis."""
    text = str(shown(title))
    letters = int(len(text) * room / max(text_width(text, 13), 1))
    rows = textwrap.wrap(text, max(letters, 1), max_lines=MAX_TITLE_LINES, placeholder="…")
    return "<br>".join(map(escape, rows))


def figure(traces: Sequence[Any], x: str, y: str, height: int = 300, **layout: Any) -> go.Figure:
    """The common layout: named axes, thin margins, and a legend above if there is more than one series."""
    base = {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "font": {"size": 14},
        "hoverlabel": {"namelength": -1},  # Plotly would cut a series' name at 15 characters
        "colorway": SERIES,
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0},
        "xaxis": {"title": {"text": _axis_title(x, NARROWEST)}, **NUMBERS},
        "yaxis": {"title": {"text": _axis_title(y, height - 40)}, **NUMBERS},
    }
    return go.Figure(list(traces), base).update_layout(**layout)


def lines(
    series: Mapping[str, tuple[Values, Values]], x: str, y: str, height: int = 300, **layout: Any
) -> go.Figure:
    traces = [
        go.Scatter(
            x=xs,
            y=ys,
            name=escape(name),
            mode="lines+markers" if len(xs) <= 25 else "lines",
            line={"color": SERIES[i % len(SERIES)]},
        )
        for i, (name, (xs, ys)) in enumerate(series.items())
    ]
    return figure(traces, x, y, height, **layout)


def bars(
    labels: Sequence[str], values: Values, x: str, y: str, height: int = 300, **layout: Any
) -> go.Figure:
    """Labels are categories, even those that look like numbers."""
    trace = go.Bar(x=[escape(label) for label in labels], y=values, marker={"color": CENTRE})
    return figure([trace], x, y, height, xaxis_type="category", **layout)
