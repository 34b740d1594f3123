"""All that the visitor has added or trained."""

from datetime import date

import streamlit as st

from embedcore.messages import msg, msg_n
from embedcore.workspace.item import DAMAGED, Item
from embedcore.workspace.on_disk import DiskWorkspace
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.session.session_workspace import SessionWorkspace, get_session
from embedui.views.files import folding, project_file, removed
from embedui.views.files.shelf_rows import list_briefly, show_item, show_seen
from embedui.views.files.shelf_sentences import about_folder, about_hosting, about_room

GROUPS = {
    DAMAGED: msg("Cannot be opened, and left out of a project file"),
    "corpus": msg("Corpora"),
    "vectors": msg("Vectors"),
    "labelled": msg("Labelled texts"),
    "pairs": msg("Sentence pairs"),
    "word_pairs": msg("Word pairs"),
    "analogies": msg("Analogies"),
    "dictionary": msg("Dictionaries"),
    "word_list": msg("Word lists"),
    "run": msg("Runs"),
    "figure": msg("In the report"),
}
AT_FIRST = 8  # rows of each group with controls, which are what takes a browser time
AT_A_TIME = 50


def list_shelf() -> None:
    own = get_session()
    _whole_workspace(own)
    groups: dict[str, list[Item]] = {group: [] for group in GROUPS}
    for item in reversed(own.workspace.items()):
        groups[item.kind if own.workspace.is_whole(item) else DAMAGED].append(item)
    seen = [run for run in own.seen if not own.workspace.get(run)]
    if not (own.workspace.items() or seen):
        st.write(tr("Nothing yet. Text and vectors that you add, and runs that you train, are listed here."))
    for group, items in groups.items():
        if items:
            _group(group, items)
    if seen:
        st.subheader(tr("Runs that you have only looked at"), anchor=False)
        for run in seen:
            show_seen(run)
    removed.list_removed()


def _whole_workspace(own: SessionWorkspace) -> None:
    workspace, count = own.workspace, len(own.workspace.items())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(shown(about_room(workspace.size, count)), width="stretch")
        project_file.export_button(tr("Export project"), f"workspace-{date.today()}")
        opens = folding.opener(tr("Open a project"), "open-project", icon=":material/folder_open:")
        erases = folding.opener(tr("Remove all"), "erase", icon=":material/delete_sweep:", disabled=not count)
    kept = about_folder(str(workspace.folder)) if isinstance(workspace, DiskWorkspace) else about_hosting()
    st.caption(plain(kept))
    if opens:
        with st.container(border=True), section():
            project_file.open_panel()
    else:
        project_file.forget_outcome()
    if erases and count:
        question = msg_n("Remove the {count:,} item?", "Remove all {count:,} items?", count)
        folding.confirm(question, tr("Remove"), own.remove_all, "erase")


def _group(group: str, items: list[Item]) -> None:
    st.subheader(shown(GROUPS[group]), anchor=False)
    key, own, older = f"rows-of-{group}", get_session(), []
    most = st.session_state.get(key, AT_FIRST)
    for place, item in enumerate(items):
        needs_care = group == DAMAGED or (group == "run" and own.state_of(item.id) != "finished")
        if place < most or needs_care or item.id == url.get("added"):
            show_item(item)
        else:
            older.append(item)
    if older:
        list_briefly(older)
        st.button(
            tr("Open, rename or remove these"),
            f"older-{group}",
            on_click=st.session_state.update,
            args=({key: most + AT_A_TIME},),
        )
