"""Running a trainer, and measuring its speed, its memory and its vectors."""

import json
import math
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import embedcore as ec
from benchmarks.trainers import Case

CORPORA = {"glosses": ["glosses"], "prose": ["brown", "reuters", "gutenberg"]}
SCORES = ("wordsim353", "simlex999", "google_analogies")


class Result(NamedTuple):
    tokens_per_second: float  # while training
    seconds: float  # of the whole process
    peak_mb: float
    wordsim: float
    simlex: float
    analogies: float
    pairs: float = math.nan  # the mean over the files that were given


def write_text(name: str, path: Path, copies: int = 1) -> int:
    """A corpus, tokenised, with one sentence a line. Returns its tokens."""
    corpora = [ec.load_corpus(part) for part in CORPORA[name]]
    text = "".join(" ".join(sentence) + "\n" for corpus in corpora for sentence in corpus.sentences())
    path.write_text(text * copies, "utf-8")
    return copies * sum(corpus.token_count for corpus in corpora)


def trial(trainer: str, text: Path, tokens: int, case: Case, rated: Sequence[Path] = ()) -> Result:
    """`rated` are further files of word pairs to score. Subword models build the words that they lack."""
    out = text.with_name("out.vec")
    pairs = [line.split()[:2] for path in rated for line in path.read_text("utf-8").lower().splitlines()]
    text.with_name("asked.txt").write_text("\n".join({word for pair in pairs for word in pair}), "utf-8")
    # Through `time`: a child of this large process would inherit its peak memory.
    command = ["time", "-f", "peak %M", sys.executable, "-m", "benchmarks.trainers", trainer]
    command += [str(text), str(out), json.dumps(case)]
    # These variables would hold gensim to slow routines.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    started = time.perf_counter()
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    seconds = time.perf_counter() - started
    peak = int(re.findall(r"peak (\d+)", done.stderr)[-1]) * 1024 / 1e6
    report = ec.evaluate(vectors := ec.load_vectors(out))
    scores: list[float] = [report[name]["score"] or 0 for name in SCORES]
    if rated:
        vectors = ec.load_vectors(text.with_name("answered.txt")) if case.method == "fasttext" else vectors
        scores.append(
            statistics.mean(ec.evaluate(vectors, pairs=path)["pairs"]["score"] or 0 for path in rated)
        )
    return Result(tokens * case.epochs / float(done.stdout), seconds, peak, *scores)


def medians(
    trainers: Sequence[str], text: Path, tokens: int, case: Case, repeats: int, rated: Sequence[Path] = ()
) -> dict[str, Result]:
    """The trainers take turns, so that a slow spell of the machine falls on them all."""
    cases = [case._replace(seed=seed) for seed in range(repeats)]
    turns = [[trial(name, text, tokens, seeded, rated) for name in trainers] for seeded in cases]
    return {
        name: Result(*map(statistics.median, zip(*own, strict=True)))
        for name, own in zip(trainers, zip(*turns, strict=True), strict=True)
    }
