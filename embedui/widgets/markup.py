"""Figures and tables, each with the menu that saves it. HTML and SVG redraw in place and report clicks.

A `title` heads a saved figure and names its file. For `runs` and `legend`, see `figure_menu.register`.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from embedcore.io.safe_csv import to_csv
from embedui.figures.colours import signs_in
from embedui.figures.tables import html_table, plain_table
from embedui.frame import components, url
from embedui.frame.downloads import table_file
from embedui.frame.language import all_shown, tr
from embedui.widgets import figure_menu
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem

FIGURE_SCRIPT = Path(__file__).with_name("figure.js").read_text("utf-8")
SCRIPT = FIGURE_SCRIPT + Path(__file__).with_name("markup.js").read_text("utf-8")
OnPick = Callable[[str], None] | None


def pick_callback(key: str, on_pick: OnPick) -> Callable[[], None]:
    def picked() -> None:
        if on_pick and (value := st.session_state[key].get("pick")) is not None:
            on_pick(str(value))

    return picked


def _mount(key: str, on_pick: OnPick = None, **data: Any) -> None:
    components.mount(
        "markup", SCRIPT, key=key, data={"name": key, **data}, on_pick_change=pick_callback(key, on_pick)
    )


def show(
    html: str,
    key: str,
    on_pick: OnPick = None,
    save: bool = True,
    title: str = "",
    runs: Sequence[str] | None = None,
    legend: Mapping[str, str] | None = None,
) -> None:
    """Draw trusted markup, in which users' words have been through `escaping.escape`.

    A click on an element with `data-pick` passes its value to `on_pick`. Hovering over one with `data-hint`
    writes that into the element of class `wv-hint`.
    """
    figure = (
        figure_menu.register(key, title, runs, {**(legend or {}), **signs_in(html)})
        if save and html
        else None
    )
    _mount(key, on_pick, html=html, figure=figure)


def table(
    columns: Mapping[str, Any],
    key: str,
    on_pick: OnPick = None,
    title: str = "",
    runs: Sequence[str] | None = None,
    **style: Any,
) -> None:
    """An `html_table` that downloads as CSV. `on_pick` gets the first cell of a clicked row."""
    _mount(
        key,
        on_pick,
        html=html_table(columns, pickable=bool(on_pick), **style),
        csv=to_csv(all_shown(dict(columns))).decode(),
        figure=figure_menu.register(key, title, runs, table=partial(plain_table, columns, **style)),
    )


def neighbour_table(
    neighbours: Sequence[tuple[str, float]], key: str, on_pick: OnPick = None, word: str = "", **style: Any
) -> None:
    """The nearest neighbours of `word`, which the title names."""
    if not neighbours:
        st.info(
            tr(
                "This word has a cosine similarity of exactly 0 with every other word, so it has no "
                "nearest neighbours."
            )
        )
        return
    words, cosines = zip(*neighbours, strict=True)
    title = tr("Nearest neighbours of “{word}”", word=word) if word else tr("Nearest neighbours")
    columns = {tr("nearest neighbours"): words, tr("cosine"): cosines}
    table(columns, key, on_pick, bars=[tr("cosine")], **{"title": title} | style)


def chart(
    figure: Any,
    key: str,
    title: str = "",
    runs: Sequence[str] | None = None,
    legend: Mapping[str, str] | None = None,
    **options: Any,
) -> None:
    """A Plotly figure."""
    config = {"displayModeBar": False}  # it would cover data; a drag still zooms, and a double click resets
    if url.presenting():
        figure = go.Figure(figure)  # other visitors may share the original
        figure.update_layout(font_size=20, height=round(1.25 * (figure.layout.height or 300)))
        figure.update_xaxes(tickfont_size=17, title_font_size=19).update_yaxes(
            tickfont_size=17, title_font_size=19
        )
    with st.container(key=f"chart-{key}"):
        st.plotly_chart(figure, key=key, config=config, **options)
        _mount(f"{key}-menu", html="", figure=figure_menu.register(key, title, runs, legend))


MAX_ROWS = 400


def long_table(
    columns: Mapping[str, Sequence[Any]], key: str, title: str, on_pick: OnPick = None, **style: Any
) -> None:
    table({name: cells[:MAX_ROWS] for name, cells in columns.items()}, key, on_pick, title, **style)
    if (rows := len(next(iter(columns.values())))) > MAX_ROWS:
        make = partial(to_csv, dict(zip(all_shown(list(columns)), columns.values(), strict=True)))
        download_button(
            tr("These are the first {shown:,} rows. Save all {rows:,} as CSV", shown=MAX_ROWS, rows=rows),
            table_file(f"{file_stem(title)}.csv", make, rows, len(columns)),
            key=f"all-of-{key}",
            type="tertiary",
            icon=":material/download:",
        )
