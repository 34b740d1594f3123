"""The collected figures and tables: their order and notes, and the download."""

import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.workspace.base import label_of
from embedcore.workspace.item import Item
from embedui.frame import components, toasts
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.navigation import script
from embedui.session.report import Report, note_of
from embedui.session.session_workspace import get_session
from embedui.views.files.exports import offer_script_files
from embedui.views.files.report_export import Entry, content, link_target, numbered_names, report_html
from embedui.views.files.trash import offer_undo
from embedui.widgets import markup
from embedui.widgets.exports import file_stem

SCRIPT = Path(__file__).with_name("report.js").read_text("utf-8")
DRAFTS_SCRIPT = Path(__file__).with_name("drafts.js").read_text("utf-8")
TITLE, NOTE, DRAFTS = "report-title", "note-", "report-drafts"  # widgets' keys


def _store_text(report: Report, key: str) -> None:
    text = st.session_state[key]
    toasts.attempt(
        lambda: report.name(text) if key == TITLE else report.annotate(key.removeprefix(NOTE), text)
    )


def _stored_text_box(
    box: Callable[..., object], label: str, report: Report, key: str, stored: str, **style: object
) -> None:
    """A box that tracks the stored text, which another tab may change. Refused text stays in it."""
    if st.session_state.get(f"{key}-stored") != stored or key not in st.session_state:
        st.session_state[f"{key}-stored"] = stored
        # Sending the box its own text back would undo whatever has been typed since.
        if st.session_state.get(key, "").strip() != stored:
            st.session_state[key] = stored
    box(label, key=key, on_change=_store_text, args=(report, key), **style)


def _recover_drafts(report: Report) -> None:
    """After a reload, the browser sends whatever was typed and not stored."""
    stored = {TITLE: report.title} | {NOTE + item.id: note_of(item) for item in report.items}

    def recovered() -> None:
        drafts = st.session_state[DRAFTS].get("drafts") or {}
        for key in stored.keys() & drafts.keys():
            st.session_state[key] = str(drafts[key])
            _store_text(report, key)

    data = {"store": f"word-vector-lab-drafts-{report.workspace.id}", "stored": stored}
    components.mount("report_drafts", DRAFTS_SCRIPT, key=DRAFTS, data=data, on_drafts_change=recovered)


def _load_entries(report: Report) -> tuple[dict[str, Entry], dict[str, str]]:
    """The entries that load, and the error of each that does not, both by id."""
    entries: dict[str, Entry] = {}
    refusals: dict[str, str] = {}
    for item in report.items:
        try:
            entries[item.id] = Entry(label_of(item), note_of(item), report.figure(item))
        except InputError as error:
            refusals[item.id] = error.message
    return entries, refusals


def _send(title: str, entries: list[Entry]) -> None:
    """Sends the file after a rerun. A download button would miss a note typed just before."""
    report = report_html(title, entries, st.context.url or "")
    data = {"id": secrets.token_hex(4), "name": f"{file_stem(title)}.html", "report": report}
    components.mount("report_file", SCRIPT, key="report-file", data=data)


def _controls(report: Report, item: Item) -> None:
    order = [other.id for other in report.items]
    with st.container(horizontal=True, vertical_alignment="center"):
        for steps, label, end in ((-1, tr("Move up"), order[0]), (1, tr("Move down"), order[-1])):
            move = partial(report.move, item.id, steps)
            st.button(
                label,
                key=f"move{steps}-{item.id}",
                on_click=toasts.attempt,
                args=(move,),
                disabled=item.id == end,
            )
        with st.popover(tr("Remove"), key=f"removing-{item.id}"):
            remove = partial(report.workspace.remove, item.id)
            st.button(
                tr("Remove this entry and its note"),
                key=f"remove-{item.id}",
                on_click=toasts.attempt,
                args=(remove,),
            )


def _entry(report: Report, item: Item, name: str, entry: Entry) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        markup.show(f'<div class="wv-scroll wv-collected">{content(entry)}</div>', item.id, save=False)
    with right:
        st.markdown(f"**{plain(name)}** · {plain(entry.title)}")
        if entry.figure.source:
            st.caption(plain(entry.figure.source))
        _stored_text_box(st.text_area, tr("Your note"), report, NOTE + item.id, entry.note)
        _controls(report, item)
        if found := link_target(entry.figure.link):
            st.page_link(
                script(found[0]),
                label=tr("Open the page that it came from"),
                icon=":material/arrow_outward:",
                query_params=found[1],
            )


def show_report() -> None:
    report, untitled = Report(get_session().workspace), tr("Report")
    offer_undo("figure")
    items, is_wanted = report.items, False
    if items or report.title:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _stored_text_box(st.text_input, tr("Title"), report, TITLE, report.title, placeholder=untitled)
            is_wanted = st.button(
                tr("Download the report"), type="primary", icon=":material/download:", disabled=not items
            )
    _recover_drafts(report)
    if not items:
        st.write(
            tr(
                "Nothing is in the report yet. Point at a figure or table on any page, press **Save** at its "
                "corner, and choose **Add to report**."
            )
        )
        return
    st.caption(tr("The report is one HTML file, which opens offline. For a PDF, print it from your browser."))
    entries, refusals = _load_entries(report)
    offer_script_files(entry.figure for entry in entries.values())
    numbered = dict(zip(entries, numbered_names(list(entries.values())), strict=True))
    for item in items:
        with st.container(border=True, key=f"collected-{item.id}"):
            if item.id in entries:
                _entry(report, item, shown(numbered[item.id]), entries[item.id])
            elif item.id in refusals:
                st.error(plain(msg("{why} The report leaves this entry out.", why=refusals[item.id])))
                _controls(report, item)
    if is_wanted:
        _send(report.title or untitled, list(entries.values()))
