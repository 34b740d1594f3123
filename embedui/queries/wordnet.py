"""Requests to WordNet. Opening it takes seconds, so what a page opens on is kept."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from embedcore.datasets import wordnet_senses
from embedcore.datasets.wordnet_senses import Sense
from embedcore.evaluation import intrinsic
from embedcore.messages import msg
from embedui.frame.awaiting import compute, content_of
from embedui.jobs.costs import wordnet_cost
from embedui.jobs.disk_cache import kept, public

T = TypeVar("T")
FIRST_WORD = "car"


def _kept(label: str, function: Callable[..., T], *arguments: Any) -> T:
    """For arguments that no visitor typed."""
    return kept(
        content_of(function, arguments),
        lambda: compute(label, function, *arguments, cost=wordnet_cost),
        [public(wordnet_senses)],
    )


def need_senses(word: str) -> list[Sense]:
    ask = _kept if word == FIRST_WORD else partial(compute, cost=wordnet_cost)
    return ask(msg("Opening WordNet"), wordnet_senses.senses, word)


def need_size() -> dict[str, int]:
    return _kept(msg("Counting WordNet"), wordnet_senses.size)


def need_benchmark_paths(benchmark: str) -> list[tuple[float, float] | None]:
    pairs = [pair[:2] for pair in intrinsic.builtin_pairs(benchmark)]
    return _kept(msg("Measuring paths in WordNet"), wordnet_senses.tree_similarities, pairs)
