"""Splitting a corpus, contrasting two, and following a word, as requests to the job queue."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from embedcore.evaluation.units.selection import AUTO, Units, choose_units, units_cost
from embedcore.messages import msg
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.resources.limits import profile
from embedcore.resources.machine import cpu_count
from embedcore.semantic_change import detection
from embedcore.semantic_change.detection import Contrast
from embedcore.semantic_change.evidence import Evidence
from embedcore.semantic_change.space import ContextSpace, space_cost
from embedcore.semantic_change.trends import Target, Trend, row_in_space, trend_of
from embedcore.text.corpus import Corpus, select_groups
from embedcore.text.documents import DocumentStore
from embedcore.text.groupings import MOST_COLUMNS, Grouping, groupings_of
from embedui.frame.awaiting import Request, await_result, compute
from embedui.jobs.costs import originals_cost
from embedui.jobs.job_queue import Job

LOWER_COUNTS, ENOUGH_WORDS = (20, 10, 5, 3, 2, 1), 10


def _grouping_cost(corpus: Corpus) -> Cost:
    held = corpus.originals and corpus.originals.held
    if not isinstance(held, DocumentStore):
        return originals_cost(corpus).plus(held_bytes=100 * corpus.sentence_count)
    fields, columns = held.arrays()["documents.fields"].nbytes, min(len(held.fields(0)), MOST_COLUMNS)
    each = 100 + 4 * columns
    seconds = 5e-6 * held.document_count * (1 + columns)
    return NEGLIGIBLE.plus(seconds, 10 * fields + 500 * held.document_count + each * corpus.sentence_count)


def need_groupings(corpus: Corpus) -> dict[str, Grouping]:
    def work(job: Job) -> dict[str, Grouping]:
        return groupings_of(corpus.originals, corpus.offsets)

    content = ("groupings", corpus.text_digest)
    return await_result(
        Request(msg("Looking at the documents"), content, work, partial(_grouping_cost, corpus))
    )


def need_part(corpus: Corpus, grouping: Grouping, groups: Sequence[int]) -> Corpus:
    tokens = int(grouping.tokens[list(groups)].sum())
    cost = NEGLIGIBLE.plus(
        1e-7 * tokens, 30 * tokens + 150 * len(corpus.vocabulary) + 30 * corpus.sentence_count
    )
    content = ("part", corpus.text_digest, grouping.name, tuple(groups))
    return await_result(
        Request(
            msg("Splitting the corpus"), content, lambda job: select_groups(corpus, grouping, groups), cost
        )
    )


def _usual_min_count(first: Corpus, second: Corpus) -> int:
    counts = detection.shared_counts(first, second)
    return next((least for least in LOWER_COUNTS if np.count_nonzero(counts >= least) >= ENOUGH_WORDS), 1)


def default_min_count(first: Corpus, second: Corpus) -> int:
    """The library's, or less where that would leave hardly a word."""
    return compute(msg("Counting"), _usual_min_count, first, second)


def need_contrast(
    first: Corpus, second: Corpus, min_count: int, seed: int = 0, unit: str = AUTO, blocks: bool = False
) -> Contrast:
    threads = 1 if profile() == "hosted" else min(detection.THREADS, cpu_count())

    def work(job: Job) -> Contrast:
        result = detection.compute_contrast(first, second, min_count, seed, unit, blocks, threads, job.report)
        _ = result.details, result.untested  # so that no page has to make them
        return result

    def cost() -> Cost:
        return detection.contrast_cost(first, second, min_count).then(*map(originals_cost, (first, second)))

    content = ("contrast", first.text_digest, second.text_digest, min_count, seed, unit, blocks)
    return await_result(Request(msg("Contrasting the two sides"), content, work, cost))


def _word_cost(corpus: Corpus, targets: int = 1) -> Cost:
    """For the commonest word."""
    uses = int(corpus.vocabulary.counts[0])
    return NEGLIGIBLE.plus(5e-6 * uses, 20e6 + 3 * corpus.token_count + (100 + 30 * targets) * uses)


def need_evidence(result: Contrast, word: str) -> Evidence:
    cost = _word_cost(result.trial.pool.corpus).then(*map(originals_cost, result.trial.pool.sides))
    return compute(msg("Gathering the evidence"), Contrast.explain, result, word, cost=cost)


@dataclass(frozen=True, eq=False)
class Groups:
    """Text in several periods or groups, all in one space."""

    name: tuple[object, ...]  # of all that it depends on
    space: ContextSpace
    units: Units
    like: Corpus  # whose preparation a typed word gets
    seed: int


def need_groups(
    corpus: Corpus, grouping: Grouping, periods: Sequence[Sequence[int]], seed: int, unit: str, blocks: bool
) -> Groups:
    """The space is that of the whole corpus, so other periods need no new one."""
    content = ("space", corpus.text_digest, seed)
    space = await_result(
        Request(
            msg("Preparing the corpus"),
            content,
            lambda job: ContextSpace.of(corpus, seed, job.report),
            partial(space_cost, corpus),
        )
    )

    def work(job: Job) -> Units:
        return choose_units(corpus, [corpus], grouping.regrouped(periods), unit, blocks)

    name = (*content, grouping.name, list(map(list, periods)), unit, blocks)
    cost = originals_cost(corpus).then(units_cost(corpus))
    return Groups(
        name,
        space,
        await_result(Request(msg("Choosing the independent unit"), name, work, cost)),
        corpus,
        seed,
    )


def groups_of(result: Contrast) -> Groups:
    """Its two sides."""
    trial = result.trial
    return Groups((result.digest,), trial.space, trial.units, trial.pool.sides[0], trial.seed)


def need_unknown_words(groups: Groups, words: Sequence[str]) -> set[str]:
    """Those that have no vector."""

    def work(job: Job) -> set[str]:
        return {word for word in words if row_in_space(groups.space, word, groups.like) is None}

    content, cost = ("absent", groups.name, words), NEGLIGIBLE.plus(1e-4 * len(words), 100 * len(words))
    return await_result(Request(msg("Looking up the words"), content, work, cost))


def need_trend(groups: Groups, word: str, targets: Sequence[Target]) -> Trend:
    def work(job: Job) -> Trend:
        return trend_of(groups.space, groups.units, groups.like, word, targets, groups.seed)

    cost = _word_cost(groups.space.corpus, len(targets))
    cost = cost.plus(held_bytes=700 * sum(len(target.towards) + len(target.away) for target in targets))
    return await_result(
        Request(msg("Resampling the units"), ("trend", groups.name, word, targets), work, cost)
    )
