"""Vectors in an Excel workbook, with a column for each dimension or with each vector in one cell."""

from embedcore.io.archives import is_workbook
from embedcore.io.registry import SIGNATURE
from embedcore.io.workbook import workbook_records
from embedcore.vectors.formats import VectorFile, VectorFormat
from embedcore.vectors.formats.spreadsheet import read_spreadsheet, rows_needed
from embedcore.vectors.formats.vector_cells import has_vector_cells, read_vector_cells
from embedcore.vectors.word_table import WordTable


def _read(source: VectorFile) -> WordTable:
    rows = workbook_records(source.file, rows_needed(source.limit))
    read = read_vector_cells if has_vector_cells(rows) else read_spreadsheet
    return read(rows, source.file.name, source.limit)


WORKBOOK = VectorFormat(
    label="xlsx",
    suffixes=(".xlsx",),
    precedence=SIGNATURE + 10,
    sniff=lambda source: is_workbook(source.file),
    read=_read,
)
