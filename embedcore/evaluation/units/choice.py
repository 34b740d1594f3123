"""Choosing the unit from the data. docs/contrast.md has the method and its calibration."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.cost import SLIGHT, Cost
from embedcore.errors import unknown_choice
from embedcore.evaluation.units.dependence import Dependence, combined
from embedcore.evaluation.units.documents import Documents, token_positions
from embedcore.evaluation.units.search import UnitSearch
from embedcore.messages import msg
from embedcore.text.copies import copy_groups
from embedcore.text.corpus import Corpus

AUTO, DOCUMENT = "auto", "document"
MOST_BLOCKS, SHORTEST_BLOCK = 100, 1000  # running text starts from so many blocks, of so many tokens or more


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
    return SLIGHT.plus(0.3 + 4e-7 * tokens + 1e-5 * sentences, 45 * tokens + 250 * sentences + 30e6)


def _first_units(documents: Documents) -> np.ndarray:
    """Documents, and blocks of running text."""
    sizes, each = np.bincount(documents.groups, documents.lengths), np.arange(len(documents.groups))
    length = max(np.ceil(sizes.min() / MOST_BLOCKS), SHORTEST_BLOCK)
    blocks = documents.blocks(each, np.maximum(sizes // length, 1))
    return combined(documents.groups, np.where(documents.is_running[documents.groups], blocks, each))


def choose_units(
    whole: Corpus, sources: Sequence[Corpus], groups: np.ndarray, unit: str = AUTO, blocks: bool = False
) -> Units:
    """The independent units of each group of sentences.

    Args:
        whole: The sentences of all the `sources`, in turn and in one vocabulary.
        sources: The corpora that know those sentences' documents and columns.
        groups: For each sentence, its side or period from 0, or -1 to leave it out.
        unit: "auto", "document", or the name of a column.
        blocks: Take every group as one running text.
    """
    documents = Documents.of(whole, sources, groups, blocks)
    units, columns = _first_units(documents), documents.columns()
    if unit not in (AUTO, DOCUMENT, *columns):
        raise unknown_choice(msg("unit"), unit, [AUTO, DOCUMENT, *columns])
    column = unit if unit != AUTO and unit in columns else None
    originals = np.arange(len(units))
    if unit != DOCUMENT or column:
        originals = copy_groups(documents.corpus.tokens, documents.offsets)
    shares = (1 / np.bincount(originals)).astype(np.float32)[originals]
    # A copy goes wherever the first of its kind in its group goes.
    _, first, places = np.unique(
        combined(documents.groups, originals), return_index=True, return_inverse=True
    )
    owners = first[places]
    column_effect = block_effect = None
    if column:
        units = documents.clusters(columns[column][1], units)
    elif unit == AUTO:
        firsts = np.unique(units, return_index=True)[1]
        sample = Dependence(documents.corpus, documents.offsets, firsts[units[owners]], shares)
        search = UnitSearch(documents, sample, units)
        column, column_effect = search.by_column({name: own for name, (_, own) in columns.items()})
        block_effect, units = search.by_blocks(), search.units
    units = combined(units[owners])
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
