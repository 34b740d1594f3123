"""Vectors as one JSON object, from each word to its list of numbers."""

import itertools
import re

from embedcore.errors import InputError
from embedcore.io.bounded_parsing import parse_json
from embedcore.io.registry import CONTENT
from embedcore.io.source import excerpt
from embedcore.vectors.formats import VectorFile, VectorFormat
from embedcore.vectors.formats.collector import RowCollector
from embedcore.vectors.formats.lines import as_block
from embedcore.vectors.word_table import WordTable

KEY = rb'\{\s*"(?:[^"\\]|\\.)*+"\s*:\s*'
JSON_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:\[\s*)?" + KEY)
WORD_TO_VECTOR = re.compile(rb"(?:\xef\xbb\xbf)?\s*" + KEY + rb"\[\s*-?\d+[.eE]")


def _read(source: VectorFile) -> WordTable:
    name = source.file.name
    try:
        stored = parse_json(source.file.read(), name)
    except InputError:
        raise
    except ValueError:
        stored = None
    if not isinstance(stored, dict) or not _is_vector(first := next(iter(stored.values()))):
        raise InputError(
            "{name} is JSON, but not one whole object from each word to its list of numbers. Save it in that "
            "form, or as CSV with a word and its numbers on each row.",
            name=name,
        )
    rows = RowCollector(name, len(first), source.limit, len(stored))
    kept = dict(itertools.islice(stored.items(), source.limit))
    for word, vector in kept.items():
        if not _is_vector(vector) or len(vector) != rows.dim:
            raise InputError(
                "{name}: the JSON value of {word} is not a list of numbers with length {dim:,}.",
                name=name,
                word=excerpt(word),
                dim=rows.dim,
            )
    rows.add(list(kept), as_block(list(kept.values()), rows.dim))
    return rows.table()


def _is_vector(value: object) -> bool:
    if not isinstance(value, list) or not value:
        return False
    return all(type(number) is float or (type(number) is int and abs(number) < 1e300) for number in value)


JSON_OBJECT = VectorFormat(
    label="JSON",
    suffixes=(),
    precedence=CONTENT + 90,
    sniff=lambda source: JSON_START.match(source.file.head) is not None,
    holds_vectors=lambda source: WORD_TO_VECTOR.match(source.file.head) is not None,
    read=_read,
)
