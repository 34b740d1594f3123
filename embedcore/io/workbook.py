"""Tables in Excel workbooks."""

import io
import itertools
import warnings
from collections.abc import Iterator
from typing import Any

from embedcore.errors import InputError
from embedcore.io.archives import is_workbook, unpacked_bytes
from embedcore.io.decoding import TextFile
from embedcore.io.registry import SIGNATURE
from embedcore.io.source import File, check_size, excerpt, reading_tally, require_memory_to_read, warn
from embedcore.io.table import MOST_COLUMNS, Record, Table, TableFormat, cell_text, table_of_records
from embedcore.messages import msg, msg_n
from embedcore.resources.limits import MemoryMeter

AS_CSV = msg("Delete any stray cells far from the rest, or save it as .csv.")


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
        if any(map(str.strip, cells := [cell_text(value) for value in row])):
            tally.add(500 + 20 * len(cells) + 120 * (len(cells) - cells.count("")))
            yield number, cells


def _workbook_table(source: TextFile) -> Table:
    rows = workbook_records(source.file)
    return table_of_records(source.file.name, lambda: rows, "utf-8", "")


WORKBOOK = TableFormat(
    label="xlsx",
    suffixes=(".xlsx",),
    precedence=SIGNATURE + 30,
    sniff=lambda source: is_workbook(source.file),
    read=_workbook_table,
)
