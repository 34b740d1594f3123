"""Records of CSV and TSV, in which a stray quote harms no other row."""

import csv
import itertools
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator

from embedcore.files.decoding import Text
from embedcore.files.headers import is_column_name
from embedcore.files.source import require_memory_to_read
from embedcore.limits import MB
from embedcore.messages import msg

Record = tuple[int, list[str]]  # the line on which it starts, and its cells
DELIMITERS = "\t;,|"  # on a tie the earlier wins: commas turn up in prose and in decimals
NO_DELIMITER = "\x1f"  # for a table of one column
EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')
SAMPLE_LINES = 300
LONGEST_CELL_LINES = 200_000


def records(lines: Iterable[str], delimiter: str) -> Iterator[Record]:
    """Every record that has something in it."""
    csv.field_size_limit(2**31 - 1)
    source, number = iter(lines), 1
    ahead: deque[str] = deque()  # read in search of a closing quote that never came

    def following(taken: list[str]) -> Iterator[str]:
        yield taken[0]
        while len(taken) < LONGEST_CELL_LINES and (line := ahead.popleft() if ahead else next(source, "")):
            taken.append(line)
            yield line

    while line := ahead.popleft() if ahead else next(source, ""):
        taken = [line]
        if len(line) > MB:
            _require_room_for_cells(msg("a very long line"), [line], delimiter)
        if '"' not in line:
            cells = line.rstrip("\r\n").split(delimiter)
        elif not (cells := _quoted(following(taken), delimiter)) or _are_whole_rows(taken, delimiter):
            ahead.extendleft(reversed(taken[1:]))
            taken, cells = [line], _loosely_quoted(line.rstrip("\r\n"), delimiter)
        if any(map(str.strip, cells)) and not (number == 1 and EXCEL_HINT.fullmatch(line)):
            yield number, cells
        number += len(taken)


def _require_room_for_cells(name: str, lines: list[str], marks: str) -> None:
    cells = max(sum(line.count(mark) for line in lines) for mark in marks)
    require_memory_to_read(name, 200 * cells + 10 * sum(map(len, lines)))


def _quoted(lines: Iterator[str], delimiter: str) -> list[str]:
    try:
        return next(csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True))
    except csv.Error:
        return []


def _are_whole_rows(lines: list[str], delimiter: str) -> bool:
    """Whether two stray quotes in a TSV file only look like one cell of several lines."""
    if delimiter != "\t" or len(lines) == 1:
        return False
    tabs = {line.count("\t") for line in lines if line.strip()}
    return len(tabs) == 1 and tabs != {0}


def _loosely_quoted(line: str, delimiter: str) -> list[str]:
    """Quotes count only where they stand at both ends of a cell."""
    mark = re.escape(delimiter)
    inside = r"[^\t]" if delimiter == "\t" else rf'(?:(?!{mark} *")[^\n])'
    cells = re.findall(rf'(?: *"({inside}*?)" *|([^{mark}]*)){mark}', line + delimiter)
    return [quoted.replace('""', '"').replace('\\"', '"') or bare for quoted, bare in cells]


def guess_delimiter(text: Text) -> str:
    """The delimiter that splits a header, or else the one that gives most rows the same width."""
    lines = list(itertools.islice(text.lines(), SAMPLE_LINES))
    if lines and (hint := EXCEL_HINT.fullmatch(lines[0])):
        return hint[1]
    if sum(map(len, lines)) > MB / 10:
        _require_room_for_cells(text.name, lines, DELIMITERS)

    def merit(delimiter: str) -> tuple[bool, float]:
        rows = [cells for _, cells in records(lines, delimiter) if not cells[0].startswith("#")]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if delimiter == NO_DELIMITER:
            return bool(rows) and is_column_name(rows[0][0]), 0.5
        if not widths or _is_punctuation(rows):
            return False, 0
        width, count = widths.most_common(1)[0]
        named = any(len(cells) > 1 and sum(map(is_column_name, cells)) > 1 for cells in rows[:10])
        named |= len(rows[0]) == width and count > len(rows) / 2 and any(map(is_column_name, rows[0]))
        titles = next(i for i, cells in enumerate(rows) if len(cells) > 1)
        return named, count / (len(rows) - (titles if count > 1 and titles < 10 else 0))

    return max(DELIMITERS + NO_DELIMITER, key=merit)


def _is_punctuation(rows: list[list[str]]) -> bool:
    """Whether these cells are only the clauses of sentences: "otters swim, herons wait"."""
    split = [cells for cells in rows if len(cells) > 1]
    return (
        not any(map(is_column_name, rows[0]))
        and all(cell.startswith(" ") for cells in split for cell in cells[1:])
        and 2 * sum(all(len(cell.split()) > 1 for cell in cells[1:]) for cells in split) >= len(split)
        and 2 * sum(len(cells[0].split()) > 1 for cells in split) >= len(split)
    )
