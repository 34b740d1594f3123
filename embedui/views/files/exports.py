"""Workspace items as downloads, each made at its click; and exporting and opening a project file."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import PurePosixPath

import streamlit as st

from embedcore.messages import msg
from embedcore.resources.limits import MB, format_bytes, limits
from embedcore.workspace.item import Item
from embedcore.workspace.on_disk import DiskWorkspace
from embedcore.workspace.project_import import ImportResult
from embedcore.workspace.run_spec import corpus_id_of
from embedui.frame.awaiting import await_result
from embedui.frame.downloads import Download
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr, tr_n
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.queries.files import attached_file, documents_file, open_project, project_file, tokens_file
from embedui.session.records import script_file
from embedui.session.report import Figure
from embedui.session.session_workspace import get_session
from embedui.session.vectors_ref import VectorsRef
from embedui.widgets import uploads
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem, vector_downloads

MAX_SENT_BYTES = 1000 * MB  # a download is held in memory
MAX_WARNINGS = 8
_PICKER = "project-file"
_OUTCOME = "project-outcome"


def export_button(label: str, name: str, items: Sequence[Item] | None = None) -> None:
    """Exports `items` as a project file, or the whole workspace if None."""
    workspace = get_session().workspace
    is_large = sum(item.size for item in items or workspace.items()) > MAX_SENT_BYTES
    command = f"embedcore workspaces export {workspace.id[:8]} --out project.zip"  # not translated
    too_large = msg(
        "The project is larger than the download limit of {limit}. Export it with this command: {command}",
        limit=format_bytes(MAX_SENT_BYTES),
        command=command,
    )
    download_button(
        label,
        project_file(workspace, file_stem(name), items),
        key="export-items" if items else "export-project",
        help=plain(too_large) if is_large else None,
        icon=":material/download:",
        disabled=is_large or not workspace.items(),
    )


def forget_outcome() -> None:
    st.session_state.pop(_OUTCOME, None)


def open_panel() -> None:
    workspace = get_session().workspace
    # A whole workspace is larger than one upload may be.
    most = min(limits().visitor_bytes // MB, st.get_option("server.maxUploadSize"))
    file = st.file_uploader(
        tr("Choose a project file. Its items are added to your workspace, and nothing is replaced."),
        key=uploads.picker_key(_PICKER),
        max_upload_size=max(most, 1),
        on_change=forget_outcome,
    )
    if isinstance(workspace, DiskWorkspace):
        command = f"embedcore workspaces open project.zip {workspace.id}"  # not translated
        st.caption(tr("Open a larger project file with this command: `{command}`", command=command))
    if file:
        request = open_project(workspace, file)
        st.session_state[_OUTCOME] = await_result(request, lasting=True)
        uploads.clear_picker(_PICKER)
        st.rerun()
    if opened := st.session_state.get(_OUTCOME):
        _show_outcome(opened)


def _show_outcome(opened: ImportResult) -> None:
    (st.success if opened.added and not opened.troubles else st.info)(shown(opened.summary))
    for trouble in opened.troubles[:MAX_WARNINGS]:
        st.warning(plain(trouble))
    if rest := opened.troubles[MAX_WARNINGS:]:
        with st.expander(tr_n("{count:,} more", "{count:,} more", len(rest))):
            st.markdown("  \n".join(map(plain, rest)))


def offer_files(item: Item, label: str) -> None:
    own = get_session()
    if item.kind in ("vectors", "run"):
        vector_downloads(VectorsRef(item.id).vectors(), "shelf", name=label)
        link("files", tr("Details"), view="vectors", vectors=item.id)
    elif item.kind == "corpus":
        corpus, stem = own.corpora[item.id], file_stem(label)
        if originals := corpus.originals:
            _button(tr("Original text"), documents_file(originals.archive, stem))
        _button(tr("Tokens"), tokens_file(corpus, stem))
        runs = [run for run in own.workspace.items("run") if corpus_id_of(run.id) == item.id]
        export_button(tr("Project file with its runs"), label, own.workspace.with_sources([item, *runs]))
    elif item.kind == "word_list":
        _button(
            tr("Text file, one word on each line"),
            Download(f"{file_stem(label)}.txt", own.workspace.load(item).to_text),
        )
    elif item.kind == "figure":
        own.workspace.load(item)
        export_button(tr("Project file"), label, [item])
    else:
        for place, upload in enumerate(own.workspace.load(item)):
            name = PurePosixPath(upload.name).name
            _button(plain(name), Download(name, partial(bytes, upload.data)), key=f"download-{place}")


def _button(label: str, download: Download, key: str | None = None) -> None:
    download_button(label, download, key=key, icon=":material/download:")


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
                about = tr("The report's Python script for {run} reads this file.", run=run)
            else:
                about = tr(
                    "The report's Python script for {run} reads {file}, whose data is no longer in the "
                    "workspace.",
                    run=run,
                    file=plain(name),
                )
            st.caption(about)
