"""The loss of a run under way. It is our own SVG, as a Plotly chart would blink each time it grew."""

import math
from collections.abc import Sequence

import numpy as np

from embedui.figures.colours import SERIES
from embedui.figures.numbers import amount
from embedui.frame.literal import escape


def ticks(low: float, high: float, most: int) -> list[float]:
    """The multiples of a round step that lie in the range."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(factor * power for factor in (1, 2, 5, 10) if (high - low) / (factor * power) <= most)
    return [step * count for count in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


def live_curve(epochs: Sequence[float], losses: Sequence[float], total: int, across: str, up: str) -> str:
    """Places are percentages of the plot, so that it fills any width and its text keeps its size."""
    points = np.array([epochs, losses], float).T
    points = points[np.isfinite(points[:, 1])]
    low, high = (points[:, 1].min(), points[:, 1].max()) if len(points) else (0, 1)
    margin = max(0.06 * (high - low), 0.01 * abs(high), 1e-6)
    low, high = low - margin, high + margin
    shapes = []
    for value in ticks(low, high, 4):
        y = f"{100 * (high - value) / (high - low):.1f}%"
        shapes.append(f'<line x2="100%" y1="{y}" y2="{y}" stroke="#8883"/>')
        shapes.append(f'<text x="-6" y="{y}" dy=".35em" text-anchor="end">{amount(value, 4)}</text>')
    for value in ticks(0, total, 8):
        shapes.append(f'<text x="{100 * value / total:.1f}%" y="100%" dy="1.4em">{amount(value)}</text>')
    places = 100 * (points - [0, high]) / [total, low - high]
    line = " ".join(f"{x:.2f},{y:.1f}" for x, y in places.tolist())
    shapes.append(
        f'<svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline points="{line}" '
        f'stroke="{SERIES[0]}"/></svg><text x="50%" y="100%" dy="3em">{escape(across)}</text>'
    )
    return f'<div class="wv-curve"><span>{escape(up)}</span><svg role="img">{"".join(shapes)}</svg></div>'
