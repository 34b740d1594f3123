"""A pandas DataFrame as documents."""

from collections.abc import Iterator

import pandas as pd

from embedcore.arguments import STRING, instance_of
from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg
from embedcore.text.table.rows import BLOCK_ROWS, CATEGORY, Header

NAME = instance_of(str | int, STRING.refusal)  # pandas numbers columns that have no name
FRAME = instance_of(pd.DataFrame, msg("{name} must be a pandas DataFrame, not {given}."))


def with_flat_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """Every column is named by a string, and a named index becomes a column."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    names = [
        " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame.columns
    ]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError("The table has two columns named “{column}”. Rename one of them.", column=twice)
    return frame.set_axis(names, axis="columns")


def _cells(values: pd.Series) -> list[str]:
    return values.astype(str).where(values.notna(), "").tolist()


def rows_of(frame: pd.DataFrame) -> Iterator[tuple[str, ...]]:
    for start in range(0, len(frame), BLOCK_ROWS):
        rows = frame.iloc[start : start + BLOCK_ROWS]
        yield from zip(*(_cells(values) for _, values in rows.items()), strict=True)


def split_frame(frame: pd.DataFrame, text: str) -> tuple[pd.Series, pd.DataFrame]:
    """The text column, and the others."""
    FRAME.require(frame=frame)
    NAME.require(text=text)
    frame = with_flat_columns(frame)
    if str(text) not in frame.columns:
        raise unknown_choice(msg("column"), text, frame.columns)
    return frame[str(text)], frame.drop(columns=str(text))


def header_of(frame: pd.DataFrame) -> Header:
    """A Categorical stays one, and keeps its order. The other types are inferred, as a file's are."""
    categories = {name: own for name, own in frame.dtypes.items() if isinstance(own, pd.CategoricalDtype)}
    orders = {name: _cells(own.categories.to_series()) for name, own in categories.items() if own.ordered}
    return Header(list(frame), dict.fromkeys(categories, CATEGORY), orders)
