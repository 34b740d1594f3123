"""A finished run's methods paragraph and Python, folded away."""

import contextlib
from collections.abc import Callable
from functools import partial

import streamlit as st

from embedcore.errors import InputError
from embedcore.record.script import EARLIER_FILE
from embedcore.workspace.contents import FORMATS
from embedui.frame.language import shown, tr
from embedui.frame.literal import plain
from embedui.widgets.exports import file_stem
from embedui.work.records import Record, record_of
from embedui.work.runs import Recipe


def _methods(record: Record) -> str:
    parts = [shown(record.paragraph)]
    if record.references:
        parts += [tr("References"), *record.references]
    return "\n\n".join(parts) + "\n"


def _download(label: str, content: str | Callable[[], bytes], name: str, key: str) -> None:
    st.download_button(label, content, name, key=key, on_click="ignore", icon=":material/download:")


def show_record(run: str) -> None:
    panel = st.expander(tr("Methods paragraph and Python"), key="record", on_change="rerun")
    if not (panel.open and (record := record_of(run))):
        return
    stem, methods = file_stem(record.label), _methods(record)
    with panel:
        with st.container(horizontal=True):
            _download(tr("Paragraph"), methods, f"{stem}-methods.txt", "record-paragraph")
            # Python would import a script named as one of its modules in that module's place.
            _download(tr("Python script"), record.python, f"repeat-{stem}.py", "record-python")
            if attached := record.attachment:
                label = tr("{file}, which it reads", file=plain(attached.name))
                _download(label, attached.content, attached.name, "record-text")
            with contextlib.suppress(InputError):  # which the page has said above
                if (earlier := Recipe.parse(run).earlier()) is not None:
                    label = tr("{file}, which it reads", file=plain(EARLIER_FILE))
                    _download(label, partial(FORMATS["vectors"].write, earlier), EARLIER_FILE, "record-init")
        with st.container(key="record-prose"):
            st.code(methods, language=None, wrap_lines=True)
        st.code(record.python, language="python")
