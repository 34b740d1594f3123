"""Choosing the data: installed, one download away, or the visitor's own table."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TypeVar

import streamlit as st

from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.tasks import datasets
from embedcore.tasks.datasets import PAIRS, TASKS, PairsEntry, TaskEntry
from embedcore.tasks.parallel import Parallel, split_pairs
from embedcore.tasks.splits import read_sizes, split_in_order, split_task
from embedcore.tasks.task import Task
from embedcore.text import downloads
from embedcore.text.labelled import Labelled, load_labelled
from embedcore.text.parallel import Pairs, load_parallel
from embedui.frame import url
from embedui.frame.language import shown, tr
from embedui.frame.literal import plain
from embedui.frame.sections import NotReady
from embedui.widgets import preparing, uploads
from embedui.work.downloading import require_download
from embedui.work.jobs import Job
from embedui.work.tasks import need_named_pairs, need_named_task
from embedui.work.waiting import Request, need

OWN = "own"
PROJECTED = msg(
    "Very wide vectors go through a random projection first, which keeps their cosines nearly as they are."
)
CLEAR_LEAD = msg(
    "A lead is clear if it holds with every seed, and the choice of test texts cannot explain it."
)
COLUMNS = {
    "text": msg("Text column"),
    "label": msg("Label column"),
    "source": msg("Source column"),
    "target": msg("Target column"),
}
Table = TypeVar("Table", Labelled, Pairs)
Entries = Mapping[str, TaskEntry] | Mapping[str, PairsEntry]


def is_ready(entry: TaskEntry | PairsEntry) -> bool:
    return entry.download is None or downloads.is_present(entry.download)


def pick_data(entries: Entries, default: str, resets: Iterable[str] = ()) -> str:
    options = {
        name: entry.label if is_ready(entry) else msg("{label} (download)", label=entry.label)
        for name, entry in entries.items()
    }
    return url.select(tr("Data"), "data", options | {OWN: tr("Your own table")}, default, resets, width=270)


def _require_download(entry: TaskEntry | PairsEntry) -> None:
    if (name := entry.download) and not is_ready(entry):
        download = downloads.DOWNLOADS[name]
        st.write(tr("{about}. Licence: {licence}.", about=download.about, licence=download.licence))
        require_download(name, tr("Download {name}", name=plain(name)))


def _own_table(
    label: str, roles: tuple[str, str], reader: Callable[..., Table], most_files: int = 1
) -> tuple[list[uploads.Received], Table]:
    """An uploaded table, read by the two columns that the visitor chooses or the reader guesses."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        files: list[uploads.Received] = uploads.ask(label, f"own-{roles[0]}", several=most_files > 1)
        pickers = st.container(horizontal=True, width="content")
    if not files:
        st.caption(
            tr("The columns are guessed, and you can change them. Your table is visible to you alone.")
        )
        raise NotReady
    if len(files) > most_files:
        raise InputError("Give one file of pairs, or two files with one language in each. Remove the others.")
    key = "-".join(["columns", roles[0], *(file.digest[:8] for file in files)])
    # The guess is not passed back as a choice, or the warning that explains it would go.
    chosen = st.session_state.get(f"{key}-chosen", [None, None])
    options = {f"{role}_column": column for role, column in zip(roles, chosen, strict=True)}
    read = partial(reader, *(file.upload for file in files), **options)
    try:
        table = uploads.read(msg("Reading the table"), read, files, roles, *chosen)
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
    return files, table


def _choose_column(key: str, place: int, before: list[str]) -> None:
    """Choosing the other role's column swaps the two."""
    chosen = list(before)
    chosen[place] = st.session_state[f"{key}-{place}"]
    st.session_state[f"{key}-chosen"] = before[::-1] if chosen[0] == chosen[1] else chosen


def need_task(name: str) -> Task:
    if name != OWN:
        _require_download(TASKS[name])
        return need_named_task(name)
    (file,), table = _own_table(
        tr("A table of texts and labels, a fastText file, or a zip or tar with one folder for each class"),
        ("text", "label"),
        load_labelled,
    )
    sizes = _pick_sizes()
    content = ("task", file.digest, table.text_column, table.label_column)
    preparation = preparing.for_table("own-task", file.upload.name, table.texts, content)

    def split(job: Job) -> Task:
        given = (file.upload.name, table.texts, table.labels)
        return split_in_order(*given, sizes, preparation) if sizes else split_task(*given, None, preparation)

    return need(Request(msg("Splitting the table"), (*content, sizes, preparation.digest), split))


def _pick_sizes() -> tuple[int, int, int] | None:
    with st.popover(tr("Split")):
        typed = url.text(
            tr("Training / validation / test rows, in the file's order"), "split", placeholder="1585/250/250"
        )
        st.caption(tr("Leave it empty to split each class at random."))
    return read_sizes(typed) if typed else None


def need_pairs(name: str) -> Parallel:
    if name != OWN:
        _require_download(PAIRS[name])
        return need_named_pairs(name)
    files, table = _own_table(
        tr("A table of sentence pairs, lines of a ||| b, or two files aligned by line, zipped or not"),
        ("source", "target"),
        load_parallel,
        most_files=2,
    )
    languages = (table.source_column, table.target_column)
    if languages[0] == languages[1]:
        raise InputError(
            "Both columns are named {name!r}. Give each language its own name.", name=languages[0]
        )
    content = ("pairs", [file.digest for file in files], languages)
    name = files[0].upload.name
    preparation = preparing.for_table("own-pairs", name, [*table.source, *table.target], content)
    return need(
        Request(
            msg("Splitting the pairs"),
            (*content, preparation.digest),
            lambda job: split_pairs(name, table.source, table.target, languages, preparation),
        )
    )


def describe(task: Task) -> None:
    about = TASKS[task.name].about if task.name in TASKS else ""
    sizes = msg(
        "{classes:,} classes. Texts for training: {train:,}; for validation: {validation:,}; for testing: "
        "{test:,}. None is in two splits.",
        classes=len(task.classes),
        train=len(task.train),
        validation=len(task.validation),
        test=len(task.test),
    )
    st.caption(plain(sentences(about, sizes, *task.notes)))


def unseen_toggle(task: str) -> bool:
    """Shown only for a task whose texts come from a catalogue corpus."""
    if task not in datasets.TASKS or not (corpus := datasets.TASKS[task].corpus):
        return False
    why = tr(
        "This task's texts come from {corpus}. Runs on {corpus} are made again without the held-out ones.",
        corpus=corpus,
    )
    return url.toggle(tr("Rebuild without the test texts"), "unseen", True, help=why)
