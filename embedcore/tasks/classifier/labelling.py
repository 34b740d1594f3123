"""A file of texts in, and the same rows out with a predicted class each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from embedcore.errors import InputError
from embedcore.io.archives import files_in, without_documentation
from embedcore.io.decoding import decode
from embedcore.io.safe_csv import rows_to_csv
from embedcore.io.source import File, Source, Upload, reading_tally, warn
from embedcore.io.table import read_table, table_suffixes
from embedcore.resources.storage import as_path
from embedcore.text.loading import read_text

if TYPE_CHECKING:
    import pandas as pd

    from embedcore.tasks.classifier.estimator import TextClassifier

PLAIN_SUFFIXES = ("", ".txt", ".text")
SIGNED_NUMBER = re.compile(r"[-+]\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    cells: list[list[str]]  # of each row
    text_column: int
    is_table: bool = False  # if so, another column can be chosen

    @property
    def texts(self) -> list[str]:
        return [row[self.text_column] for row in self.cells]


def read_rows(source: Source, column: str | None = None, encoding: str | None = None) -> Rows:
    """A table's rows, a text file's lines, or else one row for each document, as of a folder."""
    is_a_folder = not isinstance(source, Upload) and as_path(source).is_dir()  # then each file is one text
    with files_in(source) as files:
        file = data[0] if len(data := without_documentation(files)) == 1 else None
        if file and (column is not None or file.suffix in table_suffixes()):
            return _table(file, column, encoding)
        if file and file.suffix in PLAIN_SUFFIXES and not is_a_folder:
            lines = ([line.rstrip("\r\n")] for line in decode(file, encoding).lines())
            return _kept(file.name, ["text"], lines, 0)
    loaded = read_text(source, column, encoding)
    store = loaded.archive
    parts: list[list[str]] = [[] for _ in range(store.document_count)]
    for number, (_, passage) in zip(store.document_of, store.passages(), strict=True):
        parts[number].append(passage.text)
    names = list(store.header.names)
    rows = (
        [store.file(i), *(store.fields(i).get(name, "") for name in names), "\n".join(own)]
        for i, own in enumerate(parts)
    )
    return _kept(loaded.name, _unique(["file", *names, "text"]), rows, len(names) + 1)


def _table(file: File, column: str | None, encoding: str | None) -> Rows:
    table = read_table(file, encoding)
    if column is None and (doubt := table.doubt_about_text()):
        warn(doubt)
    text = table.text_index() if column is None else table.index(column)
    return replace(
        _kept(table.name, table.columns, (cells for _, cells in table.rows()), text), is_table=True
    )


def _kept(name: str, columns: list[str], rows: Iterator[list[str]], text: int) -> Rows:
    cells, tally = [], reading_tally(name)
    for row in rows:
        cells.append(row)
        tally.add(300 + 60 * len(row) + 4 * sum(map(len, row)))
    if not any(row[text].strip() for row in cells):
        raise InputError("{name} has no texts to label.", name=name)
    return Rows(columns, cells, text)


def _unique(names: Sequence[str]) -> list[str]:
    kept: dict[str, None] = {}
    for name in names:
        while name in kept:
            name += " (2)"
        kept[name] = None
    return list(kept)


def labelled_rows(
    classifier: "TextClassifier", rows: Rows, all_classes: bool = False
) -> dict[str, list[Any]]:
    """By column: the file's own, `predicted` and `probability`. A text with no known word gets None."""
    table, classes = classifier.probabilities(rows.texts), classifier.classes
    best = np.where(np.isnan(table[:, 0]), -1, table.argmax(1)).tolist()
    added = {"predicted": [None if i < 0 else classes[i] for i in best]}
    shares = {"probability": table.max(1)}
    for i, label in enumerate(classes if all_classes else []):
        shares[f"P({label})"] = table[:, i]
    for name, values in shares.items():
        added[name] = [
            None if i < 0 else share for i, share in zip(best, values.round(6).tolist(), strict=True)
        ]
    columns = [*map(list, zip(*rows.cells, strict=True)), *added.values()]
    return dict(zip(_unique([*rows.columns, *added]), columns, strict=True))


class _SignedNumber(float):
    """A cell such as -1 is no formula, so it is written as it was read, with no escaping."""

    def __init__(self, written: str) -> None:
        self._written = written

    def __str__(self) -> str:
        return self._written


def columns_csv(columns: Mapping[str, Sequence[Any]], delimiter: str = ",") -> bytes:
    def cell(value: Any) -> Any:
        return _SignedNumber(value) if isinstance(value, str) and SIGNED_NUMBER.fullmatch(value) else value

    return rows_to_csv(columns, (map(cell, row) for row in zip(*columns.values(), strict=True)), delimiter)


def frame_csv(table: "pd.DataFrame", delimiter: str = ",") -> bytes:
    """With its index as the first column."""
    return columns_csv(table.reset_index().round(6).to_dict("list"), delimiter)
