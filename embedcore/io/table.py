"""A table with named columns, whatever kind of file held it."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from embedcore.errors import InputError, unknown_choice
from embedcore.io import headers
from embedcore.io.decoding import Decoder, TextFile
from embedcore.io.registry import Format, Registry
from embedcore.io.source import File, excerpt, warn
from embedcore.messages import Message, msg, msg_n, option, sentences

Record = tuple[int, list[str]]  # the line on which it starts, and its cells
NO_DELIMITER = "\x1f"  # for a table of one column
MOST_COLUMNS = 2000
SAMPLE_ROWS = 200
PROSE_WORDS = 3  # in a cell, on average
RIVAL_SHARE = 0.5  # of the chosen column's words, for another column to be worth naming
TEXT_COLUMN = option("column", msg("Text column"))
TWO_TEXTS = msg(
    "{name}: the text was taken from {column!r}, but {rival!r} holds text too. Choose with {control}."
)
NO_TEXT = msg(
    "{name} seems to have no column of prose, so {column!r} was taken for its text. Choose with {control}."
)


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    records: Callable[[], Iterable[Record]]  # below the header, of any width
    encoding: str
    has_header: bool = True
    delimiter: str = ""
    breaks_above: int = 0  # lines above the data that take no row in a spreadsheet
    note: Message | None = None  # a warning about how it was read, which one file gives for all of its kind

    @cached_property
    def sample(self) -> list[list[str]]:
        """For each column, its first cells that are not empty."""
        rows = [cells for _, cells in itertools.islice(self.records(), SAMPLE_ROWS)]
        rows = [cells for cells in rows if not any(cells[len(self.columns) :])] or rows
        return [headers.column_cells(rows, i) for i in range(len(self.columns))]

    @cached_property
    def mean_word_counts(self) -> list[float]:
        return [fmean(map(headers.word_count, cells)) if cells else 0 for cells in self.sample]

    def rows(self) -> Iterator[Record]:
        """Every row, with one cell for each column."""
        width, rejoined_lines = len(self.columns), []
        for line, cells in self.records():
            if len(cells) > width and any(map(str.strip, cells[width:])):
                cells = self._rejoined(line, cells)
                rejoined_lines.append(line)
            yield line, cells if len(cells) == width else (cells + [""] * width)[:width]
        if rejoined_lines:
            warn(
                msg_n(
                    "{name}: {count:,} row (on line {line}) had an unquoted {mark!r}, kept as text.",
                    "{name}: {count:,} rows (from line {line}) had an unquoted {mark!r}, kept as text.",
                    len(rejoined_lines),
                    name=self.name,
                    line=rejoined_lines[0],
                    mark=self.delimiter,
                )
            )

    def numbered_rows(self) -> Iterator[Record]:
        """As `rows`, but numbered as in a spreadsheet, where a cell of several lines takes one row."""
        breaks, last = self.breaks_above, 0
        above: list[str] = []
        for line, cells in self.rows():
            if line > last + 1 and self.delimiter:
                breaks += _line_ends(above)
            yield line - breaks, cells
            last, above = line, cells

    def _rejoined(self, line: int, cells: list[str]) -> list[str]:
        """Put surplus cells back into the text, if only one column can have lost them."""
        prose = [i for i, words in enumerate(self.mean_word_counts) if words > 1.5]
        if len(prose) != 1 or not self.delimiter:
            surplus = msg_n(
                "{name}: line {line} has {cells} cells, but the table has {count:,} column.",
                "{name}: line {line} has {cells} cells, but the table has {count:,} columns.",
                len(self.columns),
                name=self.name,
                line=line,
                cells=len(cells),
            )
            advice = msg("Put quotes around text that holds the separator.") if self.delimiter else None
            raise InputError(sentences(surplus, advice))
        start, end = prose[0], prose[0] + len(cells) - len(self.columns) + 1
        return [*cells[:start], self.delimiter.join(cells[start:end]), *cells[end:]]

    def named(self, names: Sequence[str], besides: int | None = None) -> int | None:
        """The column that has the earliest of these lower-case names."""
        found = {name.lower(): i for i, name in reversed(list(enumerate(self.columns))) if i != besides}
        return next((found[name] for name in names if name in found), None)

    def index(self, column: str | int) -> int:
        """A column by its name, or by its position from 0."""
        if column in self.columns:
            return self.columns.index(str(column))
        if (named := self.named([str(column).strip().lower()])) is not None:
            return named
        if str(column).isdecimal() and int(column) < len(self.columns):
            return int(column)
        refusal = unknown_choice(msg("column"), column, self.columns).message
        raise InputError("{name}: {refusal}", name=self.name, refusal=refusal)

    def known_text(self, besides: int | None = None) -> int | None:
        """The column named text; or a bibliography's abstracts, and its titles if it has none."""
        if (named := self.named(["text"], besides)) is not None:
            return named
        if (
            self.named(["authors", "au"]) is None
            or (title := self.named(headers.TITLE_NAMES, besides)) is None
        ):
            return None
        if (abstract := self.named(["abstract", "ab"], besides)) is None:
            return title if self.named(["ut"]) is not None else None
        return abstract if self.sample[abstract] else title

    def text_index(self, besides: int | None = None) -> int:
        """The known text; else the column with most words, with favour to names such as review."""
        if (known := self.known_text(besides)) is not None:
            return known

        def merit(i: int) -> float:
            variety = len(set(self.sample[i])) / max(len(self.sample[i]), 1)
            favour = 4 if self.columns[i].lower() in headers.TEXT_NAMES else 1
            return self.mean_word_counts[i] * (1 + variety) * favour

        return max((i for i in range(len(self.columns)) if i != besides), key=merit)

    def doubt_about_text(self) -> Message | None:
        """Why `text_index` may be wrong. The library warns with this, and the app asks."""
        if len(self.columns) == 1 or self.known_text() is not None:
            return None
        index, words = self.text_index(), self.mean_word_counts
        rival = self.text_index(besides=index)
        values = {"name": self.name, "column": self.columns[index], "control": TEXT_COLUMN}
        if words[rival] > max(PROSE_WORDS, RIVAL_SHARE * words[index]):
            return msg(TWO_TEXTS.template, rival=self.columns[rival], **values)
        if self.sample[index] and words[index] <= 1 and self.named(headers.TEXT_NAMES) != index:
            return msg(NO_TEXT.template, **values)
        return None


TableFormat = Format[TextFile, Table]
TABLE_FORMATS: Registry[TableFormat] = Registry(
    "embedcore.io.delimited:DELIMITED",
    "embedcore.io.json_records:JSON",
    "embedcore.io.workbook:WORKBOOK",
    "embedcore.io.parquet:PARQUET",
)


def read_table(
    file: File, encoding: str | None = None, formats: Registry[TableFormat] = TABLE_FORMATS
) -> Table:
    """A file of no other format is read as delimited text."""
    source = TextFile(file, Decoder(encoding), expects_table=True)
    format = formats.detect(source)
    source.decoder.report()
    table = format.read(source)
    if table.note:
        warn(table.note)
    return table


def table_suffixes() -> set[str]:
    return {suffix for format in TABLE_FORMATS for suffix in format.suffixes}


def cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def _line_ends(cells: Iterable[str]) -> int:
    text = " ".join(cells)
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def too_wide(name: str) -> InputError:
    return InputError(
        "{name} has more than {most:,} columns, too many for a table of texts. Keep only those needed.",
        name=name,
        most=MOST_COLUMNS,
    )


def unnamed_column(number: int) -> str:
    return msg("column {number}", number=number)


def table_of_records(
    name: str, source: Callable[[], Iterable[Record]], encoding: str, delimiter: str
) -> Table:
    """Finds the header below any title rows. `source` gives the records from the first at each call."""
    top, is_cut = [], False
    for _, cells in itertools.islice(source(), SAMPLE_ROWS):
        top.append(cells[:MOST_COLUMNS])
        is_cut |= any(map(str.strip, cells[MOST_COLUMNS:]))
    if not top:
        return Table(name, [unnamed_column(1)], list, encoding, has_header=False)
    start, below = headers.survey_header(top)
    start, has_header = (start, True) if below else headers.find_start(top)
    if not has_header:  # a row with all its separators is data with a cell missing, not a title
        start = next(i for i, cells in enumerate(top) if i == start or len(cells) == len(top[start]))
    if start and not has_header:
        warn(
            msg_n(
                "{name}: {count:,} short row at the top, taken for a title, was skipped.",
                "{name}: {count:,} short rows at the top, taken for a title, were skipped.",
                start,
                name=name,
            )
        )
    if delimiter in ("", NO_DELIMITER):
        width = max(map(len, top[start:]))
    else:
        usual = Counter(map(len, top[start:])).most_common(1)[0][0]
        width = len(top[start]) if has_header else usual
    if is_cut and width == MOST_COLUMNS:
        raise too_wide(name)
    header = top[start] if has_header else None
    if header and not below and headers.is_uncertain_header(header, top[start + 1 :]):
        warn(
            msg(
                "{name}: the row {row} was taken for the header; if it is data, add a header.",
                name=name,
                row=excerpt(", ".join(header)),
            )
        )
    names = [" ".join(cell.split()) for cell in header or []] + [""] * width
    columns: list[str] = []
    for i, column in enumerate(names[:width], 1):
        columns.append(f"{column} ({i})" if column in columns else column or unnamed_column(i))

    repeated = top[start : start + has_header + below]  # files joined end to end repeat their header

    def body() -> Iterator[Record]:
        return (
            row for row in itertools.islice(source(), start, None) if row[1][:MOST_COLUMNS] not in repeated
        )

    breaks = sum(map(_line_ends, top[: start + has_header + below])) if delimiter else 0
    return Table(name, columns, body, encoding, has_header, delimiter, breaks)
