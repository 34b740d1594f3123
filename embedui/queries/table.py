"""Jobs that describe a corpus's table, correct its types and filter its rows."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from embedcore.messages import Message, msg
from embedcore.record.provenance import TableStep
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.text.corpus import Corpus, with_provenance
from embedcore.text.documents import DocumentStore
from embedcore.text.groupings import MOST_COLUMNS
from embedui.jobs.costs import input_cost, originals_cost
from embedui.jobs.request import job

if TYPE_CHECKING:
    from embedcore.text.table.summary import Summary

FIRST_ROWS, MAX_CELL = 20, 80


def table_cost(corpus: Corpus, *_: object) -> Cost:
    """Of typing its columns, and grouping its sentences by each."""
    held = corpus.originals and corpus.originals.held
    if not isinstance(held, DocumentStore):
        return originals_cost(corpus).plus(held_bytes=100 * corpus.sentence_count)
    columns = min(len(held.header.names), MOST_COLUMNS)
    seconds = (0.02 + 2e-6 * held.document_count) * (1 + columns)
    each = 100 + 4 * columns
    return NEGLIGIBLE.plus(
        seconds, 6 * held.table_bytes + 500 * held.document_count + each * corpus.sentence_count
    )


class ColumnFacts(NamedTuple):
    name: str
    type: str  # one of the table's TYPES
    question: Message | None
    is_dated: bool


class TableFacts(NamedTuple):
    documents: int
    columns: dict[str, ColumnFacts]
    date: str | None  # the column that dates the documents


@job(msg("Reading the table"), cost=table_cost)
def describe_table(corpus: Corpus) -> TableFacts:
    if not corpus.originals:
        return TableFacts(1, {}, None)
    store = corpus.originals.archive
    columns = {
        name: ColumnFacts(name, column.date_type or column.kind, column.question, column.years is not None)
        for name, column in store.table.columns.items()
    }
    return TableFacts(store.document_count, columns, store.table.date.name if store.table.date else None)


@job(msg("Reading the table"), cost=table_cost)
def summarise_columns(corpus: Corpus) -> "dict[str, Summary]":
    from embedcore.text.table.summary import summarise

    columns = corpus.originals.archive.table.columns if corpus.originals else {}
    return {name: summarise(column) for name, column in columns.items()}


def _shortened(text: str) -> str:
    return " ".join(text[:MAX_CELL].split()) + "…" * (len(text) > MAX_CELL)


class Rows(NamedTuple):
    documents: int
    texts: list[str]  # of the first few, as are the cells
    cells: dict[str, list[str]]


@job(msg("Reading the table"), cost=table_cost)
def first_rows(corpus: Corpus) -> Rows:
    """With their cells as they were typed, so that a wrongly read date shows."""
    assert corpus.originals
    store, rows = corpus.originals.archive, corpus.originals.rows()
    first, cells = rows[:FIRST_ROWS], {}
    for name, column in list(store.table.columns.items())[:MOST_COLUMNS]:
        values = column.values.iloc[column.codes[first]]
        cells[name] = list(map(_shortened, values.astype(str).where(values.notna(), "")))
    starts, stops = (np.searchsorted(store.document_of, first, side) for side in ("left", "right"))
    texts = [
        store.passage(start).text if start < stop else "" for start, stop in zip(starts, stops, strict=True)
    ]
    return Rows(len(rows), list(map(_shortened, texts)), cells)


@job(msg("Filtering the documents"), cost=lambda corpus, _: table_cost(corpus).then(input_cost(corpus)))
def filter_rows(corpus: Corpus, steps: Sequence[TableStep]) -> Corpus:
    for step in steps:
        corpus = corpus.part(step.by or "", step.values)
    return corpus


@job(msg("Filtering the documents"), cost=lambda corpus: table_cost(corpus).then(input_cost(corpus)))
def detach(part: Corpus) -> Corpus:
    """A corpus that holds nothing of the documents that were filtered out."""
    assert part.originals
    alone = Corpus(part.tokens, part.offsets, part.vocabulary, part.name)
    return with_provenance(alone, part.preparation, part.originals.detached())


correct_types = job(msg("Reading the table"), cost=table_cost)(Corpus.with_types)
