"""Tracing a corpus's sentences back to the text as it was written."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Protocol, Self

import numpy as np

from embedcore.messages import msg
from embedcore.text.documents import DocumentStore
from embedcore.text.preparation import Preparation
from embedcore.text.segmentation import split_passage

PLACES = {
    "line": msg("{file}, line {number}"),
    "row": msg("{file}, row {number}"),
    "page": msg("{file}, page {number}"),
    "paragraph": msg("{file}, paragraph {number}"),
    "text": msg("{file}, text {number}"),
}


class LazyStore(Protocol):
    """A document store that is read on demand, as the catalogue's are."""

    @property
    def digest(self) -> str: ...

    def open(self) -> DocumentStore: ...


def open_store(held: DocumentStore | LazyStore) -> DocumentStore:
    return held if isinstance(held, DocumentStore) else held.open()


class OriginalSentence(NamedTuple):
    sentence: str
    source: str
    fields: Mapping[str, str] = {}  # of its document


@dataclass(frozen=True, eq=False)
class Originals:
    """Sentence i is number `places[i]` of passage `passages[i]`. The passage is split again on demand."""

    held: DocumentStore | LazyStore
    passages: np.ndarray
    places: np.ndarray
    is_part: bool = False  # of a larger corpus, whose store it shares

    @property
    def archive(self) -> DocumentStore:
        return open_store(self.held)

    @property
    def nbytes(self) -> int:
        held = self.held.nbytes if isinstance(self.held, DocumentStore) else 0
        return held + self.passages.nbytes + self.places.nbytes

    @property
    def digest(self) -> str:
        digest = hashlib.sha256(self.held.digest.encode())
        digest.update(self.passages.tobytes())
        digest.update(self.places.tobytes())
        return digest.hexdigest()[:24]

    def select(self, sentences: np.ndarray) -> Self:
        return replace(self, passages=self.passages[sentences], places=self.places[sentences])

    def documents(self) -> np.ndarray:
        """The number of each sentence's document."""
        return np.asarray(self.archive.document_of)[self.passages]

    def rows(self) -> np.ndarray:
        """The numbers of its documents. A whole corpus also has those without any word."""
        return np.unique(self.documents()) if self.is_part else np.arange(self.archive.document_count)

    def detached(self, rows: np.ndarray | None = None) -> "Originals":
        """With a store of its own documents alone, or of these `rows`, which include them."""
        rows = self.rows() if rows is None else rows
        kept = np.flatnonzero(np.isin(self.archive.document_of, rows))
        passages = np.searchsorted(kept, self.passages).astype(np.int32)
        return Originals(self.archive.of_documents(rows), passages, self.places)

    def written_bytes(self, sentences: np.ndarray) -> int | None:
        """A bound on their size, each with its file's name and fields. None if the store is lazy."""
        return (
            self.held.quoted_bytes(self.passages[sentences]) if isinstance(self.held, DocumentStore) else None
        )

    def written(
        self, sentences: Sequence[int] | np.ndarray, preparation: Preparation, name: str
    ) -> Iterator[OriginalSentence]:
        """A built-in corpus's only file bears its id. `name` equals that id, and a page shows its title."""
        archive = self.archive

        @lru_cache(maxsize=1)
        def split_again(number: int) -> tuple[list[str], list[int], str]:
            passage = archive.passage(number)
            split = split_passage(passage, preparation, Counter())
            lines = split.lines() if passage.unit == "line" else [0] * len(split.sentences)
            return split.sentences, [passage.number + line for line in lines], passage.unit

        for passage, place in zip(
            self.passages[sentences].tolist(), self.places[sentences].tolist(), strict=True
        ):
            texts, numbers, unit = split_again(passage)
            document = archive.document_of[passage]
            file = archive.file(document)
            source = msg(PLACES[unit].template, file=name if file == name else file, number=numbers[place])
            yield OriginalSentence(" ".join(texts[place].split()), source, archive.fields(document))
