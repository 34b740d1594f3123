"""Tables, heatmaps and colour strips as HTML."""

import math
import numbers
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np

from embedcore.experiments.ngram_attribution import NgramAttribution
from embedcore.messages import msg
from embedui.figures.colours import signed
from embedui.figures.numbers import amount, fixed
from embedui.frame.escaping import escape
from embedui.frame.language import shown
from embedui.session.report import Table

MAX_STRIPES = 300
LONG_HEADING = 24  # characters; a heatmap wraps a longer one


def _cell_text(value: Any, digits: int) -> str:
    if not isinstance(value, numbers.Real):
        return "–" if value is None else str(shown(value))
    if math.isnan(value):
        return "–"
    return fixed(float(value), 0 if isinstance(value, numbers.Integral) else digits).replace("-", "−")


def _size(value: Any) -> float:
    return abs(float(value)) if isinstance(value, numbers.Real) and math.isfinite(value) else 0


def _is_numeric(cells: Any) -> bool:
    return any(isinstance(value, numbers.Real) for value in cells) or not any(cells)


def plain_table(
    columns: Mapping[str, Any],
    digits: int = 3,
    colours: Mapping[int, str] | None = None,
    marked: Collection[tuple[int, str]] = (),
    written: Collection[str] = (),
    **on_screen: Any,
) -> Table:
    """What `html_table` shows, as text."""
    rows = list(zip(*columns.values(), strict=True))
    return Table(
        [str(shown(name)) for name in columns],
        [[_cell_text(value, digits) for value in row] for row in rows],
        [
            place
            for place, (name, cells) in enumerate(columns.items())
            if name in written or _is_numeric(cells)
        ],
        [int(row) for row in colours] if colours and len(colours) < len(rows) else [],
        [
            [row, place]
            for place, name in enumerate(columns)
            for row in range(len(rows))
            if (row, name) in marked
        ],
    )


def html_table(
    columns: Mapping[str, Any],
    bars: Collection[str] = (),
    digits: int = 3,
    colours: Mapping[int, str] | None = None,
    hints: Sequence[str] = (),
    pickable: bool = False,
    height: int | None = None,
    marked: Collection[tuple[int, str]] = (),  # cells, by row and column
    written: Collection[str] = (),  # columns of numbers that are written out already
    drawn: Mapping[str, Callable[[str], str]] | None = None,  # for a column: from a cell's text to its markup
) -> str:
    """`bars` names columns drawn as bars too; `colours` marks rows by number; `hints` show on hover."""
    numeric = {name: name in written or _is_numeric(cells) for name, cells in columns.items()}
    largest = {name: max([1.0, *map(_size, columns[name])]) for name in bars}
    head = "".join(f'<th class="{"wv-number" * numeric[name]}">{escape(name)}</th>' for name in columns)
    rows = []
    for i, values in enumerate(zip(*columns.values(), strict=True)):
        cells = []
        for name, value in zip(columns, values, strict=True):
            bar = f' style="--share:{_size(value) / largest[name]:.1%}"' if name in bars else ""
            kind = "wv-number" * numeric[name] + " wv-bar" * (name in bars)
            kind += " wv-differs" * ((i, name) in marked)
            markup = (drawn or {}).get(name, escape)(_cell_text(value, digits))
            cells.append(f'<td class="{kind}"{bar}>{markup}</td>')
        marks = f' class="wv-marked" style="color:{colours[i]}"' if colours and i in colours else ""
        marks += f' data-hint="{escape(hints[i])}"' if hints else ""
        marks += f' data-pick="{escape(values[0])}" tabindex="0"' if pickable else ""
        rows.append(f"<tr{marks}>{''.join(cells)}</tr>")
    limit = f' style="max-height:{height}px"' if height else ""
    table = f'<table class="wv-table"><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table>'
    return f'<div class="wv-scroll"{limit}>{table}</div>' + (
        hint_line(msg("Hover over or tap a row to see its calculation.")) if hints else ""
    )


def hint_line(text: str) -> str:
    return f'<div class="wv-hint">{escape(text)}</div>'


def _heading(name: str, form: str = "<th>{}</th>") -> str:
    """A heading without text would confuse a screen reader, so it is a plain cell."""
    text = f'<div class="wv-long">{escape(name)}</div>' if len(shown(name)) > LONG_HEADING else escape(name)
    return form.format(text) if name else "<td></td>"


def heatmap(
    values: np.ndarray,
    rows: Sequence[str],
    columns: Sequence[str],
    title: str = "",
    digits: int | None = 2,
    largest: float | None = None,
    colours: Mapping[int, str] | None = None,
    outlined: Collection[tuple[int, int]] = (),
    cell: Callable[[int, int], str] | None = None,
) -> str:
    """Labelled cells on the diverging scale. `digits=None` leaves the numbers to a tooltip.

    `colours` marks rows by number; `cell(i, j)` gives a cell more attributes.
    """
    largest = largest or float(np.abs(values).max(initial=0))
    turned = ' class="wv-turned"' * (any(len(shown(name)) > 3 for name in columns))
    head = "".join(_heading(name, f"<th{turned}><span>{{}}</span></th>") for name in ["", *columns])
    lines = [f"<tr>{head}</tr>"]
    for i, name in enumerate(rows):
        cells = []
        for j, value in enumerate(values[i].tolist()):
            text = "" if digits is None else _cell_text(value, digits)
            faint = "wv-zero" * (value == 0) + " wv-outlined" * ((i, j) in outlined)
            tip = f"{escape(name)}, {escape(columns[j])}: {amount(value, 4)}"
            more = cell(i, j) if cell else ""
            cells.append(
                f'<td class="{faint}" style="background:{signed(value, largest)}" title="{tip}" '
                f"{more}>{text}</td>"
            )
        marks = f' class="wv-marked" style="color:{colours[i]}"' if colours and i in colours else ""
        lines.append(f"<tr{marks}>{_heading(name)}{''.join(cells)}</tr>")
    caption = f"<caption>{escape(title)}</caption>" if title else ""
    return f'<div class="wv-scroll"><table class="wv-heat">{caption}{"".join(lines)}</table></div>'


def side_by_side(*parts: str) -> str:
    return f'<div class="wv-row">{"".join(f"<div>{part}</div>" for part in parts)}</div>'


def strip(vector: np.ndarray, largest: float | None = None, most: int = MAX_STRIPES) -> str:
    """A vector as stripes of colour. In a long one, a stripe is the strongest of a run of dimensions."""
    if len(vector) > most:
        vector = np.array([run[np.abs(run).argmax()] for run in np.array_split(vector, most)])
    values = vector.tolist()
    largest = largest or max(map(abs, values))
    stripes = "".join(
        f'<rect x="{i}" width="1" height="1" fill="{signed(value, largest * 0.75)}">'
        f"<title>{amount(value)}</title></rect>"
        for i, value in enumerate(values)
        if value
    )
    return f'<svg class="wv-strip" viewBox="0 0 {len(values)} 1" preserveAspectRatio="none">{stripes}</svg>'


def strips(vectors: Mapping[str, np.ndarray]) -> str:
    """Several labelled strips on one scale."""
    largest = max(float(np.abs(vector).max()) for vector in vectors.values())
    lines = "".join(
        f"<span>{escape(name)}</span>{strip(vector, largest)}" for name, vector in vectors.items()
    )
    return f'<div class="wv-strips">{lines}</div>'


def facts(values: Mapping[str, str]) -> str:
    """A row of large figures, each under its name."""
    cells = "".join(
        f"<div><small>{escape(name)}</small>{escape(value)}</div>" for name, value in values.items()
    )
    return f'<div class="wv-facts">{cells}</div>'


def _percent(share: float) -> str:
    return f"{fixed(100 * share, 1)}%".replace("-", "−")


def ngram_grid(found: NgramAttribution) -> str:
    shares = {part.ngram: part.share for part in found.parts}
    largest = max(map(abs, shares.values()))
    marked, drawn = f"<{found.word}>", set()

    def cell(ngram: str | None, name: str) -> str:
        if ngram in drawn or ngram not in shares:
            why = msg("repeated") if ngram in shares else msg("unseen")
            return f'<td class="wv-zero wv-ngram">{escape(name)}<br>{escape(why)}</td>'
        drawn.add(ngram)
        style = f"background:{signed(shares[ngram], largest)}"
        return f'<td class="wv-ngram" style="{style}"><b>{escape(name)}</b><br>{_percent(shares[ngram])}</td>'

    rows = {msg("whole word"): cell(None, found.word)}
    for n in found.lengths:
        within = found.word if n == 1 else marked
        ngrams = (within[start : start + n] for start in range(len(within) - n + 1))
        rows[msg("{n}-grams", n=n)] = "".join(cell(ngram, ngram) for ngram in ngrams)
    body = "".join(f"<tr><th>{escape(name)}</th>{cells}</tr>" for name, cells in rows.items())
    return f'<div class="wv-scroll"><table class="wv-heat wv-ngrams">{body}</table></div>'
