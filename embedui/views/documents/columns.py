"""Choosing among a collection's columns: the labels, and a filter."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from embedcore.documents.collection import Collection
from embedcore.errors import Unsuited
from embedcore.messages import msg
from embedcore.text.corpus import Corpus
from embedcore.text.groupings import Grouping
from embedcore.text.table.rows import TEXT
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.queries.documents import filter_documents, read_collection
from embedui.widgets.columns import about_ranges, pick_values

MAX_CHOSEN = 50
NO_LABELS = msg(
    "This corpus has no column whose values could be labels. Add a table with a label column on the Your "
    "files page, or save a selection of the map as a column."
)


def need_collection(corpus: Corpus) -> Collection:
    return await_result(read_collection(corpus))


def label_column(corpus: Corpus, resets: Sequence[str] = ()) -> str:
    """Draws a list of the columns whose values could be classes."""
    if not (columns := need_collection(corpus).label_columns):
        raise Unsuited(NO_LABELS)
    return url.select(msg("Label column"), "label", columns, resets=["page", *resets], width=200)


def pick_filter(collection: Collection, groupings: dict[str, Grouping]) -> np.ndarray | None:
    """A mask of the documents that pass, or None if nothing is asked."""
    dated = {name: own.label for name, own in groupings.items() if own.source and not own.is_column}
    options = {"": msg("No filter"), **dated, **{name: name for name in collection.columns}}
    if not (column := url.select(msg("Filter by"), "filter", options, resets=["only", "page"])):
        return None
    values: list[str] | str
    if (
        not (grouping := groupings.get(column))
        or not grouping.source
        or (grouping.is_column and grouping.source.kind == TEXT)
    ):
        values = url.text(msg("It contains"), "only", resets=["page"])
    elif grouping.is_numeric:
        typed = url.text(msg("Values"), "only", resets=["page"])
        st.caption(plain(about_ranges(grouping)))
        values = [typed] if typed else []
    else:
        values = pick_values(msg("Values"), "only", grouping, [], MAX_CHOSEN, placeholder=msg("All values"))
    return await_result(filter_documents(collection, column, values)) if values else None
