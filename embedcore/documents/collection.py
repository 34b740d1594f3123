"""A corpus seen a document at a time: each one's tokens, text and row, and subsets of them.

A document's *position* is its index in `Corpus.table`. Its *place* is its number in the collection, which
differs only in a part of a larger corpus.
"""

import hashlib
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from embedcore.errors import InputError
from embedcore.io.safe_csv import to_csv
from embedcore.io.source import warn
from embedcore.messages import msg
from embedcore.text.corpus import CORPUS, Corpus, original_sentences, with_provenance
from embedcore.text.documents import Document, DocumentStore, Passage
from embedcore.text.groupings import Values, grouping_by
from embedcore.text.labelled import LABEL_WORDS
from embedcore.text.originals import PLACES, Originals
from embedcore.text.scanning import spans
from embedcore.text.table.column import Column
from embedcore.text.table.rows import CATEGORY, DATE, NUMBER, TEXT

SELECTED, OTHER = "selected", "other"  # the values of a new column
MAX_NUMERIC_CLASSES = 20
LINES_AS_DOCUMENTS = msg(
    "This corpus is a single document, so each of its lines, paragraphs or pages is taken as one."
)


def _by_line(corpus: Corpus) -> Corpus:
    """The same tokens, with a document for each place that its sentences come from, such as a line."""
    written = original_sentences(corpus, np.arange(corpus.sentence_count))
    lines = itertools.groupby(written, lambda sentence: sentence.source)
    store = DocumentStore(
        Document(corpus.name, (Passage(own.sentence, "verbatim", "text", n) for own in line), {"source": at})
        for n, (at, line) in enumerate(lines, 1)
    )
    passages = np.arange(corpus.sentence_count, dtype=np.int32)
    return with_provenance(replace(corpus), corpus.preparation, Originals(store, passages, 0 * passages))


def shortened(text: str, most: int) -> str:
    """On one line."""
    line = " ".join(text[: 4 * most].split())
    return line if len(line) <= most and len(text) <= 4 * most else line[:most] + "…"


def beside(own: Mapping[str, Any], columns: Mapping[str, Any]) -> dict[str, Any]:
    """Our columns, and then the corpus's, of which any with a name of ours is marked."""
    joined = dict(own)
    for name, values in columns.items():
        while name in joined:
            name += " (column)"  # not translated
        joined[name] = values
    return joined


@dataclass(frozen=True, eq=False)
class Collection:
    corpus: Corpus
    originals: Originals
    store: DocumentStore
    positions: np.ndarray  # of each document, rising
    flat: Corpus  # sentence i is the whole of document i, and may be empty
    note: str | None = None

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        CORPUS.require(corpus=corpus)
        note = None
        if corpus.originals is None or corpus.originals.archive.document_count == 1:
            corpus = _by_line(corpus)
            note = LINES_AS_DOCUMENTS if corpus.sentence_documents[-1] else None
        assert corpus.originals
        originals = replace(corpus.originals, held=(store := corpus.originals.archive))
        positions, lengths, tokens = originals.rows(), np.diff(corpus.offsets), corpus.tokens
        if originals.is_part:  # a subset's sentences are shuffled
            order = np.lexsort((originals.places, originals.passages))
            tokens = tokens[spans(corpus.offsets[order], lengths[order])]
        sizes = np.bincount(originals.documents(), lengths, store.document_count)[positions]
        flat = Corpus(tokens, np.append(0, np.cumsum(sizes, dtype=np.int64)), corpus.vocabulary)
        return cls(corpus, originals, store, positions, with_provenance(flat, corpus.preparation, None), note)

    @classmethod
    def with_warning(cls, corpus: Corpus) -> Self:
        """For a public function whose result has no notes."""
        collection = cls.of(corpus)
        if collection.note:
            warn(LINES_AS_DOCUMENTS)
        return collection

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def digest(self) -> str:
        """Of the documents' tokens and texts. A new name or column leaves it, and so the map, as it is."""
        digest = hashlib.sha256(f"{self.flat.digest}{self.flat.text_digest}".encode())
        digest.update(self.positions.data)
        digest.update(self.store.text_bytes)
        return digest.hexdigest()[:24]

    @property
    def nbytes(self) -> int:
        is_own_store = self.corpus.originals and self.corpus.originals.held is self.store and not self.note
        return 16 * self.flat.token_count + 50 * len(self) + (0 if is_own_store else self.store.nbytes)

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.flat.offsets)

    @cached_property
    def counts(self) -> sparse.csr_array:
        """(documents, words)."""
        flat = self.flat
        cells = np.ones(flat.token_count, np.float32), flat.tokens, flat.offsets.astype(np.int32)
        counts = sparse.csr_array(cells, shape=(len(self), len(flat.vocabulary)), copy=True)
        counts.sum_duplicates()
        return counts

    @cached_property
    def _passages(self) -> np.ndarray:
        """(2, documents): where each one's passages start and stop in the store."""
        owners = np.asarray(self.store.document_of)
        return np.array([np.searchsorted(owners, self.positions, side) for side in ("left", "right")])

    def texts(self, places: Sequence[int] | np.ndarray) -> list[str]:
        """As they were written."""
        starts, stops = self._passages[:, places].tolist()
        return [
            "\n".join(self.store.passage(i).text for i in range(start, stop))
            for start, stop in zip(starts, stops, strict=True)
        ]

    def snippets(self, places: Sequence[int] | np.ndarray, most: int) -> list[str]:
        return [shortened(text, most) for text in self.texts(places)]

    def source(self, place: int) -> str:
        """Its file, and where it starts there."""
        (start, stop), file = self._passages[:, place], self.store.file(self.positions[place])
        if start == stop:
            return file
        first = self.store.passage(start)
        return msg(PLACES[first.unit].template, file=file, number=first.number)

    @cached_property
    def columns(self) -> dict[str, Column]:
        """Without the file's name, if that is all there is and it never changes."""
        columns = self.store.table.columns
        return {name: own for name, own in columns.items() if own.is_own or len(own.cells) > 1}

    def values(self, column: str) -> pd.Series:
        """Each document's typed value, by position."""
        return self.store.table.column(column).series().iloc[self.positions]

    def cells(self, column: str, places: Sequence[int] | np.ndarray) -> list[str]:
        """As they were written."""
        own = self.store.table.column(column)
        return own.cells.iloc[own.codes[self.positions[places]]].tolist()

    @cached_property
    def label_columns(self) -> list[str]:
        """The columns whose values could be classes, the likeliest first."""

        def rank(name: str) -> tuple[bool, ...]:
            own, lower = self.columns[name], name.lower()
            is_named = any(word in lower for word in LABEL_WORDS)
            return lower != LABEL_WORDS[0], not is_named, own.kind != CATEGORY, own is self.store.table.files

        def has_classes(name: str) -> bool:
            kind, values = self.columns[name].kind, self.values(name)
            most = {CATEGORY: values.count() - 1, NUMBER: min(MAX_NUMERIC_CLASSES, values.count() - 1)}
            return kind not in (DATE, TEXT) and 2 <= values.nunique() <= most[kind]

        return sorted(filter(has_classes, self.columns), key=rank)

    def having(self, column: str, values: Values) -> np.ndarray:
        """A mask of the documents with these values, which are given as `Corpus.part` takes them."""
        grouping = grouping_by(column, self.originals, self.corpus.offsets)
        sentences = grouping.sentences_of(grouping.find(values))
        return np.isin(self.positions, self.originals.documents()[sentences])

    def containing(self, column: str, text: str) -> np.ndarray:
        """A mask of the documents whose cell holds this text, in any case."""
        own = self.store.table.column(column)
        return own.cells.str.contains(text, case=False, regex=False).to_numpy(bool)[own.codes[self.positions]]

    def places_of(self, positions: Any) -> np.ndarray:
        wanted = np.asarray(positions)
        if wanted.size and wanted.dtype.kind not in "iu":
            raise InputError("Give the documents' positions as whole numbers, as in the table's index.")
        if len(absent := np.setdiff1d(wanted, self.positions)):
            raise InputError("The corpus has no document at position {position}.", position=int(absent[0]))
        return np.searchsorted(self.positions, np.unique(wanted))

    def csv(self, places: np.ndarray, own: Mapping[str, Sequence[Any]] = {}, delimiter: str = ",") -> bytes:
        """Each document's position, our `own` columns, its text and its row."""
        columns = {name: self._csv_cells(name, places) for name in self.columns}
        first = {"position": self.positions[places].tolist(), **own, "text": self.texts(places)}
        return to_csv(beside(first, columns), delimiter)

    def _csv_cells(self, column: str, places: np.ndarray) -> list[Any]:
        """As a string, a negative number would be escaped like a formula."""
        cells = self.cells(column, places)
        if self.columns[column].kind != NUMBER:
            return cells
        numbers = self.values(column).iloc[places].tolist()
        return [n if c.startswith("-") and pd.notna(n) else c for c, n in zip(cells, numbers, strict=True)]

    def subset(self, places: np.ndarray, name: str) -> Corpus:
        """A corpus of these documents alone, numbered from 0. Those without words stay in its table."""
        rows = self.positions[np.sort(places)]
        part = self.corpus.select(np.flatnonzero(np.isin(self.originals.documents(), rows)), name)
        assert part.originals
        return with_provenance(
            part, part.preparation, replace(part.originals, held=self.store).detached(rows)
        )

    def with_column(self, name: str, places: np.ndarray, value: str = SELECTED) -> Corpus:
        """The corpus with this value for these documents. In a new column the others have OTHER."""
        name, value, store = name.strip(), value.strip(), self.store
        if not name or not value:
            raise InputError("The column needs a name, and a value for the selected documents.")
        if name not in store.header.names and value == OTHER:
            raise InputError("The other documents get the value “{value}”. Choose another.", value=OTHER)
        names, chosen = list(dict.fromkeys([*store.header.names, name])), set(self.positions[places].tolist())
        rows = (
            ({**store.fields(i), name: value} if i in chosen else {name: OTHER, **store.fields(i)})
            for i in range(store.document_count)
        )
        header = replace(store.header, names=names, types=store.header.types | {name: CATEGORY})
        store = store.with_rows(header, ([row[column] for column in names] for row in rows))
        originals = replace(self.originals, held=store)
        return with_provenance(replace(self.corpus), self.corpus.preparation, originals, self.corpus.removed)
