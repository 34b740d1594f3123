"""The corner of the matrix that is on screen, and its chosen cell."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from embedcore.counts.corner import surprise, telling_columns
from embedcore.counts.workbench import CountTable
from embedcore.text.concordance import line_at, meetings, spread
from embedcore.vectors.table import Matrix, dense
from embedui.figures.numbers import fixed
from embedui.figures.plane import text_width
from embedui.figures.tables import heatmap
from embedui.figures.text import concordance_lines
from embedui.frame import url
from embedui.frame.language import shown
from embedui.views.counts.sentences import about_count
from embedui.widgets import markup

PANES = [3, 2]  # the matrix, and what explains its cell


@dataclass(frozen=True)
class Corner:
    """The chosen cell is one pair of words, whatever stage is drawn."""

    table: CountTable
    rows: list[int]
    columns: list[int]
    cell: tuple[int, int]  # places among those rows and columns

    @classmethod
    def of(cls, table: CountTable, rows: list[int]) -> "Corner":
        """Until a cell is clicked, it is the first row's most telling past the commonest words."""
        columns = telling_columns(table, rows)
        usual = min(2, len(columns) - 1)
        usual += int(surprise(table, rows[:1])[0, columns[usual:]].argmax())
        chosen = url.get_number("cell", usual, 0, len(rows) * len(columns) - 1)
        return cls(table, rows, columns, divmod(chosen, len(columns)))

    @property
    def words(self) -> list[str]:
        return [self.table.raw.words[row] for row in self.rows]

    @property
    def contexts(self) -> list[str]:
        return [self.table.context(column) for column in self.columns]

    def values(self, matrix: Matrix) -> np.ndarray:
        return dense(matrix[self.rows])[:, self.columns]

    def choose(self, i: int, j: int) -> None:
        url.put(cell=i * len(self.columns) + j)

    def draw(self, name: str, matrix: Matrix, **style: Any) -> None:
        fitted_heatmap(
            name, self.values(matrix), self.words, self.contexts, [self.cell], self.choose, **style
        )


def digits_for(values: np.ndarray) -> int:
    return 0 if (values == values.round()).all() else 1 if np.abs(values).max() >= 10 else 2


def _width_in_letters(values: np.ndarray, rows: list[str], columns: list[str], digits: int) -> float:
    """A heatmap's width in ems, by the type size and padding that style.css gives it."""
    numbers = (max(len(fixed(value, digits)) for value in column) for column in values.T.tolist())
    upright = all(len(name) <= 3 for name in columns)
    cells = (
        max(1.7, 0.5 * length + 0.5, text_width(name, 1) * upright) + 0.1
        for length, name in zip(numbers, columns, strict=True)
    )
    return 0.93 * (max(text_width(name, 1) for name in rows) + 1 + sum(cells))


def fitted_heatmap(
    name: str,
    values: np.ndarray,
    rows: list[str],
    columns: list[str],
    outlined: Collection[tuple[int, int]] = (),
    on_pick: Callable[[int, int], None] | None = None,
    **style: Any,
) -> None:
    """Its type shrinks until every column fits. On a phone, where that would be too small, it scrolls."""
    digits = digits_for(values)
    clickable = (lambda i, j: f'data-pick="{i * len(columns) + j}"') if on_pick else None
    html = heatmap(values, rows, columns, digits=digits, outlined=outlined, cell=clickable, **style)
    size = f"clamp(10px, {100 / _width_in_letters(values, rows, columns, digits):.2f}cqw, 1.2em)"
    markup.show(
        f'<div style="container-type:inline-size"><div style="font-size:{size}">{html}</div></div>',
        "matrix",
        on_pick and (lambda picked: on_pick(*divmod(int(picked), len(columns)))),
        title=name,
    )


def cell_sentences(corner: Corner) -> None:
    """The chosen cell's count, and some of the places that it comes from."""
    corpus, counting = corner.table.corpus, corner.table.counting
    word, context = corner.words[corner.cell[0]], corner.contexts[corner.cell[1]]
    positions, offsets = meetings(corpus, word, context, counting.window)
    st.write(shown(about_count(word, context, offsets, counting)))
    if lines := [line_at(corpus, at, counting.window + 2) for at in spread(np.unique(positions), 6)]:
        markup.show(concordance_lines(lines, context, counting.window), "cell-sentences", save=False)
