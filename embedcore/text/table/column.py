"""One column of a corpus's table. Its cells are kept as written, and each distinct one is typed once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from embedcore.messages import Message, msg, option
from embedcore.text.table import dates, scales
from embedcore.text.table.rows import CATEGORY, DATE, DAY_FIRST, MONTH_FIRST, NUMBER, TEXT
from embedcore.text.table.scales import Scale

# Among numbers and dates only. As a category, NA may be Namibia.
MISSING = (
    *("", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "none", "nil", "\\n", "n.d.", "unknown"),
    *("#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "inf", "-inf"),
    *("missing", "undated", "-", "--", "–", "—", "?", ".", "无", "未知", "缺失"),  # not translated
    *("total", "totals", "合计", "总计"),  # not translated
)
NUMBER_SHARE, DATE_SHARE = 0.98, 0.9  # of the cells that are not missing
SAMPLE, FEW_VALUES = 200, 50
DECIMAL = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})?"
IN_THOUSANDS = r"[+-]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?"
WITH_DECIMAL_COMMA = r"[+-]?[1-9][0-9]{0,2}(?:\.[0-9]{3})+,[0-9]+"
IN_SPACED_THOUSANDS = r"[+-]?[1-9][0-9]{0,2}(?: [0-9]{3})+(?:[.,][0-9]+)?"
CODE = r"0[0-9]{2,}|[0-9]{20,}"  # a postcode or an id, which as a number would lose digits
COMPACT_DATE = r"(?:1[4-9]|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d|(?:19|20)\d\d(?:0[1-9]|1[0-2])"
CALENDAR_NAMES = (
    *([name[:length] for name in names] for names in (dates.MONTHS, dates.WEEKDAYS) for length in (9, 3)),
    [f"{month}月" for month in range(1, 13)],  # not translated
)


class Typed(NamedTuple):
    kind: str  # NUMBER, DATE, CATEGORY or TEXT
    values: pd.Series  # of each distinct cell
    date_scale: Scale = scales.DAY
    date_order: str | None = None
    ambiguous_dates: pd.Series | None = None  # of which only the years are known


def _read_numbers(cells: pd.Series) -> pd.Series:
    if cells.str.fullmatch("-?[0-9]{1,18}").all():
        return cells.astype("int64[pyarrow]").astype("Int64")
    cells = cells.str.normalize("NFKC").str.replace("^[$€£¥] ?| ?[$€£¥%]$", "", regex=True)
    cells = cells.mask(cells.str.fullmatch(IN_SPACED_THOUSANDS), cells.str.replace(" ", "", regex=False))
    if cells.str.fullmatch(WITH_DECIMAL_COMMA).any():
        cells = cells.str.replace(".", "", regex=False).str.replace(",", ".", regex=False)
    elif (has_comma := cells.str.contains(",", regex=False)).any():
        in_thousands = cells[has_comma].str.fullmatch(IN_THOUSANDS).all()
        cells = cells.str.replace(",", "" if in_thousands else ".", regex=False)
    cells = cells.str.replace("−", "-", regex=False).str.removeprefix("+")
    cells = cells.where(cells.str.fullmatch(DECIMAL))
    whole = cells.str.replace(r"\.0*$", "", regex=True)
    try:
        return whole.astype("int64[pyarrow]").astype("Int64")
    except ValueError:
        return cells.astype("float64[pyarrow]").astype(float)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: pd.Series  # the distinct ones, without the spaces around them
    codes: np.ndarray  # each document's place in `cells`
    chosen: str | None = None  # one of TYPES, where the user has corrected it
    given_order: Sequence[str] = ()  # of an ordered pandas Categorical
    is_own: bool = True  # False for the file and its folders, which no table gave

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.cells)).astype(np.int32)

    @cached_property
    def _is_given(self) -> np.ndarray:
        is_given = (self.cells.str.len() > max(map(len, MISSING))).to_numpy(bool, copy=True)
        is_given[~is_given] = ~self.cells[~is_given].str.lower().isin(MISSING).to_numpy()
        return is_given

    def _covers(self, values: pd.Series, share: float) -> bool:
        return bool(self.counts[values.notna()].sum() >= share * self.counts[self._is_given].sum())

    @cached_property
    def _typed(self) -> Typed:
        if self.chosen == NUMBER:
            return Typed(NUMBER, _read_numbers(self.cells))
        if self.chosen in (DATE, DAY_FIRST, MONTH_FIRST):
            numbers = _read_numbers(self.cells)
            if numbers.notna().any() and (counted := dates.counted_dates(numbers, True)).notna().any():
                return Typed(DATE, counted)
            return self._as_dates(dates.read_dates(self.cells, None if self.chosen == DATE else self.chosen))
        return (None if self.chosen else self._inferred()) or self._as_strings()

    def _inferred(self) -> Typed | None:
        given = self.cells if self._is_given.all() else self.cells[self._is_given]
        sample = given.iloc[:: len(given) // SAMPLE + 1].reset_index(drop=True)
        if not sample.str.contains("[0-9０-９]").any():
            return None
        if _read_numbers(sample).notna().any():
            if given.str.fullmatch(COMPACT_DATE).all():
                return self._as_dates(dates.read_dates(self.cells))
            if self._covers(numbers := _read_numbers(self.cells), NUMBER_SHARE):
                if dates.HEADER.search(self.name):
                    counted = dates.counted_dates(numbers, bool(dates.DATE_HEADER.search(self.name)))
                    if self._covers(counted, DATE_SHARE):
                        return Typed(DATE, counted)
                return None if given.str.fullmatch(CODE).any() else Typed(NUMBER, numbers)
        if dates.read_dates(sample).values.notna().mean() >= 0.5:
            found = dates.read_dates(self.cells)
            if self._covers(found.values, DATE_SHARE):
                return self._as_dates(found)
        return None

    def _as_dates(self, found: dates.Dates) -> Typed:
        if found.is_ambiguous:
            return self._as_strings()._replace(ambiguous_dates=found.values)
        return Typed(DATE, found.values, found.scale, found.order)

    def _as_strings(self) -> Typed:
        values = self.cells.where(self.cells != "")
        is_repeated = len(values) <= max(FEW_VALUES, len(self.codes) / 2)
        if self.chosen == TEXT or not (self.chosen == CATEGORY or is_repeated):
            return Typed(TEXT, values)
        order = self._order(values.dropna())
        return Typed(CATEGORY, values.astype(pd.CategoricalDtype(order, ordered=order is not None)))

    def _order(self, values: pd.Series) -> list[str] | None:
        """That of an ordered Categorical, or of the names of months or weekdays."""
        if self.given_order and values.isin(self.given_order).all():
            return list(dict.fromkeys(self.given_order))
        named = values[self._is_given[values.index]]
        for names in CALENDAR_NAMES:
            if len(named) > 1 and named.str.lower().isin(names).all():
                return sorted(named, key=lambda name: names.index(name.lower()))
        return None

    @property
    def kind(self) -> str:
        return self._typed.kind

    @property
    def date_type(self) -> str | None:
        """The one of TYPES that reads its dates as they are read now."""
        return (self._typed.date_order or DATE) if self.kind == DATE else None

    @property
    def values(self) -> pd.Series:
        """The typed value of each of `cells`."""
        return self._typed.values

    @property
    def scale(self) -> Scale | None:
        """That of its dates, years or numbers."""
        if self.kind == NUMBER:
            return scales.NUMBER if self.years is None else scales.YEAR
        return self._typed.date_scale if self.kind == DATE else None

    @property
    def is_ordered(self) -> bool:
        return self.kind in (NUMBER, DATE) or (self.kind == CATEGORY and bool(self.values.cat.ordered))

    @cached_property
    def years(self) -> pd.Series | None:
        """The year of each of `cells`, if they are dates, or bare years under a header that says so."""
        found = self.values if self.kind == DATE else self._typed.ambiguous_dates
        if found is not None:
            return found.dt.year.astype("Int64")
        if self.kind == NUMBER and self.values.dtype == "Int64" and dates.DATE_HEADER.search(self.name):
            years = self.values.where(self.values.between(1000, 2100).fillna(False))
            return years if self._covers(years, DATE_SHARE) else None
        return None

    @property
    def question(self) -> Message | None:
        """What to ask, if its dates can be read with either the day or the month first."""
        if (found := self._typed.ambiguous_dates) is None:
            return None
        examples = self.cells[found.notna() & (found.dt.day != found.dt.month)]
        return msg(
            "The column “{column}” holds dates such as {example}, and does not show whether the day or the "
            "month comes first. Choose day-first or month-first with {types}.",
            column=self.name,
            example=examples.iloc[0],
            types=option("types", msg("Column type")),
        )

    @property
    def unread(self) -> pd.Series:
        """How often each cell occurs that is not marked as missing, yet is no number or date."""
        is_unread = self.values.isna().to_numpy() & self._is_given
        return pd.Series(self.counts[is_unread], self.cells[is_unread])

    def series(self) -> pd.Series:
        """Each document's value."""
        values = self.values
        if values.dtype == "Int64" and not values.hasnans:
            values = values.astype(np.int64)
        return pd.Series(values.array.take(self.codes), name=self.name, dtype=values.dtype, copy=False)


OF_ANOTHER = re.compile(
    r"(?i)user|account|author|profile|member|join|regist|sign_?up|birth|born|death|\bdob\b|注册|出生"
)
OF_HANDLING = re.compile(
    r"(?i)updat|modif|edit|retriev|scrap|crawl|collect|access|download|load|added|export|delet|last|更新|采集"
)
OWN_NAMES = (
    "date",
    "datetime",
    "timestamp",
    "time",
    "created_at",
    "created_utc",
    "日期",
    "时间",
)  # not translated


def default_date(columns: Sequence[Column]) -> Column | None:
    """The text's own date, before the date of its author's account or of its download."""

    def rank(column: Column) -> tuple[bool, ...]:
        name = column.name
        return (
            bool(OF_ANOTHER.search(name)),
            bool(OF_HANDLING.search(name)),
            column.kind == NUMBER,
            name.lower() not in OWN_NAMES,
            not dates.HEADER.search(name),
        )

    return min((column for column in columns if column.years is not None), key=rank, default=None)
