"""Tables in JSON Lines, or in one JSON document that holds a list of records."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from embedcore.errors import InputError
from embedcore.io.decoding import Text
from embedcore.io.headers import TEXT_NAMES
from embedcore.io.json_layouts import records_in, tweets_in, words_in
from embedcore.io.registry import CONTENT
from embedcore.io.signatures import UnreadableFile
from embedcore.io.source import require_memory_to_read
from embedcore.io.table import MOST_COLUMNS, Record, Table, TableFormat, cell_text
from embedcore.messages import msg
from embedcore.resources.limits import MB

JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
TWITTER_START = re.compile(r"\s*(?:window\.YTD|Grailbird\.data)\.[\w.]+\s*=")
NESTED_SHARE = 5  # times the words of the columns, for nested records to be the real text
AS_LINES = msg("Save it as JSON Lines.")


def is_json(text: Text, suffix: str) -> bool:
    start = next(text.pieces(1000), "")
    return bool(start.strip()) and (
        suffix in JSON.suffixes or bool(JSON_START.match(start) or TWITTER_START.match(start))
    )


def _json_objects(text: Text) -> Iterator[tuple[int, dict[str, str]]]:
    """Flat objects from JSON Lines, or from one JSON document that holds records."""
    for place, (number, value) in enumerate(_json_values(text)):
        cells = _flattened(value if isinstance(value, dict) else {"text": value})
        if place == 0:
            _refuse_nested_text(text.name, value, cells)
        yield number, cells


def _json_values(text: Text) -> Iterator[tuple[int, Any]]:
    lines = ((number, line) for number, line in enumerate(text.lines(), 1) if line.strip())
    top = list(itertools.islice(lines, 2))
    if len(top) == 2 and re.fullmatch(r'\{.*\},?|\[.*\]|".*"', top[0][1].strip()):
        for number, line in itertools.chain(top, lines):
            yield number, _parsed(line.strip().removesuffix(","), text.name, number)
        return
    require_memory_to_read(text.name, 10 * len(text.data), AS_LINES)
    whole = "".join(text.lines())
    if not (assignment := TWITTER_START.match(whole)):
        yield from enumerate(records_in(_parsed(whole, text.name, 1)), 1)
    elif tweets := tweets_in(_parsed(whole[assignment.end() :].rstrip().removesuffix(";"), text.name, 1)):
        yield from enumerate(tweets, 1)
    else:
        raise UnreadableFile(
            "{name} is a part of a Twitter archive that holds no tweets. Use its file tweets.js.",
            name=text.name,
        )


def _refuse_nested_text(name: str, record: Any, cells: dict[str, str]) -> None:
    """Lists of records inside a record are not read, which is wrong only if they hold its text."""
    has_text = any(key.rpartition(".")[2].lower() in TEXT_NAMES and cell for key, cell in cells.items())
    if not has_text and words_in(record) > NESTED_SHARE * (1 + words_in(list(filter(None, cells.values())))):
        raise UnreadableFile(
            "{name}: its texts are in lists that are nested inside its JSON records. Flatten them, as "
            "pandas.json_normalize does, and save one record for each text.",
            name=name,
        )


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
