"""Cutting a column of numbers or dates into periods, in order and of equal length."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from embedcore.arguments import LIST, is_integer, short_repr
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.text.groupings import Grouping
from embedcore.text.table.scales import DAY, MONTH, NUMBER, QUARTER, YEAR, Scale

Cuts = int | str | Sequence[object] | None
CALENDAR = {"month": (MONTH, 1), "quarter": (QUARTER, 1), "year": (YEAR, 1), "decade": (YEAR, 10)}
MAX_USUAL, MIN_USUAL, USUAL_COUNT = 12, 3, 6
MAX_GAPS, MAX_TYPED_COUNT = 500, 100


@dataclass(frozen=True, eq=False)
class Periods:
    """In order of time. A period without any text is left out, and `middles` shows the gap."""

    labels: list[str]
    groups: list[list[int]]  # of each period, its places in the grouping's `values`
    middles: np.ndarray  # dates in years, such as 2019.5; numbers as they are; ordered categories by rank
    of_sentence: np.ndarray  # each sentence's period, or -1 if it has no value
    gaps: dict[str, float] = field(default_factory=dict)  # the label and middle of each that was left out


def _between(grouping: Grouping, scale: Scale, numbers: np.ndarray, edges: np.ndarray) -> Periods:
    """Each period runs from one edge to just before the next. The last also holds its end."""
    places = np.searchsorted(edges[1:-1], numbers, side="right")
    held, starts = np.unique(places, return_index=True)
    groups = [own.tolist() for own in np.split(np.arange(len(numbers)), starts[1:])]
    step = 1 if grouping.is_whole else 0

    def named(periods: np.ndarray) -> tuple[list[str], np.ndarray]:
        lows, highs = edges[periods], edges[periods + 1]
        labels = [scale.range(low, high - step) for low, high in zip(lows, highs, strict=True)]
        return labels, (lows + highs - step) / 2 if scale is NUMBER else scale.in_years((lows + highs) / 2)

    (labels, middles), empty = named(held), np.setdiff1d(np.arange(held[0], held[-1]), held)
    gaps = dict(zip(*named(empty), strict=True)) if 0 < len(empty) <= MAX_GAPS else {}
    return Periods(labels, groups, middles, grouping.regrouped(groups), gaps)


def _each_value(grouping: Grouping) -> Periods:
    middles = np.arange(len(grouping.values), dtype=float)
    if scale := grouping.scale:
        middles = (
            grouping.numbers.astype(float) if scale is NUMBER else scale.in_years(grouping.numbers + 0.5)
        )
    return Periods(list(grouping.values), [[i] for i in range(len(middles))], middles, grouping.of_sentence)


def calendar_units(grouping: Grouping) -> list[str]:
    """The names in CALENDAR by which it can be cut."""
    scale = grouping.scale
    if scale is None or scale is NUMBER:
        return []
    return [name for name, (unit, _) in CALENDAR.items() if unit.per_year <= scale.per_year]


def _by_calendar(grouping: Grouping, scale: Scale, name: str) -> Periods:
    if name not in calendar_units(grouping):
        raise InputError(
            "“{by}” holds no dates that can be cut by {unit}. Give a number of periods, or boundaries.",
            by=grouping.label,
            unit=name,
        )
    unit, width = CALENDAR[name]
    numbers = unit.of_dates(scale.starts(grouping.numbers))
    edges = np.arange(numbers[0] // width, numbers[-1] // width + 2) * width
    return _between(grouping, unit, numbers, edges)


def _by_count(grouping: Grouping, scale: Scale, count: int) -> Periods:
    """Lengths in days or years are whole, so there may be fewer periods, and the last may end late."""
    if count < 2:
        raise InputError("The number of periods must be at least 2, not {count}.", count=count)
    numbers = grouping.numbers
    low, high = numbers[0], numbers[-1]
    count = min(count, 100_000)
    if not grouping.is_whole:
        return _between(grouping, scale, numbers, np.linspace(low, high, count + 1))
    width = math.ceil((high - low + 1) / count)
    return _between(grouping, scale, numbers, low + width * np.arange(count + 1))


def _by_boundaries(grouping: Grouping, scale: Scale, boundaries: Sequence[object]) -> Periods:
    starts = []
    for boundary in boundaries:
        if (start := scale.first_from(boundary)) is None:
            raise InputError(
                "{given} cannot be a boundary between periods of “{by}”. Write it like {example}.",
                given=short_repr(boundary),
                by=grouping.label,
                example=grouping.values[len(grouping.values) // 2],
            )
        starts.append(math.ceil(start) if grouping.is_whole else start)
    numbers = grouping.numbers
    if not (inside := sorted({start for start in starts if numbers[0] < start <= numbers[-1]})):
        raise InputError(
            "No boundary lies inside the range of “{by}”, which is {all}.",
            by=grouping.label,
            all=scale.range(numbers[0], numbers[-1]),
        )
    low = max((start for start in starts if start <= numbers[0]), default=numbers[0])
    high = min((start for start in starts if start > numbers[-1]), default=numbers[-1] + grouping.is_whole)
    return _between(grouping, scale, numbers, np.array([low, *inside, high]))


def usual_periods(grouping: Grouping) -> int | str | None:
    """Each value if there are few; else the finest calendar unit that gives few; else equal spans."""
    if not grouping.scale or len(grouping.values) <= (MIN_USUAL if grouping.scale is DAY else MAX_USUAL):
        return None
    for name in calendar_units(grouping):
        if MIN_USUAL <= len(_by_calendar(grouping, grouping.scale, name).labels) <= MAX_USUAL:
            return name
    return USUAL_COUNT if len(grouping.values) > MAX_USUAL else None


def parse_cuts(text: str) -> Cuts:
    """`periods` as it is typed: "decade", a count up to 100, or boundaries with commas between them."""
    if (text := text.strip()) in CALENDAR or not text:
        return text or None
    if text.isdecimal() and int(text) <= MAX_TYPED_COUNT:
        return int(text)
    return list(filter(None, map(str.strip, re.split("[,，、]", text))))


def cut_periods(grouping: Grouping, periods: Cuts = None) -> Periods:
    """`periods` is None, a count, a name in CALENDAR, or boundaries, each of which starts a new period."""
    if grouping.question:
        raise InputError(grouping.question)
    periods = usual_periods(grouping) if periods is None else periods
    if periods is None and grouping.is_ordered:
        return _each_value(grouping)
    if not (scale := grouping.scale):
        raise InputError(
            "“{by}” holds no numbers or dates, so it cannot be cut into periods.", by=grouping.label
        )
    if isinstance(periods, str) and periods in CALENDAR:
        return _by_calendar(grouping, scale, periods)
    if is_integer(periods):
        return _by_count(grouping, scale, int(periods))  # type: ignore[arg-type]
    if LIST.accepts(periods):
        return _by_boundaries(grouping, scale, list(periods))  # type: ignore[arg-type]
    raise InputError(
        msg(
            "periods must be a number, a list of boundaries, or one of {units}, not {given}.",
            units=list(CALENDAR),
            given=short_repr(periods),
        )
    )
