"""A methods paragraph and the Python that repeats a result, folded away."""

from collections.abc import Callable

import streamlit as st

from embedui.frame.downloads import Download
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.queries.files import attached_file
from embedui.session.records import Record
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem


def _methods(record: Record) -> str:
    parts = [shown(record.paragraph)]
    if record.references:
        parts += [tr("References"), *record.references]
    return "\n\n".join(parts) + "\n"


def _download(label: str, download: Download, key: str) -> None:
    download_button(label, download, key=key, icon=":material/download:")


def record_panel(find: Callable[[], Record | None]) -> None:
    panel = st.expander(tr("Methods paragraph and Python"), key="record", on_change="rerun")
    if not (panel.open and (record := find())):
        return
    stem, methods = file_stem(record.label), _methods(record)
    with panel:
        with st.container(horizontal=True):
            _download(
                tr("Methods paragraph"), Download(f"{stem}-methods.txt", methods.encode), "record-paragraph"
            )
            # Python would import a script named as one of its modules in that module's place.
            _download(
                tr("Python script"), Download(f"repeat-{stem}.py", record.python.encode), "record-python"
            )
            for attached in record.attachments:
                label = tr("{file}, which the script reads", file=plain(attached.name))
                _download(label, attached_file(attached), f"record-{attached.name}")
        with st.container(key="record-prose"):
            st.code(methods, language=None, wrap_lines=True)
        st.code(record.python, language="python")
