"""Small tables and pictures for Jupyter. All text is escaped, as it may hold a user's words."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

import numpy as np

SHOWN_ROWS = 8
SHOWN_COLUMNS = 6
MAX_CELL = 80  # characters
# Without these classes a notebook would typeset whatever stands between two dollar signs.
LITERAL = "tex2jax_ignore mathjax_ignore"  # not translated


def _cell(value: object) -> str:
    if isinstance(value, float | np.floating):
        return f"{value:z.3f}"
    text = f"{value:,}" if isinstance(value, int | np.integer) else "" if value is None else str(value)
    return escape(text if len(text) <= MAX_CELL else text[:MAX_CELL] + "…")


def _row(cells: Iterable[object], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{_cell(cell)}</{tag}>" for cell in cells) + "</tr>"


def notebook_table(
    caption: str, header: Sequence[object], rows: Iterable[Sequence[object]], is_cut: bool = False
) -> str:
    body = "".join(_row(row, "td") for row in [*rows, *[["…"] * len(header)] * is_cut])
    table = f"<table><thead>{_row(header, 'th')}</thead><tbody>{body}</tbody></table>"
    return f'<div class="{LITERAL}"><p>{escape(caption)}</p>{table}</div>'


def notebook_picture(svg: bytes, title: str, words: Sequence[str]) -> str:
    """An SVG as an `<img>`, so that its styles cannot reach the rest of the notebook."""
    description = escape(f"{title}: {', '.join(words[:MAX_CELL])}")
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
    return f'<div class="{LITERAL}"><img src="{source}" alt="{description}"></div>'
