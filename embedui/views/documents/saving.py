"""Saving some documents: as a CSV, as a corpus, or as a column by which Contrast can split the corpus."""

from functools import partial

import numpy as np
import streamlit as st

from embedcore.documents.collection import OTHER, SELECTED, Collection
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.text.corpus import Corpus, renamed
from embedcore.workspace import fingerprints
from embedui.frame import toasts, url
from embedui.frame.awaiting import await_result
from embedui.frame.language import tr
from embedui.frame.navigation import script
from embedui.frame.streamlit_internals import stop_timers
from embedui.queries.documents import add_column, documents_file, make_subset
from embedui.session import page_defaults
from embedui.session.session_workspace import get_session
from embedui.widgets.buttons import commit_button, download_button
from embedui.widgets.exports import file_stem

WAYS = {"csv": msg("CSV"), "corpus": msg("New corpus"), "column": msg("Column"), "contrast": msg("Contrast")}
ADDED = "added_columns"  # in an item's `about`


def offer_csv(label: str, collection: Collection, places: np.ndarray, name: str) -> None:
    download = documents_file(f"{file_stem(name)}.csv", partial(collection.csv, places), collection)
    download_button(label, download)


def keep_corpus(corpus: Corpus) -> None:
    get_session().add_corpus(corpus)
    toasts.toast(msg("Saved as the corpus “{name}”. Every page now offers it.", name=corpus.name))


def _added_columns(name: str) -> list[str]:
    item = get_session().workspace.get(name)
    return item.about.get(ADDED, []) if item else []


def _keep_column(name: str, source: str, column: str, corpus: Corpus) -> None:
    """The first column goes into a copy, so that an upload never changes. Later ones join it there."""
    own, added = get_session(), _added_columns(name)
    if added:
        fingerprints.revise(own.workspace, name, lambda _: corpus)
    else:
        name = own.add_corpus(renamed(corpus, tr("{name} (with selections)", name=corpus.name)))
    own.workspace.update(name, None, **{ADDED: list(dict.fromkeys([*added, *_added_columns(name), column]))})
    page_defaults.note_picked(name)
    url.put(corpus=name, vectors=source, colour=column)
    toasts.toast(msg("Saved as the column “{column}” of “{name}”.", column=column, name=own.name_of(name)))


def _open_contrast(column: str, value: str) -> None:
    sides = {"corpus": url.get("corpus"), "by": column, "first": value.replace("|", "¦"), "second": ""}
    stop_timers()
    st.switch_page(script("contrast"), query_params=url.prepare("contrast", sides))


def _offer_column(name: str, source: str, collection: Collection, places: np.ndarray, way: str) -> None:
    added = _added_columns(name)
    free = next(
        own
        for n in range(1, len(collection.columns) + 2)
        if (own := "selection" + f" {n}" * (n > 1)) not in collection.columns
    )
    column = url.text(msg("Column name"), "column", free)
    value = url.text(msg("Value for the selected documents"), "value", SELECTED)
    if column in collection.store.table.columns and column not in added:
        raise InputError("The corpus already has a column “{column}”. Choose another name.", column=column)
    if column in added:
        st.caption(tr("The selected documents get this value, and the others keep theirs."))
    else:
        st.caption(tr("The other documents get the value “{value}”.", value=OTHER))
    if way == "contrast":
        st.caption(
            tr(
                "These documents were selected by their words, so some difference from the others is "
                "certain. Read Contrast's results as a description, and not as a test."
            )
        )
    commit_button(
        tr("Save the column, and open Contrast") if way == "contrast" else tr("Save the column"),
        f"keep-{way}",
        (request := add_column(collection, column, places, value)).key,
        lambda: await_result(request),
        partial(_keep_column, name, source, column),
        partial(_open_contrast, column, value) if way == "contrast" else st.rerun,
    )


def offer_corpus(label: str, collection: Collection, places: np.ndarray, name: str) -> None:
    request = make_subset(collection, places, name)
    commit_button(label, "keep-corpus", request.key, lambda: await_result(request), keep_corpus)


def offer_selection(name: str, source: str, collection: Collection, places: np.ndarray) -> None:
    """`name` is the corpus's id, and `source` that of its document vectors."""
    way = url.switch(msg("Save as"), "save", WAYS)
    usual = tr("{name} (selection)", name=collection.corpus.name)
    if way == "csv":
        offer_csv(tr("Download the selected documents"), collection, places, usual)
    elif way == "corpus":
        offer_corpus(tr("Save the corpus"), collection, places, url.text(msg("Name"), "name", usual) or usual)
    else:
        _offer_column(name, source, collection, places, way)
