"""Encoders: python -m benchmarks.context [speed] [senses] [memory]

It downloads the offered encoders, and `senses` downloads Senseval too.
"""

import asyncio
import statistics
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import psutil

import embedcore as ec
from benchmarks import load
from benchmarks.measuring import median_seconds, print_table
from benchmarks.visitor import Record
from embedcore.context import occurrences, wsd
from embedcore.context.encoder import Encoder
from embedcore.context.loading import PRETRAINED_ENCODERS
from embedcore.resources.limits import PROFILES
from tools import driving

SENTENCES, PLAIN_BATCH, REPEATS = 200, 32, 3
ENGLISH = ("distilbert", "minilm")


def opened(name: str) -> Encoder:
    PRETRAINED_ENCODERS[name].fetch(lambda done: None)
    return ec.load_encoder(str(PRETRAINED_ENCODERS[name].folder()), "cpu")


def plain_loop(encoder: Encoder, sentences: list[str]) -> None:
    import torch

    for start in range(0, len(sentences), PLAIN_BATCH):
        batch = encoder.tokenizer(sentences[start : start + PLAIN_BATCH], padding=True, return_tensors="pt")
        with torch.inference_mode():
            encoder.model(
                batch["input_ids"], attention_mask=batch["attention_mask"], output_hidden_states=True
            )


def speed() -> Iterator[list[str]]:
    found = occurrences.sample_uses(ec.load_corpus("glosses"), "water", SENTENCES, [], are_glosses=True)
    texts = {"of mixed lengths": [use.sentence for use in found]}
    texts["all alike"] = [found[0].sentence] * SENTENCES  # where sorting by length gains nothing
    for name in ENGLISH:
        encoder = opened(name)
        for kind, sentences in texts.items():
            works = partial(encoder.in_context, sentences, "water"), partial(plain_loop, encoder, sentences)
            turns = [[median_seconds(work, 1) for work in works] for _ in range(REPEATS)]
            ours, theirs = map(statistics.median, zip(*turns, strict=True))
            yield [
                PRETRAINED_ENCODERS[name].label,
                kind,
                f"{ours:.2f}",
                f"{theirs:.2f}",
                f"{ours / theirs:.2f}×",
            ]


def senses() -> Iterator[list[str]]:
    glosses, encoders = ec.load_corpus("glosses"), [opened(name) for name in ENGLISH]
    vectors = ec.train(wsd.without_the_examples(glosses), seed=0)
    sets = {"WordNet": wsd.wordnet_examples()} | {word: wsd.senseval(word) for word in wsd.SENSEVAL}
    for name, data in sets.items():
        found = wsd.all_uses(data)
        kinds: list[np.ndarray | None] = [
            None,
            occurrences.word_rows(vectors, found),
            occurrences.context_means(vectors, found),
        ]
        kinds += [encoder.states(found, [-1])[0] for encoder in encoders]
        yield [name, *(f"{wsd.cross_validate(data, rows).mean():.2f}" for rows in kinds)]


async def with_each_encoder(address: str, record: Record) -> None:
    most = PROFILES["hosted"].encoder_bytes or 0
    async with load.visiting(address, record) as visitor:
        for name in (name for name, model in PRETRAINED_ENCODERS.items() if model.size <= most):
            corpus = "glosses" if "en" in PRETRAINED_ENCODERS[name].languages else "everyday_zh"
            for view in ("layers", "pair", "measured", "table"):
                await visitor.open("context", f"view={view}&encoder={name}&corpus={corpus}&uses=300")
                await visitor.wait()


async def idling(address: str, record: Record) -> None:
    await asyncio.sleep(PROFILES["hosted"].encoder_idle_seconds + 2)


def memory() -> Iterator[list[object]]:
    for model in PRETRAINED_ENCODERS.values():
        if model.size <= (PROFILES["hosted"].encoder_bytes or 0):
            model.fetch(lambda done: None)
    with (
        tempfile.NamedTemporaryFile() as log,
        driving.server(log=log, EMBEDCORE_PROFILE="hosted") as (address, own),
    ):
        for scenario in (load.tour, with_each_encoder, idling):
            measuring = load.measure(
                scenario.__name__, scenario, address, psutil.Process(own.pid), Path(log.name)
            )
            result = asyncio.run(measuring)
            yield [result.name, len(result.record.errors), f"{result.peak_mb:.0f}", f"{result.mb_after:.0f}"]


def main() -> None:
    parts = sys.argv[1:] or ["speed", "senses", "memory"]
    if "speed" in parts:
        print_table(["encoder", "200 sentences", "in_context, s", "plain loop, s", "ratio"], speed())
    if "senses" in parts:
        print_table(["uses", "commonest", "static", "context mean", *ENGLISH], senses())
    if "memory" in parts:
        print_table(["under hosted", "errors", "peak MB", "MB after"], memory())


if __name__ == "__main__":
    main()
