"""A GPU beside the CPU kernel: python -m benchmarks.gpu TOKENS

It needs only torch, NumPy, SciPy and numba. TOKENS has one sentence a line, with spaces between its words.
With --device cpu it shows what a GPU's way of training does to quality, though not its speed.
"""

import argparse
import contextlib
import os
import statistics
import tempfile
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any
from unittest import mock

import torch

import embedcore as ec
from benchmarks.measuring import print_table
from benchmarks.trials import SCORES
from embedcore.methods.base import Plan
from embedcore.methods.registry import METHODS, make_plan
from embedcore.methods.train import train_model
from embedcore.models.base import Windows
from embedcore.training.fused.loading import can_fuse
from embedcore.training.settings import corpus_defaults

WITH_KERNELS = ["skipgram", "cbow", "glove", "fasttext"]


class GpuBatches(Plan):
    """Takes a GPU's large batches on any device, so that a CPU can show what they do to quality."""

    def batch_size(self, cells: int, device: str) -> int:
        return super().batch_size(cells, "cuda")


def late_step(step: Any, batch: Windows, lr: float) -> tuple[torch.Tensor, torch.Tensor]:
    """The fused step by autograd, as if all its programs read their rows before any of them wrote."""
    model, totals = step.model, torch.zeros(2)
    V, U = (model.get_parameter(name) for name in sorted(dict(model.named_parameters()), reverse=True))
    for start in range(0, len(batch.centre), step.programs):
        own: Any = (None if part is None else part[start : start + step.programs] for part in batch)
        loss, terms = model(Windows(*own))
        loss.backward()
        for table, damping in zip((V, U), step.damping, strict=True):
            rows, gradients = table.grad._indices()[0], table.grad._values()
            table.data.index_add_(0, rows, gradients * damping[rows, None], alpha=-lr)
            table.grad = None
        totals += torch.stack([loss.detach(), terms])
    return totals[0], totals[1]


def as_a_gpu_would(stack: contextlib.ExitStack) -> None:
    stack.enter_context(mock.patch("embedcore.training.fused.loading.can_fuse", return_value=True))
    stack.enter_context(mock.patch("embedcore.training.fused.step.FusedStep.__call__", late_step))


def figures(vectors: ec.Vectors, tokens: int, scored: bool) -> list[float]:
    origin, scores = vectors.origin, ec.evaluate(vectors) if scored else {}
    speed = tokens * origin.settings["epochs"] / (origin.seconds or 0) / 1e6
    return [speed, origin.losses[-1], *(scores[name]["score"] or 0 for name in SCORES if scored)]


def rows(corpus: ec.Corpus, options: argparse.Namespace) -> Iterator[list[str]]:
    on_cpu = {"device": "cpu", "threads": corpus_defaults(corpus, {})["threads"]}
    for method in options.methods:
        kernel: list[list[float]] = []
        batched: list[list[float]] = []
        for seed in range(options.repeats):
            settings = {"dim": options.dim, "seed": seed, "epochs": options.epochs, "loss": options.loss}
            settings = {name: value for name, value in settings.items() if value is not None}
            usual = make_plan(corpus, method, settings | {"device": options.device})
            plan = GpuBatches(**{field.name: getattr(usual, field.name) for field in fields(usual)})
            for own, vectors in (
                (
                    kernel,
                    METHODS[method].build(make_plan(corpus, method, settings | on_cpu), None),
                ),
                (batched, train_model(plan)[1]),
            ):
                own.append(figures(vectors, corpus.token_count, options.scores))
        path = "as a GPU would" if plan.device == "cpu" else plan.device
        for name, own in (("CPU kernel", kernel), (path, batched)):
            yield [method, name, *(f"{statistics.median(values):.3f}" for values in zip(*own, strict=True))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokens", type=Path)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--methods", nargs="+", choices=WITH_KERNELS, default=WITH_KERNELS)
    parser.add_argument("--dim", type=int, default=100)
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--loss", choices=["negative", "hierarchical"])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--scores", action="store_true", help="needs the project's other requirements too")
    options = parser.parse_args()
    with options.tokens.open(encoding="utf-8") as lines:
        corpus = ec.Corpus.from_sentences(map(str.split, lines))
    headings = ["method", "path", "million tokens/s", "last loss", *(SCORES if options.scores else ())]
    with contextlib.ExitStack() as stack:
        os.environ.setdefault("EMBEDCORE_CACHE", stack.enter_context(tempfile.TemporaryDirectory()))
        if options.device == "cpu" and can_fuse("cuda"):
            as_a_gpu_would(stack)
        print_table(headings, rows(corpus, options))


if __name__ == "__main__":
    main()
