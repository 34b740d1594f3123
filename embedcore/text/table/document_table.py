"""The typed table of a document store: its own columns, and each document's file and folders."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg
from embedcore.text.table.column import Column, default_date
from embedcore.text.table.rows import (
    BLOCK_ROWS,
    CATEGORY,
    SEPARATOR,
    TYPES,
    Header,
    StringArray,
    shared_depth,
)

STRINGS = pd.StringDtype("pyarrow")
MAX_FOLDER_LEVELS = 3


def _arrow(strings: StringArray) -> pa.Array:
    buffers = [None, pa.py_buffer(strings.ends), pa.py_buffer(strings.data)]
    return pa.Array.from_buffers(pa.large_binary(), len(strings.ends) - 1, buffers)


def _stripped(cells: pa.Array) -> pa.Array:
    try:
        text = cells.cast(pa.large_string())
    except pa.ArrowInvalid:  # JSON may hold half of an emoji
        text = pa.array([cell.decode(errors="replace") for cell in cells.to_pylist()], pa.large_string())
    return pc.utf8_trim_whitespace(text)


def _distinct(blocks: list[pa.Array]) -> tuple[pd.Series, np.ndarray]:
    """The distinct cells, and each row's place among them. It empties `blocks`."""
    encoded = pa.chunked_array(blocks, pa.large_string()).dictionary_encode().combine_chunks()
    blocks.clear()
    pa.default_memory_pool().release_unused()
    return pd.Series(encoded.dictionary, dtype=STRINGS), encoded.indices.to_numpy()


def _blocks(strings: StringArray) -> Iterator[pa.Array]:
    whole = _arrow(strings)
    return (whole[start : start + BLOCK_ROWS] for start in range(0, len(whole), BLOCK_ROWS))


def _own_columns(header: Header, packed: StringArray) -> Iterator[Column]:
    columns: list[list[pa.Array]] = [[] for _ in header.names]
    for block in _blocks(packed) if columns else ():
        rows = pc.split_pattern(block, SEPARATOR.encode())
        starts = rows.offsets.to_numpy()
        for place, blocks in enumerate(columns):
            wanted = starts[:-1] + place
            blocks.append(
                _stripped(rows.values.take(pa.array(wanted, mask=wanted >= starts[1:])).fill_null(b""))
            )
    for name, blocks in zip(header.names, columns, strict=True):
        if name.strip():
            yield Column(name, *_distinct(blocks), header.types.get(name), header.orders.get(name, ()))


def _path_columns(header: Header, names: StringArray) -> Iterator[Column]:
    """Folders are named from the first level at which they differ. A file that lies above that has "."."""
    files, file_of = _distinct(list(map(_stripped, _blocks(names))))
    yield Column("file", files, file_of, header.types.get("file", CATEGORY), is_own=False)
    start = shared_depth(files.tolist())
    paths = [file.split("/")[start:-1] for file in files]
    depth = max(map(len, paths), default=0)
    levels = {"folder": slice(None)} if depth else {}
    if depth > 1:
        levels |= {f"folder_{i + 1}": slice(i, i + 1) for i in range(min(depth, MAX_FOLDER_LEVELS))}
    for name, level in levels.items():
        codes, folders = pd.factorize(
            pd.Series(["/".join(path[level]) or "." for path in paths], dtype=STRINGS)
        )
        yield Column(name, pd.Series(folders), codes[file_of], header.types.get(name, CATEGORY), is_own=False)


class DocumentTable:
    """A column of the documents' own hides the file or folder column of its name."""

    def __init__(self, header: Header, cells: StringArray, files: StringArray) -> None:
        own = {column.name: column for column in _own_columns(header, cells)}
        self.files, *folders = _path_columns(header, files)
        paths = [self.files, *folders] if len(self.files.cells) > 1 or not own else []
        self.columns = {column.name: column for column in paths if column.name not in own} | own
        self._header = header

    @cached_property
    def date(self) -> Column | None:
        """The column from which the documents' year, quarter and month are taken."""
        chosen = self.columns.get(self._header.date or "")
        return chosen if chosen and chosen.years is not None else default_date(list(self.columns.values()))

    def column(self, name: str) -> Column:
        if name not in self.columns:
            raise unknown_choice(msg("column"), name, self.columns)
        return self.columns[name]

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame({name: column.series() for name, column in self.columns.items()}, copy=False)

    def of_rows(self, documents: np.ndarray) -> tuple[Header, Iterator[tuple[str, ...]]]:
        """Some rows as a table of their own, with the dates and folders as the whole has settled them."""
        columns = [column for column in self.columns.values() if column is not self.files]
        types = {column.name: column.date_type for column in columns if column.date_type}
        names, date = [column.name for column in columns], self.date.name if self.date else None
        cells = (column.cells.iloc[column.codes[documents]].tolist() for column in columns)
        rows = zip(*cells, strict=True) if columns else iter([()] * len(documents))
        return Header(names, self._header.types | types, self._header.orders, date), rows

    def corrected(self, types: Mapping[str, str] | None, date_column: str | None) -> Header:
        """Its header, with these types and this date column. Refuses what the cells cannot bear."""
        header, types, columns = self._header, dict(types or {}), {}
        for name, kind in types.items():
            if not isinstance(kind, str) or kind not in TYPES:
                raise unknown_choice(msg("column type"), kind, TYPES)
            columns[name] = column = replace(self.column(name), chosen=kind)
            if column.values.isna().all() and len(unread := column.unread):
                raise InputError(
                    "No value in the column “{column}” has the type “{type}”. The first is {example!r}.",
                    column=name,
                    type=TYPES[kind],
                    example=unread.index[0][:40],
                )
        if date_column and columns.get(date_column, self.column(date_column)).years is None:
            raise InputError("The column “{column}” holds no dates or years.", column=date_column)
        return replace(header, types={**header.types, **types}, date=date_column or header.date)
