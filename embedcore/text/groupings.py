"""The ways to divide a corpus: by a column of its table, by date, by position, or at random."""

import datetime
import difflib
import math
import numbers
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Self

import numpy as np

from embedcore.arguments import LIST, STRING, instance_of
from embedcore.errors import InputError, unknown_choice
from embedcore.messages import Message, msg, sentences
from embedcore.text.documents import DocumentStore
from embedcore.text.originals import Originals
from embedcore.text.table import scales
from embedcore.text.table.scales import Scale

if TYPE_CHECKING:
    import pandas as pd

    from embedcore.text.table.column import Column
    from embedcore.text.table.document_table import DocumentTable

Value = str | float | datetime.date
Values = Value | Iterable[Value]
VALUE = instance_of(
    str | numbers.Real | datetime.date | np.bool_,
    msg("{name} must be a string, a number, a date or a list of them, not {given}."),
)
# Alone, or at the start of 20190131 or 201901.
YEAR = re.compile(r"(?<![\d+])(1[4-9]\d\d|20\d\d)(?:(?:0[1-9]|1[0-2])(?:[0-3]\d)?)?(?!\d)")
DATED_SHARE = 0.9  # of the values, for them to count as dates
DATE_CHARS = 40
MOST_COLUMNS = 100
TENTHS = 10
MOST_NAMED = 4
CALENDAR = {"year": scales.YEAR, "quarter": scales.QUARTER, "month": scales.MONTH}
LABELS = {
    "year": msg("year"),
    "quarter": msg("quarter"),
    "month": msg("month"),
    "folder": msg("folder"),
    "file": msg("file"),
    "position": msg("position in the corpus (tenths)"),
    "lot": msg("random halves"),
}


@dataclass(frozen=True, eq=False)
class Grouping:
    name: str  # a column's, or one of LABELS
    is_column: bool
    values: list[str]  # in their own order if they have one, and else by falling size
    of_sentence: np.ndarray  # a place in `values`, or -1 for none
    tokens: np.ndarray  # of each value
    is_ordered: bool = False
    scale: Scale | None = None  # of numbers and dates
    numbers: np.ndarray = field(default_factory=lambda: np.zeros(0))  # of each value, on that scale
    source: "Column | None" = None  # the column from which the values come
    missing: int = 0  # documents without a value

    @classmethod
    def of(
        cls,
        name: str,
        values: "pd.Series",
        places: np.ndarray,
        lengths: np.ndarray,
        scale: Scale | None = None,
    ) -> Self:
        """Sentence i has the typed value `values[places[i]]`. Values may repeat, or be missing."""
        import pandas as pd

        sizes = np.bincount(places, lengths, len(values))
        held = np.flatnonzero(values.notna().to_numpy() & (sizes > 0))
        own = values.iloc[held]
        if scale and own.dtype.kind == "M":
            own = pd.Series(scale.of_dates(own.to_numpy()))
        is_ordered = scale is not None or bool(getattr(own.dtype, "ordered", False))
        if not is_ordered:
            own = own.astype(str).str.replace(r"\s+", " ", regex=True)
        codes, distinct = pd.factorize(own, sort=is_ordered)
        tokens = np.bincount(codes, sizes[held], len(distinct)).astype(np.int64)
        order = np.arange(len(tokens)) if is_ordered else np.argsort(-tokens, kind="stable")
        of_value = np.full(len(values), -1, np.int32)
        of_value[held] = np.argsort(order)[codes]
        if scale is None:
            return cls(name, False, distinct[order].tolist(), of_value[places], tokens[order], is_ordered)
        points = distinct.to_numpy(np.int64 if distinct.dtype.kind == "i" else float)
        return cls(name, False, scale.labels(points), of_value[places], tokens, True, scale, points)

    @property
    def label(self) -> str:
        return self.name if self.is_column else LABELS[self.name]

    @property
    def is_numeric(self) -> bool:
        """Whether its values are numbers or dates, and so take ranges."""
        return self.scale is not None

    @property
    def is_whole(self) -> bool:
        return self.numbers.dtype.kind == "i"

    @property
    def question(self) -> Message | None:
        """What to ask before it can be read as dates."""
        return self.source.question if self.source and not self.scale else None

    @cached_property
    def _index(self) -> dict[str, int]:
        return {value: place for place, value in enumerate(self.values)}

    def find(self, values: Values) -> list[int]:
        """The places of these values, or of the numbers in these ranges."""
        listed: list[object] = list(values) if LIST.accepts(values) else [values]  # type: ignore[arg-type]
        for value in listed:
            VALUE.require(values=value)
        texts = [" ".join(str(value).split()) for value in listed]
        found = {place for text in texts for place in self._places(text)}
        if not found:
            raise InputError("Choose at least one value of “{by}”.", by=self.label)
        return sorted(found)

    def _places(self, text: str) -> list[int]:
        if text in self._index:
            return [self._index[text]]
        if self.question:
            raise InputError(self.question)
        if not self.scale:
            close = difflib.get_close_matches(text, self.values[:1000], 3, 0.5) or self.values[:MOST_NAMED]
            absent = msg("No document has {value!r} as its “{by}”.", value=text, by=self.label)
            raise InputError(sentences(absent, msg("Its values include {values}.", values=close)))
        places = []
        for part in filter(None, map(str.strip, re.split("[,，、]", self._as_iso(text)))):
            low, high = self.scale.read_range(part) or (1, 0)
            if not (inside := np.flatnonzero((self.numbers >= low) & (self.numbers <= high)).tolist()):
                raise InputError(
                    "No document has {value!r} as its “{by}”. Give values or ranges within {all}.",
                    value=part,
                    by=self.label,
                    all=self.ranges(range(len(self.values)))[0],
                )
            places += inside
        return places

    def _as_iso(self, text: str) -> str:
        """A date may also be given as its column writes it."""
        if not (self.is_column and self.source and self.scale and self.source.values.dtype.kind == "M"):
            return text
        same = self.source.values[(self.source.cells == text).to_numpy(bool)].dropna()
        return self.scale.labels(self.scale.of_dates(same.to_numpy()))[0] if len(same) else text

    def ranges(self, groups: Iterable[int]) -> list[str]:
        """What `find` takes to give these groups, with neighbouring numbers or dates as one range."""
        places = np.array(sorted(groups))
        if not self.scale:
            return [self.values[place] for place in places]
        runs = np.split(places, np.flatnonzero(np.diff(places) > 1) + 1)
        return [self.scale.joined([self.values[run[0]], self.values[run[-1]]]) for run in runs]

    def describe(self, groups: Sequence[int]) -> str:
        named = self.ranges(groups)
        text = ", ".join(named)
        if len(named) > MOST_NAMED:
            text = msg("{first} and {count:,} more", first=named[0], count=len(named) - 1)
        if self.name in ("position", "lot") and not self.is_column:
            return (
                msg("random half {number}", number=text)
                if self.name == "lot"
                else msg("tenths {which} of the corpus", which=text)
            )
        return (
            msg("{column} {values}", column=self.name, values=text) if self.scale is scales.NUMBER else text
        )

    def sentences_of(self, groups: Sequence[int]) -> np.ndarray:
        return np.flatnonzero(np.isin(self.of_sentence, groups))

    def others(self, groups: Sequence[int]) -> list[int]:
        return sorted(set(range(len(self.values))) - set(groups))

    @property
    def default_first(self) -> list[int]:
        """The lowest values, up to about half of the text; or else the largest group."""
        if not self.is_numeric or len(self.values) == 1:
            return [0]
        return list(range(int(np.abs(self.tokens.cumsum()[:-1] - self.tokens.sum() / 2).argmin()) + 1))

    def sides(self, first: Sequence[str], second: Sequence[str]) -> tuple[list[int], list[int]]:
        """The groups with these values. A side that has none gets all the others."""
        ours, theirs = (self.find(values) if values else [] for values in (first, second))
        ours = ours or (self.others(theirs) if theirs else self.default_first)
        theirs = theirs or self.others(ours)
        if shared := sorted(set(ours) & set(theirs)):
            raise InputError(
                "Both sides include {shared}. Remove it from one of them.", shared=self.describe(shared)
            )
        if not (ours and theirs):
            raise InputError("One side holds all the text, so nothing is left for the other.")
        return ours, theirs

    def regrouped(self, periods: Sequence[Sequence[int]]) -> np.ndarray:
        """For each sentence, which of these holds its group, or -1."""
        places = np.full(len(self.values) + 1, -1, np.int32)  # the last is for the sentences of no group
        for place, groups in enumerate(periods):
            places[list(groups)] = place
        return places[self.of_sentence]


def _years_inside(cells: "pd.Series") -> "pd.Series | None":
    """The year in each cell, as in "spring 1999" or "1999-letter.txt", if nearly all hold one."""
    import pandas as pd

    given = cells[cells != ""]
    if given.empty or np.mean([bool(YEAR.search(cell)) for cell in given.iloc[:200]]) < DATED_SHARE:
        return None
    years = pd.Series(
        [int(found[1]) if (found := YEAR.search(cell)) else None for cell in cells], dtype="Int64"
    )
    return years if years.count() >= DATED_SHARE * len(given) else None


def _year_source(table: "DocumentTable") -> "tuple[Column, pd.Series] | None":
    if table.date and table.date.years is not None:
        return table.date, table.date.years
    for column in islice(table.columns.values(), MOST_COLUMNS):
        cells = column.cells.where(column.cells.str.len() <= DATE_CHARS, "-")
        if column.is_own and not column.is_ordered and (years := _years_inside(cells)) is not None:
            return column, years
    for names in (table.files.cells.str.replace(".*/", "", regex=True), table.files.cells):
        if (years := _years_inside(names)) is not None:
            return table.files, years
    return None


def by_metadata(
    store: DocumentStore,
    documents: np.ndarray,
    lengths: np.ndarray,
    most_values: float = math.inf,
    only: str | None = None,
) -> Iterator[Grouping]:
    """By what is known of these documents: their date, and each column, or `only` that one."""
    table, present = store.table, np.unique(documents)

    def by(name: str, column: "Column", values: "pd.Series", scale: Scale | None = None) -> Grouping:
        grouping = Grouping.of(name, values, column.codes[documents], lengths, scale)
        missing = int(values.isna().to_numpy()[column.codes[present]].sum())
        return replace(grouping, source=column, missing=missing)

    if only in (None, "year") and (found := _year_source(table)):
        yield by("year", *found, scales.YEAR)
    if only in (None, "quarter", "month") and (date := table.date) and date.values.dtype.kind == "M":
        for name in ("quarter", "month"):
            if date.scale and CALENDAR[name].per_year <= date.scale.per_year:
                yield by(name, date, date.values, CALENDAR[name])
    columns = sorted(table.columns.values(), key=lambda column: (not column.is_own, column is table.files))
    for column in columns[:MOST_COLUMNS] if only is None else [own for own in columns if own.name == only]:
        is_dated = column.years is not None
        is_measure = column.values.dtype.kind == "f"
        if (
            is_dated
            or is_measure
            or not column.is_own
            or len(np.unique(column.codes[present])) <= most_values
        ):
            is_column = column.is_own or column.name not in LABELS
            yield replace(by(column.name, column, column.values, column.scale), is_column=is_column)


def _by_place(documents: np.ndarray, offsets: np.ndarray) -> Iterator[Grouping]:
    import pandas as pd

    lengths, starts = np.diff(offsets), offsets[:-1]
    _, first, places = np.unique(documents, return_index=True, return_inverse=True)
    if len(first) >= TENTHS:  # documents stay whole
        starts = starts[first][places]
    tenths = np.minimum(starts * TENTHS // offsets[-1], TENTHS - 1)
    yield Grouping.of("position", pd.Series(range(1, TENTHS + 1)), tenths, lengths, scales.NUMBER)
    halves = np.random.default_rng(0).permutation(len(first))[places] % 2
    yield Grouping.of("lot", pd.Series([1, 2]), halves, lengths, scales.NUMBER)


def _by_name(
    originals: Originals | None, offsets: np.ndarray, only: str | None = None
) -> dict[str, Grouping]:
    """A column hides any other grouping of its name."""
    documents = originals.documents() if originals else np.zeros(len(offsets) - 1, np.int32)
    every: list[Grouping] = []
    if originals:  # a column of ids or titles is not offered, unless the documents are few
        most_values = math.inf if only else max(len(np.unique(documents)) / 2, 50)
        every += by_metadata(originals.archive, documents, np.diff(offsets), most_values, only)
    found: dict[str, Grouping] = {}
    for grouping in (*every, *_by_place(documents, offsets)):
        if grouping.values and (grouping.is_column or grouping.name not in found):
            found[grouping.name] = grouping
    return found


def groupings_of(originals: Originals | None, offsets: np.ndarray) -> dict[str, Grouping]:
    """Those with two groups or more, by name."""
    return {name: own for name, own in _by_name(originals, offsets).items() if len(own.values) > 1}


def grouping_by(by: str, originals: Originals | None, offsets: np.ndarray) -> Grouping:
    STRING.require(by=by)
    if grouping := _by_name(originals, offsets, by).get(by):
        return grouping
    if by in CALENDAR and originals and (date := originals.archive.table.date) and date.question:
        raise InputError(date.question)
    if not (found := groupings_of(originals, offsets)):
        raise InputError("A corpus of one sentence cannot be divided.")
    raise unknown_choice(msg("way to divide this corpus"), by, found)
