"""A table of any length: its first rows on screen, and all of them as a file."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from embedcore.files.safe_csv import to_csv
from embedui.frame.downloads import Download, table_cost
from embedui.frame.language import all_shown, tr
from embedui.widgets import markup
from embedui.widgets.download_button import download_button
from embedui.widgets.exports import file_stem

MAX_ROWS = 400


def long_table(
    columns: Mapping[str, Sequence[Any]], key: str, title: str, on_pick: markup.OnPick = None, **style: Any
) -> None:
    markup.table({name: cells[:MAX_ROWS] for name, cells in columns.items()}, key, on_pick, title, **style)
    if (rows := len(next(iter(columns.values())))) > MAX_ROWS:
        make = partial(to_csv, dict(zip(all_shown(list(columns)), columns.values(), strict=True)))
        download_button(
            tr("These are the first {shown:,} rows. Save all {rows:,} as CSV", shown=MAX_ROWS, rows=rows),
            Download(f"{file_stem(title)}.csv", make, table_cost(rows, len(columns))),
            key=f"all-of-{key}",
            type="tertiary",
            icon=":material/download:",
        )
