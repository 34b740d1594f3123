"""Jobs that split a corpus, contrast two parts, and measure a word's trend."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from embedcore.context.loading import PRETRAINED_ENCODERS
from embedcore.evaluation.units.selection import units_cost
from embedcore.messages import msg
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.resources.limits import profile
from embedcore.resources.machine import cpu_count
from embedcore.semantic_change import detection, trends
from embedcore.semantic_change.closeness import Direction, Target, missing_words
from embedcore.semantic_change.encoded_uses import REFERENCE_USES
from embedcore.semantic_change.options import ContrastOptions
from embedcore.semantic_change.power import DONORS, Sensitivity
from embedcore.semantic_change.result import Contrast
from embedcore.semantic_change.space import ContextSpace, space_cost
from embedcore.semantic_change.strata import strata_choices
from embedcore.semantic_change.trend_design import TrendDesign
from embedcore.semantic_change.trends import Trend
from embedcore.text.corpus import Corpus, select_groups
from embedcore.text.groupings import Grouping, groupings_of
from embedcore.text.periods import Cuts
from embedui.frame.awaiting import await_result
from embedui.jobs.costs import input_cost, originals_cost
from embedui.jobs.request import current_job, job
from embedui.queries.encoders import ENCODER_CACHE, encoder_cost
from embedui.queries.table import table_cost

LOWER_COUNTS, ENOUGH_WORDS = (20, 10, 5, 3, 2, 1), 10
PIECES_A_USE = 40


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


@job(
    msg("Looking at the documents"),
    cost=lambda *sides: table_cost(sides[0]).then(table_cost(sides[1])),
)
def find_strata(first: Corpus, second: Corpus) -> dict[str, str]:
    return {spec: label for spec, label in strata_choices((first, second)) if "|" not in spec}


def _contrast_cost(
    first: Corpus, second: Corpus, options: ContrastOptions, encoder: str | None = None
) -> Cost:
    cost = detection.contrast_cost(first, second, options).then(*map(table_cost, (first, second)))
    if not encoder:
        return cost
    words = detection.most_tested(first, second, options) + DONORS
    uses, model = 2 * (words * options.max_uses + REFERENCE_USES), PRETRAINED_ENCODERS[encoder]
    encoding = encoder_cost(model, PIECES_A_USE * uses, cost.peak_bytes + uses * (8 * model.dim + 3000))
    fewer = msg("Test fewer words.")
    return replace(encoding.plus(cost.seconds), less_time=fewer, less_memory=fewer)


@job(msg("Contrasting the two sides"), cost=_contrast_cost)
def compute_contrast(
    first: Corpus, second: Corpus, options: ContrastOptions, encoder: str | None = None
) -> Contrast:
    threads, report = (
        1 if profile() == "hosted" else min(detection.THREADS, cpu_count()),
        current_job().report,
    )
    compute = partial(detection.compute_contrast, (first, second), options, threads=threads, report=report)
    result = ENCODER_CACHE.use(PRETRAINED_ENCODERS[encoder], compute) if encoder else compute(None)
    _ = result.details, result.untested, result.confounder  # so that no page has to make them
    return result


def _word_cost(corpus: Corpus, targets: int = 1) -> Cost:
    """For the commonest word."""
    uses = int(corpus.vocabulary.counts[0])
    return NEGLIGIBLE.plus(5e-6 * uses, 20e6 + 3 * corpus.token_count + (100 + 30 * targets) * uses)


def _evidence_cost(result: Contrast, word: str) -> Cost:
    return _word_cost(result.design.pool.corpus).then(*map(originals_cost, result.design.pool.sides))


gather_evidence = job(msg("Gathering the evidence"), cost=_evidence_cost)(Contrast.explain)


map_senses = job(msg("Clustering the uses"), cost=lambda *given: _evidence_cost(*given).plus(1, 20e6))(
    Contrast.senses
)


@job(
    msg("Resampling the units"),
    cost=lambda result, word, words: _evidence_cost(result, word).plus(0, 30e6 + 700 * len(words)),
)
def measure_direction(result: Contrast, word: str, words: list[str]) -> Direction:
    return result.direction(word, words)


@job(
    msg("Planting changes, to see what would have shown"),
    cost=lambda result: _word_cost(result.design.pool.corpus).plus(1 + 1e-3 * len(result.tested), 80e6),
)
def measure_sensitivity(result: Contrast) -> Sensitivity | None:
    return result.sensitivity


@dataclass(frozen=True, eq=False)
class TrendSetting:
    """What the trends of all words share."""

    digest: str  # of all that it depends on
    space: ContextSpace
    design: TrendDesign
    like: Corpus  # whose preparation a typed word gets
    seed: int


@job(msg("Preparing the corpus"), cost=lambda corpus, seed: space_cost(corpus))
def _build_space(corpus: Corpus, seed: int) -> ContextSpace:
    return ContextSpace.of(corpus, seed, current_job().report)


_design_trend = job(
    msg("Choosing the independent unit"),
    cost=lambda corpus, *_: table_cost(corpus).then(units_cost(corpus).plus(0.5, 10 * corpus.token_count)),
)(TrendDesign.of)


def need_trend_setting(
    corpus: Corpus, options: ContrastOptions, by: str, periods: Cuts, group: str | None
) -> TrendSetting:
    """The space is that of the whole corpus, so other periods need no new one."""
    space = await_result(_build_space(corpus, options.seed))
    design = _design_trend(corpus, by, periods, group, options.unit, options.blocks)
    return TrendSetting(f"{design.key}-{options.seed}", space, await_result(design), corpus, options.seed)


def setting_of(result: Contrast, labels: Sequence[str]) -> TrendSetting:
    """Its two sides."""
    design, digest = result.design, repr([result.digest, *labels])
    return TrendSetting(
        digest, design.space, TrendDesign.of_sides(design, labels), design.pool.sides[0], design.seed
    )


@job(msg("Looking up the words"), cost=lambda setting, words: input_cost(words))
def find_unknown_words(setting: TrendSetting, words: Sequence[str]) -> list[str]:
    """Those that have no vector."""
    return missing_words(setting.space, [Target(tuple(words))], setting.like)


def _trend_cost(setting: TrendSetting, word: str, targets: Mapping[str, Target]) -> Cost:
    listed = sum(len(target.towards) + len(target.away) for target in targets.values())
    return _word_cost(setting.space.corpus, 4 * len(targets)).plus(held_bytes=700 * listed)


@job(msg("Resampling the units"), cost=_trend_cost)
def compute_trend(setting: TrendSetting, word: str, targets: Mapping[str, Target]) -> Trend:
    return trends.compute_trend(setting.space, setting.design, setting.like, word, targets, setting.seed)
