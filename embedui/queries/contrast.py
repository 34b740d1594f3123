"""Jobs that split a corpus, contrast two parts, and measure a word's trend."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.evaluation.units.selection import AUTO, Units, choose_units, units_cost
from embedcore.messages import msg
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.resources.limits import profile
from embedcore.resources.machine import cpu_count
from embedcore.semantic_change import detection
from embedcore.semantic_change.detection import Contrast
from embedcore.semantic_change.space import ContextSpace, space_cost
from embedcore.semantic_change.trends import Target, Trend, row_in_space, trend_of
from embedcore.text.corpus import Corpus, select_groups
from embedcore.text.groupings import Grouping, groupings_of
from embedui.frame.awaiting import await_result
from embedui.jobs.costs import input_cost, originals_cost
from embedui.jobs.request import current_job, job
from embedui.queries.table import table_cost

LOWER_COUNTS, ENOUGH_WORDS = (20, 10, 5, 3, 2, 1), 10


@job(msg("Looking at the documents"), cost=table_cost)
def find_groupings(corpus: Corpus) -> dict[str, Grouping]:
    return groupings_of(corpus.originals, corpus.offsets)


select_part = job(
    msg("Splitting the corpus"), key=lambda corpus, grouping, groups: (corpus, grouping.name, tuple(groups))
)(select_groups)


@job(msg("Counting"))
def choose_min_count(first: Corpus, second: Corpus) -> int:
    """The library's default, or less where that would leave hardly a word."""
    counts = detection.shared_counts(first, second)
    return next((least for least in LOWER_COUNTS if np.count_nonzero(counts >= least) >= ENOUGH_WORDS), 1)


def _contrast_cost(first: Corpus, second: Corpus, min_count: int, *_: object) -> Cost:
    return detection.contrast_cost(first, second, min_count).then(*map(originals_cost, (first, second)))


@job(msg("Contrasting the two sides"), cost=_contrast_cost)
def compute_contrast(
    first: Corpus, second: Corpus, min_count: int, seed: int = 0, unit: str = AUTO, blocks: bool = False
) -> Contrast:
    threads = 1 if profile() == "hosted" else min(detection.THREADS, cpu_count())
    result = detection.compute_contrast(
        first, second, min_count, seed, unit, blocks, threads, current_job().report
    )
    _ = result.details, result.untested  # so that no page has to make them
    return result


def _word_cost(corpus: Corpus, targets: int = 1) -> Cost:
    """For the commonest word."""
    uses = int(corpus.vocabulary.counts[0])
    return NEGLIGIBLE.plus(5e-6 * uses, 20e6 + 3 * corpus.token_count + (100 + 30 * targets) * uses)


def _evidence_cost(result: Contrast, word: str) -> Cost:
    return _word_cost(result.design.pool.corpus).then(*map(originals_cost, result.design.pool.sides))


gather_evidence = job(msg("Gathering the evidence"), cost=_evidence_cost)(Contrast.explain)


@dataclass(frozen=True, eq=False)
class Groups:
    """Text in several periods or groups, all in one space."""

    digest: str  # of all that it depends on
    space: ContextSpace
    units: Units
    like: Corpus  # whose preparation a typed word gets
    seed: int


@job(msg("Preparing the corpus"), cost=lambda corpus, seed: space_cost(corpus))
def _build_space(corpus: Corpus, seed: int) -> ContextSpace:
    return ContextSpace.of(corpus, seed, current_job().report)


@job(
    msg("Choosing the independent unit"),
    cost=lambda corpus, *_: originals_cost(corpus).then(units_cost(corpus)),
    key=lambda corpus, grouping, *rest: (corpus, grouping.name, *rest),
)
def _choose_units(
    corpus: Corpus, grouping: Grouping, periods: Sequence[Sequence[int]], unit: str, blocks: bool
) -> Units:
    return choose_units(corpus, [corpus], grouping.regrouped(periods), unit, blocks)


def need_groups(
    corpus: Corpus, grouping: Grouping, periods: Sequence[Sequence[int]], seed: int, unit: str, blocks: bool
) -> Groups:
    """The space is that of the whole corpus, so other periods need no new one."""
    space = await_result(_build_space(corpus, seed))
    units = _choose_units(corpus, grouping, list(map(list, periods)), unit, blocks)
    return Groups(f"{units.key}-{seed}", space, await_result(units), corpus, seed)


def groups_of(result: Contrast) -> Groups:
    """Its two sides."""
    design = result.design
    return Groups(result.digest, design.space, design.units, design.pool.sides[0], design.seed)


@job(msg("Looking up the words"), cost=lambda groups, words: input_cost(words))
def find_unknown_words(groups: Groups, words: Sequence[str]) -> set[str]:
    """Those that have no vector."""
    return {word for word in words if row_in_space(groups.space, word, groups.like) is None}


def _trend_cost(groups: Groups, word: str, targets: Sequence[Target]) -> Cost:
    listed = sum(len(target.towards) + len(target.away) for target in targets)
    return _word_cost(groups.space.corpus, len(targets)).plus(held_bytes=700 * listed)


@job(msg("Resampling the units"), cost=_trend_cost)
def compute_trend(groups: Groups, word: str, targets: Sequence[Target]) -> Trend:
    return trend_of(groups.space, groups.units, groups.like, word, targets, groups.seed)
