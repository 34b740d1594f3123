"""Reading a column of dates. The order of day and month is settled over the whole column."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from embedcore.text.table.rows import DAY_FIRST, MONTH_FIRST
from embedcore.text.table.scales import DAY, MONTH, QUARTER, YEAR, Scale

MAX_CHARS = 60
LAST_SHORT_YEAR = 2040  # a year of two digits is not read as later than this
# A time is kept as it was written, so its zone is matched only to be dropped.
TIME = (
    r"(?:t|\bat |\b)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r"(?:[ \x{a0}\x{202f}]?(?P<half>[ap])\.?m\b\.?)?(?: ?(?:z|utc?|gmt|[a-z]{1,3}[sd]t|[cew]et)\b)?"
    r"(?: ?[+-]\d\d?(?::?\d\d)?\b)?(?: \([a-z ]+\))?"
)
MONTHS = [
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
]
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
# Each leaves the numbers and the month's short name, with one space between them.
REWRITES = (
    (
        rf"\b(?:{'|'.join(WEEKDAYS)}|mon|tues?|wed|thur?s?|fri|sat|sun|of)\b|(?:星期|周)[一二三四五六日天]",
        " ",
    ),
    *((rf"\b{month}\b", month[:3]) for month in (*MONTHS, "sept")),
    (r"(\d)(?:st|nd|rd|th)\b", r"\1"),
    *((rf"^(\d{{4}})[- ]?q{n}$", rf"\1 {3 * n - 2}") for n in range(1, 5)),
    *((rf"^q{n}[- ]?(\d{{4}})$", rf"\1 {3 * n - 2}") for n in range(1, 5)),
    (r"^(\d{4})(\d\d)(\d\d)?\s*$", r"\1 \2 \3"),
    (r"(\d)([a-z]{3})(\d)", r"\1 \2 \3"),
    (r"[-/.,\s年月日号]+", " "),
)
FORMATS = (
    *("%Y %m %d", "%Y %m", "%Y", "%m %Y", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%b %Y", "%Y %b"),
    *("%d %b %y", "%b %d %y", "%b %y"),
)
ORDERED_FORMATS = {DAY_FIRST: ("%d %m %Y", "%d %m %y"), MONTH_FIRST: ("%m %d %Y", "%m %d %y")}
UNIX_SECONDS = (1e8, 4.2e9)  # 1973 to 2103
HEADER = re.compile(
    r"(?i)date|time|year|created|posted|published|updated|modified|utc|epoch|unix|datum|fecha|jahr|año|année"
    r"|(^|[\W_])(at|ts|dt|yr|py|day|when|sent)$|日期|时间|時間|年"
)


class Dates(NamedTuple):
    values: pd.Series  # NaT where a cell is no date
    scale: Scale = DAY  # the finest in which any is written
    is_ambiguous: bool = False  # then only the years are right
    order: str | None = None  # DAY_FIRST or MONTH_FIRST, if any date needed it


def _by_formats(days: pd.Series, formats: tuple[str, ...]) -> pd.Series:
    found = np.full(len(days), "NaT", "M8[us]")
    for form in formats:
        if not (left := np.isnat(found)).any():
            break
        read = pd.to_datetime(days[left], format=form, errors="coerce")
        if "%y" in form:
            read = read.mask(read.dt.year > LAST_SHORT_YEAR, read - pd.DateOffset(years=100))
        found[left] = read.to_numpy("M8[us]")
    return pd.Series(found)


def _read_days(days: pd.Series, order: str | None) -> Dates:
    is_quarterly = days.str.contains("q", regex=False)
    for pattern, replacement in REWRITES:
        days = days.str.replace(pattern, replacement, regex=True)
    days = days.str.strip()
    found = _by_formats(days, FORMATS)
    if not days.str.fullmatch(r"\d\d? \d\d? \d+").any():
        spaces = days[found.notna()].str.count(" ").to_numpy(int).max(initial=0)
        in_quarters = spaces == 1 and is_quarterly[found.notna()].all()
        return Dates(found, QUARTER if in_quarters else (YEAR, MONTH, DAY)[spaces])
    either = {name: _by_formats(days, formats) for name, formats in ORDERED_FORMATS.items()}
    if order:
        return Dates(found.fillna(either[order]), order=order)
    day_first, month_first = either.values()
    only_day = (day_first.notna() & month_first.isna()).any()
    only_month = (month_first.notna() & day_first.isna()).any()
    is_ambiguous = only_day == only_month and not day_first.equals(month_first)
    order = DAY_FIRST if only_day else MONTH_FIRST
    return Dates(found.fillna(either[order]).fillna(month_first), DAY, bool(is_ambiguous), order)


def read_dates(cells: pd.Series, order: str | None = None) -> Dates:
    """Each distinct day is parsed once, as a million times of day fall on few days."""
    import pyarrow as pa
    import pyarrow.compute as pc

    text = pc.utf8_lower(pc.utf8_slice_codeunits(pa.array(cells, pa.string()), 0, MAX_CHARS))
    codes, days = pd.factorize(pc.replace_substring_regex(text, TIME, " ").to_pandas())
    found = _read_days(pd.Series(days), order)
    times = pc.extract_regex(text, TIME)
    hour, minute, second = (
        pc.cast(pc.utf8_lpad(pc.struct_field(times, name).fill_null(""), 1, "0"), pa.float64()).to_numpy()
        for name in ("hour", "minute", "second")
    )
    half = pc.struct_field(times, "half").fill_null("")
    is_am, is_pm = (pc.equal(half, letter).to_numpy(zero_copy_only=False) for letter in "ap")
    hour = np.where(is_am | is_pm, hour % 12 + 12 * is_pm, hour)
    since_midnight = np.rint((3600 * hour + 60 * minute + second) * 1e6).astype("m8[us]")
    return found._replace(values=pd.Series(found.values.to_numpy()[codes] + since_midnight))


def unix_dates(numbers: pd.Series) -> pd.Series:
    """Seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by their median."""
    values = numbers.to_numpy(float, na_value=np.nan)
    for per_second in (1, 1e3, 1e6, 1e9):
        if UNIX_SECONDS[0] <= np.nanmedian(values) / per_second <= UNIX_SECONDS[1]:
            seconds = pd.Series(values / per_second).where(lambda own: (own > 0) & (own <= UNIX_SECONDS[1]))
            return pd.to_datetime((seconds * 1e3).round(), unit="ms").astype("M8[us]")
    return pd.Series(np.full(len(values), "NaT", "M8[us]"))
