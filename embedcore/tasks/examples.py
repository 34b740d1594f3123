"""Labelled texts in their original rows: their tokens, their copies, and their split into sets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from embedcore.io.source import collected_warnings
from embedcore.messages import msg, msg_n
from embedcore.tasks.ngrams.scanning import Tokens, scan, share_of_characters
from embedcore.tasks.task import Task, wants_phrases
from embedcore.text.cleaning import describe_removed
from embedcore.text.corpus import Corpus, with_provenance
from embedcore.text.documents import DocumentStore
from embedcore.text.duplicates import NGRAM, duplicate_groups
from embedcore.text.pipeline import fit_to_bytes, prepare
from embedcore.text.preparation import Preparation

NO_LABEL = -1
CHARACTER_NGRAM = 6  # about four Chinese words
TEMPLATE_TEXTS = 10  # distinct ones, or a tenth of a small table
FEWEST_GROUPS = 3  # with which a class can be split: one for each set


@dataclass(frozen=True, eq=False, repr=False)
class Examples:
    name: str
    texts: Sequence[str]
    tokens: Tokens
    labels: np.ndarray  # positions in `classes`, or NO_LABEL for a row that lacks a label or words
    classes: list[str]
    preparation: Preparation
    notes: list[str]  # what was left out, and why
    known_groups: np.ndarray | None = None

    @classmethod
    def of(
        cls, name: str, texts: Sequence[str], labels: Sequence[str | None], preparation: Preparation
    ) -> Self:
        """A preparation that is fitted already stays as it is, so that its vectors fit."""
        if not preparation.is_fitted:
            preparation = fit_to_bytes(preparation, "".join(texts).encode(errors="replace"))
            preparation = replace(preparation, is_fitted=not preparation.phrases)
        removed: Counter[str] = Counter()
        tokens, notes = scan(texts, preparation, name, removed), []
        if kinds := describe_removed(removed):
            notes.append(msg("Removed from {name} by cleaning: {kinds}.", name=name, kinds=kinds))
        usable = [
            label if size else None for label, size in zip(labels, tokens.lengths.tolist(), strict=True)
        ]
        classes = sorted(label for label in set(usable) if label is not None)
        numbers = {label: i for i, label in enumerate(classes)} | {None: NO_LABEL}
        codes = np.fromiter(map(numbers.__getitem__, usable), np.int64, len(usable))
        return cls(name, texts, tokens, codes, classes, preparation, notes)  # type: ignore[arg-type]

    def first_identical(self, rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """For each of these rows, the first of them that has the very same tokens."""
        first, seen, ids, ends = rows.copy(), dict[bytes, int](), self.tokens.ids, self.tokens.offsets
        places = np.flatnonzero(np.bincount(groups[rows], minlength=1)[groups[rows]] > 1)
        first[places] = [
            seen.setdefault(ids[ends[i] : ends[i + 1]].tobytes(), i) for i in rows[places].tolist()
        ]
        return first

    @cached_property
    def groups(self) -> np.ndarray:
        """A number for each row, which its duplicates and near-duplicates share.

        A group that takes in most of a class is no text with its copies, but a template that the class is
        written to. Held out or not, it would leave the class untrained or untested. So would the groups of a
        class that has too few of them to split.
        """
        if self.known_groups is not None:
            return self.known_groups
        ngram = CHARACTER_NGRAM if share_of_characters(self.tokens, self.preparation) > 0.5 else NGRAM
        groups = duplicate_groups(self.tokens.ids, self.tokens.offsets, ngram).astype(np.int64)
        rows = np.flatnonzero(self.labels != NO_LABEL)
        first = self.first_identical(rows, groups)
        distinct, classes = rows[first == rows], len(self.classes)
        cells, sizes = np.unique(groups[distinct] * classes + self.labels[distinct], return_counts=True)
        is_most = 2 * sizes > np.bincount(self.labels[distinct])[cells % classes]
        is_large = sizes >= np.clip(len(distinct) / 10, 3, TEMPLATE_TEXTS)
        # Classes that share a group each have a part of it.
        parts = sizes / np.bincount(groups[distinct])[cells // classes]
        has_few = np.bincount(cells % classes, parts)[cells % classes] < FEWEST_GROUPS - 1e-9
        is_template = (is_most | has_few) & is_large
        if has_few.all():  # nothing could be tested, so a small group is a template too
            is_template |= np.bincount(groups[distinct])[cells // classes] > 1
        if (in_template := np.isin(groups[rows], cells[is_template] // classes)).any():
            groups[rows[in_template]] = len(groups) + first[in_template]
            self.notes.append(
                msg_n(
                    "{count:,} text follows a template that much of a class shares, so it counts as a copy "
                    "only of identical texts.",
                    "{count:,} texts follow a template that much of a class shares, so they count as copies "
                    "only of identical texts.",
                    int(in_template.sum()),
                )
            )
        return groups

    def with_phrases_of(self, rows: np.ndarray) -> Self:
        """With the phrases of these rows joined in all rows, if the preparation asks for phrases."""
        if not wants_phrases(self.preparation):
            return self
        store = DocumentStore.of_texts([self.texts[i] for i in rows.tolist()], self.name)
        with collected_warnings():  # the notes have said it all
            found = prepare(store, self.preparation, self.name).preparation.found
        preparation = replace(self.preparation, found=found, is_fitted=True)
        tokens = scan(self.texts, preparation, self.name)
        return replace(self, tokens=tokens, preparation=preparation, known_groups=self.groups)


@dataclass(frozen=True, eq=False, repr=False)
class Split:
    """Three lists of rows."""

    examples: Examples
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray
    given_rows: int  # any later rows came as a test set of their own

    @property
    def not_tested(self) -> np.ndarray:
        return np.concatenate([self.train, self.validation])

    @cached_property
    def task(self) -> Task:
        """The same sets as a corpus of words, for which Chinese is segmented."""
        import pandas as pd

        examples, rows = self.examples, np.concatenate([self.not_tested, self.test])
        texts = [examples.texts[i] for i in rows.tolist()]
        if share_of_characters(examples.tokens, examples.preparation):
            tokens = scan(texts, examples.preparation, examples.name, segment=True)
        else:
            tokens = examples.tokens.select(rows)
        ids, used = pd.factorize(tokens.ids)  # words that are equally frequent keep the order of the texts
        words = [tokens.words[i] for i in used.tolist()]
        corpus = Corpus.from_ids(ids.astype(np.int32), tokens.offsets, words, examples.name)
        corpus = with_provenance(corpus, examples.preparation, None)
        train, validation, test = np.split(np.arange(len(rows)), [len(self.train), len(self.not_tested)])
        labels = examples.labels[rows]
        return Task(corpus, labels, examples.classes, train, validation, test, examples.notes, texts)
