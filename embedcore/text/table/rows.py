"""A table's cells as they were written, packed a row at a time. Reading a file needs no more than this."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import numpy as np

from embedcore.messages import msg

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
NUMBER, DATE, CATEGORY, TEXT = "number", "date", "category", "text"
TYPES = {
    NUMBER: msg("Number"),
    DATE: msg("Date"),
    DAY_FIRST: msg("Date, day first"),
    MONTH_FIRST: msg("Date, month first"),
    CATEGORY: msg("Category"),
    TEXT: msg("Free text"),
}
BLOCK_ROWS = 50_000  # handled at once, so that temporary arrays stay small
SEPARATOR = "\0"  # between the cells of a row


class StringArray:
    def __init__(self) -> None:
        self.data, self.ends = bytearray(), array("q", [0])

    def append(self, text: str) -> None:
        if text:
            self.data += text.encode("utf-8", "surrogatepass")
        self.ends.append(len(self.data))

    def extend(self, texts: Iterable[str]) -> None:
        encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
        self.ends.fromlist(list(accumulate(map(len, encoded), initial=self.ends.pop())))
        self.data += b"".join(encoded)

    def repeat(self, text: str, count: int) -> None:
        encoded = text.encode("utf-8", "surrogatepass")
        self.ends.frombytes(
            (len(self.data) + len(encoded) * np.arange(1, count + 1, dtype=np.int64)).tobytes()
        )
        self.data += encoded * count

    def __getitem__(self, i: int) -> str:
        return self.data[self.ends[i] : self.ends[i + 1]].decode(errors="surrogatepass")

    def __iter__(self) -> Iterator[str]:
        data = self.data
        return (data[a:b].decode("utf-8", "surrogatepass") if a < b else "" for a, b in pairwise(self.ends))

    def sizes(self) -> np.ndarray:
        return np.diff(self.ends)

    def check(self, count: int) -> None:
        ends = np.asarray(self.ends)
        if len(ends) != count + 1 or ends[0] or ends[-1] != len(self.data) or (np.diff(ends) < 0).any():
            raise ValueError("ends")


@dataclass(frozen=True)
class Header:
    """The documents' columns, and what the user has said of them."""

    names: list[str] = field(default_factory=list)
    types: dict[str, str] = field(default_factory=dict)  # those that are not left to be inferred
    orders: dict[str, list[str]] = field(default_factory=dict)  # of ordered categories
    date: str | None = None  # the column that dates the documents, if it is not the default


def joined_row(cells: Collection[str]) -> str:
    row = SEPARATOR.join(cells)
    if cells and row.count(SEPARATOR) >= len(cells):
        row = SEPARATOR.join(cell.replace(SEPARATOR, "\ufffd") for cell in cells)
    return row.rstrip(SEPARATOR)


def cells_of(fields: Mapping[str, str], names: list[str]) -> Collection[str]:
    """In the order of `names`, to which any new columns are added."""
    if list(fields) == names:
        return fields.values()
    known = set(names)
    names += [name for name in fields if name not in known]
    return [fields.get(name, "") for name in names]


def shared_depth(files: Sequence[str]) -> int:
    """How many folders, from the top, all these paths have in common. An archive counts as a folder."""
    folders = [file.split("/")[:-1] for file in files]
    differs = (i for i, level in enumerate(zip(*folders, strict=False)) if len(set(level)) > 1)
    return next(differs, min(map(len, folders), default=0))
