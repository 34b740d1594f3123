"""Numbers, days, months, quarters and years as points on a line, and the ranges that users write of them."""

import re
from dataclasses import dataclass

import numpy as np

DECIMAL = r"-?\d{1,19}(?:\.\d{1,20})?"
# 2019, 2019Q1, 2019-03 or 2019-03-01; the last also as 2019/3/1 or 20190301.
DATE = re.compile(r"(?i)(\d{4})(?:-?Q([1-4])|[-/.](\d\d?)(?:[-/.](\d\d?))?|(\d\d)(\d\d)?)?(?:[ T]00:00:00)?")
BETWEEN = re.compile(r"\.\.|-|–|—|~|to|至|到")  # not translated


def _days(text: str) -> tuple[np.datetime64, np.datetime64] | None:
    """The first and last day of a year, quarter, month or day."""
    if not (match := DATE.fullmatch(text)):
        return None
    year, quarter, month, day = match[1], match[2], match[3] or match[5], match[4] or match[6]
    if quarter:
        month = str(3 * int(quarter) - 2)
    try:
        start = np.datetime64("-".join([year, *(part.zfill(2) for part in (month, day) if part)]))
    except ValueError:
        return None
    length = np.timedelta64(3 if quarter else 1, np.datetime_data(start.dtype)[0])  # type: ignore[call-overload]
    return start.astype("M8[D]"), (start + length).astype("M8[D]") - np.timedelta64(1, "D")


@dataclass(frozen=True, eq=False)
class Scale:
    """A year is its own number. Other dates count their unit from the start of 1970."""

    unit: str = ""  # NumPy's name for it; empty for plain numbers
    per_year: float = 0
    origin: int = 0

    def of_dates(self, dates: np.ndarray) -> np.ndarray:
        return dates.astype(f"M8[{self.unit}]").astype(np.int64) + self.origin

    def starts(self, numbers: np.ndarray) -> np.ndarray:
        return (numbers.astype(np.int64) - self.origin).astype(f"M8[{self.unit}]").astype("M8[D]")

    def in_years(self, numbers: np.ndarray) -> np.ndarray:
        return 1970 + (numbers - self.origin) / self.per_year

    def labels(self, numbers: np.ndarray) -> list[str]:
        if self is QUARTER:
            return [f"{1970 + number // 4}Q{number % 4 + 1}" for number in numbers.astype(int).tolist()]
        if self in (DAY, MONTH):
            return numbers.astype(np.int64).astype(f"M8[{self.unit}]").astype(str).tolist()
        if numbers.dtype.kind == "i":
            return list(map(str, numbers.tolist()))
        return [np.format_float_positional(number, trim="-") for number in numbers]

    def range(self, low: float, high: float) -> str:
        """For a label, so a computed end is rounded."""
        ends = np.array([low, high])
        if ends.dtype.kind == "f" and low < high:
            ends = ends.round(max(0, 1 - int(np.floor(np.log10(high - low)))))
        return self.joined(self.labels(ends))

    def joined(self, ends: list[str]) -> str:
        return (".." if self in (DAY, MONTH) else "–").join(dict.fromkeys(ends))

    def _span(self, text: str) -> tuple[float, float] | None:
        if self in (NUMBER, YEAR) and re.fullmatch(DECIMAL, text):
            number = float(text) if "." in text else int(text)
            return number, number
        if self is NUMBER or not (days := _days(text)):
            return None
        first, last = self.of_dates(np.array(days)).tolist()
        # A part of a month or year would silently stand for the whole of it.
        whole = self.starts(np.array([first, last + 1])) - np.array([0, 1], "m8[D]")
        return (first, last) if self is DAY or (whole == np.array(days)).all() else None

    def first_from(self, value: object) -> float | None:
        """Where a number, date, month, quarter or year starts."""
        text = str(value).strip()
        if self is not NUMBER and (days := _days(text)):
            return int(self.of_dates(np.array(days[0]) - np.timedelta64(1, "D"))) + 1
        return span[0] if (span := self._span(text)) else None

    def read_range(self, text: str) -> tuple[float, float] | None:
        """One value, or two with both ends included. Beside `..` an end may be left open."""
        if span := self._span(text):
            return span
        for mark in BETWEEN.finditer(text[:100]):
            left, right = text[: mark.start()].strip(), text[mark.end() :].strip()
            low, high = self._span(left), self._span(right)
            if low and high:
                return min(low[0], high[0]), max(low[1], high[1])
            if mark[0] == ".." and low and not right:
                return low[0], np.inf
            if mark[0] == ".." and high and not left:
                return -np.inf, high[1]
        return None


NUMBER, YEAR = Scale(), Scale("Y", 1, 1970)
QUARTER, MONTH, DAY = Scale("3M", 4), Scale("M", 12), Scale("D", 365.2425)
