"""Workspace items as downloads, each made at its click; and exporting and opening a project file."""

import io
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import PurePosixPath

import numpy as np
import streamlit as st

from embedcore.io.safe_csv import rows_to_csv
from embedcore.io.source import reading_cost
from embedcore.messages import msg
from embedcore.resources.limits import MB, format_bytes, limits
from embedcore.text.corpus import Corpus
from embedcore.text.documents import DocumentStore
from embedcore.workspace.base import Workspace
from embedcore.workspace.item import Item
from embedcore.workspace.on_disk import DiskWorkspace
from embedcore.workspace.project_file import write_project
from embedcore.workspace.project_import import ImportResult, import_project
from embedcore.workspace.run_spec import corpus_id_of
from embedui.frame.awaiting import Request, await_result
from embedui.frame.downloads import Download, file_cost
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr, tr_n
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.jobs.job_queue import Job
from embedui.session.records import script_file
from embedui.session.report import Figure
from embedui.session.session_workspace import get_session
from embedui.session.vectors_ref import VectorsRef
from embedui.widgets import uploads
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem, vector_downloads
from embedui.widgets.record_panel import attached_file

MAX_SENT_BYTES = 1000 * MB  # a download is held in memory
MAX_WARNINGS = 8
_PICKER = "project-file"
_OUTCOME = "project-outcome"


def _content(workspace: Workspace, items: Sequence[Item] | None) -> bytes:
    stream = io.BytesIO()
    write_project(workspace, stream, items)
    return stream.getvalue()


def project_file(workspace: Workspace, name: str, items: Sequence[Item] | None = None) -> Download:
    sizes = [item.size for item in items or workspace.items()]
    cost = file_cost(sum(sizes)).plus(0, 3 * max(sizes, default=0))
    return Download(f"{file_stem(name)}_project.zip", partial(_content, workspace, items), cost)


def export_button(label: str, name: str, items: Sequence[Item] | None = None) -> None:
    """For these items, or for all."""
    workspace = get_session().workspace
    is_large = sum(item.size for item in items or workspace.items()) > MAX_SENT_BYTES
    command = f"embedcore workspaces export {workspace.id[:8]} --out project.zip"  # not translated
    too_large = msg(
        "This is past the {limit} that a download may have. Use the command: {command}",
        limit=format_bytes(MAX_SENT_BYTES),
        command=command,
    )
    download_button(
        label,
        project_file(workspace, name, items),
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
        tr("A project file. Its items are added, and none of yours is replaced."),
        key=uploads.picker_key(_PICKER),
        max_upload_size=max(most, 1),
        on_change=forget_outcome,
    )
    if isinstance(workspace, DiskWorkspace):
        command = f"embedcore workspaces open project.zip {workspace.id}"  # not translated
        st.caption(tr("A larger one opens by command: `{command}`", command=command))
    if file:

        def work(job: Job) -> ImportResult:
            return import_project(workspace, io.BytesIO(file.getvalue()), file.name, job.report)

        request = Request(
            msg("Opening the project"),
            ("project", workspace.id, file.file_id),
            work,
            reading_cost(file.size, 0.1),
        )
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
            _button(tr("Text as read"), documents_file(originals.archive, stem))
        _button(tr("Tokens"), tokens_file(corpus, stem))
        runs = [run for run in own.workspace.items("run") if corpus_id_of(run.id) == item.id]
        export_button(tr("With its runs, as a project"), label, own.workspace.with_sources([item, *runs]))
    elif item.kind == "word_list":
        _button(tr("One word a line"), Download(f"{file_stem(label)}.txt", own.workspace.load(item).to_text))
    elif item.kind == "figure":
        own.workspace.load(item)
        export_button(tr("As a project"), label, [item])
    else:
        for place, upload in enumerate(own.workspace.load(item)):
            name = PurePosixPath(upload.name).name
            _button(plain(name), Download(name, partial(bytes, upload.data)), key=f"download-{place}")


def _button(label: str, download: Download, key: str | None = None) -> None:
    download_button(label, download, key=key, icon=":material/download:")


def documents_file(archive: DocumentStore, stem: str) -> Download:
    longest = int(archive.document_bytes().max(initial=0))  # a string may take four bytes a letter
    cost = file_cost(archive.nbytes, seconds_a_megabyte=0.15).plus(0, 14 * longest)
    return Download(f"{stem}.csv", partial(documents_csv, archive), cost)


def tokens_file(corpus: Corpus, stem: str) -> Download:
    cost = file_cost(corpus.spelled_bytes, seconds_a_megabyte=0.1)
    return Download(f"{stem}_tokens.txt", partial(token_lines, corpus), cost)


def documents_csv(archive: DocumentStore) -> bytes:
    """A row for each document, uncleaned, with the other columns of its table."""
    documents, header = range(archive.document_count), ["file", "text"]
    for name in (names := archive.field_names(documents)):
        header.append(f"{name} (column)" if name in header else name)  # not translated
    starts = np.searchsorted(archive.document_of, np.arange(len(documents) + 1))

    def row(document: int) -> list[str]:
        text = "\n\n".join(archive.passage(i).text for i in range(*starts[document : document + 2]))
        fields = archive.fields(document)
        return [archive.file(document), text, *(fields.get(name, "") for name in names)]

    return rows_to_csv(header, map(row, documents))


def token_lines(corpus: Corpus) -> bytes:
    """One sentence a line, as training sees it."""
    lines = io.BytesIO()
    lines.writelines(f"{' '.join(sentence)}\n".encode(errors="replace") for sentence in corpus.sentences())
    return lines.getvalue()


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
