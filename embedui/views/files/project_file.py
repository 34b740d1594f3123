"""Exporting a project file, and opening one."""

import io
from collections.abc import Sequence
from functools import partial

import streamlit as st

from embedcore.files.costs import reading_cost
from embedcore.limits import MB, format_bytes, limits
from embedcore.messages import msg
from embedcore.workspace.base import Workspace
from embedcore.workspace.item import Item
from embedcore.workspace.on_disk import DiskWorkspace
from embedcore.workspace.opening import Opened, open_project
from embedcore.workspace.project import write_project
from embedui.frame.awaiting import Request, await_result
from embedui.frame.downloads import Download, file_cost
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr, tr_n
from embedui.jobs.job_queue import Job
from embedui.session.session_workspace import get_session
from embedui.widgets import uploads
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem

MAX_SENT_BYTES = 1000 * MB  # a download is held in memory
MAX_TROUBLES = 8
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

        def work(job: Job) -> Opened:
            return open_project(workspace, io.BytesIO(file.getvalue()), file.name, job.report)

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
        _show(opened)


def _show(opened: Opened) -> None:
    (st.success if opened.added and not opened.troubles else st.info)(shown(opened.summary))
    for trouble in opened.troubles[:MAX_TROUBLES]:
        st.warning(plain(trouble))
    if rest := opened.troubles[MAX_TROUBLES:]:
        with st.expander(tr_n("{count:,} more", "{count:,} more", len(rest))):
            st.markdown("  \n".join(map(plain, rest)))
