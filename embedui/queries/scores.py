"""Requests for scores."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from embedcore.evaluation import intrinsic
from embedcore.evaluation.benchmarks import (
    BENCHMARKS,
    available_benchmarks,
    benchmarks_for,
    builtin_analogies,
    builtin_pairs,
)
from embedcore.evaluation.intervals import Difference
from embedcore.evaluation.intrinsic import Pair, Score, Sections
from embedcore.messages import msg
from embedcore.vectors.vectors import Vectors
from embedui.frame.awaiting import Request, await_result, compute, content_of
from embedui.jobs import costs
from embedui.jobs.disk_cache import kept


def pair_sets(models: Iterable[Vectors]) -> dict[str, list[Pair]]:
    """Those that suit the models' languages, by label."""
    return {BENCHMARKS[name].label: builtin_pairs(name) for name in benchmarks_for(models, False)}


def analogy_sets(models: Iterable[Vectors]) -> dict[str, Sections]:
    return {BENCHMARKS[name].label: builtin_analogies(name) for name in benchmarks_for(models, True)}


def need_answers(
    vectors: Vectors, sections: Sections, rule: str, others: Sequence[Vectors]
) -> intrinsic.AnalogyAnswers:
    content = (
        "analogies",
        vectors.digest,
        _name_of(sections) or sections,
        rule,
        [other.digest for other in others],
    )
    return await_result(
        Request(
            msg("Answering analogies"),
            content,
            lambda job: intrinsic.answer_analogies(vectors, sections, rule, others),
            partial(costs.analogies_cost, vectors, sections),
        )
    )


def need_pair_score(vectors: Vectors, pairs: Sequence[Pair], others: Sequence[Vectors]) -> Score:
    arguments = (vectors, pairs, list(others))
    return kept(
        content_of(intrinsic.score_pairs, arguments),
        lambda: compute(
            msg("Scoring word pairs"),
            intrinsic.score_pairs,
            *arguments,
            cost=partial(costs.pairs_cost, len(pairs), vectors),
        ),
        [vectors, *others, *_unless_built_in(pairs)],
    )


def _rho_difference(first: Vectors, second: Vectors, rated: Sequence[Pair]) -> Difference:
    pairs = intrinsic.covered_pairs(rated, [first, second])
    cosines = (intrinsic.pair_cosines(model, pairs) for model in (first, second))
    return intrinsic.rho_difference(next(cosines), next(cosines), np.array([pair[2] for pair in pairs]))


def need_rho_difference(first: Vectors, second: Vectors, rated: Sequence[Pair]) -> Difference:
    """The first's ρ minus the second's, on the pairs that both cover."""
    return compute(
        msg("Scoring word pairs"),
        _rho_difference,
        first,
        second,
        rated,
        cost=partial(costs.pairs_cost, len(rated), first, second),
    )


def need_analogy_score(vectors: Vectors, sections: Sections, rule: str, others: Sequence[Vectors]) -> Score:
    return kept(
        ("analogies", _name_of(sections), rule, [model.digest for model in (vectors, *others)]),
        lambda: need_answers(vectors, sections, rule, others).score(),
        [vectors, *others, *_unless_built_in(sections)],
    )


def _name_of(benchmark: object) -> str | None:
    load = builtin_pairs if isinstance(benchmark, list) else builtin_analogies
    known = (
        name
        for name in available_benchmarks()
        if BENCHMARKS[name].is_analogies == (load is builtin_analogies)
    )
    return next((name for name in known if load(name) is benchmark), None)


def _unless_built_in(benchmark: object) -> list[object]:
    """A visitor's own benchmark is one more input, and a private one."""
    return [] if _name_of(benchmark) else [benchmark]
