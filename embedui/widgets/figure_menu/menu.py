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
from embedui.frame import components, news, url
from embedui.frame.awaiting import Request, await_result
from embedui.frame.language import all_shown, shown, tr
from embedui.frame.navigation import PAGES
from embedui.frame.sections import NotReady
from embedui.session import page_sources
from embedui.session.report import Report, Table
from embedui.session.session_workspace import get_session
from embedui.session.vectors_ref import VectorsRef
from embedui.widgets.exports import file_stem
from embedui.widgets.figure_menu.offers import Offer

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


@dataclass(frozen=True)
class _Asked:
    """A request, with the figure as it was when that was made."""

    request: Mapping[str, Any]
    offer: Offer
    link: str
    printing: Request[str] | None


@dataclass
class _Page:
    name: str
    asked: _Asked | None = None  # until its map is drawn
    offers: dict[str, Offer] = field(default_factory=dict)  # by the figure's key
    reply: dict[str, str] | None = None  # it stays, as the run that first sends it may be cut short


def _page() -> _Page:
    return st.session_state.setdefault("figures", _Page("home"))


def install(page: str) -> None:
    if _page().name != page:
        st.session_state["figures"] = _Page(page, _page().asked)
    with st.container():
        _go_on()
    data = {"text": all_shown(TEXT), "reply": _page().reply}
    components.mount("figure_menu", SCRIPT, key=KEY, data=data, on_request_change=_requested)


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
    runs = page_sources.vector_ids() if runs is None else runs
    title = shown(title or PAGES[_page().name].title)
    # A figure of more runs than two names them itself.
    labels = [shown(VectorsRef(run).label) for run in runs] if len(runs) <= 2 else []
    source = tr("Vectors: {runs}", runs=labels) if labels else ""
    if study := page_sources.study():
        source = shown(study.source)
    _page().offers[key] = Offer(title, source, runs, table, scene, study)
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
    page = _page()
    if offer := page.offers.get(request["key"]):
        page.asked = _Asked(request, offer, _link(), offer.printing(request["view"]) if offer.scene else None)
    else:
        error = tr("The page has changed since this figure was drawn. Try again.")
        page.reply = {"error": error, "id": request["id"]}


def _go_on() -> None:
    if not (asked := _page().asked):
        return
    try:
        reply = _carried_out(asked)
    except NotReady:
        return
    except InputError as error:
        reply = {"error": shown(error.message)}
    _page().asked, _page().reply = None, reply | {"id": asked.request["id"]}


def _carried_out(asked: _Asked) -> dict[str, str]:
    drawn = {"svg": await_result(asked.printing)} if asked.printing else {}
    if asked.request["action"] == "draw":
        return drawn
    figure = asked.offer.collected(asked.link, {**asked.request, **drawn})
    Report(get_session().workspace).add(figure, asked.offer.title, asked.request["note"])
    news.tell(msg("Added to the report, which is on the Your files page."))
    return {}
