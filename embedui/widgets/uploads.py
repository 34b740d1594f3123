"""Uploaded files: the picker, their encoding, reading them as a job, and storing them in the workspace."""

import contextlib
import hashlib
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.errors import InputError
from embedcore.io import Upload
from embedcore.messages import msg, sentences
from embedcore.resources.limits import MB, format_bytes, limits
from embedcore.text.pipeline import CLEANED
from embedcore.workspace import fingerprints
from embedcore.workspace.base import label_of
from embedcore.workspace.item import Item, is_private
from embedui.frame import drafts
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.queries.files import read_files
from embedui.session import session_workspace
from embedui.session.session_workspace import get_session

T = TypeVar("T")
LONGEST_NAME = 200  # characters


@dataclass(frozen=True)
class Received:
    upload: Upload
    digest: str  # of the name and the content


def received(upload: Upload) -> Received:
    return Received(
        upload, hashlib.sha256(upload.name.encode() + hashlib.sha256(upload.data).digest()).hexdigest()
    )


def picker_key(name: str) -> str:
    """The key for a file picker that `clear_picker` can empty."""
    return f"{name}-{st.session_state.get(f'emptied-{name}', 0)}"


def clear_picker(name: str) -> None:
    picker = _picker(key := picker_key(name))
    picker.held, picker.shown = [], {}
    picker.save()
    del _pickers()[key]
    st.session_state[f"emptied-{name}"] = st.session_state.get(f"emptied-{name}", 0) + 1


@dataclass
class _Picker:
    """Streamlit empties a file picker that leaves the screen, so its files are held here."""

    draft: str
    drafted: list[Received]  # as this tab last saved them, or found them
    shown: dict[str, Received] = field(default_factory=dict)  # in the picker itself, by Streamlit's id
    held: list[Received] = field(default_factory=list)  # from before it left the screen
    stored: set[str] = field(default_factory=set)  # the digests of those shown that the workspace has
    is_changed: bool = False  # by the visitor, since it was last drawn

    @property
    def unstored(self) -> list[Received]:
        return [*self.held, *(file for file in self.shown.values() if file.digest not in self.stored)]

    def save(self) -> None:
        if [file.digest for file in self.unstored] != [file.digest for file in self.drafted]:
            self.drafted = self.unstored
            drafts.save(self.draft, self.drafted, sum(len(file.upload.data) for file in self.drafted))


def _pickers() -> dict[str, _Picker]:
    return st.session_state.setdefault("file-pickers", {})


def _picker(key: str) -> _Picker:
    if key not in _pickers():
        draft = f"files-{key.rstrip(string.digits)}"  # the same however often the key is renewed
        _pickers()[key] = _Picker(draft, files := drafts.get(draft, []), held=list(files))
    return _pickers()[key]


def release(files: Sequence[Received]) -> None:
    """Drop these files from every picker's draft, as when the workspace has stored them."""
    digests = {file.digest for file in files}
    for picker in _pickers().values():
        picker.stored |= digests
        picker.held = [file for file in picker.held if file.digest not in digests]
        picker.save()


@contextlib.contextmanager
def released_if_refused(files: Sequence[Received]) -> Iterator[None]:
    """For a picker in a popover, where a refused file would stay unseen and stop its view at every visit."""
    try:
        yield
    except InputError:
        release(files)
        raise


def pick_files(label: str, key: str, several: bool = False, help: str | None = None) -> list[Received]:
    """A file picker, whose files outlast a reload. Readers go by content, so any suffix will do."""
    size, picker = limits().upload_bytes // MB, _picker(key)
    place = st.container(gap="xsmall")
    given: Any = place.file_uploader(
        shown(label),
        key=key,
        accept_multiple_files=several,
        max_upload_size=size,
        help=shown(help),
        on_change=partial(setattr, picker, "is_changed", True),
    )
    uploaded = given if several else [given] if given else []
    if picker.is_changed:
        picker.stored, picker.is_changed = set(), False
    elif not uploaded:
        picker.held = picker.unstored
    # Hashing a large file at every rerun would make the whole page slow.
    picker.shown = {
        file.file_id: picker.shown.get(file.file_id) or received(Upload(file.name, file.getvalue()))
        for file in uploaded
    }
    if new := {file.digest for file in picker.shown.values()}:
        picker.held = [file for file in picker.held if several and file.digest not in new]
    for number, file in enumerate(picker.held):
        with place.container(horizontal=True, vertical_alignment="center", wrap=False):
            _held_file(picker, file, f"drop-{key}-{number}-{file.digest[:8]}")
    picker.save()
    files = [*picker.held, *picker.shown.values()]
    if sum(len(file.upload.data) for file in files) > limits().upload_bytes:
        st.error(tr("Together these files are past the upload limit of {size} MB. Remove some.", size=size))
        return []
    return files


def _held_file(picker: _Picker, file: Received, key: str) -> None:
    def drop() -> None:
        picker.held = [other for other in picker.held if other is not file]

    name, size = plain(file.upload.name), format_bytes(len(file.upload.data))
    st.markdown(tr("{name} &nbsp; :gray[:small[{facts}]]", name=name, facts=size), width="stretch")
    st.button(tr("Remove"), key, on_click=drop, type="tertiary", icon=":material/close:")


def read(
    label: str, reader: Callable[[], T], files: Sequence[Received], *options: object, size: int = 0
) -> T:
    """Run `reader` as a job, named by the label, the files and the `options` that it depends on.

    `size` is the bytes that it reads apart from those files.
    """

    content = ([file.digest for file in files], options)
    value, messages = await_result(read_files(label, reader, [file.upload for file in files], size, content))
    for message in messages:
        if message.template != CLEANED.template:  # which the preview says
            st.warning(plain(message))
    return value


def stored_options(kind: str, linked: Iterable[str] = ()) -> dict[str, str]:
    """Labels by id, the latest first. An id from a link is listed too, so that its absence can be told."""
    own = get_session()
    labels = {item.id: own.numbered(item.id, label_of) for item in reversed(own.workspace.items(kind))}
    absent = {
        name: session_workspace.UNKNOWN_LABEL for name in linked if is_private(name) and name not in labels
    }
    return labels | absent


def load_stored(identity: str, kind: str) -> tuple[Item, list[Received]]:
    workspace = get_session().workspace
    if not (item := workspace.get(identity)) or item.kind != kind:
        raise InputError(
            "This link needs a private upload, which is not in this browser's workspace. Upload the same "
            "file on this page, or choose something else."
        )
    # Hashing a large file at every rerun would make the whole page slow.
    known, key = st.session_state.setdefault("stored-digests", {}), (item.id, item.added, item.checksum)
    uploads = workspace.load(item)
    if key not in known:
        known[key] = [received(upload).digest for upload in uploads]
    return item, list(map(Received, uploads, known[key]))


def name_of(files: Sequence[Received]) -> str:
    return " + ".join(file.upload.name for file in files)


def ask_name(default: str, key: str) -> str:
    """What pickers and captions will call the upload that `key` names. Empty if it keeps its own name."""
    typed = st.text_input(tr("Name"), placeholder=shown(default), **drafts.widget(f"name-{key}"))
    return " ".join(typed.split())[:LONGEST_NAME]


def key_of(files: Sequence[Received]) -> str:
    """For the controls that belong to these files."""
    return "-".join(file.digest[:8] for file in files)


def find_stored(kind: str, files: Sequence[Received]) -> Item | None:
    """The undamaged item that holds exactly these files, if there is one."""
    workspace, uploads = get_session().workspace, [file.upload for file in files]
    item = fingerprints.find_by_fingerprint(
        workspace, kind, fingerprints.content_metadata(kind, uploads, "")["fingerprint"]
    )
    if not (item and workspace.is_sound(item)):
        return None
    release(files)
    return item


def store(kind: str, files: Sequence[Received], **about: Any) -> Item | None:
    """Store files that were read without error. If there is no room, warn and return None."""
    try:
        uploads = [file.upload for file in files]
        item = fingerprints.add(get_session().workspace, kind, uploads, name_of(files), about)
    except InputError as error:
        st.warning(
            plain(
                sentences(
                    error.message, msg("The file stays available in this tab until you reload the page.")
                )
            )
        )
        return None
    release(files)
    return item


ENCODINGS = ["utf-8", "gb18030", "big5", "cp1252", "utf-16", "shift_jis", "euc_kr", "cp1251", "cp1250"]


def pick_encoding(place: DeltaGenerator, start: str | None = None, **state: Any) -> str | None:
    """The chosen or typed encoding, or None to detect it. `state` has the widget's key."""
    options = ENCODINGS if start is None or start in ENCODINGS else [*ENCODINGS, start]
    return place.selectbox(
        tr("Encoding"),
        options,
        None if start is None else options.index(start),
        placeholder=tr("automatic"),
        accept_new_options=True,
        width=140,
        **state,
    )
