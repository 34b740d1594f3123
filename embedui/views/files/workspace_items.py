"""The list of a workspace's items, with each one's links and controls. Drawing a row loads nothing."""

import contextlib
from datetime import date
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.errors import InputError
from embedcore.messages import msg, msg_n
from embedcore.workspace.base import label_of
from embedcore.workspace.item import DAMAGED, Item
from embedcore.workspace.on_disk import DiskWorkspace
from embedcore.workspace.run_spec import RunSpec, corpus_id_of
from embedui.frame import toasts, url
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.session.current import current
from embedui.session.run_manager import ACTIVE, get_run_manager
from embedui.session.runs import corpus_label
from embedui.session.session_workspace import SessionWorkspace, get_session
from embedui.session.vectors_ref import VectorsRef
from embedui.views.files import exports, panels, trash
from embedui.views.files.captions import (
    about_damage,
    about_folder,
    about_hosting,
    about_quota,
    about_removing,
    facts_of,
    run_title,
)
from embedui.views.files.exports import offer_files


def _label(item: Item) -> str:
    with contextlib.suppress(InputError):  # a later release may know other methods
        if item.kind == "run":
            return VectorsRef(item.id).label
    if item.kind == "corpus":
        return corpus_label(item.id)
    return get_session().numbered(item.id, label_of)


def _line(identity: str, title: str, facts: list[str]) -> str:
    name = f":blue-background[**{plain(title)}**]" if identity == url.get("added") else plain(title)
    return tr("{name} &nbsp; :gray[:small[{facts}]]", name=name, facts=" · ".join(map(plain, facts)))


def _title(identity: str, title: str, facts: list[str]) -> None:
    st.markdown(_line(identity, title, facts), width="stretch")


def _list_briefly(items: list[Item]) -> None:
    st.markdown("  \n".join(_line(item.id, _label(item), facts_of(item)) for item in items))


def _vector_links(identity: str) -> None:
    link("explore", vectors=identity, view="neighbours")
    link("map", vectors=identity)


def _links(item: Item) -> None:
    state = get_run_manager().state_of(item.id)
    if item.kind == "corpus":
        link("train", corpus=item.id)
        link("compare", corpus=item.id)
        link("files", tr("Table"), view="table", corpus=item.id)
        link("train", tr("Change preprocessing"), corpus=item.id, view="corpus")
    elif item.kind == "run" and state != "finished":
        label = tr("Show progress") if state == ACTIVE else tr("Start again")
        link("train", label, corpus=corpus_id_of(item.id), run=item.id)
    elif item.kind in ("run", "vectors"):
        _vector_links(item.id)
    elif item.kind == "labelled":
        link("tasks", data=item.id)
    elif item.kind == "pairs":
        link("bilingual", data=item.id)
    elif item.kind == "word_pairs":
        link("evaluate", view="pairs", own_pairs=item.id)
    elif item.kind == "dictionary":
        link("bilingual", view="dictionary", dictionary=item.id)
    elif item.kind == "word_list":
        link("explore", tr("Expand the list"), view="lists", list=item.id, vectors=current().vectors)
        link("map", scope="list", list=item.id, vectors=current().vectors)
    elif item.kind == "analogies":
        link("evaluate", view="analogies", own_analogies=item.id)
    else:
        link("files", tr("Report"), view="report")


def _keep_button(label: str, run: str) -> None:
    # Not in a callback: its corpus may have to be read first, with progress.
    asked = st.session_state.setdefault("runs-to-keep", set())
    if st.button(label, f"keep-{run}", type="tertiary", icon=":material/bookmark_add:"):
        asked.add(run)
    if run in asked:
        with section():
            try:
                get_run_manager().save(RunSpec.parse(run))
            except InputError:
                asked.discard(run)
                raise
            asked.discard(run)
            st.rerun()


def _row(identity: str) -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", key=f"item-{identity}")


def _item_row(item: Item) -> None:
    own = get_session()
    label, is_whole = _label(item), own.workspace.is_whole(item)
    state = get_run_manager().state_of(item.id) if item.kind == "run" else "finished"
    with _row(item.id):
        is_open = False
        if is_whole:
            _title(item.id, run_title(label, state), facts_of(item))
            _links(item)
            if item.is_shared:
                return
            is_open = panels.toggle_button(
                tr("Rename or download"), f"more-{item.id}", type="tertiary", icon=":material/edit:"
            )
        else:
            _title(item.id, label, [about_damage(item)])
            if item.kind == "run":
                _keep_button(tr("Train again"), item.id)
        is_asked = panels.toggle_button(
            tr("Remove"), f"remove-{item.id}", type="tertiary", icon=":material/delete:"
        )
    if is_open:
        with st.container(horizontal=True, vertical_alignment="bottom", border=True), section():
            _rename(item)
            if state == "finished":
                offer_files(item, label)
    if is_asked:
        runs = sum(own.workspace.get(run) is not None for run in get_run_manager().dependents_of(item.id))
        question = about_removing(label, item.kind, runs, state == ACTIVE)
        panels.confirm(question, tr("Remove"), partial(get_run_manager().remove, item.id), "remove")


def _rename(item: Item) -> None:
    def rename() -> None:
        name = st.session_state[key].strip()
        if not name and item.kind != "run":
            raise InputError("Type a name. Only a run may have none, since its settings then name it.")
        get_session().workspace.update(item.id, name)

    key = f"name-{item.id}"
    st.text_input(
        tr("Name"),
        item.name,
        key=key,
        placeholder=tr("Leave empty to name it by its settings") if item.kind == "run" else None,
        on_change=toasts.attempt,
        args=(rename,),
        width=320,
    )


def _viewed_run_row(run: str) -> None:
    with _row(run):
        _title(run, VectorsRef(run).label, [msg("not saved in the workspace")])
        _vector_links(run)
        _keep_button(tr("Keep"), run)
        remove = partial(get_run_manager().remove, run)
        st.button(
            tr("Remove"),
            f"remove-{run}",
            on_click=toasts.attempt,
            args=(remove,),
            type="tertiary",
            icon=":material/delete:",
        )


GROUPS = {
    DAMAGED: msg("Items that cannot be opened or exported"),
    "corpus": msg("Corpora"),
    "vectors": msg("Vectors"),
    "labelled": msg("Labelled texts"),
    "pairs": msg("Sentence pairs"),
    "word_pairs": msg("Word pairs"),
    "analogies": msg("Analogies"),
    "dictionary": msg("Dictionaries"),
    "word_list": msg("Word lists"),
    "run": msg("Training runs"),
    "figure": msg("In the report"),
}
INITIAL_ROWS = 8  # rows of a group that get controls, which are slow to render
PAGE_ROWS = 50


def show_workspace() -> None:
    own = get_session()
    _toolbar(own)
    groups: dict[str, list[Item]] = {group: [] for group in GROUPS}
    for item in reversed(own.workspace.items()):
        groups[item.kind if own.workspace.is_whole(item) else DAMAGED].append(item)
    seen = [run for run in get_run_manager().seen if not own.workspace.get(run)]
    if not (own.workspace.items() or seen):
        st.write(
            tr(
                "Your workspace is empty. The texts and vectors that you add, and the runs that you"
                " train, will be listed here."
            )
        )
    for group, items in groups.items():
        if items:
            _group(group, items)
    if seen:
        st.header(tr("Runs that you have viewed and not saved"), anchor=False)
        for run in seen:
            _viewed_run_row(run)
    trash.show_trash()


def _toolbar(own: SessionWorkspace) -> None:
    workspace, count = own.workspace, len(own.workspace.items())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(shown(about_quota(workspace.size, count)), width="stretch")
        exports.export_button(tr("Export project"), f"workspace-{date.today()}")
        opens = panels.toggle_button(tr("Open a project"), "open-project", icon=":material/folder_open:")
        erases = panels.toggle_button(
            tr("Remove all"), "erase", icon=":material/delete_sweep:", disabled=not count
        )
    kept = about_folder(str(workspace.folder)) if isinstance(workspace, DiskWorkspace) else about_hosting()
    st.caption(plain(kept))
    if opens:
        with st.container(border=True), section():
            exports.open_panel()
    else:
        exports.forget_outcome()
    if erases and count:
        question = msg_n("Remove the {count:,} item?", "Remove all {count:,} items?", count)
        panels.confirm(question, tr("Remove"), get_run_manager().remove_all, "erase")


def _group(group: str, items: list[Item]) -> None:
    st.header(shown(GROUPS[group]), anchor=False)
    key, manager, older = f"rows-of-{group}", get_run_manager(), []
    most = st.session_state.get(key, INITIAL_ROWS)
    for place, item in enumerate(items):
        needs_care = group == DAMAGED or (group == "run" and manager.state_of(item.id) != "finished")
        if place < most or needs_care or item.id == url.get("added"):
            _item_row(item)
        else:
            older.append(item)
    if older:
        _list_briefly(older)
        st.button(
            tr("Open, rename or remove these items"),
            f"older-{group}",
            on_click=st.session_state.update,
            args=({key: most + PAGE_ROWS},),
        )
