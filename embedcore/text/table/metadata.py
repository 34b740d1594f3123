"""Joining a metadata table to the files of a corpus, by file name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

from embedcore.errors import InputError
from embedcore.io.source import File, reading_tally, warn
from embedcore.io.table import read_table, unnamed_column
from embedcore.messages import msg, msg_n
from embedcore.text.table.rows import shared_depth

if TYPE_CHECKING:
    import pandas as pd

USUAL_NAME = re.compile(r"(?i)(^|[/\\])metadata\.(csv|tsv|xlsx|jsonl|parquet)$")
KEY_NAME = re.compile(r"(?i)file|path|文件")
EXTENSION = re.compile(r"\.\w{1,8}(\.(gz|bz2|xz))?$")
MAX_NAMED = 5


class Metadata(NamedTuple):
    name: str
    columns: list[str]
    rows: Sequence[Sequence[str]]
    has_header: bool = True
    folder: str = ""  # it describes only the files under this

    @classmethod
    def read(cls, file: File, encoding: str | None, folder: str = "") -> Self:
        table, tally, rows = read_table(file, encoding), reading_tally(file.name), []
        for _, cells in table.rows():
            tally.add(300 + 100 * len(cells) + 4 * sum(map(len, cells)))
            rows.append(cells)
        return cls(file.name, table.columns, rows, table.has_header, folder)

    @classmethod
    def of_frame(cls, frame: "pd.DataFrame") -> Self:
        from embedcore.text.table.frames import rows_of, with_flat_columns

        frame = with_flat_columns(frame)
        return cls("metadata", list(frame), list(rows_of(frame)))


def _tails(path: str) -> list[str]:
    """Of a/b/c.txt: itself, b/c.txt and c.txt. macOS decomposes accents, and Windows ignores case."""
    parts = re.split(r"[/\\]+", unicodedata.normalize("NFC", path.strip()).casefold())
    return ["/".join(parts[start:]) for start in range(len(parts))]


class _FileIndex:
    """Finds a file by the end of its path, with or without its extension."""

    def __init__(self, files: Sequence[str]) -> None:
        self.exact: dict[str, list[str]] = defaultdict(list)
        self.stems: dict[str, list[str]] = defaultdict(list)
        for file in files:
            for tail in _tails(file):
                self.exact[tail].append(file)
                self.stems[EXTENSION.sub("", tail)].append(file)
        # A longer path must end with all that tells the files apart: test/1.txt is not train/1.txt.
        depth = shared_depth(files)
        self.whole = {_tails(file.split("/", depth)[-1])[0]: file for file in files}

    def find(self, cell: str) -> list[str]:
        path, *shorter = _tails(cell[:1000])
        found = self.exact.get(path) or self.stems.get(path) or []
        if len(found) != 1:
            found = next(([self.whole[tail]] for tail in (path, *shorter) if tail in self.whole), found)
        return found if path else []


def _key_column(metadata: Metadata, index: _FileIndex) -> int | None:
    """The column that names the most files. One called "file" goes first, as ids may look like file names."""

    def merit(i: int) -> tuple[bool, bool, int]:
        named = {file for row in metadata.rows for file in index.find(row[i])}
        return bool(named), bool(KEY_NAME.search(metadata.columns[i])), len(named)

    best = max(range(len(metadata.columns)), key=merit, default=None)
    return best if best is not None and merit(best)[0] else None


def _matches(metadata: Metadata, index: _FileIndex, key: int) -> Iterator[tuple[str, dict[str, str]]]:
    columns, rows, unmatched = metadata.columns, metadata.rows, []
    if not metadata.has_header and not index.find(rows[0][key]):
        columns = [cell.strip() or unnamed_column(i) for i, cell in enumerate(rows[0], 1)]
        rows = rows[1:]
    for row in rows:
        if len(found := index.find(row[key])) > 1:
            raise InputError(
                "{name}: {cell!r} could be {first} or {second}. Give each file's folder and extension too.",
                name=metadata.name,
                cell=row[key],
                first=found[0],
                second=found[1],
            )
        if found:  # the table has a column `file` anyway, with the file's whole name
            pairs = enumerate(zip(columns, row, strict=True))
            yield found[0], {name: cell for i, (name, cell) in pairs if i != key or name != "file"}
        else:
            unmatched.append(row[key].strip() or msg("(empty)"))
    if unmatched:
        warn(
            msg_n(
                "{name}: {count:,} row names no file that was read: {examples}.",
                "{name}: {count:,} rows name no file that was read, including {examples}.",
                len(unmatched),
                name=metadata.name,
                examples=unmatched[:MAX_NAMED],
            )
        )


def join_metadata(
    tables: Sequence[Metadata], files: Sequence[str], is_asked: bool
) -> dict[str, dict[str, str]]:
    """Each file's cells by column. Warns of files without a row, and of rows without a file."""
    joined: dict[str, dict[str, str]] = {}
    for metadata in tables:
        index = _FileIndex([file for file in files if file.startswith(metadata.folder)] or files)
        if (key := _key_column(metadata, index)) is None:
            refusal = msg(
                "{name} cannot be used as metadata, because no column holds file names such as {example}.",
                name=metadata.name,
                example=files[0].rpartition("/")[2],
            )
            if is_asked:
                raise InputError(refusal)
            warn(refusal)
            continue
        for file, cells in _matches(metadata, index, key):
            if joined.setdefault(file, cells) != cells:
                raise InputError(
                    "{name} has two different rows for {file}. Keep one of them.",
                    name=metadata.name,
                    file=file,
                )
    if joined and (absent := [file for file in files if file not in joined]):
        warn(
            msg_n(
                "{count:,} file has no row in {name}, so its columns are empty: {examples}.",
                "{count:,} files have no row in {name}, so their columns are empty. They include {examples}.",
                len(absent),
                name=[metadata.name for metadata in tables],
                examples=absent[:MAX_NAMED],
            )
        )
    return joined
