"""Reading a column of dates. The order of day and month is settled over the whole column."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from embedcore.text.table.rows import BLOCK_ROWS, DAY_FIRST, MONTH_FIRST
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
EXCEL_DAYS, EXCEL_1970 = (10_000, 74_000), 25_569  # 1927 to 2102
# Years and Excel's days look like any other numbers, so they need a clearer header than Unix times do.
DATE_HEADER = re.compile(
    r"(?i)(?<!candi)(?<!vali)date|year|created|posted|published|datum|fecha|jahr|año|année"
    r"|(^|[\W_])(yr|py|when|sent)$|日期|年"
)
HEADER = re.compile(
    DATE_HEADER.pattern + r"|time|updated|modified|utc|epoch|unix|(^|[\W_])(at|ts|dt|day)$|时间|時間"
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


def _since_midnight(text: pa.Array) -> np.ndarray:
    times = pc.extract_regex(text, TIME)
    hour, minute, second = (
        pc.cast(pc.utf8_lpad(pc.struct_field(times, name).fill_null(""), 1, "0"), pa.float64()).to_numpy()
        for name in ("hour", "minute", "second")
    )
    half = pc.struct_field(times, "half").fill_null("")
    is_am, is_pm = (pc.equal(half, letter).to_numpy(zero_copy_only=False) for letter in "ap")
    hour = np.where(is_am | is_pm, hour % 12 + 12 * is_pm, hour)
    return np.rint((3600 * hour + 60 * minute + second) * 1e6).astype("m8[us]")


def read_dates(cells: pd.Series, order: str | None = None) -> Dates:
    """Each distinct day is parsed once, as a million times of day fall on few days."""
    days: dict[str, int] = {}
    codes, times = np.zeros(len(cells), np.int32), np.zeros(len(cells), "m8[us]")
    for start in range(0, len(cells), BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        text = pc.utf8_lower(pa.array(cells.iloc[block].str[:MAX_CHARS], pa.string()))
        places, distinct = pd.factorize(pc.replace_substring_regex(text, TIME, " ").to_pandas())
        codes[block] = np.array([days.setdefault(day, len(days)) for day in distinct])[places]
        times[block] = _since_midnight(text)
    found = _read_days(pd.Series(list(days), dtype=cells.dtype), order)
    return found._replace(values=pd.Series(found.values.to_numpy()[codes] + times, copy=False))


def counted_dates(numbers: pd.Series, may_be_days: bool) -> pd.Series:
    """Unix time in seconds or their thousandths, or Excel's count of days, told apart by their median."""
    values = numbers.to_numpy(float, na_value=np.nan)
    if may_be_days and EXCEL_DAYS[0] <= np.nanmedian(values) <= EXCEL_DAYS[1]:
        days = pd.Series(values).where(lambda own: own.between(*EXCEL_DAYS)) - EXCEL_1970
        return pd.to_datetime((days * 86_400).round(), unit="s").astype("M8[us]")
    for per_second in (1, 1e3, 1e6, 1e9):
        if UNIX_SECONDS[0] <= np.nanmedian(values) / per_second <= UNIX_SECONDS[1]:
            seconds = pd.Series(values / per_second).where(lambda own: (own > 0) & (own <= UNIX_SECONDS[1]))
            return pd.to_datetime((seconds * 1e3).round(), unit="ms").astype("M8[us]")
    return pd.Series(np.full(len(values), "NaT", "M8[us]"))
