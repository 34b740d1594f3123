"""How long a run will take, from its arithmetic and from how long earlier runs took on this machine."""

from collections.abc import Mapping
from typing import Any

from embedcore.methods.plan import Plan
from embedcore.text.corpus import Corpus

SUBSET_SECONDS = 35  # aimed well under a minute, for slower laptops
# This machine's measured time over the modelled time, for each kind of run.
_corrections: dict[tuple[Any, ...], float] = {}


def _kind(plan: Plan) -> tuple[Any, ...]:
    return plan.method, plan.kernel, plan.settings.loss, plan.settings.device


def _modelled_seconds(plan: Plan) -> float:
    """The constants are nanoseconds, fitted to runs on one core of a 2.4 GHz server."""
    settings, corpus, vocabulary = plan.settings, plan.corpus, plan.vocabulary
    words, dim, slots = len(vocabulary), settings.dim, 2 * settings.window
    if not plan.is_predictive:
        counting = 0 if plan.method == "onehot" else 80 * corpus.token_count * settings.window
        cells = min(words**2, corpus.token_count * settings.window / 2)
        return (counting + (4 * cells * dim if plan.method == "svd" else 0)) / 1e9
    if plan.method == "cw":
        per_window = slots * (700 + 50 * dim) + 900_000 / plan.batch_size("cpu")
        return settings.epochs * vocabulary.counts.sum() * per_window / settings.threads**0.5 / 1e9
    windows = float(vocabulary.counts @ vocabulary.keep_probabilities(settings.subsample))
    targets = 1 + settings.negatives
    if plan.kernel:
        length = max(windows / corpus.sentence_count, 1)
        outside = 1 / (1 / (settings.window + 1) + 0.7 / length)  # short sentences cut windows short
        per_pair = (60 + 1.0 * dim) * -(-targets // 6)
        pairs = {"skipgram": outside, "positional_skipgram": 3.5 * outside}.get(
            plan.kernel, 2.5 + outside / 8
        )
        return settings.epochs * windows * pairs * per_pair / settings.threads**0.85 / 1e9
    if settings.loss == "softmax":
        scored = words * (slots if settings.positional and plan.method == "skipgram" else 1)
        per_window = scored * (5 + 0.07 * dim) + 8 * dim * slots
    else:
        per_window = dim * slots * (20 + 0.1 * dim) + 30 * dim * targets
    per_window += 700_000 / plan.batch_size("cpu")
    return settings.epochs * windows * per_window / settings.threads**0.5 / 1e9


def estimate_seconds(plan: Plan) -> float:
    return _modelled_seconds(plan) * _corrections.get(_kind(plan), 1.0)


def learn_from(plan: Plan, seconds: float) -> None:
    if seconds > 1 and _modelled_seconds(plan) > 0.2:  # shorter runs are all overhead
        _corrections[_kind(plan)] = seconds / _modelled_seconds(plan)


def quick_subset(corpus: Corpus, method: str, given: Mapping[str, Any]) -> int | None:
    """For a model with no kernel: how many tokens train within a minute. None if all of them do.

    It ignores this machine's corrections, so that a link means the same subset everywhere.
    """
    plan = Plan.of(corpus, method, given)
    if plan.kernel or not plan.is_predictive or _modelled_seconds(plan) <= SUBSET_SECONDS:
        return None
    sizes = [size * 10**power for power in (6, 5, 4, 3) for size in (5, 3, 2, 1)]
    for size in (size for size in sizes if size < corpus.token_count):
        if _modelled_seconds(Plan.of(corpus.subset(size), method, given)) <= SUBSET_SECONDS:
            return size
    return min(sizes[-1], corpus.token_count)
