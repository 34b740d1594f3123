"""A table of the visitor's own: uploaded or picked again, with its two columns and its preparation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.errors import InputError
from embedcore.io import Upload
from embedcore.messages import msg, sentences
from embedcore.tasks.builtin import PAIRS, TASKS
from embedcore.text.labelled import Labelled
from embedcore.text.parallel import Pairs
from embedcore.text.preparation import DEFAULT_PREPARATION, Preparation
from embedcore.workspace.item import Item
from embedui.frame import toasts, url
from embedui.frame.language import shown
from embedui.frame.sections import NotReady
from embedui.session.session_workspace import get_session
from embedui.widgets import preparation_panel, uploads
from embedui.widgets.notices import about_retention
from embedui.widgets.uploads import Received, pick_encoding

NEW = "own"  # the value of `data` before a table is kept; afterwards it is the table's id
COLUMNS = {
    "text": msg("Text column"),
    "label": msg("Label column"),
    "source": msg("Source column"),
    "target": msg("Target column"),
}
Table = TypeVar("Table", Labelled, Pairs)


@dataclass(frozen=True)
class TableKind(Generic[Table]):
    kind: str
    label: str
    roles: tuple[str, str]
    reader: Callable[..., Table]
    most_files: int = 1
    is_half: Callable[[Upload], bool] = lambda upload: False  # whether a second file may complete this one


@dataclass
class _Picker:
    """What a tab remembers of a page's file picker."""

    data: str = NEW  # the choice of data that it was drawn under
    kept: list[str] = field(default_factory=list)  # the digests of its files, once the workspace has them


def ask_name(identity: str, label: str) -> None:
    """The name under which lists, charts and tables show a stored upload. It starts as the file's."""
    workspace = get_session().workspace
    if not (item := workspace.get(identity)):
        return
    key = f"upload-name-{identity}"

    def rename() -> None:
        try:
            workspace.update(identity, st.session_state[key].strip() or None)
        except InputError as error:
            toasts.toast(error.message, lasting=True)

    st.session_state[key] = item.name
    st.text_input(shown(label), key=key, on_change=rename, width=240)


class TableUpload(Generic[Table]):
    """Draws the file picker and the columns. What the visitor chooses is kept only once it has worked."""

    def __init__(self, form: TableKind[Table], data: str) -> None:
        self._form: TableKind[Table] = form
        self._picker: _Picker = st.session_state.setdefault(f"picker-{form.kind}", _Picker())
        with st.container(horizontal=True, vertical_alignment="bottom"):
            files = self._ask(data)
            pickers = st.container(horizontal=True, width="content")
        self._item, self._files = self._source(data, files)
        if self._item:
            with pickers:
                ask_name(self._item.id, msg("Name this data"))
        self.key = "-".join([form.kind, *(file.digest[:8] for file in self._files)])
        self._about = self._item.about if self._item else {}
        self._choices: dict[str, Any] = {}
        st.session_state.setdefault(f"{self.key}-stored", self._about)
        self.table: Table = self._read(pickers)
        name = self._item.name if self._item else uploads.name_of(self._files)
        # Pages know the built-in data by name.
        self.name = msg("{name} (yours)", name=name) if name in TASKS or name in PAIRS else name
        columns = [getattr(self.table, f"{role}_column") for role in form.roles]
        self.content = (
            form.kind,
            self.name,
            [file.digest for file in self._files],
            columns,
            self.table.encoding,
        )

    def preparation(self, texts: list[str]) -> Preparation:
        start = (
            Preparation.from_json(self._about["prepared"])
            if "prepared" in self._about
            else DEFAULT_PREPARATION
        )
        preparation = preparation_panel.for_table(self.key, self.name, texts, self.content, start)
        self._choices["prepared"] = None if preparation == DEFAULT_PREPARATION else preparation.to_json()
        return preparation

    def keep(self, rows: int) -> None:
        """A tab stores only what it has changed, so that one left open undoes nothing done in another."""
        choices, workspace = self._choices | {"rows": rows}, get_session().workspace
        before = st.session_state[f"{self.key}-stored"]
        st.session_state[f"{self.key}-stored"] = choices
        if self._item:
            changed = {name: value for name, value in choices.items() if before.get(name) != value}
            try:
                if changed:
                    workspace.update(self._item.id, None, **changed)
            except InputError as error:
                toasts.toast(error.message, lasting=True)
            return
        given = {name: value for name, value in choices.items() if value}
        if item := uploads.store(self._form.kind, self._files, **given):
            self._open(item, self._files)

    def _open(self, item: Item, files: list[Received]) -> None:
        """A picker of several files is emptied, or the next table would be read as a part of this one."""
        form = self._form
        self._picker.kept = [file.digest for file in files]
        if form.most_files > 1 and (len(files) > 1 or not form.is_half(files[0].upload)):
            uploads.clear_picker(form.kind)
        self._go_to(item.id)

    def _go_to(self, data: str) -> None:
        self._picker.data = data
        url.put(data=data)
        st.rerun()

    def _ask(self, data: str) -> list[Received]:
        form, picker = self._form, self._picker
        if picker.data != data:  # its files are not those of the table that was chosen
            uploads.clear_picker(form.kind)
            picker.data, picker.kept = data, []
        return uploads.pick_files(form.label, uploads.picker_key(form.kind), several=form.most_files > 1)

    def _source(self, data: str, files: list[Received]) -> tuple[Item | None, list[Received]]:
        """The chosen item with its files, or else the picker's files, which are not kept yet."""
        form, picker = self._form, self._picker
        digests = [file.digest for file in files]
        if not files:
            picker.kept = []
        if data != NEW and digests == picker.kept:
            return uploads.load_stored(data, form.kind)
        if data != NEW:
            self._go_to(NEW)
        if not files:
            st.caption(
                shown(
                    sentences(
                        msg(
                            "After the upload you can name the data, and change the columns "
                            "that were guessed."
                        ),
                        about_retention(),
                    )
                )
            )
            raise NotReady
        if len(files) > form.most_files:
            raise InputError(
                "Give one file of pairs, or two files with one language in each. Remove the others."
            )
        if held := uploads.find_stored(form.kind, files):  # with the choices that were made for it
            self._open(held, files)
        return None, files

    def _read(self, pickers: DeltaGenerator) -> Table:
        """Read the table by the two columns that the visitor chooses or the reader guesses."""
        key, roles = f"columns-{self.key}", self._form.roles
        # The guess is not passed back as a choice, or the warning that explains it would go.
        chosen = st.session_state.get(f"{key}-chosen") or self._about.get("columns", [None, None])
        self._choices["columns"] = chosen if any(chosen) else None
        options = {f"{role}_column": column for role, column in zip(roles, chosen, strict=True)}
        encoding = self._choices["encoding"] = pick_encoding(
            pickers, self._about.get("encoding"), key=f"encoding-{self.key}"
        )
        read = partial(
            self._form.reader, *(file.upload for file in self._files), encoding=encoding, **options
        )
        try:
            table = uploads.read(msg("Reading the table"), read, self._files, roles, *chosen, encoding)
            st.session_state[key] = (table.columns, [getattr(table, option) for option in options])
        finally:  # a refused column must not take away the means to choose another
            columns, used = st.session_state.get(key, ([], []))
            used = chosen if any(chosen) else used
            for place, role in enumerate(roles if columns else ()):
                st.session_state[f"{key}-{place}"] = used[place]
                change = partial(_choose_column, key, place, used)
                pickers.selectbox(
                    shown(COLUMNS[role]), columns, key=f"{key}-{place}", on_change=change, width=160
                )
        return table


def _choose_column(key: str, place: int, before: Sequence[str]) -> None:
    """Choosing the other role's column swaps the two."""
    chosen = list(before)
    chosen[place] = st.session_state[f"{key}-{place}"]
    st.session_state[f"{key}-chosen"] = list(before[::-1]) if chosen[0] == chosen[1] else chosen
