"""The captions of a trend, as pure functions of the numbers."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from embedcore.evaluation.units.jackknife import MIN_UNITS
from embedcore.messages import msg, msg_n, sentences
from embedcore.semantic_change.trends import Trend
from embedui.figures.numbers import amount, same_as_shown
from embedui.frame.escaping import plain, quoted

KEY = msg(
    "Each bar is a 95% confidence interval from resampling the independent units (jackknife), and the number "
    "beside a point counts the word's uses."
)
MAX_PAIRS = 6


def about_points(labels: Sequence[str], values: np.ndarray, low: np.ndarray, high: np.ndarray) -> str:
    """Compares the points of one line that have an interval, and says how many those are."""
    sure = np.flatnonzero(~np.isnan(low))
    if len(sure) < 2:
        return msg("The points cannot be compared, because fewer than two of them have an interval.")
    top, bottom = sure[values[sure].argmax()], sure[values[sure].argmin()]
    named = {"top": quoted(labels[top]), "bottom": quoted(labels[bottom])}
    named |= {"most": f"{values[top]:z.3f}", "least": f"{values[bottom]:z.3f}"}
    is_partial = len(sure) < len(values)
    if low[sure].max() <= high[sure].min() or same_as_shown(values[top], values[bottom]):
        overlap = msg("Those intervals overlap, and nothing can be said of the other points.")
        said = overlap if is_partial else msg("All the intervals overlap, so they show no clear difference.")
    elif low[top] > high[bottom]:
        said = msg(
            "It is highest in {top} ({most}) and lowest in {bottom} ({least}), "
            "whose intervals do not overlap.",
            **named,
        )
    else:
        said = msg(
            "It is highest in {top} ({most}) and lowest in {bottom} ({least}), "
            "but those two intervals overlap.",
            **named,
        )
    some = msg(
        "Only {sure} of the {total} points have an interval, and only those are compared.",
        sure=len(sure),
        total=len(values),
    )
    return sentences(some if is_partial else None, said)


def _interval(value: float, row: Mapping[str, float]) -> dict[str, str]:
    numbers = {"value": value, "low": row["low"], "high": row["high"], "p": row["p"]}
    return {name: amount(number, 2) for name, number in numbers.items()}


def about_slope(row: Mapping[str, float], is_dated: bool) -> str:
    """`row` is one of `Trend.slopes`."""
    if math.isnan(row["low"]):
        return msg("A slope cannot be tested, because too few independent units or periods hold the word.")
    values = _interval(row["slope"], row)
    if is_dated:
        slope = msg("The slope is {value} a year (95% interval {low} to {high}, p = {p}).", **values)
    else:
        slope = msg("The slope is {value} (95% interval {low} to {high}, p = {p}).", **values)
    if row["low"] <= 0 <= row["high"]:
        return sentences(msg("No steady rise or fall is shown."), slope)
    return sentences(
        msg("The closeness **rises**.") if row["low"] > 0 else msg("The closeness **falls**."), slope
    )


def about_slope_test(first: str, second: str, row: Mapping[str, float]) -> str | None:
    """`row` is one of `Trend.slope_tests`."""
    if math.isnan(row["low"]):
        return None
    values = _interval(row["difference"], row) | {"first": quoted(first), "second": quoted(second)}
    if row["low"] <= 0 <= row["high"]:
        verdict = msg("The slopes of {first} and {second} are not shown to differ.", **values)
    else:
        verdict = msg("The slopes of {first} and {second} **differ**.", **values)
    return sentences(
        verdict, msg("The difference is {value} (95% interval {low} to {high}, p = {p}).", **values)
    )


def about_trend(trend: Trend, labels: Sequence[str]) -> Iterator[str]:
    """A paragraph of Markdown for each line, and then for each pair of groups."""
    slopes = trend.slopes.to_dict("records")
    for place, (name, rows) in enumerate(trend.lines.items()):
        points = about_points(labels, *rows[["closeness", "low", "high"]].to_numpy().T)
        slope = about_slope(slopes[place], trend.design.is_dated) if slopes and len(labels) > 2 else None
        yield msg("{name}: {said}", name=f"**{plain(name)}**", said=sentences(slope, points))
    for row in trend.slope_tests.to_dict("records")[:MAX_PAIRS]:
        if said := about_slope_test(row["first"], row["second"], row):
            yield msg("{name}: {said}", name=f"**{plain(row['target'])}**", said=said)


def about_gaps(trend: Trend) -> str:
    points = trend.table.iloc[: len(trend.design.periods) * len(trend.design.groups)]
    absent, thin = int((points.uses == 0).sum()), int(points.units.between(1, MIN_UNITS - 1).sum())
    gaps = msg_n(
        "The word does not occur at {count:,} point, which a cross marks.",
        "The word does not occur at {count:,} points, which crosses mark.",
        absent,
    )
    open_points = msg_n(
        "{count:,} open point has no interval, because fewer than {least} independent units hold the word "
        "there. Longer periods or larger groups may give it one.",
        "{count:,} open points have no interval, because fewer than {least} independent units hold the word "
        "there. Longer periods or larger groups may give them one.",
        thin,
        least=MIN_UNITS,
    )
    return sentences(gaps if absent else None, open_points if thin else None)
