"""The corpora, vectors and runs that a class shares."""

import contextlib

import streamlit as st

from embedcore.classroom import sharing
from embedcore.classroom.members import Instructor, Member
from embedcore.errors import InputError
from embedcore.resources.limits import format_bytes, limits
from embedcore.workspace.base import label_of
from embedcore.workspace.item import KINDS, Item
from embedui.classroom.actions import action_button
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.navigation import link
from embedui.session.run_manager import get_run_manager
from embedui.session.session_workspace import get_session
from embedui.session.vectors_ref import VectorsRef

EXERCISES = "exercises"  # the kind of attachment, and the page


def _title(item: Item) -> None:
    label = label_of(item)
    with contextlib.suppress(InputError):  # a later release may know other methods
        label = VectorsRef(item.id).label if item.kind == "run" else label
    line = tr("{name} &nbsp; :gray[:small[{facts}]]", name=plain(label), facts=shown(KINDS[item.kind]))
    st.markdown(line, width="stretch")


def show_shared(member: Member) -> None:
    for item in sharing.shared_with(member).items.values():
        with st.container(horizontal=True, vertical_alignment="center", key=f"item-shared-{item.id}"):
            _title(item)
            if item.kind == "corpus":
                link("train", corpus=item.id)
            elif item.kind in ("run", "vectors"):
                link("explore", vectors=item.id, view="neighbours")
                link("map", vectors=item.id)
            else:
                link("files")
            if isinstance(member, Instructor):
                action_button(tr("Detach"), f"detach-{item.id}", sharing.detach_item, member, item.id)


def show_sharing(instructor: Instructor) -> None:
    workspace, attached = get_session().workspace, instructor.room.attachments
    st.write(
        tr(
            "Every student gets what you attach, in each page's lists, without uploading it. A run brings "
            "its corpus. Attachments are stored on the server's disk, and students can read their text."
        )
    )
    st.caption(
        tr(
            "This class shares {size} of at most {limit}.",
            size=format_bytes(sum(each.size for each in attached.values())),
            limit=format_bytes(limits().class_bytes),
        )
    )
    show_shared(instructor)
    for item in workspace.items(*sharing.KINDS):
        is_ready = item.kind != "run" or get_run_manager().state_of(item.id) == "finished"
        if item.id not in attached and is_ready:
            with st.container(horizontal=True, vertical_alignment="center", key=f"item-own-{item.id}"):
                _title(item)
                arguments = instructor, workspace, item
                action_button(
                    tr("Attach"), f"attach-{item.id}", sharing.attach_item, *arguments, type="primary"
                )
    with st.container(horizontal=True):
        link("files", tr("Add a corpus or vectors"))
        link("train", tr("Train a run"))
        link(EXERCISES, tr("Set homework"), view="sets")
