"""What each kernel is bound by, and its speed against threads: python -m benchmarks.kernels [limits|threads]

Both train on `glosses`, with the settings of benchmarks.training. Each figure is the best of three epochs.
"""

import sys
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import embedcore as ec
from benchmarks.measuring import print_table
from embedcore.counts.huffman import Tree
from embedcore.methods.registry import make_plan
from embedcore.resources.compiling import run_kernel
from embedcore.resources.machine import cpu_count
from embedcore.training.kernel.descent import GROUP, aligned_zeros
from embedcore.training.kernel.simd import WIDTH, plus_members, splat, splat_cells, store
from embedcore.training.sampling import Sampling

SETTINGS: dict[str, Any] = {"dim": 100, "min_count": 5, "subsample": 1e-3, "device": "cpu"}
MODELS: dict[str, tuple[str, dict[str, Any]]] = {
    "Skip-gram": ("skipgram", {}),
    "CBOW": ("cbow", {}),
    "CBOW at 300": ("cbow", {"dim": 300}),
    "Hierarchical skip-gram": ("skipgram", {"loss": "hierarchical"}),
    "Hierarchical CBOW": ("cbow", {"loss": "hierarchical"}),
}


def multiply_and_add(numbers: np.ndarray, rounds: int) -> None:
    """Twelve independent chains, which keep a core's units full."""
    a, b, half = splat_cells(numbers, 0, GROUP), splat_cells(numbers, 1, GROUP), splat(0.5)
    for _ in range(rounds):
        a, b = a * half + half, b * half + half
    store(numbers, 0, 0, plus_members(plus_members(half, a), b))


def nanoseconds_for_a_product() -> float:
    """Of one multiplication and addition, at the core's peak."""
    rounds, times = 10**7, []
    for _ in range(4):
        started = time.perf_counter()
        run_kernel(multiply_and_add, aligned_zeros(2, WIDTH), rounds)
        times.append(time.perf_counter() - started)
    return 1e9 * min(times) / (rounds * 12 * WIDTH)


def trainer_for(corpus: ec.Corpus, method: str, settings: dict[str, Any]) -> Any:
    plan: Any = make_plan(corpus, method, SETTINGS | settings)
    sampling = Sampling.of(corpus, plan.vocabulary, plan.settings.window, plan.settings.subsample)
    trainer = plan.definition.kernel_trainer(plan, sampling, len(plan.vocabulary))
    trainer.targets, trainer.centres = plan.definition.targets(plan), sampling.keep * corpus.vocabulary.counts
    return trainer


def epoch(trainer: Any, lr: float = 0.025) -> tuple[float, float]:
    """Nanoseconds for a token, and the terms of the loss."""
    order, times = np.random.default_rng(0).permutation(trainer.items), []
    for _ in range(3):
        started = time.perf_counter()
        terms = sum(
            trainer.step(part, lr)[1]
            for part in np.array_split(order, -(-len(order) // trainer.items_per_step))
        )
        times.append(time.perf_counter() - started)
    return 1e9 * min(times) / trainer.tokens, terms


def limits(corpus: ec.Corpus) -> Iterator[list[str]]:
    product = nanoseconds_for_a_product()
    for name, (method, own) in MODELS.items():
        one, narrow, two, shared = (
            trainer_for(corpus, method, own | more)
            for more in ({"threads": 1}, {"threads": 1, "dim": WIDTH}, {"threads": 2}, {"threads": 2})
        )
        shared._replicas, shared._given = [], [(shared.V, shared.U, shared._given[0][2])] * 2
        (whole, terms), targets = epoch(one), one.targets
        if isinstance(targets, Tree):
            scored = np.average(targets.lengths, weights=one.centres[: len(targets.lengths)])
        else:
            scored = 1 + targets
        # Each score takes three products of vectors: itself, and its two gradients.
        floor = 3 * one.dim * scored * terms / one.tokens * product
        # Rows that overlap fit the cache, and cost the same arithmetic.
        overlapping = (np.lib.stride_tricks.as_strided(m, strides=(4 * WIDTH, 4)) for m in (one.V, one.U))
        one._given = [(*overlapping, one._given[0][2])]
        times = (
            whole,
            floor,
            epoch(narrow)[0],
            whole - epoch(one, 0)[0],
            2 * epoch(two)[0],
            2 * epoch(shared)[0],
        )
        yield [name, *(f"{nanoseconds:,.0f}" for nanoseconds in times)]


def threads(corpus: ec.Corpus, counts: list[int]) -> Iterator[list[str]]:
    """The whole call, so that what runs on one thread counts too."""
    for name, (method, own) in (MODELS | {"Subwords": ("fasttext", {}), "GloVe": ("glove", {})}).items():
        seconds: list[float] = []
        for count in (1, *counts):  # the first compiles
            started = time.perf_counter()
            ec.train(corpus, method, **SETTINGS | own, threads=count, epochs=3 if seconds else 1)
            seconds.append(time.perf_counter() - started)
        yield [name, f"{seconds[1]:.1f} s", *(f"{seconds[1] / own:.2f}×" for own in seconds[2:])]


def main() -> None:
    parts, corpus = sys.argv[1:] or ["limits", "threads"], ec.load_corpus("glosses")
    if "limits" in parts:
        headings = ["ns of a core for a token", "one thread", "arithmetic at peak", "at 8 dimensions"]
        print_table([*headings, "cache misses", "two copies", "two threads, one matrix"], limits(corpus))
    if "threads" in parts:
        counts = [2**power for power in range(max(cpu_count(), 4).bit_length())]
        print_table([f"threads, on {cpu_count()} cores", *map(str, counts)], threads(corpus, counts))


if __name__ == "__main__":
    main()
