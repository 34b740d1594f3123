"""Tables as CSV that a spreadsheet opens safely."""

import codecs
import io
import math
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

# Words that already start with apostrophes get one more, so that taking one off again is never ambiguous.
FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-=+@＝＋－＠])")
# Any usual separator counts: where Excel expects semicolons, a bare `a;=1` would start a second cell.
NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]|^\s|\s$|^$')


def escape_formula(word: str) -> str:
    """The word behind an apostrophe, if a spreadsheet would otherwise run it as a formula."""
    return f"'{word}" if FORMULA.match(word) else word


def unescape_formula(cell: str) -> str:
    """The word that `escape_formula` was given."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def csv_cell(value: Any) -> str:
    if value is None or (isinstance(value, numbers.Real) and math.isnan(value)):
        return ""
    if isinstance(value, numbers.Real) and math.isfinite(value):
        return str(value)
    text = escape_formula(str(value))
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text


def csv_line(values: Iterable[Any], delimiter: str = ",") -> str:
    return delimiter.join(map(csv_cell, values)) + "\r\n"


def rows_to_csv(header: Iterable[str], rows: Iterable[Iterable[Any]], delimiter: str = ",") -> bytes:
    """UTF-8 with a byte-order mark, without which Excel garbles accents."""
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    file.writelines(csv_line(row, delimiter).encode(errors="replace") for row in chain([header], rows))
    return file.getvalue()


def to_csv(columns: Mapping[str, Sequence[Any]], delimiter: str = ",") -> bytes:
    return rows_to_csv(columns, zip(*columns.values(), strict=True), delimiter)
