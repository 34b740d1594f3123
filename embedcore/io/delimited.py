"""Tables in CSV and TSV, in which a stray quote harms no other row."""

import importlib.util
import itertools
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from embedcore.io.decoding import Text, TextFile
from embedcore.io.headers import TEXT_NAMES, is_column_name, is_number
from embedcore.io.registry import CONTENT
from embedcore.io.source import require_memory_to_read
from embedcore.io.table import NO_DELIMITER, Record, Table, TableFormat, table_of_records
from embedcore.messages import msg
from embedcore.resources.limits import MB

DELIMITERS = "\t;,|"  # on a tie the earlier wins: commas turn up in prose and in decimals
EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')
SAMPLE_RECORDS = 300
SAMPLE_CHARS = MB // 2
NEIGHBOURS = 50  # on each side of a record that may be several rows
CELLS_TO_TRUST = 5  # a program that wrote so many cells of several lines quotes rightly
LINES_BETWEEN_CHECKS = 50_000
LINES_TO_SNIFF = 100_000
TEXT_NAME_CELL = re.compile(rf'(?im)(?:^|[\t;,"]) *(?:{"|".join(TEXT_NAMES)})(?:$|[\t;,"])')


def _private_csv() -> Any:
    """A second instance of the csv parser, whose limit on a cell's size is its own and not the process's."""
    spec: Any = importlib.util.find_spec("_csv")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    module.field_size_limit(2**31 - 1)
    return module


csv = _private_csv()


class _Parsed(NamedTuple):
    number: int
    cells: list[str]
    lines: list[str]
    is_valid: bool  # by the rules of CSV


def records(lines: Iterable[str], delimiter: str) -> Iterator[Record]:
    """Every record that has something in it."""
    source = _parsed(lines, delimiter)
    before: deque[list[str]] = deque(maxlen=NEIGHBOURS)
    after: deque[_Parsed] = deque()
    real_cells = 0  # of several lines
    while record := after.popleft() if after else next(source, None):
        number, cells, taken, _ = record
        is_suspect = len(taken) > 1 and real_cells < CELLS_TO_TRUST
        if is_suspect and all(delimiter in line for line in taken if line.strip()):
            after.extend(itertools.islice(source, NEIGHBOURS - len(after)))
            _require_room_for_cells(taken, delimiter)
            alone = [(i, _loosely_quoted(line, delimiter)) for i, line in enumerate(taken, number)]
            alone = [row for row in alone if any(map(str.strip, row[1]))]
            neighbours = [*before, *(other.cells for other in after)]
            if are_whole_rows(cells, [row for _, row in alone], neighbours, delimiter):
                yield from alone
                continue
        real_cells += len(taken) > 1
        if len(taken[0]) < SAMPLE_CHARS / NEIGHBOURS:
            before.append(cells)
        yield number, cells


def _parsed(lines: Iterable[str], delimiter: str) -> Iterator[_Parsed]:
    source, number = iter(lines), 1
    ahead: deque[str] = deque()  # read in search of a closing quote that never came

    def following(taken: list[str]) -> Iterator[str]:
        """Lines without a quote close no cell, so they are passed on only once one with a quote follows."""
        given, size, checked = 1, 0, 0
        # A search that reaches lines which failed before would fail again, in quadratic time.
        while not ahead and (line := next(source, "")):
            taken.append(line)
            size += len(line)
            if len(taken) % LINES_BETWEEN_CHECKS == 0:
                require_memory_to_read(msg("a very long cell"), 80 * len(taken) + 2 * size)
            if '"' in line:
                if size > checked + MB:
                    require_memory_to_read(msg("a very long cell"), 80 * len(taken) + 12 * size)
                    checked = size
                yield from taken[given:]
                given = len(taken)

    quoted = _QuotedRecords(delimiter, following)
    while line := ahead.popleft() if ahead else next(source, ""):
        taken, is_valid = [line], True
        if len(line) > MB / 10:
            _require_room_for_cells(taken, delimiter)
        if '"' not in line:
            cells = line.rstrip("\r\n").split(delimiter)
        elif not (cells := quoted.read(taken)):
            ahead.extend(taken[1:])
            taken, cells, is_valid = [line], _loosely_quoted(line, delimiter), False
        if (cells[0].strip() or any(map(str.strip, cells))) and not (
            number == 1 and EXCEL_HINT.fullmatch(line)
        ):
            yield _Parsed(number, cells, taken, is_valid)
        number += len(taken)


def _require_room_for_cells(lines: list[str], delimiter: str) -> None:
    if (size := sum(map(len, lines))) > MB / 10:
        cells = sum(line.count(delimiter) for line in lines)
        require_memory_to_read(msg("a very long line"), 200 * (cells + len(lines)) + 10 * size)


class _QuotedRecords:
    """Reads records by the rules of CSV. Making a reader takes longer than a line, so one serves them all."""

    def __init__(self, delimiter: str, following: Callable[[list[str]], Iterator[str]]) -> None:
        self._following, self._line = following, [""]
        self._reader = partial(csv.reader, delimiter=delimiter, strict=True, skipinitialspace=True)
        self._of_one_line = self._reader(iter(self._line.pop, None))

    def read(self, taken: list[str]) -> list[str]:
        """The cells of the record that starts with the one line in `taken`, or none if it is not valid."""
        self._line[:] = taken
        try:
            try:
                return next(self._of_one_line)
            except IndexError:  # it asked for another line
                return next(self._reader(itertools.chain(taken[:1], self._following(taken))))
        except csv.Error:
            return []


def _loosely_quoted(line: str, delimiter: str) -> list[str]:
    """Quotes count only where they stand at both ends of a cell."""
    mark = re.escape(delimiter)
    inside = r"[^\t]" if delimiter == "\t" else rf'(?:(?!{mark} *")[^\n])'
    cells = re.findall(rf'(?: *"({inside}*?)" *|([^{mark}]*)){mark}', line.rstrip("\r\n") + delimiter)
    return [quoted.replace('""', '"').replace('\\"', '"') or bare for quoted, bare in cells]


def guess_delimiter(text: Text) -> str:
    """The one that gives valid rows of one width; else one that splits a header; else the nearest to that."""
    if hint := EXCEL_HINT.fullmatch(next(text.lines(), "")):
        return hint[1]

    def merit(delimiter: str) -> tuple[bool, bool, float]:
        sample = _first_records(text, delimiter)
        rows = [record.cells for record in sample if not record.cells[0].startswith("#")]
        rows = rows or [record.cells for record in sample]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if delimiter == NO_DELIMITER:
            is_quoted = all(record.is_valid for record in sample) and any(len(r.lines) > 1 for r in sample)
            return False, bool(rows) and is_column_name(rows[0][0]), 0.9 if is_quoted else 0.5
        if not widths or _is_punctuation(rows):
            return False, False, 0
        width, count = widths.most_common(1)[0]
        is_regular = all(record.is_valid and len(record.cells) == width for record in sample)
        named = any(len(cells) > 1 and sum(map(is_column_name, cells)) > 1 for cells in rows[:10])
        named |= len(rows[0]) == width and count > len(rows) / 2 and any(map(is_column_name, rows[0]))
        titles = next(i for i, cells in enumerate(rows) if len(cells) > 1)
        return is_regular, named, count / (len(rows) - (titles if count > 1 and titles < 10 else 0))

    return max(DELIMITERS + NO_DELIMITER, key=merit)


def _first_records(text: Text, delimiter: str) -> list[_Parsed]:
    """Whole records: a sample of lines could end inside a quoted cell, whose quote would then look stray."""
    sample, size = [], 0
    for record in itertools.islice(_parsed(text.lines(), delimiter), SAMPLE_RECORDS):
        sample.append(record)
        if (size := size + sum(map(len, record.lines))) > SAMPLE_CHARS and len(sample) > 2:
            break
    _require_room_for_cells([line for record in sample for line in record.lines], delimiter)
    return sample


def _is_punctuation(rows: list[list[str]]) -> bool:
    """Whether these cells are only the clauses of sentences: "otters swim, herons wait"."""
    split = [cells for cells in rows if len(cells) > 1]
    return (
        not any(map(is_column_name, rows[0]))
        and all(cell.startswith(" ") for cells in split for cell in cells[1:])
        and 2 * sum(all(len(cell.split()) > 1 for cell in cells[1:]) for cells in split) >= len(split)
        and 2 * sum(len(cells[0].split()) > 1 for cells in split) >= len(split)
    )


LONGEST_LABEL = 60
Row = list[str]


def are_whole_rows(joined: Row, lines: Sequence[Row], neighbours: Sequence[Row], delimiter: str) -> bool:
    """Whether what CSV reads as one record, `joined`, is really these `lines` between two stray quotes.

    Both are valid CSV, so only the content tells: whole rows have labels or ids like their neighbours'.
    """
    width = Counter(map(len, neighbours or [joined])).most_common(1)[0][0]
    if width < 2 or any(len(cells) < width or (delimiter == "\t" and len(cells) > width) for cells in lines):
        return False
    if len(joined) != width:
        return all(len(cells) == width for cells in lines)
    opened = next((i for i, cell in enumerate(joined) if "\n" in cell or "\r" in cell), 0)
    rows = [joined, *(cells for cells in neighbours if len(cells) == width)]
    columns = {i: _Column([cells[i] for cells in rows], delimiter) for i in range(width) if i != opened}
    # At each line end, the quotes would hide the last cells of one row and the first cells of the next.
    evidence = sum(
        max(column.evidence(below[i] if i < opened else above[i - width]) for i, column in columns.items())
        for above, below in itertools.pairwise(lines)
    )
    # A program that quotes other cells rightly leaves no stray quotes, so one number is then too little.
    quotes_others = any(delimiter in cell or "\n" in cell for cells in neighbours for cell in cells)
    return evidence >= max(len(lines) - 1, 1 + quotes_others)


class _Column:
    def __init__(self, cells: list[str], delimiter: str) -> None:
        self.values = {cell for cell in cells if len(cell) <= LONGEST_LABEL}
        self.repeats = len(self.values) <= len(cells) / 2 + 1
        # Text seldom holds a tab, so prose across one is another cell. Across a comma it is not.
        self.takes_prose = delimiter == "\t" and 2 * sum(" " in cell for cell in cells) >= len(cells)

    def evidence(self, cell: str) -> int:
        """That the cell belongs here: 2 for a known label, 1 for a number that fits, or else 0."""
        if not cell.strip():
            return 0
        if self.takes_prose:
            return 2
        if cell in self.values:
            return 2 if any(map(str.isalpha, cell)) else int(self.repeats)
        if self.repeats or len(cell) > LONGEST_LABEL or not any(map(str.isdigit, cell)):
            return 0
        return int(_shape(cell) in map(_shape, self.values))


def _shape(cell: str) -> str:
    return re.sub(r"\d", "0", cell)


def _starts_like_table(text: Text) -> bool:
    lines = next(text.pieces(10_000), "").split("\n")
    if _is_tagged([line.split("\t") for line in lines[:-1] if line]):
        return True
    if not TEXT_NAME_CELL.search("\n".join(lines[:6])):
        return False
    for delimiter in "\t;,":
        top = records(itertools.islice(text.lines(), LINES_TO_SNIFF), delimiter)
        rows = [cells for _, cells in itertools.islice(top, 6)]
        for row, below in itertools.pairwise(rows):
            names = sum(is_column_name(cell) for cell in row if not cell.startswith(" "))
            has_text = any(cell.lower() in TEXT_NAMES for cell in row)
            if len(row) == len(below) > 1 and has_text and (names > 1 or row is rows[0]):
                return True
    return False


def _is_tagged(rows: list[list[str]]) -> bool:
    """Whether every line is one text with an id or a label beside it, across a tab."""
    if len(rows) < 4 or len({len(cells) for cells in rows}) > 1 or len(rows[0]) < 2:
        return False
    columns = list(zip(*rows, strict=True))
    tags = [all(map(is_number, cells)) or 1 < len(set(cells)) <= len(rows) / 2 for cells in columns]
    return tags.count(False) == 1 and any(" " in cell for cell in columns[tags.index(False)])


def _is_delimited(source: TextFile) -> bool:
    return source.expects_table or source.suffix in DELIMITED.suffixes or _starts_like_table(source.text)


def _delimited_table(source: TextFile) -> Table:
    text, delimiter = source.text, guess_delimiter(source.text)
    table = table_of_records(text.name, lambda: records(text.lines(), delimiter), text.encoding, delimiter)
    has_hint = EXCEL_HINT.fullmatch(next(text.lines(), "")) is not None
    return replace(table, breaks_above=table.breaks_above + has_hint)


DELIMITED = TableFormat(
    label=msg("CSV, TSV"),
    suffixes=(".csv", ".tsv", ".tab"),
    precedence=CONTENT + 10,
    sniff=_is_delimited,
    read=_delimited_table,
)
