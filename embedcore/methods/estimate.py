"""How long a run will take, from its arithmetic and from how long earlier runs took on this machine."""

import statistics
from collections import defaultdict, deque
from collections.abc import Mapping
from typing import Any

from embedcore.messages import msg
from embedcore.methods.base import LESS_MEMORY, Plan
from embedcore.methods.registry import make_plan
from embedcore.resources.cost import Cost
from embedcore.text.corpus import Corpus
from embedcore.training.settings import MIN_TOKENS_FOR_THREADS

SUBSET_SECONDS = 35  # aimed well under a minute, for slower laptops
SCALES = ("dim", "window", "negatives", "epochs")
TYPICAL_FACTOR = 3  # times the usual value of each of those, or that much less
MAX_CORRECTION = 4
# This machine's measured time over the modelled time, in the latest ordinary runs of each kind.
_corrections: defaultdict[tuple[Any, ...], deque[float]] = defaultdict(lambda: deque(maxlen=5))


def _choices(plan: Plan) -> dict[str, str | bool]:
    return {name: value for name, value in plan.used_settings.items() if isinstance(value, str | bool)}


def _kind(plan: Plan) -> tuple[Any, ...]:
    """Choices pick the code that runs; numbers only scale it."""
    return plan.method, plan.threads, *_choices(plan).values()


def _modelled_seconds(plan: Plan) -> float:
    """On a tiny corpus, starting each epoch takes longer than its arithmetic."""
    an_epoch = (200e-6 * plan.threads if plan.has_kernel else 2.5e-3) + (200e-6 if plan.start else 0)
    return plan.definition.seconds(plan) + an_epoch * plan.used_settings.get("epochs", 0)


def estimate_seconds(plan: Plan) -> float:
    return _modelled_seconds(plan) * statistics.median(list(_corrections.get(_kind(plan), [])) or [1.0])


def cost_of(*plans: Plan) -> Cost:
    """The cost of these runs, one after another."""
    peak = max(plan.peak_bytes for plan in plans)
    if any(plan.is_predictive for plan in plans):
        less_time = msg("Use fewer epochs, fewer dimensions or less text.")
    else:
        less_time = msg("Use smaller settings or less text.")
    return Cost(sum(map(estimate_seconds, plans)), peak, msg("This run"), less_time, LESS_MEMORY)


def calibrate(plan: Plan, seconds: float) -> None:
    """Correct later estimates by a measured time: only from typical runs, and by a bounded factor."""
    if (modelled := _modelled_seconds(plan)) > 1 and _is_typical(plan):  # shorter runs are all overhead
        _corrections[_kind(plan)].append(min(max(seconds / modelled, 1 / MAX_CORRECTION), MAX_CORRECTION))


def _is_typical(plan: Plan) -> bool:
    if plan.start or plan.corpus.token_count < MIN_TOKENS_FOR_THREADS:
        return False
    used = plan.used_settings
    usual = make_plan(plan.corpus, plan.method, _choices(plan)).used_settings
    others = (name for name in used if name not in (*SCALES, "seed", "lr", "threads"))
    return all(used[name] == usual[name] for name in others) and all(
        1 / TYPICAL_FACTOR <= used[name] / usual[name] <= TYPICAL_FACTOR for name in SCALES if name in used
    )


def quick_subset(corpus: Corpus, method: str, given: Mapping[str, Any]) -> int | None:
    """For a model with no kernel: how many tokens train within a minute. None if all of them do.

    It ignores this machine's corrections, so that a link means the same subset everywhere.
    """
    plan = make_plan(corpus, method, given)
    if plan.has_kernel or not plan.is_predictive or _modelled_seconds(plan) <= SUBSET_SECONDS:
        return None
    sizes = [size * 10**power for power in (6, 5, 4, 3) for size in (5, 3, 2, 1)]
    for size in (size for size in sizes if size < corpus.token_count):
        if _modelled_seconds(make_plan(corpus.subset(size), method, given)) <= SUBSET_SECONDS:
            return size
    return min(sizes[-1], corpus.token_count)
