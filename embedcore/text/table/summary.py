"""What a column holds: its range, its missing values and its distribution."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from embedcore.text.table import scales
from embedcore.text.table.column import Column
from embedcore.text.table.rows import CATEGORY

MAX_BARS, MAX_CATEGORIES, BINS = 40, 15, 20


class Summary(NamedTuple):
    distinct: int
    missing: int  # documents
    unread: int  # those of the missing whose cell is no number or date, and does not say that it is missing
    unread_example: str
    labels: list[str]  # of the bars: spans of equal length, or values
    counts: list[int]  # of documents
    extent: str  # from the lowest value to the highest, or the commonest value


def _spans(scale: scales.Scale, points: np.ndarray, counts: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Spans without a document are kept, so that a gap shows."""
    low, high = points.min(), points.max()
    if points.dtype.kind == "i" and int(high) - int(low) < 2**53:
        width = 1 if high - low < MAX_BARS else -((low - high - 1) // BINS)
        totals = np.bincount((points - low) // width, counts)
        return [scale.range(low + i * width, low + (i + 1) * width - 1) for i in range(len(totals))], totals
    if float(low) == float(high):
        return [scale.range(low, high)], np.array([counts.sum()])
    edges = np.linspace(float(low), float(high), BINS + 1)
    totals = np.bincount(np.searchsorted(edges[1:-1], points, "right"), counts, BINS)
    return [scale.range(edges[i], edges[i + 1]) for i in range(BINS)], totals


def summarise(column: Column) -> Summary:
    totals = pd.Series(column.counts).groupby(column.values, observed=True, sort=column.is_ordered).sum()
    unread = column.unread if column.scale else column.unread[:0]
    about = len(totals), len(column.codes) - int(totals.sum()), int(unread.sum()), "".join(unread.index[:1])
    if totals.empty:
        return Summary(*about, [], [], "")
    if not (scale := column.scale):
        is_ranked = column.kind == CATEGORY and column.is_ordered
        shown = totals.iloc[:MAX_BARS] if is_ranked else totals.nlargest(MAX_CATEGORIES)
        return Summary(*about, shown.index.tolist(), shown.tolist(), str(totals.idxmax()))
    if totals.index.dtype.kind == "M":
        dates = totals.index.to_numpy()
        extent = scale.range(*scale.of_dates(dates[[0, -1]]))
        units = [own for own in (scales.DAY, scales.MONTH, scales.QUARTER) if own.per_year <= scale.per_year]
        scale = next((own for own in units if np.ptp(own.of_dates(dates)) < MAX_BARS), scales.YEAR)
        points = scale.of_dates(dates)
    else:
        points = totals.index.to_numpy(np.int64 if totals.index.dtype.kind == "i" else float)
        extent = scale.joined(scale.labels(points[[0, -1]]))
    labels, counts = _spans(scale, points, totals.to_numpy())
    return Summary(*about, labels, counts.astype(int).tolist(), extent)
