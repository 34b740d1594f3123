"""Choosing the data: installed, one download away, or the visitor's own table."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

import streamlit as st

from embedcore.errors import InputError
from embedcore.files import Upload
from embedcore.tasks import datasets
from embedcore.tasks.datasets import PAIRS, TASKS, PairsEntry, TaskEntry
from embedcore.tasks.parallel import Parallel, split_pairs
from embedcore.tasks.task import Task, split_task
from embedcore.text import downloads
from embedcore.text.labelled import Labelled, Pairs, read_labelled, read_pairs
from embedui.frame import url
from embedui.frame.literal import plain
from embedui.frame.sections import NotReady
from embedui.widgets import uploads
from embedui.work.downloading import require_download
from embedui.work.tasks import need_named_pairs, need_named_task
from embedui.work.waiting import Request, need

OWN = "own"
PROJECTED = (
    "Very wide vectors go through a random projection first, which keeps their cosines nearly as they are."
)
Table = TypeVar("Table", Labelled, Pairs)
Entries = Mapping[str, TaskEntry] | Mapping[str, PairsEntry]


def is_ready(entry: TaskEntry | PairsEntry) -> bool:
    return entry.download is None or downloads.is_present(entry.download)


def pick_data(entries: Entries, default: str, resets: Iterable[str] = ()) -> str:
    options = {name: entry.label + " (download)" * (not is_ready(entry)) for name, entry in entries.items()}
    return url.select("Data", "data", options | {OWN: "Your own table"}, default, resets, width=270)


def _require_download(entry: TaskEntry | PairsEntry) -> None:
    if (name := entry.download) and not is_ready(entry):
        st.write(f"{downloads.DOWNLOADS[name].about}. Licence: {downloads.DOWNLOADS[name].licence}.")
        require_download(name, f"Download {plain(name)}")


def _own_table(
    about: str, roles: tuple[str, str], reader: Callable[[Upload, str | None, str | None], Table]
) -> tuple[uploads.Received, Table]:
    """An uploaded table, read by the two columns that the visitor chooses or the reader guesses."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        files = uploads.ask(f"CSV, TSV, JSON Lines or xlsx, with {about}", f"own-{roles[0]}")
        pickers = st.container(horizontal=True, width="content")
    if not files:
        st.caption("The columns are guessed, and you can change them. Your table is visible to you alone.")
        raise NotReady
    file, key = files[0], f"columns-{roles[0]}-{files[0].digest[:8]}"
    first, second = (st.session_state.get(f"{key}-{role}") for role in roles)
    try:
        table = uploads.read(
            "Reading the table", lambda: reader(file.upload, first, second), files, roles, first, second
        )
        st.session_state[key] = (table.columns, [getattr(table, f"{role}_column") for role in roles])
    finally:  # a refused column must not take away the means to choose another
        columns, used = st.session_state.get(key, ([], []))
        for role, column in zip(roles, used, strict=False):
            pickers.selectbox(
                f"{role.title()} column", columns, columns.index(column), key=f"{key}-{role}", width=160
            )
    return file, table


def need_task(name: str) -> Task:
    if name != OWN:
        _require_download(TASKS[name])
        return need_named_task(name)
    file, table = _own_table("a text and its label on each row", ("text", "label"), read_labelled)
    content = ("task", file.digest, table.text_column, table.label_column)
    return need(
        Request(
            "Splitting the table",
            content,
            lambda job: split_task(file.upload.name, table.texts, table.labels),
        )
    )


def need_pairs(name: str) -> Parallel:
    if name != OWN:
        _require_download(PAIRS[name])
        return need_named_pairs(name)
    file, table = _own_table("a sentence and its translation on each row", ("source", "target"), read_pairs)
    languages = (table.source_column, table.target_column)
    if languages[0] == languages[1]:
        raise InputError(f"Both columns are named {languages[0]!r}. Give each language its own name.")
    content = ("pairs", file.digest, languages)
    return need(
        Request(
            "Splitting the pairs",
            content,
            lambda job: split_pairs(file.upload.name, table.source, table.target, languages),
        )
    )


def describe(task: Task) -> None:
    about = TASKS[task.name].about if task.name in TASKS else ""
    st.caption(
        f"{about} {len(task.classes):,} classes; {len(task.train):,} training, {len(task.validation):,} "
        f"validation and {len(task.test):,} test texts, none in two splits. {plain(' '.join(task.notes))}"
    )


def unseen_toggle(task: str) -> bool:
    """Shown only for a task whose texts come from a catalogue corpus."""
    if task not in datasets.TASKS or not (corpus := datasets.TASKS[task].corpus):
        return False
    why = f"This task's texts come from {corpus}. Runs on {corpus} are made again without the held-out ones."
    return url.toggle("Rebuild without the test texts", "unseen", True, help=why)
