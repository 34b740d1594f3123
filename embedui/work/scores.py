"""Requests for scores."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from embedcore.evaluation import intrinsic
from embedcore.evaluation.intervals import Difference
from embedcore.evaluation.intrinsic import Pair, Score, Sections
from embedcore.messages import msg
from embedcore.vectors.vectors import Vectors
from embedui.work import costs
from embedui.work.keeping import kept
from embedui.work.waiting import Request, compute, content_of, need


def pair_sets() -> dict[str, list[Pair]]:
    return {label: intrinsic.builtin_pairs(name) for name, label in intrinsic.SIMILARITY_SETS.items()}


def need_answers(
    vectors: Vectors, sections: Sections, rule: str, others: Sequence[Vectors]
) -> intrinsic.Answers:
    named = "google" if sections is intrinsic.builtin_analogies() else sections
    content = ("analogies", vectors.digest, named, rule, [other.digest for other in others])
    return need(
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
        [vectors, *others, *_unless_built_in(pairs, pair_sets().values())],
    )


def _gap(first: Vectors, second: Vectors, rated: Sequence[Pair]) -> Difference:
    pairs = intrinsic.covered_pairs(rated, [first, second])
    cosines = (intrinsic.pair_cosines(model, pairs) for model in (first, second))
    return intrinsic.rho_difference(next(cosines), next(cosines), np.array([pair[2] for pair in pairs]))


def need_gap(first: Vectors, second: Vectors, rated: Sequence[Pair]) -> Difference:
    """The first's ρ minus the second's, on the pairs that both cover."""
    return compute(
        msg("Scoring word pairs"),
        _gap,
        first,
        second,
        rated,
        cost=partial(costs.pairs_cost, len(rated), first, second),
    )


def need_analogy_score(vectors: Vectors, sections: Sections, rule: str, others: Sequence[Vectors]) -> Score:
    return kept(
        ("analogies", rule, [model.digest for model in (vectors, *others)]),
        lambda: need_answers(vectors, sections, rule, others).score(),
        [vectors, *others, *_unless_built_in(sections, [intrinsic.builtin_analogies()])],
    )


def _unless_built_in(benchmark: object, built_in: Iterable[object]) -> list[object]:
    """A visitor's own benchmark is one more input, and a private one."""
    return [] if any(benchmark is known for known in built_in) else [benchmark]
