"""The data and training settings of the classifier and the bilingual model."""

from collections.abc import Iterable, Mapping
from typing import Any

import streamlit as st

from embedcore.datasets import downloads
from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.tasks import builtin
from embedcore.tasks.builtin import PAIRS, TASKS, PairsEntry, TaskEntry
from embedcore.tasks.parallel import Parallel
from embedcore.tasks.settings import TaskSettings
from embedcore.tasks.splits import read_sizes
from embedcore.tasks.task import Task
from embedcore.text.labelled import load_labelled
from embedcore.text.parallel import is_one_language, load_parallel
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.queries.files import split_labelled, split_parallel
from embedui.queries.remote_data import require_download
from embedui.queries.tasks import load_builtin_pairs, load_builtin_task
from embedui.session.runs import corpus_label
from embedui.widgets import uploads
from embedui.widgets.pickers import select_fitted
from embedui.widgets.table_upload import NEW, TableKind, TableUpload

PROJECTED = msg(
    "Vectors with very many dimensions are first reduced by a random projection, which keeps their "
    "cosine similarities nearly the same."
)
CLEAR_LEAD = msg(
    "Each difference has its 95% interval over the test texts, widened where needed to include every "
    "seed's own difference. It is significant if that interval excludes 0."
)
LABELLED = TableKind(
    "labelled",
    msg("A table of texts and labels, a fastText file, or a zip or tar with one folder for each class"),
    ("text", "label"),
    load_labelled,
)
PARALLEL = TableKind(
    "pairs",
    msg("A table of sentence pairs, lines of a ||| b, or two files aligned by line, zipped or not"),
    ("source", "target"),
    load_parallel,
    most_files=2,
    is_half=is_one_language,
)
Entries = Mapping[str, TaskEntry] | Mapping[str, PairsEntry]


def is_ready(entry: TaskEntry | PairsEntry) -> bool:
    return entry.download is None or downloads.is_present(entry.download)


def pick_data(entries: Entries, default: str, resets: Iterable[str] = ()) -> str:
    options = {
        name: entry.label if is_ready(entry) else msg("{label} (download)", label=entry.label)
        for name, entry in entries.items()
    }
    form = PARALLEL if entries is PAIRS else LABELLED
    for identity, name in uploads.stored_options(form.kind, [url.get("data")]).items():
        options[identity] = msg("Yours: {name}", name=name)
    return select_fitted(
        tr("Data"), "data", options | {NEW: tr("Your own table")}, default, 270, resets=resets
    )


def _require_download(entry: TaskEntry | PairsEntry) -> None:
    if (name := entry.download) and not is_ready(entry):
        download = downloads.DOWNLOADS[name]
        st.write(tr("{about}. Licence: {licence}.", about=download.about, licence=download.licence))
        require_download(name, tr("Download {name}", name=plain(name)))


def need_task(name: str) -> Task:
    if name in TASKS:
        _require_download(TASKS[name])
        return await_result(load_builtin_task(name))
    own = TableUpload(LABELLED, name)
    table, sizes = own.table, _pick_sizes(own.key)
    preparation = own.preparation(table.texts)

    task = await_result(split_labelled(table, own.name, sizes, preparation, own.content))
    own.keep(len(table.texts))
    return task


def split_box() -> str:
    typed = url.text(tr("Training / validation / test"), "split", placeholder="80/10/10")
    st.caption(
        tr(
            "Percentages, such as 80/10/10, give a random split of each class, and so does an empty"
            " box. Numbers of rows, such as 1585/250/250, take the rows in the file's order."
        )
    )
    return typed


def _pick_sizes(table: str) -> tuple[int, int, int] | None:
    """A split belongs to one table: another starts without it, and the first gets it back."""
    splits: dict[str, str] = st.session_state.setdefault("splits", {})
    last = st.session_state.get("split-table", table)
    if last != table and url.get("split") in ("", splits.get(last)):  # any other came with a link
        url.put(split=splits.get(table) or None)
    st.session_state["split-table"], splits[table] = table, url.get("split")
    with st.popover(tr("Data split")):
        typed = split_box()
    return read_sizes(typed) if typed else None


def need_pairs(name: str) -> Parallel:
    if name in PAIRS:
        _require_download(PAIRS[name])
        return await_result(load_builtin_pairs(name))
    own = TableUpload(PARALLEL, name)
    table = own.table
    languages = (table.source_column, table.target_column)
    if languages[0] == languages[1]:
        raise InputError(
            "Both columns are named {name!r}. Give each language its own name.", name=languages[0]
        )
    preparation = own.preparation([*table.source, *table.target])
    pairs = await_result(split_parallel(table, own.name, preparation, own.content))
    own.keep(len(table.source))
    return pairs


def about_sets(task: Task) -> str:
    sizes = msg(
        "{classes:,} classes. Texts for training: {train:,}; for validation: {validation:,}; for "
        "testing: {test:,}. No text or copy of it is in two of these sets.",
        classes=len(task.classes),
        train=len(task.train),
        validation=len(task.validation),
        test=len(task.test),
    )
    return sentences(sizes, *task.notes)


def describe(task: Task) -> None:
    st.caption(plain(sentences(TASKS[task.name].about if task.name in TASKS else None, about_sets(task))))


def unseen_toggle(task: str) -> bool:
    """Shown only for a task whose texts a run may have read."""
    if task not in builtin.TASKS:
        why = tr(
            "If one of your runs was trained on this table's validation or test texts, it is "
            "trained again without them."
        )
    elif corpus := builtin.TASKS[task].corpus:
        why = tr(
            "This task's texts come from the corpus {corpus}. Runs on {corpus} are trained again "
            "without the validation and test texts.",
            corpus=corpus_label(corpus),
        )
    else:
        return False
    return url.toggle(tr("Retrain without the test texts"), "unseen", True, help=why)


def training_settings(usual: TaskSettings, with_dim: bool = True) -> dict[str, Any]:
    """The app's ranges are narrower than the library's, to keep a run short."""
    specs = usual.specs()
    chosen: dict[str, Any] = (
        {"dim": url.number(specs["dim"].label, "dim", usual.dim, 2, 300)} if with_dim else {}
    )
    return chosen | {
        "epochs": url.number(tr("Epochs (0 = automatic)"), "epochs", 0, 0, 200) or None,
        "lr": url.number(specs["lr"].label, "lr", usual.lr, 1e-5, specs["lr"].high, step=specs["lr"].step),
        "seed": url.number(specs["seed"].label, "seed", usual.seed, 0, 2**31),
    }
