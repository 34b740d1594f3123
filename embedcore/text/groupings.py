"""The ways to divide a corpus: by a column of its table, by year, folder, file or position, or at random."""

import difflib
import math
import numbers
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from embedcore.arguments import LIST, STRING, instance_of
from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg, sentences
from embedcore.text.documents import DocumentStore
from embedcore.text.originals import Originals

Values = str | float | Iterable[str | float]
VALUE = instance_of(
    str | numbers.Real, msg("{name} must be a string, a number or a list of them, not {given}.")
)
NUMBER = r"-?\d{1,15}(?:\.\d{1,15})?"
RANGE = re.compile(rf"({NUMBER})(?:\s*(?:-|–|—|~|to|至|到)\s*({NUMBER}))?")
# Alone, or at the start of 20190131 or 201901.
YEAR = re.compile(r"(?<![\d+])(1[4-9]\d\d|20\d\d)(?:(?:0[1-9]|1[0-2])(?:[0-3]\d)?)?(?!\d)")
DATED_SHARE = 0.9  # of the values, for them to count as dates
DATE_CHARS = 40
MOST_COLUMNS = 100
TENTHS = 10
MOST_NAMED = 4
LABELS = {
    "year": msg("year"),
    "folder": msg("folder"),
    "file": msg("file"),
    "position": msg("position, in tenths"),
    "lot": msg("lot: random halves"),
}


@dataclass(frozen=True, eq=False)
class Grouping:
    name: str  # a column's, or one of LABELS
    is_column: bool
    values: list[str]  # numbers rise; other values come by falling size
    is_numeric: bool
    of_sentence: np.ndarray  # a place in `values`, or -1 for none
    tokens: np.ndarray  # of each value

    @classmethod
    def of(
        cls,
        name: str,
        values: Sequence[str],
        places: np.ndarray,
        lengths: np.ndarray,
        is_column: bool = False,
    ) -> Self:
        """Sentence i has `values[places[i]]`. Values may repeat, and an empty one is none."""
        sizes: dict[str, float] = {}
        values = [" ".join(value.split()) for value in values]
        for value, size in zip(values, np.bincount(places, lengths, len(values)).tolist(), strict=True):
            if value and size:
                sizes[value] = sizes.get(value, 0) + size
        is_numeric = all(re.fullmatch(NUMBER, value) for value in sizes)
        ordered = sorted(sizes, key=float if is_numeric else lambda value: -sizes[value])
        index = {value: place for place, value in enumerate(ordered)}
        of_sentence = np.array([index.get(value, -1) for value in values], np.int32)[places]
        tokens = np.array([sizes[value] for value in ordered], np.int64)
        return cls(name, is_column, ordered, is_numeric, of_sentence, tokens)

    @property
    def label(self) -> str:
        return self.name if self.is_column else LABELS[self.name]

    @cached_property
    def numbers(self) -> np.ndarray:
        return np.array(self.values, float)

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
        if not self.is_numeric:
            if text in self._index:
                return [self._index[text]]
            close = difflib.get_close_matches(text, self.values[:1000], 3, 0.5) or self.values[:MOST_NAMED]
            absent = msg("No document has {value!r} as its “{by}”.", value=text, by=self.label)
            raise InputError(sentences(absent, msg("Among the values are: {values}.", values=close)))
        places = []
        for part in filter(None, map(str.strip, re.split("[,，、]", text))):
            match = RANGE.fullmatch(part)
            low, high = sorted(map(float, [match[1], match[2] or match[1]])) if match else (1, 0)
            if not (inside := np.flatnonzero((self.numbers >= low) & (self.numbers <= high)).tolist()):
                raise InputError(
                    "No document has {value!r} as its “{by}”. Give numbers or ranges within {all}.",
                    value=part,
                    by=self.label,
                    all=self.ranges(range(len(self.values)))[0],
                )
            places += inside
        return places

    def ranges(self, groups: Iterable[int]) -> list[str]:
        """What `find` takes to give these groups, with neighbouring numbers as one range."""
        places = np.array(sorted(groups))
        if not self.is_numeric:
            return [self.values[place] for place in places]
        runs = np.split(places, np.flatnonzero(np.diff(places) > 1) + 1)
        return ["–".join(self.values[end] for end in dict.fromkeys([run[0], run[-1]])) for run in runs]

    def describe(self, groups: Sequence[int]) -> str:
        named = self.ranges(groups)
        text = ", ".join(named)
        if len(named) > MOST_NAMED:
            text = msg("{first} and {count:,} more", first=named[0], count=len(named) - 1)
        if self.name in ("position", "lot") and not self.is_column:
            return (
                msg("half {number}", number=text) if self.name == "lot" else msg("tenths {which}", which=text)
            )
        is_plain = not self.is_numeric or self.name.lower() == "year"
        return text if is_plain else msg("{column} {values}", column=self.name, values=text)

    def sentences_of(self, groups: Sequence[int]) -> np.ndarray:
        return np.flatnonzero(np.isin(self.of_sentence, groups))

    def others(self, groups: Sequence[int]) -> list[int]:
        return sorted(set(range(len(self.values))) - set(groups))

    @property
    def default_first(self) -> list[int]:
        """The low numbers, up to about half of the text; or else the largest group."""
        if not self.is_numeric:
            return [0]
        return list(range(int(np.abs(self.tokens.cumsum()[:-1] - self.tokens.sum() / 2).argmin()) + 1))

    def sides(self, first: Sequence[str], second: Sequence[str]) -> tuple[list[int], list[int]]:
        """The groups with these values. A side that has none gets all the others."""
        ours, theirs = (self.find(values) if values else [] for values in (first, second))
        ours = ours or (self.others(theirs) if theirs else self.default_first)
        theirs = theirs or self.others(ours)
        if shared := sorted(set(ours) & set(theirs)):
            raise InputError(
                "Both sides hold {shared}. Take it from one of them.", shared=self.describe(shared)
            )
        if not (ours and theirs):
            raise InputError("One side holds all the text, so nothing is left for the other.")
        return ours, theirs

    def periods(self, count: int) -> list[list[int]]:
        """The numbers in at most so many spans of equal width."""
        if len(self.values) <= count:
            return [[place] for place in range(len(self.values))]
        shares = (self.numbers - self.numbers[0]) / (np.ptp(self.numbers) or 1)
        spans = np.minimum((shares * count).astype(int), count - 1)
        return [np.flatnonzero(spans == span).tolist() for span in np.unique(spans)]

    def regrouped(self, periods: Sequence[Sequence[int]]) -> np.ndarray:
        """For each sentence, which of these holds its group, or -1."""
        places = np.full(len(self.values) + 1, -1, np.int32)  # the last is for the sentences of no group
        for place, groups in enumerate(periods):
            places[list(groups)] = place
        return places[self.of_sentence]


def _years(values: Sequence[str]) -> list[str] | None:
    """The year in each value, if nearly all hold one."""
    given = [value for value in values if value.strip()]
    if sum(bool(YEAR.search(value)) for value in given[:200]) < DATED_SHARE * len(given[:200]):
        return None
    years = [found[1] if (found := YEAR.search(value)) else "" for value in values]
    return years if given and sum(map(bool, years)) >= DATED_SHARE * len(given) else None


def by_metadata(
    store: DocumentStore, documents: np.ndarray, lengths: np.ndarray, most_values: float = math.inf
) -> Iterator[Grouping]:
    """By what is known of each of these documents: its columns, year, folder and file."""
    rows, row_of = store.distinct_fields()
    files, file_of = store.distinct_files()
    row_of, file_of = row_of[documents], file_of[documents]
    for name in list(dict.fromkeys(name for row in rows for name in row if name.strip()))[:MOST_COLUMNS]:
        cells = [str(row.get(name, "")) for row in rows]
        column = Grouping.of(name, cells, row_of, lengths, is_column=True)
        years = _years([cell if len(cell) <= DATE_CHARS else "-" for cell in cells])
        if years and years != cells:
            yield Grouping.of("year", years, row_of, lengths)
        if years == cells or len(column.values) <= most_values:
            yield column
    if years := _years([name.rpartition("/")[2] for name in files]) or _years(files):
        yield Grouping.of("year", years, file_of, lengths)
    folders = [name.rpartition("/")[0] for name in files]
    yield Grouping.of("folder", _from_first_difference(folders), file_of, lengths)
    yield Grouping.of("file", files, file_of, lengths)


def _from_first_difference(folders: list[str]) -> list[str]:
    """Without the folders, or the archive, that they all lie in. A file that lies there itself has "."."""
    paths = [folder.split("/") for folder in folders]
    shared = next((i for i, names in enumerate(zip(*paths, strict=False)) if len(set(names)) > 1), None)
    start = min(map(len, paths)) if shared is None else shared
    return ["/".join(path[start:]) or "." for path in paths]


def _all(originals: Originals | None, offsets: np.ndarray) -> Iterator[Grouping]:
    lengths, starts = np.diff(offsets), offsets[:-1]
    documents = originals.documents() if originals else np.zeros(len(lengths), np.int32)
    _, first, places = np.unique(documents, return_index=True, return_inverse=True)
    if originals:  # a column of ids or titles divides nothing, unless the documents are few
        yield from by_metadata(originals.archive, documents, lengths, max(len(first) / 2, 50))
    if len(first) >= TENTHS:  # documents stay whole
        starts = starts[first][places]
    tenths = np.minimum(starts * TENTHS // offsets[-1], TENTHS - 1)
    yield Grouping.of("position", [str(tenth + 1) for tenth in range(TENTHS)], tenths, lengths)
    yield Grouping.of(
        "lot", ["1", "2"], np.random.default_rng(0).permutation(len(first))[places] % 2, lengths
    )


def groupings_of(originals: Originals | None, offsets: np.ndarray) -> dict[str, Grouping]:
    """Those with two groups or more, by name. A column hides any other of its name."""
    found: dict[str, Grouping] = {}
    for grouping in _all(originals, offsets):
        if len(grouping.values) > 1 and (grouping.is_column or grouping.name not in found):
            found[grouping.name] = grouping
    return found


def grouping_by(by: str, originals: Originals | None, offsets: np.ndarray) -> Grouping:
    STRING.require(by=by)
    found = groupings_of(originals, offsets)
    if not found:
        raise InputError("A corpus of one sentence cannot be divided.")
    if by not in found:
        raise unknown_choice(msg("way to divide this corpus"), by, found)
    return found[by]
