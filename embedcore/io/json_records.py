"""Tables in JSON Lines, or in one JSON document that holds a list of records."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from embedcore.errors import InputError
from embedcore.io.decoding import Text
from embedcore.io.registry import CONTENT
from embedcore.io.source import require_memory_to_read
from embedcore.io.table import MOST_COLUMNS, Record, Table, TableFormat, cell_text
from embedcore.messages import msg
from embedcore.resources.limits import MB

JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
AS_LINES = msg("Save it as JSON Lines.")


def is_json(text: Text, suffix: str) -> bool:
    start = next(text.pieces(1000), "")
    return bool(start.strip()) and (suffix in JSON.suffixes or JSON_START.match(start) is not None)


def _json_objects(text: Text) -> Iterator[tuple[int, dict[str, str]]]:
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
            cells[prefix + key] = cell_text(value)
    return cells


def _json_table(text: Text) -> Table:
    keys: dict[str, str] = {}
    for _, cells in _json_objects(text):
        keys |= dict.fromkeys(cells, "")
        if len(keys) > MOST_COLUMNS:
            break
    if not (columns := list(keys)):
        raise InputError("{name} has no keys, so it is empty or not a list of records.", name=text.name)
    if len(columns) > MOST_COLUMNS:
        raise InputError(
            "{name} has more than {most:,} keys, too many columns for a list of records.",
            name=text.name,
            most=MOST_COLUMNS,
        )

    def rows() -> Iterator[Record]:
        return ((line, [cells.get(key, "") for key in columns]) for line, cells in _json_objects(text))

    return Table(text.name, columns, rows, text.encoding)


JSON = TableFormat(
    label="JSON Lines",  # not translated
    suffixes=(".jsonl", ".ndjson", ".json"),
    precedence=CONTENT + 20,
    sniff=lambda source: is_json(source.text, source.suffix),
    read=lambda source: _json_table(source.text),
)
