"""The documents of one or more groups of text in reading order, with their copies and their columns."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from embedcore.evaluation.units.design_effect import group_ids
from embedcore.text.corpus import Corpus
from embedcore.text.groupings import by_metadata

MAX_SENTENCE_TOKENS = 200  # tokens; a longer one of running text is cut, so that blocks can end inside it


@dataclass(frozen=True, eq=False)
class Documents:
    """The documents of all the groups. In running text, each sentence counts as a document."""

    sources: Sequence[Corpus]
    corpus: Corpus  # the tokens of all the groups, with each document's together
    taken: np.ndarray  # which sentence of the sources each of its sentences is
    offsets: np.ndarray  # document i is `corpus.tokens[offsets[i]:offsets[i + 1]]`
    groups: np.ndarray  # of each document
    is_running: np.ndarray  # of each group

    @classmethod
    def of(cls, whole: Corpus, sources: Sequence[Corpus], groups: np.ndarray, all_running: bool) -> Self:
        """`whole` has the sentences of the sources in turn, and `groups` each one's group, or -1."""
        numbers = np.concatenate([source.sentence_documents for source in sources])
        places = np.concatenate([_reading_order(source) for source in sources])
        lengths = np.diff(whole.offsets)
        taken = np.lexsort((places, groups))
        taken = taken[(groups[taken] >= 0) & (lengths[taken] > 0)]
        offsets = np.concatenate([[0], np.cumsum(lengths[taken])])
        tokens = whole.tokens[token_positions(whole, taken)]
        groups, numbers = groups[taken], numbers[taken]
        is_first = (np.diff(groups, prepend=-1) != 0) | (np.diff(numbers, prepend=-1) != 0)
        is_running = (np.bincount(groups[is_first]) == 1) | all_running
        is_long = is_running[groups] & (lengths[taken] > MAX_SENTENCE_TOKENS)
        cuts = [np.arange(offsets[i], offsets[i + 1], MAX_SENTENCE_TOKENS) for i in np.flatnonzero(is_long)]
        starts = np.unique(np.concatenate([offsets[:-1][is_first | is_running[groups]], *cuts]))
        corpus = Corpus(tokens, offsets, whole.vocabulary)
        own = groups[corpus.sentence_of(starts)]
        return cls(sources, corpus, taken, np.append(starts, len(tokens)), own, is_running)

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def columns(self) -> dict[str, tuple[str, np.ndarray]]:
        """For each column's name: its label, and a code for each document's value (-1 if missing)."""
        firsts = self.taken[self.corpus.sentence_of(self.offsets[:-1])]
        ends = np.cumsum([0, *(source.sentence_count for source in self.sources)])
        found: dict[str, tuple[str, np.ndarray]] = {}
        numbers: dict[str, int] = {}
        # The two parts of one corpus share an archive, which is then read once.
        for _, alike in itertools.groupby(enumerate(self.sources), lambda pair: _archive_key(pair[1])):
            places, sources = zip(*alike, strict=True)
            start, stop = ends[places[0]], ends[places[-1] + 1]
            own = np.flatnonzero((firsts >= start) & (firsts < stop))
            if not (sources[0].originals and len(own)):
                continue
            documents = np.concatenate([source.sentence_documents for source in sources])[firsts[own] - start]
            groupings = by_metadata(sources[0].originals.archive, documents, self.lengths[own])
            # A column hides any other grouping of its name.
            for name, grouping in {g.name: g for g in sorted(groupings, key=lambda g: g.is_column)}.items():
                _, values = found.setdefault(name, (grouping.label, np.full(len(firsts), -1)))
                shared = [numbers.setdefault(value, len(numbers)) for value in grouping.values]
                values[own] = np.array([*shared, -1])[grouping.of_sentence]
        return found

    def clusters(self, values: np.ndarray, units: np.ndarray) -> np.ndarray:
        """The documents of a group that share a value. Those without one keep their `units`."""
        has_value = (values >= 0) & ~self.is_running[self.groups]
        return renumbered(group_ids(self.groups, np.where(has_value, values + units.max() + 1, units)))

    def blocks(self, units: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Runs of whole units: `counts` in each group, or fewer, and of about equal length."""
        sizes, groups = np.bincount(units, self.lengths), np.zeros(units.max() + 1, np.int64)
        groups[units] = self.groups
        totals = np.bincount(groups, sizes)
        middles = np.cumsum(sizes) - sizes / 2 - (np.cumsum(totals) - totals)[groups]
        places = (middles * counts[groups] / totals[groups]).astype(np.int64)
        return group_ids(groups, places)[units]

    def count(self, units: np.ndarray) -> np.ndarray:
        """How many different units each group has."""
        return np.bincount(self.groups[np.unique(units, return_index=True)[1]])


def renumbered(labels: np.ndarray) -> np.ndarray:
    """The labels as codes from 0, in order of first appearance."""
    _, first, places = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[places]


def token_positions(corpus: Corpus, sentences: np.ndarray) -> np.ndarray:
    lengths = np.diff(corpus.offsets)[sentences]
    positions = np.repeat(corpus.offsets[sentences] - (np.cumsum(lengths) - lengths), lengths)
    positions += np.arange(len(positions))
    return positions


def _reading_order(source: Corpus) -> np.ndarray:
    """Each sentence's place as it was written, since a subset of a corpus is shuffled."""
    if not source.originals:
        return np.arange(source.sentence_count)
    return group_ids(source.originals.passages, source.originals.places)


def _archive_key(source: Corpus) -> str | None:
    return source.originals.held.digest if source.originals else None
