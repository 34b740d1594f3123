"""Strata: comparing the sides only within each value of some columns, and finding a column that needs it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from embedcore.errors import InputError, Unsuited
from embedcore.evaluation.units.design_effect import group_ids
from embedcore.evaluation.units.selection import Units
from embedcore.messages import msg, msg_n, option, sentences
from embedcore.semantic_change.space import PooledCorpus
from embedcore.text.corpus import Corpus
from embedcore.text.groupings import LABELS, Grouping, by_metadata, grouping_by
from embedcore.text.periods import USUAL_COUNT, calendar_units, cut_periods, parse_cuts, usual_periods

MAX_STRATA, MAX_NAMED = 500, 12
UNITS = LABELS | {"decade": msg("decade")}
STRATA = option("strata", msg("Control for"))
# A column is tied to the sides if so much of one side would have to move to match the other's mix.
MIN_IMBALANCE, CHANCE_LEVEL = 0.2, 0.001
MIN_COMPARABLE = 0.5  # the share of documents in strata that hold both sides


def _joint(groupings: Sequence[Grouping], sides: Sequence[Corpus]) -> Grouping:
    """The sides' groupings as one, over the first side's sentences and then the second's."""
    import pandas as pd

    first, second = groupings
    scale = first.scale if first.scale is second.scale else None
    values = [value for own in groupings for value in (own.numbers.tolist() if scale else own.values)]
    places = np.concatenate([first.of_sentence, second.of_sentence + len(first.values)])
    places[np.concatenate([first.of_sentence, second.of_sentence]) < 0] = len(values)
    lengths = np.concatenate([np.diff(side.offsets) for side in sides])
    joint = Grouping.of(first.name, pd.Series(pd.array([*values, None])), places, lengths, scale)
    return replace(joint, is_column=first.is_column)


def _binned(grouping: Grouping, cuts: str) -> tuple[np.ndarray, list[str]]:
    """Each sentence's stratum or -1, and the strata's labels."""
    if not cuts:
        return grouping.of_sentence, [grouping.describe([place]) for place in range(len(grouping.values))]
    periods = cut_periods(grouping, parse_cuts(cuts))
    return periods.of_sentence, periods.labels


def _column(sides: Sequence[Corpus], spec: str) -> tuple[np.ndarray, list[str]]:
    """`spec` is a column's name, perhaps with its bins after a colon."""
    name, _, cuts = spec.rpartition(":")
    if not name or any(side.originals and spec in side.originals.archive.table.columns for side in sides):
        name, cuts = spec, ""
    groupings = [grouping_by(name, side.originals, side.offsets) for side in sides]
    if question := cuts and next(filter(None, (own.question for own in groupings)), None):
        raise InputError(question)
    return _binned(_joint(groupings, sides), cuts)


@dataclass(frozen=True, eq=False)
class Strata:
    """The strata that hold both sides, in the pooled corpus of what lies in them."""

    columns: tuple[str, ...]
    labels: list[str]
    left_out: list[str]  # the labels of those that hold one side only
    missing: int  # documents without a value
    share: float  # of the tokens that are compared
    of_sentence: np.ndarray
    of_token: np.ndarray

    @classmethod
    def pooled(cls, sides: Sequence[Corpus], columns: Sequence[str]) -> tuple[PooledCorpus, Self]:
        codes, names = zip(*(_column(sides, spec) for spec in columns), strict=True)
        has_value = np.min(codes, axis=0) >= 0
        strata = group_ids(*(own + 1 for own in codes))
        side_of = np.repeat([0, 1], [side.sentence_count for side in sides])
        firsts = np.unique(strata, return_index=True)[1]
        held = np.zeros((len(firsts), 2), bool)
        held[strata[has_value], side_of[has_value]] = True
        is_kept = held[:, 0] & held[:, 1]
        _require_comparable(columns, int(is_kept.sum()))

        def labels(chosen: np.ndarray) -> list[str]:
            rows = ([own[code[i]] for own, code in zip(names, codes, strict=True)] for i in firsts[chosen])
            return [row[0] if len(row) == 1 else " × ".join(row) for row in rows]

        numbers = np.where(is_kept, is_kept.cumsum() - 1, -1).astype(np.int16)[strata]
        kept, missing = [], 0
        for place, side in enumerate(sides):
            own = side_of == place
            kept.append(side if (numbers[own] >= 0).all() else side.select(numbers[own] >= 0, side.name))
            missing += len(np.unique(side.sentence_documents[~has_value[own]]))
        pool = PooledCorpus.of(*kept)
        order = (pool.front, 1 - pool.front)
        of_sentence = np.concatenate([numbers[(side_of == place) & (numbers >= 0)] for place in order])
        share = pool.corpus.token_count / sum(side.token_count for side in sides)
        of_token = np.repeat(of_sentence, np.diff(pool.corpus.offsets))
        left_out = labels(held[:, 0] ^ held[:, 1])
        return pool, cls(tuple(columns), labels(is_kept), left_out, missing, share, of_sentence, of_token)

    def _tokens(self, rows: np.ndarray, count: int) -> sparse.csr_array:
        """(count, strata): how many tokens of each row, such as a unit or a word, lie in each stratum."""
        cells = np.ones(len(rows), np.int32), (rows, self.of_token)
        return sparse.coo_array(cells, (count, len(self.labels))).tocsr()

    def blocks(self, units: Units) -> np.ndarray:
        """For each unit, the block within which it is permuted whole: the stratum with most of its text.

        Where units span strata, a stratum may then be home to one side only. It is joined to the home of
        the other side's unit that has most text in it.
        """
        from scipy.sparse.csgraph import connected_components

        tokens, first = self._tokens(units.of_token, units.total), units.counts[0]
        ranked = np.lexsort((-tokens.data, np.repeat(np.arange(units.total), np.diff(tokens.indptr))))
        homes, links = tokens.indices[ranked[tokens.indptr[:-1]]], np.eye(len(self.labels), dtype=bool)
        for own in (slice(first), slice(first, None)):
            if len(lacking := np.setdiff1d(homes, homes[own])):
                links[lacking, homes[own][tokens[own].argmax(axis=0)[lacking]]] = True
        return group_ids(connected_components(links, directed=False)[1][homes])

    def is_spanned(self, units: Units) -> bool:
        """Whether some unit has text in several strata."""
        return self._tokens(units.of_token, units.total).nnz > units.total

    def is_comparable(self, pool: PooledCorpus) -> np.ndarray:
        """For each word, whether some stratum has it on both sides."""
        size, split = len(pool.corpus.vocabulary), pool.sides[pool.front].token_count
        rows = pool.corpus.tokens.copy()
        rows[split:] += size
        held = self._tokens(rows, 2 * size) > 0
        return held[:size].multiply(held[size:]).sum(axis=1) > 0

    @property
    def note(self) -> str:
        """Which strata were compared, and what was left out."""
        compared = msg_n(
            "The sides are compared within {count:,} stratum of {columns}.",
            "The sides are compared within {count:,} strata of {columns}.",
            len(self.labels),
            columns=[msg("“{name}”", name=name) for name in self.columns],
        )
        names = self.left_out[:MAX_NAMED] + ["…"] * (len(self.left_out) > MAX_NAMED)
        one_sided = msg_n(
            "{count:,} stratum holds one side only, and is left out: {names}.",
            "{count:,} strata hold one side only, and are left out: {names}.",
            len(self.left_out),
            names=names,
        )
        missing = msg_n(
            "{count:,} document has no value there, and is left out.",
            "{count:,} documents have no value there, and are left out.",
            self.missing,
        )
        kept = msg("That leaves {share:.0%} of the tokens.", share=math.floor(100 * self.share) / 100)
        return sentences(
            compared,
            one_sided if names else None,
            missing if self.missing else None,
            kept if self.share < 1 else None,
        )


def _require_comparable(columns: Sequence[str], count: int) -> None:
    bins = msg(
        "In {strata}, choose another column, or bin a number or a date, as in year:decade.", strata=STRATA
    )
    if not count:
        none = msg(
            "No stratum of {columns} holds both sides, so nothing can be compared.", columns=list(columns)
        )
        raise Unsuited(sentences(none, bins))
    if count > MAX_STRATA:
        many = msg("There are {count:,} strata, and the limit is {most}.", count=count, most=MAX_STRATA)
        raise InputError(sentences(many, bins))


class Confounder(NamedTuple):
    """A column whose values are spread very differently over the two sides."""

    strata: str  # what controls for it
    column: str
    value: str  # the one whose shares differ most
    first: float  # its share of each side's documents
    second: float
    imbalance: float  # the total variation distance between the sides

    @property
    def note(self) -> str:
        return msg(
            "“{column}” is strongly tied to the sides: “{value}” covers {first:.0%} of the first side's "
            "documents and {second:.0%} of the second's. So words may differ because of “{column}”.",
            column=self.column,
            value=self.value,
            first=self.first,
            second=self.second,
        )


def shared_groupings(sides: Sequence[Corpus]) -> Iterator[Grouping]:
    """By each column that both sides have, and that has two values or more."""
    found = []
    for side in sides:
        if not side.originals:
            return
        every = by_metadata(
            side.originals.archive, side.sentence_documents, np.diff(side.offsets), MAX_STRATA
        )
        found.append({own.name: own for own in sorted(every, key=lambda own: own.is_column) if own.values})
    for name, first in found[0].items():
        if name in found[1] and len((joint := _joint([first, found[1][name]], sides)).values) > 1:
            yield joint


def strata_choices(sides: Sequence[Corpus]) -> Iterator[tuple[str, str]]:
    """What `strata` can take for these sides, each with its label."""
    for grouping in shared_groupings(sides):
        name, label = grouping.name, grouping.label
        bins = {
            unit: msg("{column}, by {unit}", column=label, unit=UNITS[unit])
            for unit in calendar_units(grouping)
        }
        if grouping.is_numeric:
            bins[str(USUAL_COUNT)] = msg("{column}, in {count} equal bins", column=label, count=USUAL_COUNT)
        for cuts, text in ({"": label} | bins).items():
            strata, labels = _binned(grouping, cuts)
            shared = np.intersect1d(strata[: sides[0].sentence_count], strata[sides[0].sentence_count :])
            is_new = not cuts or 1 < len(labels) < len(grouping.values)
            if is_new and 0 < np.count_nonzero(shared >= 0) <= MAX_STRATA:
                yield f"{name}:{cuts}" if cuts else name, text


def _imbalance(grouping: Grouping, firsts: Sequence[np.ndarray]) -> Confounder | None:
    """`firsts` has the first sentence of each document of each side."""
    from scipy.stats import chi2_contingency

    ours, theirs = (own[own >= 0] for own in (grouping.of_sentence[own] for own in firsts))
    if grouping.is_ordered and (ours.max() <= theirs.min() or theirs.max() <= ours.min()):
        return None  # the sides were split by it
    cuts = str(usual_periods(grouping) or "")
    strata, labels = _binned(grouping, cuts)
    counts = np.array([np.bincount(strata[own] + 1, minlength=len(labels) + 1)[1:] for own in firsts])
    shares = counts / counts.sum(axis=1, keepdims=True)
    gaps, is_shared = shares[0] - shares[1], counts.all(axis=0)
    imbalance, place = float(np.abs(gaps).sum() / 2), int(np.abs(gaps).argmax())
    if imbalance < MIN_IMBALANCE or is_shared.sum() > MAX_STRATA:
        return None
    if counts[:, is_shared].sum() < MIN_COMPARABLE * sum(map(len, firsts)):
        return None
    if chi2_contingency(counts[:, counts.any(axis=0)]).pvalue > CHANCE_LEVEL:
        return None
    spec = f"{grouping.name}:{cuts}" if cuts else grouping.name
    return Confounder(spec, grouping.label, labels[place], shares[0, place], shares[1, place], imbalance)


def strongest_confounder(sides: Sequence[Corpus]) -> Confounder | None:
    """Of the columns that strata could control for, the one most tied to the sides beyond chance."""
    firsts = [np.unique(side.sentence_documents, return_index=True)[1] for side in sides]
    firsts[1] += sides[0].sentence_count
    found = (_imbalance(grouping, firsts) for grouping in shared_groupings(sides))
    return max(filter(None, found), key=lambda own: round(own.imbalance, 2), default=None)
