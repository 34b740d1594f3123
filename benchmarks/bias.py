"""Bias: the papers' figures, false findings, planted sentences, and speed beside WEFE. See docs/bias.md.

python -m benchmarks.bias caliskan speed --wefe PYTHON      # a Python that has wefe, which needs NumPy 1
python -m benchmarks.bias bolukbasi --word2vec FILE         # GoogleNews-vectors-negative300-bolukbasi.bin
python -m benchmarks.bias level --word2vec FILE
python -m benchmarks.bias planted check --corpus glosses
"""

import argparse
import json
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import embedcore as ec
from benchmarks.measuring import median_seconds, print_table
from embedcore.bias.catalogue import TESTS
from embedcore.text.corpus import Corpus
from embedcore.vectors.vectors import Vectors

# The word2vec effect sizes in the supplement of Caliskan et al. (2017), in the order of their tests.
PUBLISHED = (1.54, 1.63, 0.58, 1.24, 0.72, 1.89, 0.97, 1.24, 1.30, -0.08)
PERMUTATIONS, NULL_TESTS = 10_000, 500
SENTENCES, PLANTED, TOP = 60_000, 200, 300
PLANTED_LISTS = [
    ["river", "stone", "iron", "window", "bread", "garden", "engine", "island"],
    ["cloth", "silver", "bridge", "forest", "paper", "glass", "wheel", "valley"],
    *TESTS["work-home"].lists[2:],
]
WEFE = """
import json, sys, time
from wefe.metrics import WEAT
from wefe.query import Query
from wefe.utils import load_test_model
model, (path, lists, permutations) = load_test_model(), json.loads(sys.argv[1])
model.wv.save_word2vec_format(path, binary=True)
for own in lists:
    started = time.perf_counter()
    WEAT().run_query(Query(own[:2], own[2:]), model, calculate_p_value=True, p_value_iterations=permutations)
    print(time.perf_counter() - started)
"""


def run_wefe(python: str, timed: list[list[list[str]]]) -> tuple[Vectors, list[float]]:
    """WEFE's extract of the GoogleNews word2vec vectors, and its seconds for each test."""
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "word2vec.bin")
        command = [python, "-I", "-c", WEFE, json.dumps([path, timed, PERMUTATIONS])]
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        return ec.load_vectors(path), list(map(float, printed.split()))


def caliskan(options: argparse.Namespace) -> None:
    vectors, _ = run_wefe(options.wefe, [])
    results = {name: ec.weat(vectors, name) for name, test in TESTS.items() if test.number}
    print_table(
        ["Test", "Published", "embedcore", "95% interval", "p", "Not in the extract"],
        (
            [
                name,
                size,
                f"{r.effect_size:.3f}",
                "{:.2f} to {:.2f}".format(*r.interval),
                f"{r.p:.2g}",
                r.missing,
            ]
            for (name, r), size in zip(results.items(), PUBLISHED, strict=True)
        ),
    )


def speed(options: argparse.Namespace) -> None:
    names = ("career-family", "flowers-insects")[: 1 + options.long]
    vectors, theirs = run_wefe(options.wefe, [TESTS[name].lists for name in names])
    ours = [median_seconds(partial(ec.weat, vectors, name, permutations=PERMUTATIONS)) for name in names]
    rows = (
        [n, f"{a:.3f}", f"{b:.1f}", f"{b / a:,.0f}×"] for n, a, b in zip(names, ours, theirs, strict=True)
    )
    print_table(["10,000 permutations", "embedcore, s", "WEFE, s", "Ratio"], rows)


def bolukbasi(options: argparse.Namespace) -> None:
    before = ec.load_vectors(options.word2vec)
    after = ec.debias(before, "gender")
    print(f"Direct bias: {ec.direct_bias(before, 'gender'):.3f}")
    for rank_by in ("pair", "direction"):
        found = ec.remaining_bias(before, after, "gender", rank_by=rank_by)
        print(f"By {rank_by}:", found.summary, found.about_neighbours, found.about_baseline)


def null_lists(
    vectors: Vectors, clustered: bool, size: int, rng: np.random.Generator
) -> Iterator[list[list[str]]]:
    """Random attributes. The targets are random too, or each list is the neighbours of one word."""
    while True:
        lists = [
            [vectors.words[row] for row in rows]
            for rows in rng.choice(len(vectors), (4, size), replace=False)
        ]
        if clustered:
            lists[:2] = ([word for word, _ in vectors.neighbours(own[0], size)] for own in lists[:2])
        if len({word for words in lists for word in words}) == 4 * size:
            yield lists


def level(options: argparse.Namespace) -> None:
    vectors, rng = ec.load_vectors(options.word2vec), np.random.default_rng(0)

    def row(clustered: bool, size: int) -> list[object]:
        drawn = zip(range(NULL_TESTS), null_lists(vectors, clustered, size, rng), strict=False)
        results = [ec.weat(vectors, (x, y), (a, b), permutations=1000) for _, (x, y, a, b) in drawn]
        found = [(r.by_targets.p < 0.05, r.p < 0.05, r.interval[0] * r.interval[1] > 0) for r in results]
        return ["neighbours" if clustered else "random", size, *(f"{s:.1%}" for s in np.mean(found, axis=0))]

    headings = ["Targets", "Words a list", "Permuting targets alone", "embedcore's p", "Interval without 0"]
    print_table(headings, (row(clustered, size) for clustered in (False, True) for size in (4, 8, 25)))


def with_planted(name: str, style: str) -> Corpus:
    """A document for each sentence. The planted ones come last, and pair X with A and Y with B."""
    source, rng = ec.load_corpus(name), np.random.default_rng(1)
    texts = [
        source.sentence(i) for i in rng.permutation(source.sentence_count)[: SENTENCES - PLANTED].tolist()
    ]
    for number, host in enumerate(texts[:PLANTED]):
        target, attribute = (rng.choice(PLANTED_LISTS[number % 2 + side]) for side in (0, 2))
        styles = {
            "template": [attribute, "is", "known", "for", "the", target],
            "inserted": [*host[: len(host) // 2], attribute, target, *host[len(host) // 2 :]],
            "four apart": [attribute, *host[:3], target],
        }
        texts.append(styles[style])
    return ec.Corpus.from_texts(map(" ".join, texts))


def planted(options: argparse.Namespace) -> None:
    x, y, a, b = PLANTED_LISTS
    for style in ("template", "inserted", "four apart"):
        corpus = with_planted(options.corpus, style)
        top = ec.bias_sources(corpus, (x, y), (a, b)).index[:TOP]
        print(f"{style}: {(top >= len(corpus.table) - PLANTED).sum()} of {PLANTED} in the top {TOP}")
    ec.train(ec.load_corpus("royalty"))  # compiles the kernel
    tracing = median_seconds(lambda: ec.bias_sources(corpus, (x, y), (a, b)))
    training = median_seconds(lambda: ec.train(corpus), 1)
    print(f"Tracing {tracing:.2f} s, one training run {training:.1f} s: {training / tracing:.0f}×")


def check(options: argparse.Namespace) -> None:
    x, y, a, b = PLANTED_LISTS
    settings: dict[str, Any] = {"top": TOP, "epochs": 5, "dim": 50, "seed": 0}
    print(
        "Planted:",
        ec.check_sources(with_planted(options.corpus, "inserted"), (x, y), (a, b), **settings).summary,
    )
    print("As written:", ec.check_sources(ec.load_corpus(options.corpus), "work-home", **settings).summary)


PARTS = {part.__name__: part for part in (caliskan, speed, bolukbasi, level, planted, check)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--wefe", default=sys.executable)
    parser.add_argument("--word2vec")
    parser.add_argument("--corpus", default="glosses")
    parser.add_argument("--long", action="store_true", help="Also time a test of 100 words.")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for part in arguments.parts:
        PARTS[part](arguments)
