"""Choosing the independent unit from the data, and saying why. docs/contrast.md has the method."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.errors import unknown_choice
from embedcore.evaluation.units.design_effect import ContextSample, DesignEffects, group_ids
from embedcore.evaluation.units.documents import Documents, token_positions
from embedcore.messages import msg, msg_n, sentences
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.text.corpus import Corpus
from embedcore.text.duplicates import duplicate_groups

MIN_UNITS = 10  # dependence never makes fewer blocks than this in a group
TOLERANCE, STANDARD_ERRORS = 0.02, 3  # a design effect must exceed another by both to count as larger
# What may be left of the groups' difference. Fewer blocks give coarser p-values, which bear a little more.
UNEXPLAINED, MANY_BLOCKS = 0.015, 100
NESTED = 0.75  # the share of the text whose value in a column must tell its group
MAX_STRATA, MAX_NAMED = 50, 6
CLUSTERS_PER_CELL = 2  # of a group in a stratum; with fewer, dependence within the strata cannot be ruled out
LARGEST_SOURCE = 1000  # documents; with no second group to tell, larger values are taken for categories


def _exceeds(larger: DesignEffects, smaller: DesignEffects) -> bool:
    margin = max(TOLERANCE * smaller.mean, STANDARD_ERRORS * larger.error_beside(smaller))
    return larger.mean - smaller.mean > margin


def _nested_share(documents: Documents, values: np.ndarray) -> float:
    """From 0, where every group has the values in the same shares, to 1, where no two groups share one."""
    totals, known = np.bincount(documents.groups, documents.lengths), values >= 0
    shares = documents.lengths / totals[documents.groups]
    cells, largest = group_ids(values + 1, documents.groups), np.zeros(values.max() + 1)
    np.maximum.at(largest, values[known], np.bincount(cells, shares)[cells[known]])
    return float(largest.sum() + shares[~known].sum() - 1) / (len(totals) - 1)


class UnitSearch:
    """The search for a column or block length that holds the dependence. Each step may merge `units`."""

    def __init__(
        self, documents: Documents, sample: ContextSample, units: np.ndarray, strata: np.ndarray | None
    ) -> None:
        """`strata` has each document's, where the analysis controls for them."""
        self.documents, self.sample, self.units, self.controlled = documents, sample, units, strata
        self.strata = groups = documents.groups
        self.residuals, self.pooled = sample.within(groups), sample.within(0 * groups)
        across_groups = self.pooled
        if strata is not None:
            self.strata, across_groups = group_ids(groups, strata), sample.within(strata)
        self.between = across_groups.effects(groups).mean if groups.any() else math.inf

    def _is_enough(self, effects: DesignEffects, tolerance: float = UNEXPLAINED) -> bool:
        """Whether units explain all that the groups differ by, as rows do after a random split of rows."""
        return self.between <= (1 + tolerance) * effects.mean

    def by_column(self, columns: Mapping[str, np.ndarray]) -> tuple[str | None, float | None]:
        """The finest column that holds about as much dependence as any, and its design effect."""
        documents, alone, found = self.documents, self.residuals.effects(self.units), []
        for name, values in {} if self._is_enough(alone) else columns.items():
            clusters = documents.clusters(values, self.units)
            counts = documents.count(clusters)
            if counts.sum() in (len(counts), self.units.max() + 1):
                continue
            if not _exceeds(effects := self.residuals.effects(clusters), alone):
                continue
            if self._is_sampled(values, counts, effects):
                if self._is_controlled(values, clusters):
                    continue
                found.append((name, clusters, effects))
            elif counts.max() <= MAX_STRATA:  # a table sorted by genre has no runs of related rows for that
                self.strata = group_ids(self.strata, clusters)
        if not found:
            return None, None
        most = max((effects for *_, effects in found), key=lambda effects: effects.mean)
        found.sort(key=lambda candidate: -candidate[1].max())
        name, self.units, effects = next(own for own in found if not _exceeds(most, own[-1]))
        return name, effects.mean

    def _is_controlled(self, values: np.ndarray, clusters: np.ndarray) -> bool:
        """Whether the strata account for a column's dependence."""
        if (strata := self.controlled) is None:
            return False
        if group_ids(strata, values + 1).max() == group_ids(strata).max():
            return True
        cells = group_ids(self.documents.groups, strata)
        if group_ids(cells, clusters).max() + 1 < CLUSTERS_PER_CELL * (cells.max() + 1):
            return False
        residuals = self.sample.within(cells)
        return not _exceeds(residuals.effects(clusters), residuals.effects(self.units))

    def _is_sampled(self, values: np.ndarray, counts: np.ndarray, effects: DesignEffects) -> bool:
        """Whether each group has several values of its own, like speakers, and not one or the same ones."""
        if len(counts) == 1:
            return bool(counts[0] >= MIN_UNITS and len(values) <= LARGEST_SOURCE * counts[0])
        if 2 * np.count_nonzero(counts > 1) <= len(counts):
            return False
        if _nested_share(self.documents, values) >= NESTED:
            return True
        # Two files may each number their reviews from 1. Then a value means nothing across the groups,
        # and joining its documents from all of them adds next to nothing to the design effect.
        across = self.pooled.effects(np.where(values >= 0, values + self.units.max() + 1, self.units))
        return bool(counts.min() >= MIN_UNITS) and across.mean - 1 < 1.25 * (effects.mean - 1)

    def by_blocks(self) -> float | None:
        """The shortest blocks beyond which longer ones find no more dependence, and their design effect."""
        documents, residuals = self.documents, self.residuals
        if self.strata is not documents.groups:
            residuals = self.sample.within(self.strata)
        counts, sizes = documents.count(self.units), np.bincount(documents.groups, documents.lengths)
        fewest, length, tolerance = np.minimum(counts, MIN_UNITS), (sizes / counts).min(), UNEXPLAINED
        levels = [(self.units, residuals.effects(self.units))]
        while (counts > fewest).any() and not self._is_enough(levels[-1][1], tolerance):
            length *= 2
            counts = np.maximum((sizes // length).astype(np.int64), fewest)
            tolerance = UNEXPLAINED * math.sqrt(max(MANY_BLOCKS / counts.max(), 1))
            blocks = documents.blocks(self.units, counts)
            levels.append((blocks, residuals.effects(blocks)))
        place = next(
            place
            for place, (_, effects) in enumerate(levels)
            if not any(_exceeds(longer, effects) for _, longer in levels[place + 1 :])
        )
        self.units, effects = levels[place]
        return effects.mean / levels[0][1].mean if place else None


AUTO, DOCUMENT = "auto", "document"
MAX_BLOCKS, MIN_BLOCK_TOKENS = 100, 1000  # running text starts from so many blocks, of so many tokens or more


@dataclass(frozen=True, eq=False)
class Units:
    """The independent units of some groups of text, and how they were chosen."""

    of_token: np.ndarray  # numbered group by group; -1 outside them all
    shares: np.ndarray  # of each token: 1 over the number of copies of its document
    counts: list[int]  # of units, in each group
    tokens: list[int]  # in each group
    is_running: list[bool]  # the group is one running text, and so is always cut into blocks
    asked: str
    copies: int  # documents, or sentences of running text, that repeat another
    column: str | None = None  # whose values group the documents
    column_label: str = ""
    column_effect: float | None = None  # the design effect for which the column was chosen
    block_effect: float | None = None  # that for which neighbours were joined into longer blocks

    @property
    def name(self) -> str:
        if self.block_effect is not None or all(self.is_running):
            return "block"
        return DOCUMENT if self.column is None else self.column

    @property
    def total(self) -> int:
        return sum(self.counts)

    @property
    def nbytes(self) -> int:
        return self.of_token.nbytes * (1 + bool(self.copies))

    def is_in_blocks(self, group: int) -> bool:
        return self.is_running[group] or self.block_effect is not None


def units_cost(*sources: Corpus) -> Cost:
    tokens = sum(source.token_count for source in sources)
    sentences = sum(source.sentence_count for source in sources)
    return NEGLIGIBLE.plus(0.3 + 4e-7 * tokens + 1e-5 * sentences, 45 * tokens + 250 * sentences + 30e6)


def _first_units(documents: Documents) -> np.ndarray:
    """Documents, and blocks of running text."""
    sizes, each = np.bincount(documents.groups, documents.lengths), np.arange(len(documents.groups))
    length = max(np.ceil(sizes.min() / MAX_BLOCKS), MIN_BLOCK_TOKENS)
    blocks = documents.blocks(each, np.maximum(sizes // length, 1))
    return group_ids(documents.groups, np.where(documents.is_running[documents.groups], blocks, each))


def choose_units(
    whole: Corpus,
    sources: Sequence[Corpus],
    groups: np.ndarray,
    unit: str = AUTO,
    blocks: bool = False,
    strata: np.ndarray | None = None,
) -> Units:
    """The independent units of each group of sentences.

    Args:
        whole: The sentences of all the `sources`, in turn and in one vocabulary.
        sources: The corpora that know those sentences' documents and columns.
        groups: For each sentence, its side or period from 0, or -1 to leave it out.
        unit: "auto", "document", or the name of a column.
        blocks: Take every group as one running text.
        strata: For each sentence, its stratum from 0. Differences between strata are not dependence.
    """
    documents = Documents.of(whole, sources, groups, blocks)
    units, columns = _first_units(documents), documents.columns()
    if unit not in (AUTO, DOCUMENT, *columns):
        raise unknown_choice(msg("unit"), unit, [AUTO, DOCUMENT, *columns])
    column = unit if unit != AUTO and unit in columns else None
    originals = np.arange(len(units))
    if unit != DOCUMENT or column:
        originals = duplicate_groups(documents.corpus.tokens, documents.offsets)
    shares = (1 / np.bincount(originals)).astype(np.float32)[originals]
    # A copy goes wherever the first of its kind in its group goes.
    _, first, places = np.unique(
        group_ids(documents.groups, originals), return_index=True, return_inverse=True
    )
    owners = first[places]
    column_effect = block_effect = None
    if column:
        units = documents.clusters(columns[column][1], units)
    elif unit == AUTO:
        firsts = np.unique(units, return_index=True)[1]
        sample = ContextSample(documents.corpus, documents.offsets, firsts[units[owners]], shares)
        if strata is not None:
            strata = strata[documents.taken[documents.corpus.sentence_of(documents.offsets[:-1])]]
        search = UnitSearch(documents, sample, units, strata)
        column, column_effect = search.by_column({name: own for name, (_, own) in columns.items()})
        block_effect, units = search.by_blocks(), search.units
    units = group_ids(units[owners])
    positions = token_positions(whole, documents.taken)
    of_token = np.full(whole.token_count, -1, np.int32)
    of_token[positions] = np.repeat(units.astype(np.int32), documents.lengths)
    token_shares = np.broadcast_to(np.float32(1), whole.token_count)
    if copies := len(originals) - int(originals.max()) - 1:
        token_shares = token_shares.copy()
        token_shares[positions] = np.repeat(shares, documents.lengths)
    return Units(
        of_token,
        token_shares,
        documents.count(units).tolist(),
        np.bincount(documents.groups, documents.lengths).astype(np.int64).tolist(),
        documents.is_running.tolist(),
        unit,
        copies,
        column,
        columns[column][0] if column else "",
        column_effect,
        block_effect,
    )


def _about_documents(units: Units) -> str | None:
    if all(units.is_running):
        return None
    if units.column_effect is not None:
        return msg(
            "Documents with the same “{column}” are kept together as one unit, because they use words in "
            "more similar contexts than other documents do (design effect {effect:.2f}).",
            column=units.column_label,
            effect=units.column_effect,
        )
    if units.column is not None:
        return msg(
            "Documents with the same “{column}” are kept together as one unit, as requested.",
            column=units.column_label,
        )
    if units.asked != AUTO:
        return msg("Each document is an independent unit, as requested.")
    if units.block_effect is None:
        return msg("Each document is an independent unit, because no dependence that matters here was found.")
    return None


def _about_blocks(units: Units, names: Sequence[str]) -> str | None:
    if not (blocked := [group for group in range(len(names)) if units.is_in_blocks(group)]):
        return None
    length = sum(units.tokens[group] for group in blocked) // sum(units.counts[group] for group in blocked)
    running: list[str] = [
        msg("“{name}”", name=name) for name, is_one in zip(names, units.is_running, strict=True) if is_one
    ]
    cut = running and msg_n(
        "{names} is taken as one running text.",
        "{names} are each taken as one running text.",
        len(running),
        names=running[:MAX_NAMED] + ["…"] * (len(running) > MAX_NAMED),
    )
    if units.block_effect is None:
        why = msg("The units there are blocks of {length:,} tokens on average.", length=length)
    else:
        why = msg(
            "The units are blocks of {length:,} tokens on average, because neighbouring text uses words in "
            "more similar contexts than distant text does (design effect {effect:.2f}).",
            length=length,
            effect=units.block_effect,
        )
    return sentences(cut or None, why)


def _about_copies(units: Units) -> str | None:
    if not units.copies:
        return None
    if not any(units.is_running):
        return msg_n(
            "{count:,} document is a copy or near-copy of another, and stays in its original's unit.",
            "{count:,} documents are copies or near-copies of others, and stay in their originals' units.",
            units.copies,
        )
    return msg_n(
        "{count:,} passage is a copy or near-copy of another, and stays in its original's unit.",
        "{count:,} passages are copies or near-copies of others, and stay in their originals' units.",
        units.copies,
    )


def about_units(units: Units, names: Sequence[str]) -> str:
    """`names` are those of the groups."""
    return sentences(_about_documents(units), _about_blocks(units, names), _about_copies(units))
