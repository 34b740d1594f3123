"""What the results share: one table for pandas, files and notebooks, and figures for print."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from embedcore.display import SHOWN_ROWS, notebook_table
from embedcore.io.paper_tables import PaperColumn as Column
from embedcore.maps.paper_result import PaperResult

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

COLOURS = ("#2f7fd1", "#d9780b")
LONGEST_LABEL = 40


class BiasResult(PaperResult):
    @property
    @abstractmethod
    def summary(self) -> str:
        """The finding, in a few sentences."""

    @property
    @abstractmethod
    def columns(self) -> dict[str, Column]:
        """Those of `table`, its index first."""

    @property
    def table(self) -> "pd.DataFrame":
        """The result as a DataFrame."""
        import pandas as pd

        frame = pd.DataFrame({name: column.cells for name, column in self.columns.items()})
        return frame.set_index(frame.columns[0])

    def paper_columns(self, suffix: str) -> Mapping[str, Column]:
        return self.columns

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.summary}>"

    def _repr_html_(self) -> str:
        rows = list(zip(*(column.cells for column in self.columns.values()), strict=True))
        return notebook_table(self.summary, list(self.columns), rows[:SHOWN_ROWS], len(rows) > SHOWN_ROWS)


def _rows_figure(labels: Sequence[str], axis: str) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure((6.5, 1.2 + 0.22 * len(labels)), layout="constrained")
    axes = figure.subplots()
    cut = [label if len(label) <= LONGEST_LABEL else f"{label[:LONGEST_LABEL]}…" for label in labels]
    axes.set_yticks(range(len(labels)), cut)
    axes.set(xlabel=axis, ylim=(len(labels) - 0.4, -0.6))
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def bar_figure(labels: Sequence[str], values: np.ndarray, axis: str, groups: Sequence[str] = ()) -> "Figure":
    """A horizontal bar for each label, coloured by at most two groups."""
    (axes,) = (figure := _rows_figure(labels, axis)).axes
    members = np.array(groups or [""] * len(labels))
    for group, colour in zip(np.unique(members), COLOURS, strict=False):
        axes.barh(np.flatnonzero(members == group), values[members == group], color=colour, label=group)
    if groups:
        axes.legend(frameon=False, loc="lower right")
    return figure


def dot_figure(
    labels: Sequence[str], values: Sequence[float], axis: str, intervals: Sequence[tuple[float, float]] = ()
) -> "Figure":
    (axes,) = (figure := _rows_figure(labels, axis)).axes
    for row, interval in enumerate(intervals):
        axes.plot(interval, [row, row], color=COLOURS[0])
    axes.plot(values, range(len(labels)), "o", color=COLOURS[0])
    return figure
