"""The corpora, vectors and runs that an instructor attaches, which every member's workspace then has."""

import contextlib
from dataclasses import replace

from embedcore.classroom.members import Instructor, Member
from embedcore.errors import InputError
from embedcore.workspace.base import Workspace, label_of
from embedcore.workspace.item import Item
from embedcore.workspace.run_spec import dependencies_of
from embedcore.workspace.shared import SharedItems

ITEM = "item"  # the kind of attachment
KINDS = (
    "corpus",
    "vectors",
    "run",
    "labelled",
    "pairs",
    "word_pairs",
    "analogies",
    "dictionary",
    "word_list",
)


def attach_item(instructor: Instructor, workspace: Workspace, item: Item) -> None:
    """With what a run is made from. The instructor's notes stay private."""
    attached = {each.id for each in instructor.attachments(ITEM)}
    items = [own for own in workspace.with_sources([item]) if own.id not in attached]
    instructor.require_room(label_of(item), {own.id: own.size for own in items})
    for own in sorted(items, key=lambda own: len(dependencies_of(own.id))):
        record = replace(own, about={name: value for name, value in own.about.items() if name != "note"})
        content = workspace.content(own) if own.size else b""
        instructor.attach(ITEM, own.id, label_of(own), content, record.to_json())


def detach_item(instructor: Instructor, identity: str) -> None:
    """With the runs that are made from it."""
    for attachment in reversed(instructor.attachments(ITEM)):
        if identity in (attachment.id, *dependencies_of(attachment.id)):
            instructor.detach(attachment.id)


def shared_with(member: Member | None) -> SharedItems:
    if member is None:
        return SharedItems()
    items = {}
    for attachment in member.attachments(ITEM):
        with contextlib.suppress(ValueError, TypeError, KeyError, InputError):  # a later release's kind
            item = Item.from_json(attachment.about)
            items[item.id] = replace(item, checksum=attachment.checksum, is_shared=True)
    return SharedItems(items, member.content)
