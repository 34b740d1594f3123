"""Colours for a map's points, from a value for each. Every colour is one entry of the legend.

Each function gives a scene's `shades`, `palette` and `legend`, which viewer/map.js describes.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from embedcore.maps.clusters import GROUP_COLOURS
from embedcore.maps.viewer_scene import Scene
from embedcore.messages import msg

Stops = Sequence[tuple[int, int, int]]
GREY = (165, 170, 180)
RISING: Stops = [(190, 200, 90), (40, 160, 150), (90, 60, 170)]
DIVERGING: Stops = [(33, 102, 172), (205, 196, 170), (200, 60, 40)]  # grey is for no value
CLASSES = 7  # of numbers; an odd count leaves one class around zero
NO_VALUE = msg("no value")


def _css(channels: Sequence[float]) -> str:
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)


def _scene(shades: np.ndarray, legend: list[tuple[str, str]]) -> Scene:
    return {"shades": shades.astype(np.uint8), "palette": [colour for colour, _ in legend], "legend": legend}


def by_category(
    names: Sequence[str | None], missing: str = NO_VALUE, order: Sequence[str] | None = None
) -> Scene:
    """The commonest names get a colour each, or the first of `order` do. The rest are grey."""
    sizes = Counter(names)
    ranked = [name for name, _ in sizes.most_common() if name] if order is None else list(order)
    coloured = {name: colour for name, colour in zip(ranked, GROUP_COLOURS, strict=False) if name in sizes}
    legend = [(colour, name) for name, colour in coloured.items()]
    if rest := [name for name in sizes if name not in coloured]:
        if not any(rest):
            grey = missing
        elif all(rest):
            grey = msg("all other values") if "other" in coloured else msg("other")
        else:
            grey = msg("other, or {nameless}", nameless=missing)
        legend.append((_css(GREY), grey))
    shade = dict.fromkeys(sizes, len(coloured)) | {name: place for place, name in enumerate(coloured)}
    return _scene(np.fromiter(map(shade.__getitem__, names), np.uint8, len(names)), legend)


def by_range(
    values: np.ndarray,
    edges: np.ndarray,
    written: Callable[[float], str],
    stops: Stops = RISING,
    missing: str = NO_VALUE,
) -> Scene:
    """A class between each two `edges`, named by the least and the greatest value that it holds."""
    is_known = np.isfinite(values)
    classes = np.where(is_known, np.searchsorted(edges, values, side="right"), -1)
    places = np.linspace(0, len(stops) - 1, len(edges) + 1)
    colours = np.transpose([np.interp(places, range(len(stops)), part) for part in np.transpose(stops)])
    shades, legend = np.zeros(len(values), np.uint8), list[tuple[str, str]]()
    for number, colour in enumerate(colours):
        if (members := classes == number).any():
            low, high = written(values[members].min()), written(values[members].max())
            name = low if low == high else msg("{low} to {high}", low=low, high=high)
            if not legend or legend[-1][1] != name:  # classes that read the same are one class
                legend.append((_css(colour), name))
            shades[members] = len(legend) - 1
    if not is_known.all():
        shades[~is_known] = len(legend)
        legend.append((_css(GREY), missing))
    return _scene(shades, legend)


def _writer(values: np.ndarray, gap: float) -> Callable[[float], str]:
    """Whole numbers as they are, and others with enough decimals to show a difference of `gap`."""
    is_whole = (values == values.round()).all()
    decimals = 0 if is_whole else int(np.clip(1 - np.floor(np.log10(gap or 1)), 0, 12))
    are_years = is_whole and values.min(initial=1000) >= 1000 and values.max(initial=0) < 2200
    return lambda value: f"{value:z{'' if are_years else ','}.{decimals}f}"


def _quantile_edges(known: np.ndarray) -> np.ndarray:
    """Where most values are equal, as counts of 0 are, the classes divide the distinct values instead."""
    distinct, parts = np.unique(known), np.arange(1, CLASSES) / CLASSES
    if len(distinct) <= CLASSES:
        return distinct[1:]
    edges = np.unique(np.quantile(known, parts, method="higher"))
    return edges if len(edges) > CLASSES / 2 else np.quantile(distinct, parts, method="higher")


def by_number(values: np.ndarray, missing: str = NO_VALUE) -> Scene:
    """Classes of about equal size, so that a few extreme values do not leave all others one colour."""
    values = np.asarray(values, np.float64)
    known = values[np.isfinite(values)]
    edges = _quantile_edges(known)
    gaps = np.diff(np.unique([*edges, known.min(), known.max()])) if len(known) else known
    return by_range(values, edges, _writer(known, min(gaps, default=0.1)), missing=missing)


def by_count(counts: np.ndarray, are_ranks: bool = False) -> Scene:
    """Each class of more frequent words is half as large as the last, as frequent words are few."""
    distinct, shares = np.unique(counts), 0.5 ** np.arange(1, CLASSES)
    edges = np.quantile(counts, shares if are_ranks else 1 - shares, method="higher")
    edges = distinct[1:] if len(distinct) <= CLASSES else np.unique(edges)
    return by_range(counts, edges, lambda count: f"{count:,.0f}", RISING[::-1] if are_ranks else RISING)


def by_sign(values: np.ndarray, low: str = "", high: str = "") -> Scene:
    """Classes of equal width around zero. The outermost take the extremes, and name the two ends."""
    values = np.asarray(values, np.float64)
    known = values[np.isfinite(values)]
    reach = float(np.quantile(np.abs(known), 0.99, method="lower") if len(known) else 0) or 1
    edges = np.linspace(-reach, reach, CLASSES + 1)[1:-1]
    scene = by_range(values, edges, _writer(known, reach / 3), DIVERGING)
    if low and high:
        scene["legendTitle"] = msg("Towards {low} (−) or {high} (+)", low=low, high=high)
    return scene


def by_column(values: Any, missing: str = NO_VALUE) -> Scene:
    """Numbers and dates in ranges, and anything else as categories. So are a few whole numbers: class ids."""
    import pandas as pd

    from embedcore.io.table import cell_text

    column = pd.Series(values).infer_objects()
    if pd.api.types.infer_dtype(column) in ("datetime64", "datetime", "date"):
        column = pd.to_datetime(column, utc=column.dtype == object)
        days = (column.dt.tz_localize(None) - pd.Timestamp(0)).dt.days.to_numpy(float, na_value=np.nan)
        edges = _quantile_edges(days[np.isfinite(days)])
        return by_range(days, edges, lambda day: str(np.datetime64(int(day), "D")), missing=missing)
    is_numeric = pd.api.types.is_any_real_numeric_dtype(column)
    if is_numeric and (column.nunique() > len(GROUP_COLOURS) or (column.dropna() % 1).any()):
        return by_number(column.to_numpy(float, na_value=np.nan), missing)
    is_ordered = is_numeric or bool(getattr(column.dtype, "ordered", False))
    codes, distinct = pd.factorize(column, sort=is_ordered)
    labels = [cell_text(value).strip() for value in distinct.tolist()]
    names = np.array([*labels, None], object)[codes].tolist()
    return by_category(names, missing, labels if is_ordered and len(labels) <= len(GROUP_COLOURS) else None)
