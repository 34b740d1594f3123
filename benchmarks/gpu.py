"""The GPU's batched path beside the CPU kernel: python -m benchmarks.gpu TOKENS

It needs only torch, NumPy, SciPy and numba. TOKENS has one sentence a line, with spaces between its words.
"""

import argparse
import os
import statistics
import tempfile
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
from torch.utils._python_dispatch import TorchDispatchMode

import embedcore as ec
from benchmarks.measuring import print_table
from benchmarks.trials import SCORES
from embedcore.methods.base import Plan
from embedcore.methods.registry import METHODS, make_plan
from embedcore.methods.train import train_model
from embedcore.training.sampling import Sampling

WITH_KERNELS = ["skipgram", "cbow", "glove", "fasttext"]


class GpuBatches(Plan):
    """Takes a GPU's large batches on any device, so that a CPU can show what they do to quality."""

    def batch_size(self, cells: int, device: str) -> int:
        return super().batch_size(cells, "cuda")


class Launches(TorchDispatchMode):
    """Counts the operations that compute. Each is at least one launch on a GPU."""

    count = 0

    def __torch_dispatch__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        self.count += not (
            function.is_view or "sparse_coo" in function.name() or "_unsafe_view" in function.name()
        )
        return function(*args, **kwargs or {})


def launches(corpus: ec.Corpus, method: str) -> float:
    """For a batch, on average over a step of the loop. It needs no GPU."""
    plan: Any = make_plan(corpus, method, {"dim": 8, "subsample": 0.0, "device": "cpu"})
    sampling = Sampling.of(corpus, plan.vocabulary, plan.settings.window, 0)
    trainer = plan.definition.torch_trainer(plan, plan.definition.untrained(plan), sampling, "cpu")
    pieces = np.arange(min(trainer.items, trainer.items_per_step * 8))
    with Launches() as counted:
        trainer.step(pieces, 0.0)
    return counted.count / len(list(trainer.batches(pieces)))


def figures(vectors: ec.Vectors, tokens: int, scored: bool) -> list[float]:
    origin, scores = vectors.origin, ec.evaluate(vectors) if scored else {}
    speed = tokens * origin.settings["epochs"] / (origin.seconds or 0) / 1e6
    return [speed, origin.losses[-1], *(scores[name]["score"] or 0 for name in SCORES if scored)]


def rows(corpus: ec.Corpus, options: argparse.Namespace) -> Iterator[list[str]]:
    for method in options.methods:
        kernel: list[list[float]] = []
        batched: list[list[float]] = []
        for seed in range(options.repeats):
            settings = {"dim": options.dim, "seed": seed}
            usual = make_plan(corpus, method, settings | {"device": options.device})
            plan = GpuBatches(**{field.name: getattr(usual, field.name) for field in fields(usual)})
            for own, vectors in (
                (
                    kernel,
                    METHODS[method].build(make_plan(corpus, method, settings | {"device": "cpu"}), None),
                ),
                (batched, train_model(plan)[1]),
            ):
                own.append(figures(vectors, corpus.token_count, options.scores))
        path = f"batches of a GPU's size on {plan.device}"
        for name, own in (("kernel", kernel), (path, batched)):
            yield [method, name, *(f"{statistics.median(values):.3f}" for values in zip(*own, strict=True))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokens", type=Path)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--methods", nargs="+", choices=WITH_KERNELS, default=WITH_KERNELS)
    parser.add_argument("--dim", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--scores", action="store_true", help="needs the project's other requirements too")
    options = parser.parse_args()
    with options.tokens.open(encoding="utf-8") as lines:
        corpus = ec.Corpus.from_sentences(map(str.split, lines))
    headings = ["method", "path", "million tokens/s", "last loss", *(SCORES if options.scores else ())]
    with tempfile.TemporaryDirectory() as cache:
        os.environ.setdefault("EMBEDCORE_CACHE", cache)
        print_table(headings, rows(corpus, options))
    for method in sorted({"skipgram", "cbow"} & set(options.methods)):
        print(f"Launches for a batch of {method}: {launches(corpus, method):.0f}")


if __name__ == "__main__":
    main()
