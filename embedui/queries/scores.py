"""Jobs that score vectors on word pairs, analogies and parts of speech."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from embedcore.classroom.ratings import ClassBenchmark, class_benchmark
from embedcore.evaluation import intrinsic
from embedcore.evaluation.benchmarks import (
    BENCHMARKS,
    available_benchmarks,
    benchmarks_for,
    builtin_analogies,
    builtin_pairs,
)
from embedcore.evaluation.intervals import Difference, paired_bootstrap
from embedcore.evaluation.intrinsic import Pair, Score, Sections
from embedcore.experiments import probes
from embedcore.messages import msg
from embedcore.resources.cost import Cost
from embedcore.vectors.vectors import Vectors
from embedui.frame.awaiting import await_result
from embedui.jobs import costs
from embedui.jobs.disk_cache import is_public
from embedui.jobs.request import job

SCORING_PAIRS, TAGGING = msg("Scoring word pairs"), msg("Tagging neighbours by part of speech")


def pair_sets(models: Iterable[Vectors]) -> dict[str, list[Pair]]:
    """Those that suit the models' languages, by label."""
    return {BENCHMARKS[name].label: builtin_pairs(name) for name in benchmarks_for(models, False)}


def analogy_sets(models: Iterable[Vectors]) -> dict[str, Sections]:
    return {BENCHMARKS[name].label: builtin_analogies(name) for name in benchmarks_for(models, True)}


def _name_of(benchmark: object) -> str | None:
    load = builtin_pairs if isinstance(benchmark, list) else builtin_analogies
    known = (
        name
        for name in available_benchmarks()
        if BENCHMARKS[name].is_analogies == (load is builtin_analogies)
    )
    return next((name for name in known if load(name) is benchmark), None)


def _all_public(vectors: Vectors, benchmark: object, others: Sequence[Vectors]) -> bool:
    """A visitor's own benchmark is a private input too."""
    return is_public(vectors, *others) and _name_of(benchmark) is not None


def _analogies_key(
    vectors: Vectors, sections: Sections, rule: str, others: Sequence[Vectors]
) -> tuple[object, ...]:
    return _name_of(sections) or sections, rule, [model.digest for model in (vectors, *others)]


answer_analogies = job(
    msg("Answering analogies"),
    cost=lambda vectors, sections, *_: costs.analogies_cost(vectors, sections),
    key=_analogies_key,
)(intrinsic.answer_analogies)


@job(
    inline=True,
    key=_analogies_key,
    persist=lambda vectors, sections, rule, others: _all_public(vectors, sections, others),
)
def score_analogies(vectors: Vectors, sections: Sections, rule: str, others: Sequence[Vectors]) -> Score:
    return await_result(answer_analogies(vectors, sections, rule, others)).score()


score_word_pairs = job(
    SCORING_PAIRS,
    cost=lambda vectors, pairs, others: costs.pairs_cost(len(pairs), vectors),
    persist=_all_public,
)(intrinsic.score_pairs)


@job(msg("Scoring"), cost=lambda values, ratings: costs.bootstrap_cost(len(values)))
def score_ratings(values: np.ndarray, ratings: np.ndarray) -> Score:
    return intrinsic.score_ratings(values, ratings, len(ratings))


@job(SCORING_PAIRS, cost=lambda first, second, rated: costs.pairs_cost(len(rated), first, second))
def compare_rho(first: Vectors, second: Vectors, rated: Sequence[Pair]) -> Difference:
    """The first's ρ minus the second's, on the pairs that both cover."""
    pairs = intrinsic.covered_pairs(rated, [first, second])
    cosines = (intrinsic.pair_cosines(model, pairs) for model in (first, second))
    return intrinsic.rho_difference(next(cosines), next(cosines), np.array([pair[2] for pair in pairs]))


@job(
    SCORING_PAIRS,
    cost=lambda pairs, ratings, models: costs.pairs_cost(len(pairs), *models).plus(
        2e-4 * len(pairs) * len(ratings), 4000 * len(pairs) * len(ratings)
    ),
)
def score_class_ratings(
    pairs: Sequence[Sequence[str]], ratings: list[list[float]], models: Sequence[Vectors]
) -> ClassBenchmark:
    return class_benchmark(pairs, np.array(ratings), models)


class Measure(NamedTuple):
    """Of two models with one vocabulary, on the same items."""

    plain: float | None = None
    positional: float | None = None
    change: Difference | None = None


tag_words = job(TAGGING, cost=costs.wordnet_cost)(probes.parts_of_speech)


def _tagging_cost(*models: Vectors) -> Cost:
    return costs.neighbours_cost(probes.TAGGED_WORDS, *models).plus(0, costs.wordnet_cost().peak_bytes)


@job(TAGGING, cost=_tagging_cost)
def compare_parts_of_speech(plain: Vectors, positional: Vectors) -> Measure:
    before, after = map(probes.part_of_speech_shares, (plain, positional))
    change = paired_bootstrap(lambda draws: (after - before)[draws].mean(axis=1), len(before))
    return Measure(float(before.mean()), float(after.mean()), change)


@job(
    SCORING_PAIRS,
    cost=lambda plain, positional, name: costs.pairs_cost(2 * len(builtin_pairs(name)), plain, positional),
)
def compare_similarity(plain: Vectors, positional: Vectors, benchmark: str) -> Measure:
    pairs = intrinsic.covered_pairs(intrinsic.builtin_pairs(benchmark), [plain, positional])
    if len(pairs) < intrinsic.MIN_PAIRS:
        return Measure()
    ratings = np.array([rating for _, _, rating in pairs])
    before, after = (intrinsic.pair_cosines(model, pairs) for model in (plain, positional))
    scores = (float(intrinsic.spearman(cosines, ratings)) for cosines in (before, after))
    return Measure(next(scores), next(scores), intrinsic.rho_difference(after, before, ratings))
