"""One trial of one trainer, as a process of its own, from a text file to saved vectors."""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import embedcore as ec

CORPORA = {"glosses": ["glosses"], "prose": ["brown", "reuters", "gutenberg"]}
SCORES = ("wordsim353", "simlex999", "google_analogies")
WINDOW, NEGATIVES, SUBSAMPLE = 5, 5, 1e-3
RATE = 0.06  # gensim's CBOW scored best at this rate


class Case(NamedTuple):
    method: str
    dim: int
    threads: int
    epochs: int
    min_count: int = 5
    seed: int = 0


class Result(NamedTuple):
    tokens_per_second: float  # while training
    seconds: float  # of the whole process
    peak_mb: float
    wordsim: float
    simlex: float
    analogies: float


def write_text(name: str, path: Path, copies: int = 1) -> int:
    """A corpus, tokenised, with one sentence a line. Returns its tokens."""
    corpora = [ec.load_corpus(part) for part in CORPORA[name]]
    text = "".join(" ".join(sentence) + "\n" for corpus in corpora for sentence in corpus.sentences())
    path.write_text(text * copies, "utf-8")
    return copies * sum(corpus.token_count for corpus in corpora)


def train_ours(text: str, out: str, case: Case) -> float:
    shared = {"window": WINDOW, "negatives": NEGATIVES, "subsample": SUBSAMPLE, "lr": RATE, "device": "cpu"}
    settings: dict[str, Any] = case._asdict() | shared
    del settings["method"]
    vectors = ec.train(ec.load_corpus(text), case.method, **settings)
    vectors.save(out)
    return vectors.origin.seconds or 0


def train_gensim(text: str, out: str, case: Case) -> float:
    from gensim.models import Word2Vec

    model = Word2Vec(
        vector_size=case.dim,
        window=WINDOW,
        negative=NEGATIVES,
        min_count=case.min_count,
        sample=SUBSAMPLE,
        alpha=RATE,
        sg=case.method == "skipgram",
        workers=case.threads,
        seed=case.seed,
    )
    model.build_vocab(corpus_file=text)
    started = time.perf_counter()
    model.train(corpus_file=text, total_words=model.corpus_total_words, epochs=case.epochs)
    seconds = time.perf_counter() - started
    model.wv.save_word2vec_format(out)
    return seconds


def command_for(trainer: str, text: Path, out: Path, case: Case) -> list[str]:
    if trainer != "fasttext":
        return [sys.executable, "-m", __spec__.name, trainer, str(text), str(out), json.dumps(case)]
    flags = {"input": text, "output": out.with_suffix(""), "dim": case.dim, "thread": case.threads}
    flags |= {"epoch": case.epochs, "seed": case.seed, "minCount": case.min_count, "lr": RATE}
    flags |= {"ws": WINDOW, "neg": NEGATIVES, "t": SUBSAMPLE, "maxn": 0, "bucket": 0}
    return ["fasttext", case.method, *(part for name in flags for part in (f"-{name}", str(flags[name])))]


def trial(trainer: str, text: Path, tokens: int, case: Case) -> Result:
    out = text.with_name("out.vec")
    # Through `time`: a child of this large process would inherit its peak memory.
    command = ["time", "-f", "peak %M", *command_for(trainer, text, out, case)]
    # These variables would hold gensim to slow routines.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    started = time.perf_counter()
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    seconds = time.perf_counter() - started
    peak = int(re.findall(r"peak (\d+)", done.stderr)[-1]) * 1024 / 1e6
    if trainer == "fasttext":
        speed = case.threads * float(re.findall(r"words/sec/thread:\s*(\d+)", done.stderr)[-1])
    else:
        speed = tokens * case.epochs / float(done.stdout)
    scores = ec.evaluate(ec.load_vectors(out))
    return Result(speed, seconds, peak, *(scores[name]["score"] or 0 for name in SCORES))


def medians(trainers: Sequence[str], text: Path, tokens: int, case: Case, repeats: int) -> dict[str, Result]:
    """The trainers take turns, so that a slow spell of the machine falls on them all."""
    turns = [[trial(name, text, tokens, case._replace(seed=i)) for name in trainers] for i in range(repeats)]
    return {
        name: Result(*map(statistics.median, zip(*own, strict=True)))
        for name, own in zip(trainers, zip(*turns, strict=True), strict=True)
    }


if __name__ == "__main__":
    train = train_ours if sys.argv[1] == "embedcore" else train_gensim
    print(train(sys.argv[2], sys.argv[3], Case(*json.loads(sys.argv[4]))))
