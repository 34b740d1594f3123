"""Rows of cells from any kind of table: delimited text, JSON Lines or a workbook."""

import io
import itertools
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

from embedcore.errors import InputError
from embedcore.io.archives import unpacked_bytes
from embedcore.io.decoding import Text
from embedcore.io.delimited import Record
from embedcore.io.source import File, check_size, excerpt, reading_tally, require_memory_to_read, warn
from embedcore.messages import msg, msg_n
from embedcore.resources.limits import MB, MemoryMeter

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
MOST_COLUMNS = 2000
AS_LINES = msg("Save it as JSON Lines.")
AS_CSV = msg("Delete any stray cells far from the rest, or save it as .csv.")


def is_json(text: Text, suffix: str) -> bool:
    start = next(text.pieces(1000), "")
    return bool(start.strip()) and (suffix in JSON_SUFFIXES or JSON_START.match(start) is not None)


def json_objects(text: Text) -> Iterator[tuple[int, dict[str, str]]]:
    """Flat objects from JSON Lines, or from one JSON document that holds a list."""
    for number, value in _json_values(text):
        yield number, _flattened(value if isinstance(value, dict) else {"text": value})


def _json_values(text: Text) -> Iterator[tuple[int, Any]]:
    lines = ((number, line) for number, line in enumerate(text.lines(), 1) if line.strip())
    top = list(itertools.islice(lines, 2))
    if len(top) == 2 and re.fullmatch(r'\{.*\},?|\[.*\]|".*"', top[0][1].strip()):
        for number, line in itertools.chain(top, lines):
            yield number, _parsed(line.strip().removesuffix(","), text.name, number)
        return
    require_memory_to_read(text.name, 10 * len(text.data), AS_LINES)
    document = _parsed("".join(text.lines()), text.name, 1)
    for value in document.values() if isinstance(document, dict) else ():
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            document = value  # wrapped, as in {"data": [...]}
            break
    yield from enumerate(document if isinstance(document, list) else [document], 1)


def _parsed(source: str, name: str, first_line: int) -> Any:
    if len(source) > MB / 10:  # each value becomes an object, however short it is
        values = sum(map(source.count, "[{:")) + source.count(",") / 2
        require_memory_to_read(name, 10 * len(source) + 130 * values)
    try:
        return json.loads(source, strict=False, parse_int=str, parse_float=str, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(
            "{name}: line {line} is not valid JSON ({cause}).", name=name, line=line, cause=error.msg
        ) from error
    except RecursionError:
        raise InputError(
            "{name}: the JSON on line {line} is nested too deeply.", name=name, line=first_line
        ) from None


def _flattened(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < 5:
            cells |= _flattened(value, f"{prefix}{key}.")
        elif isinstance(value, list):
            cells[prefix + key] = " ".join(item for item in value if isinstance(item, str))
        else:
            cells[prefix + key] = _cell(value)
    return cells


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def workbook_records(file: File, most_rows: int | None = None) -> list[Record]:
    """The rows of the fullest visible sheet. If no other has any, it may stop at `most_rows`."""
    import openpyxl  # slow to import

    size = unpacked_bytes(file)
    check_size(file.name, size)
    require_memory_to_read(file.name, 5 * size, msg("Save it as .csv."))
    stream, tally = io.BytesIO(file.read()), reading_tally(file.name, AS_CSV)
    tally.add(3 * size)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            rest = {sheet.title: _sheet_records(file.name, sheet, tally) for sheet in visible}
            sheets = {title: list(itertools.islice(rows, most_rows)) for title, rows in rest.items()}
            if sum(map(bool, sheets.values())) > 1:
                sheets = {title: [*rows, *rest[title]] for title, rows in sheets.items()}
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and zip parsers raise
        raise InputError(
            "{name} is a damaged workbook: {cause}.", name=file.name, cause=excerpt(str(error))
        ) from error
    if not (sheets := {title: rows for title, rows in sheets.items() if rows}):
        return []
    title = max(sheets, key=lambda title: sum(len(cells) for _, cells in sheets[title]))
    if len(sheets) > 1:
        warn(
            msg_n(
                "{name}: its {count} sheet, {title!r}, was read.",
                "{name}: only the fullest of its {count} sheets, {title!r}, was read.",
                len(sheets),
                name=file.name,
                title=title,
            )
        )
    return sheets[title]


def _sheet_records(name: str, sheet: Any, tally: MemoryMeter) -> Iterator[Record]:
    sheet.reset_dimensions()  # some writers declare a size that leaves rows out
    wide_cells = 0
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if any(value is not None for value in row[MOST_COLUMNS:]):
            wide_cells += len(row)  # the gaps in a row cost memory, but nothing in the file
            check_size(name, 8 * wide_cells)
        else:
            row = row[:MOST_COLUMNS]
        if any(map(str.strip, cells := [_cell(value) for value in row])):
            tally.add(500 + 20 * len(cells) + 120 * (len(cells) - cells.count("")))
            yield number, cells
