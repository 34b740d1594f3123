"""A page has one menu for all its figures, so that a figure carries no script for saving."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from embedcore.errors import InputError
from embedcore.maps.map_files import Scene
from embedcore.messages import msg
from embedui.frame import news, url
from embedui.frame.language import all_shown, shown, tr
from embedui.frame.navigation import PAGES
from embedui.widgets.exports import file_stem
from embedui.widgets.figure_menu.offers import Offer
from embedui.work import page_runs
from embedui.work.choices import Choice
from embedui.work.report import Report, Table
from embedui.work.shelf import shelf

SCRIPT = "\n".join(
    Path(__file__).with_name(name).read_text("utf-8") for name in ("tracing.js", "pictures.js", "menu.js")
)
TEXT = {
    "note": msg("Your note (optional)"),
    "add": msg("Add to report"),
    "working": msg("Working…"),
    "failed": msg("This browser could not draw the figure."),
}
KEY = "figure-menu"


@dataclass
class _Page:
    name: str
    offers: dict[str, Offer] = field(default_factory=dict)  # by the figure's key
    reply: dict[str, str] | None = None  # it stays, as the run that first sends it may be cut short


def _page() -> _Page:
    return st.session_state.setdefault("figures", _Page("home"))


def install(page: str) -> None:
    if _page().name != page:
        st.session_state["figures"] = _Page(page)
    component = st.components.v2.component("figure_menu", js=SCRIPT, isolate_styles=False)
    data = {"text": all_shown(TEXT), "reply": _page().reply}
    component(key=KEY, data=data, on_request_change=_requested)


def describe(
    key: str,
    title: str,
    runs: Sequence[str] | None = None,
    legend: Mapping[str, str] | None = None,
    table: Callable[[], Table] | None = None,
    scene: Scene | None = None,
) -> dict[str, Any]:
    """Put a figure on the menu, and give what its button needs.

    Unless it names its `runs`, it shows those that the page has been given so far. `legend` says what
    colours mean, where the figure leaves that to the page's prose.
    """
    runs = page_runs.so_far() if runs is None else runs
    title = shown(title or PAGES[_page().name].title)
    # A figure of more runs than two names them itself.
    labels = [shown(Choice(run).label) for run in runs] if len(runs) <= 2 else []
    source = tr("Vectors: {runs}", runs=labels) if labels else ""
    _page().offers[key] = Offer(title, source, runs, table, scene)
    return {
        "key": key,
        "label": tr("Save"),
        "title": title,
        "source": source,
        "file": file_stem(" · ".join([title, *labels])),
        "legend": [[colour, shown(meaning)] for colour, meaning in (legend or {}).items()],
    }


def _link() -> str:
    """Never a bare page, which would open on whatever corpus is current by then."""
    short = {name: value for name, value in url.chosen_here().items() if len(value) <= url.MAX_IN_LINK}
    path = "" if _page().name == "home" else _page().name
    return f"{path}?{urlencode(short or {'from': 'report'}, safe=':,')}"


def _requested() -> None:
    if request := st.session_state[KEY].get("request"):
        answer(request)


def answer(request: Mapping[str, Any]) -> None:
    """`request` is what menu.js asks: to draw a map, or to add a figure to the report."""
    try:
        reply = _carried_out(request)
    except InputError as error:
        reply = {"error": shown(error.message)}
    _page().reply = reply | {"id": request["id"]}


def _carried_out(request: Mapping[str, Any]) -> dict[str, str]:
    if not (offer := _page().offers.get(request["key"])):
        raise InputError("The page has changed since this figure was drawn. Try again.")
    if request["action"] == "draw":
        return {"svg": offer.map_svg(request["view"])}
    Report(shelf().workspace).add(offer.collected(_link(), request), offer.title, request["note"])
    news.tell(msg("Added to the report, which is on the Your files page."))
    return {}
