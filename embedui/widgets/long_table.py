"""A table of any length: its first rows on screen, and all of them as a file."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from embedcore.files.safe_csv import to_csv
from embedui.frame.language import all_shown, tr
from embedui.widgets import markup
from embedui.widgets.exports import file_stem

MAX_ROWS = 400


def long_table(
    columns: Mapping[str, Sequence[Any]], key: str, title: str, on_pick: markup.OnPick = None, **style: Any
) -> None:
    markup.table({name: cells[:MAX_ROWS] for name, cells in columns.items()}, key, on_pick, title, **style)
    if (rows := len(next(iter(columns.values())))) > MAX_ROWS:
        st.download_button(
            tr("These are the first {shown:,} rows. Save all {rows:,} as CSV", shown=MAX_ROWS, rows=rows),
            partial(to_csv, dict(zip(all_shown(list(columns)), columns.values(), strict=True))),
            f"{file_stem(title)}.csv",
            key=f"all-of-{key}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
