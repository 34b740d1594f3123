"""A heatmap whose type shrinks to fit its column, so that no number is cut."""

import numpy as np

from embedui.figures.numbers import fixed
from embedui.figures.plane import text_width


def width_in_ems(values: np.ndarray, rows: list[str], columns: list[str], digits: int) -> float:
    """A heatmap's width in ems, by the type size and padding that style.css gives it."""
    numbers = (max(len(fixed(value, digits)) for value in column) for column in values.T.tolist())
    upright = all(len(name) <= 3 for name in columns)
    cells = (
        max(1.7, 0.5 * length + 0.5, text_width(name, 1) * upright) + 0.1
        for length, name in zip(numbers, columns, strict=True)
    )
    return 0.93 * (max(text_width(name, 1) for name in rows) + 1 + sum(cells))


def fitted(html: str, ems: float, smallest: int = 10, largest: float = 1.2) -> str:
    """The font shrinks from `largest` ems to `smallest` pixels. Past that the table scrolls."""
    size = f"clamp({smallest}px, {100 / ems:.2f}cqw, {largest}em)"
    return f'<div style="container-type:inline-size"><div style="font-size:{size}">{html}</div></div>'
