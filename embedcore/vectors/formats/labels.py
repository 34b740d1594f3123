"""The words of a matrix that has none: the Projector's metadata, a list, JSON or a NumPy array."""

import json
import re

import numpy as np

from embedcore.errors import InputError
from embedcore.io.decoding import decode
from embedcore.io.delimited import records
from embedcore.io.headers import is_number
from embedcore.io.source import File, excerpt, require_memory_to_read, warn
from embedcore.io.table import unnamed_column
from embedcore.messages import msg, msg_n
from embedcore.vectors.formats.npy import is_npy, open_npy

WORD_COLUMNS = ("word", "words", "token", "tokens")
WORD_NAMES = (*WORD_COLUMNS, "term", "name", "text", "label", "labels")
Columns = dict[str, list[str]]


def read_labels(file: File, tensor: str, count: int) -> tuple[list[str], Columns]:
    """A word for each of the tensor's `count` rows, and any further columns."""
    require_memory_to_read(file.name, 20 * file.size)
    if is_npy(file):
        return _from_array(file, tensor, count), {}
    if file.suffix != ".json":
        columns = _from_lines(file, tensor, count)
        return columns.pop(word_column(columns)), columns
    if len(words := _from_json(file)) != count:
        raise _out_of_step(tensor, count, file.name, len(words))
    return words, {}


def without_counts(name: str, words: list[str]) -> list[str]:
    """The vocabulary files of GloVe and word2vec have each word's count after a space."""
    if not words or not all(re.fullmatch(r"\S+ \d+", word) for word in words):
        return words
    if len(set(bare := [word.split()[0] for word in words])) < len(set(words)):
        return words
    warn(
        msg(
            "{name}: the number after each word, as in {line}, was taken for its count and left out.",
            name=name,
            line=excerpt(words[0]),
        )
    )
    return bare


def _out_of_step(tensor: str, count: int, name: str, found: int) -> InputError:
    return InputError(
        "{tensor} has {vectors}, but {name} has {labels}.",
        tensor=tensor,
        vectors=msg_n("{count:,} vector", "{count:,} vectors", count),
        name=name,
        labels=msg_n("{count:,} label", "{count:,} labels", found),
    )


def _from_array(file: File, tensor: str, count: int) -> list[str]:
    array = open_npy(file)
    array.refuse_pickle()
    if not array.is_words:
        raise InputError("{name} is a NumPy array, but not a list of words.", name=file.name)
    if array.shape[0] != count:
        raise _out_of_step(tensor, count, file.name, array.shape[0])
    cells = np.concatenate(list(array.blocks(count))).ravel()
    try:
        if cells.dtype.kind == "S":
            return [cell.decode() for cell in cells.tolist()]
        cells.astype(cells.dtype.newbyteorder("<")).tobytes().decode("utf-32-le")  # NumPy does not check
    except UnicodeDecodeError:
        raise InputError("{name} has words that are not valid Unicode.", name=file.name) from None
    return cells.tolist()


def _from_json(file: File) -> list[str]:
    text = "".join(decode(file).lines())
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        found = None
    if isinstance(found, dict) and all(type(row) is int for row in found.values()):
        words = {row: word for word, row in found.items()}
        found = [words.get(row) for row in range(len(found))]
    if not isinstance(found, list) or not all(isinstance(word, str) for word in found):
        raise InputError(
            "{name} must be a JSON list of words, or an object that gives each word its row, from 0.",
            name=file.name,
        )
    return found


def _from_lines(file: File, tensor: str, count: int) -> Columns:
    """The Projector's rule: tabs and no quoting, with a header only where there are several columns."""
    lines = [line.rstrip("\r\n") for line in decode(file).lines()]
    while len(lines) > count and not lines[-1].strip(" \t"):
        lines.pop()
    if len(lines) > count + 1 or (len(lines) > count and "\t" not in lines[0]):
        lines = [line for line in lines if line.strip(" \t")]
    table = _label_cells(lines) or [[]]
    width = len(table[0])
    if wide := [row for row in table if any(row[width:])]:
        raise InputError(
            "{name}: the row of {word} has more columns than the first row.",
            name=file.name,
            word=excerpt(wide[0][0]),
        )
    is_named = any(cell.strip().lower() in WORD_NAMES for cell in table[0])
    if width > 1 and (is_named or len(table) != count):
        names = table.pop(0)
    elif is_named and len(table) == count + 1:
        names = table.pop(0)
        warn(
            msg(
                "{name}: its first line, {text}, was taken for a header and skipped.",
                name=file.name,
                text=excerpt(names[0]),
            )
        )
    else:
        names = [unnamed_column(i + 1) for i in range(width)]
    if len(table) != count or not width:
        raise _out_of_step(tensor, count, file.name, len(table) if width else 0)
    names = distinct_names(names)
    return {name: [row[i] if i < len(row) else "" for row in table] for i, name in enumerate(names)}


def _label_cells(lines: list[str]) -> list[list[str]]:
    """Split at tabs, unless the first line shows that a spreadsheet saved the file its own way."""
    for mark in ",;" if lines and "\t" not in lines[0] else "":
        is_named = any(cell.strip('"').lower() in WORD_NAMES for cell in lines[0].split(mark))
        if is_named and all(mark in line for line in lines):
            return [cells for _, cells in records(lines, mark)]
    if len(lines) > 1 and all(re.match(r'"[^\t]+"(\t|$)', line) for line in lines):
        return [cells for _, cells in records(lines, "\t")]
    return [line.split("\t") for line in lines]


def word_column(labels: Columns) -> str:
    """The column named word; else the one that tells most rows apart and is not just numbers."""

    def merit(name: str) -> tuple[bool, bool, int]:
        cells = labels[name]
        return name.strip().lower() in WORD_COLUMNS, not all(map(is_number, cells)), len(set(cells))

    return max(labels, key=merit)


def distinct_names(names: list[str]) -> list[str]:
    first = {name: i for i, name in reversed(list(enumerate(names)))}
    return [name if first[name] == i else f"{name} ({i + 1})" for i, name in enumerate(names)]
