"""Shows our own HTML and SVG figures and tables. They redraw in place, report clicks and can be saved."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from embedcore.files.safe_csv import to_csv
from embedui.figures.tables import html_table
from embedui.frame import url
from embedui.frame.language import all_shown, tr

SCRIPT = Path(__file__).with_name("markup.js").read_text("utf-8")


def component(name: str, script: str) -> Any:
    """Registered at each use, because the registry belongs to the server and a module can outlive that."""
    return st.components.v2.component(name, js=script, isolate_styles=False)


def show(
    html: str,
    key: str,
    on_pick: Callable[[str], None] | None = None,
    csv: bytes | None = None,
    save: bool = True,
) -> None:
    """Draw trusted markup, in which users' words have been through `literal.escape`.

    A click on an element with `data-pick` passes its value to `on_pick`. Hovering over one with `data-hint`
    writes that into the element of class `wv-hint`.
    """
    data = {"html": html, "name": key, "csv": csv and csv.decode(), "save": save and tr("Download")}

    def picked() -> None:
        if on_pick and (value := st.session_state[key].get("pick")) is not None:
            on_pick(str(value))

    component("markup", SCRIPT)(key=key, data=data, on_pick_change=picked)


def table(
    columns: Mapping[str, Any], key: str, on_pick: Callable[[str], None] | None = None, **style: Any
) -> None:
    """An `html_table` that downloads as CSV. `on_pick` gets the first cell of a clicked row."""
    show(
        html_table(columns, pickable=bool(on_pick), **style),
        key,
        on_pick,
        csv=to_csv(all_shown(dict(columns))),
    )


def neighbour_table(
    neighbours: Sequence[tuple[str, float]],
    key: str,
    on_pick: Callable[[str], None] | None = None,
    **style: Any,
) -> None:
    if not neighbours:
        st.info(tr("Every other word ties, at a cosine of exactly 0, so there are no nearest words to list."))
        return
    words, cosines = zip(*neighbours, strict=True)
    table({tr("nearest words"): words, tr("cosine"): cosines}, key, on_pick, bars=[tr("cosine")], **style)


def chart(figure: Any, key: str, **options: Any) -> Any:
    """A Plotly figure, with a button that saves it as an image."""
    config = {"displaylogo": False, "toImageButtonOptions": {"filename": key, "scale": 2}}
    if url.presenting():
        figure.update_layout(font_size=20, height=round(1.25 * (figure.layout.height or 300)))
        figure.update_xaxes(tickfont_size=17, title_font_size=19).update_yaxes(
            tickfont_size=17, title_font_size=19
        )
    return st.plotly_chart(figure, key=key, config=config, **options)
