"""How long a run will take, from its arithmetic and from how long earlier runs took on this machine."""

from collections.abc import Mapping
from typing import Any

from embedcore.cost import Cost
from embedcore.messages import msg
from embedcore.methods.plan import LESS_MEMORY, Plan
from embedcore.text.corpus import Corpus

SUBSET_SECONDS = 35  # aimed well under a minute, for slower laptops
# This machine's measured time over the modelled time, for each kind of run.
_corrections: dict[tuple[Any, ...], float] = {}


def _kind(plan: Plan) -> tuple[Any, ...]:
    """Choices pick the code that runs; numbers only scale it."""
    return plan.method, *(value for value in plan.used_settings.values() if isinstance(value, str | bool))


def _modelled_seconds(plan: Plan) -> float:
    return plan.definition.seconds(plan)


def estimate_seconds(plan: Plan) -> float:
    return _modelled_seconds(plan) * _corrections.get(_kind(plan), 1.0)


def cost_of(*plans: Plan) -> Cost:
    """Of these runs, one after another."""
    peak = max(plan.definition.memory(plan) for plan in plans)
    if any(plan.is_predictive for plan in plans):
        less_time = msg("Use fewer epochs, fewer dimensions or less text.")
    else:
        less_time = msg("Use smaller settings or less text.")
    return Cost(sum(map(estimate_seconds, plans)), peak, msg("This run"), less_time, LESS_MEMORY)


def learn_from(plan: Plan, seconds: float) -> None:
    if seconds > 1 and _modelled_seconds(plan) > 0.2:  # shorter runs are all overhead
        _corrections[_kind(plan)] = seconds / _modelled_seconds(plan)


def quick_subset(corpus: Corpus, method: str, given: Mapping[str, Any]) -> int | None:
    """For a model with no kernel: how many tokens train within a minute. None if all of them do.

    It ignores this machine's corrections, so that a link means the same subset everywhere.
    """
    plan = Plan.of(corpus, method, given)
    if plan.has_kernel or not plan.is_predictive or _modelled_seconds(plan) <= SUBSET_SECONDS:
        return None
    sizes = [size * 10**power for power in (6, 5, 4, 3) for size in (5, 3, 2, 1)]
    for size in (size for size in sizes if size < corpus.token_count):
        if _modelled_seconds(Plan.of(corpus.subset(size), method, given)) <= SUBSET_SECONDS:
            return size
    return min(sizes[-1], corpus.token_count)
