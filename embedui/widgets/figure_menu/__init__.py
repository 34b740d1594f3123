"""The menu on every figure and table: save it, or add it to the report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from embedcore.errors import InputError
from embedcore.maps.viewer_scene import Scene
from embedcore.messages import msg
from embedcore.resources.limits import MB, format_bytes
from embedui.frame import components, toasts, url
from embedui.frame.awaiting import await_result
from embedui.frame.language import all_shown, shown, tr
from embedui.frame.navigation import PAGES
from embedui.frame.sections import NotReady
from embedui.jobs.request import Request
from embedui.queries.maps import print_map
from embedui.session import page_sources
from embedui.session.page_sources import Study
from embedui.session.records import Record, record_of
from embedui.session.report import Figure, Methods, Report, Table
from embedui.session.session_workspace import get_session
from embedui.session.vectors_ref import VectorsRef
from embedui.widgets.exports import file_stem

MAX_SVG_BYTES = 8 * MB


@dataclass(frozen=True)
class FigureEntry:
    """What the server needs to save a figure. The browser draws any that is neither a table nor a map."""

    title: str
    source: str
    runs: Sequence[str]
    table: Callable[[], Table] | None = None
    scene: Scene | None = None
    study: Study | None = None

    def printing(self, view: Mapping[str, Any]) -> Request[str]:
        """The job that draws its map as an SVG."""
        return print_map(self.scene or {}, self.title, view, self.source)

    def collected(self, link: str, request: Mapping[str, Any]) -> Figure:
        methods = [found for run in self.runs if (found := _methods(run))]
        methods += [_as_methods(self.study.record())] if self.study else []
        if self.table:
            return Figure(link, table=self.table(), source=self.source, methods=methods)
        svg = str(request["svg"])
        if len(svg) > MAX_SVG_BYTES:
            raise InputError(
                "This figure takes {size}, and the limit for a figure in the report is {limit}. Save it"
                " as a PNG instead.",
                size=format_bytes(len(svg)),
                limit=format_bytes(MAX_SVG_BYTES),
            )
        return Figure(link, svg, source=self.source, methods=methods)


def _methods(run: str) -> Methods | None:
    try:
        record = record_of(run)
    except NotReady as error:
        raise InputError(
            "This figure's word vectors are being trained again. Add the figure when the "
            "training has finished."
        ) from error
    return _as_methods(record) if record else None


def _as_methods(record: Record) -> Methods:
    files = {attached.name: attached.source for attached in record.attachments}
    texts = [record.label, record.paragraph, record.python, record.references, ", ".join(files)]
    return replace(Methods(*all_shown(texts)), files=files)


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
class _PendingAction:
    """A request from the menu, with the figure as it was at that moment."""

    request: Mapping[str, Any]
    offer: FigureEntry
    link: str
    printing: Request[str] | None


@dataclass
class _MenuState:
    name: str
    asked: _PendingAction | None = None  # until its map is drawn
    offers: dict[str, FigureEntry] = field(default_factory=dict)  # by the figure's key
    reply: dict[str, str] | None = None  # it stays, as the run that first sends it may be cut short


def _menu_state() -> _MenuState:
    return st.session_state.setdefault("figures", _MenuState("home"))


def install(page: str) -> None:
    if _menu_state().name != page:
        st.session_state["figures"] = _MenuState(page, _menu_state().asked)
    with st.container():
        _resume_pending()
    data = {"text": all_shown(TEXT), "reply": _menu_state().reply}
    components.mount("figure_menu", SCRIPT, key=KEY, data=data, on_request_change=_requested)


def register(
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
    title = shown(title or PAGES[_menu_state().name].title)
    # A figure of more runs than two names them itself.
    labels = [shown(VectorsRef(run).label) for run in runs] if len(runs) <= 2 else []
    source = tr("Vectors: {runs}", runs=labels) if labels else ""
    if study := page_sources.study():
        source = shown(study.source)
    _menu_state().offers[key] = FigureEntry(title, source, runs, table, scene, study)
    return {
        "key": key,
        "label": tr("Save"),
        "title": title,
        "source": source,
        "file": file_stem(" · ".join([title, *labels])),
        "legend": [[colour, shown(meaning)] for colour, meaning in (legend or {}).items()],
    }


def _link() -> str:
    """A link to this page. It is never bare, as that would open on whatever corpus is current by then."""
    short = {name: value for name, value in url.page_parameters().items() if len(value) <= url.MAX_IN_LINK}
    path = "" if _menu_state().name == "home" else _menu_state().name
    return f"{path}?{urlencode(short or {'from': 'report'}, safe=':,')}"


def _requested() -> None:
    if request := st.session_state[KEY].get("request"):
        handle_request(request)


def handle_request(request: Mapping[str, Any]) -> None:
    """`request` is what menu.js asks: to draw a map, or to add a figure to the report."""
    page = _menu_state()
    if offer := page.offers.get(request["key"]):
        page.asked = _PendingAction(
            request, offer, _link(), offer.printing(request["view"]) if offer.scene else None
        )
    else:
        error = tr("The page has changed since this figure was drawn. Try again.")
        page.reply = {"error": error, "id": request["id"]}


def _resume_pending() -> None:
    if not (asked := _menu_state().asked):
        return
    try:
        reply = _execute(asked)
    except NotReady:
        return
    except InputError as error:
        reply = {"error": shown(error.message)}
    _menu_state().asked, _menu_state().reply = None, reply | {"id": asked.request["id"]}


def _execute(asked: _PendingAction) -> dict[str, str]:
    drawn = {"svg": await_result(asked.printing)} if asked.printing else {}
    if asked.request["action"] == "draw":
        return drawn
    figure = asked.offer.collected(asked.link, {**asked.request, **drawn})
    Report(get_session().workspace).add(figure, asked.offer.title, asked.request["note"])
    toasts.toast(msg("Added to the report, which is on the Your files page."))
    return {}
