"""Requests to WordNet. Opening it takes seconds, so what a page opens on is kept."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from embedcore.evaluation import intrinsic
from embedcore.messages import msg
from embedcore.text import lexicon
from embedcore.text.lexicon import Sense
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
        [public(lexicon)],
    )


def need_senses(word: str) -> list[Sense]:
    ask = _kept if word == FIRST_WORD else partial(compute, cost=wordnet_cost)
    return ask(msg("Opening WordNet"), lexicon.senses, word)


def need_size() -> dict[str, int]:
    return _kept(msg("Counting WordNet"), lexicon.size)


def need_benchmark_paths(benchmark: str) -> list[tuple[float, float] | None]:
    pairs = [pair[:2] for pair in intrinsic.builtin_pairs(benchmark)]
    return _kept(msg("Measuring paths in WordNet"), lexicon.tree_similarities, pairs)
