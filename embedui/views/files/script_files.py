"""The files that the report's Python reads, under the names that it reads them by."""

from collections.abc import Iterable

import streamlit as st

from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.frame.sections import section
from embedui.session.records import script_file
from embedui.session.report import Figure
from embedui.widgets.buttons import download_button
from embedui.widgets.record_panel import attached_file


def offer_script_files(figures: Iterable[Figure]) -> None:
    wanted = dict.fromkeys(
        (methods.label, name, source)
        for figure in figures
        for methods in figure.methods
        for name, source in methods.files.items()
    )
    for number, (label, name, source) in enumerate(wanted):
        run = plain(label)
        with st.container(horizontal=True, vertical_alignment="center"), section():
            if file := script_file(name, source):
                download_button(
                    plain(name), attached_file(file), key=f"script-file-{number}", icon=":material/download:"
                )
                about = tr("The report's Python for {run} reads this file.", run=run)
            else:
                about = tr(
                    "The report's Python for {run} reads {file}, whose data is no longer in the workspace.",
                    run=run,
                    file=plain(name),
                )
            st.caption(about)
