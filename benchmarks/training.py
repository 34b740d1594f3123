"""Skip-gram and CBOW beside gensim and fastText, at equal settings: python -m benchmarks.training --help

Every trial is a process of its own, from one text file to saved vectors, and the trainers take turns.
"""

import argparse
import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import print_table

CORPORA = {"glosses": ["glosses"], "prose": ["brown", "reuters", "gutenberg"]}
# word2vec.c, gensim and fastText leave the mean's 1/n out of CBOW's update, so their best rates are lower.
RATES = {"skipgram": (0.06, 0.06), "cbow": (0.25, 0.1)}  # ours, theirs
SCORES = ("wordsim353", "simlex999", "google_analogies")


def train_here(
    trainer: str, text: str, out: str, method: str, dim: int, threads: int, epochs: int, seed: int
) -> float:
    """Returns the seconds spent in training alone."""
    if trainer == "embedcore":
        import embedcore as ec

        shared = {"window": 5, "negatives": 5, "min_count": 5, "subsample": 1e-3, "lr": RATES[method][0]}
        vectors = ec.train(
            ec.load_corpus(text),
            method,
            dim=dim,
            threads=threads,
            epochs=epochs,
            seed=seed,
            device="cpu",
            **shared,
        )
        vectors.save(out)
        return vectors.origin.seconds or 0
    from gensim.models import Word2Vec

    model = Word2Vec(
        vector_size=dim,
        window=5,
        negative=5,
        min_count=5,
        sample=1e-3,
        alpha=RATES[method][1],
        sg=method == "skipgram",
        workers=threads,
        seed=seed,
    )
    model.build_vocab(corpus_file=text)
    started = time.perf_counter()
    model.train(corpus_file=text, total_words=model.corpus_total_words, epochs=epochs)
    seconds = time.perf_counter() - started
    model.wv.save_word2vec_format(out)
    return seconds


def trial(
    trainer: str, text: Path, tokens: int, method: str, dim: int, threads: int, epochs: int, seed: int
) -> list[float]:
    """Tokens a second, the whole process's seconds, its peak MB, and the scores."""
    import embedcore as ec

    out = text.with_name("out.vec")
    command = [
        sys.executable,
        "-m",
        __spec__.name,
        "--child",
        json.dumps([trainer, str(text), str(out), method, dim, threads, epochs, seed]),
    ]
    if trainer == "fasttext":
        flags = {
            "input": text,
            "output": out.with_suffix(""),
            "dim": dim,
            "thread": threads,
            "epoch": epochs,
            "seed": seed,
            "lr": RATES[method][1],
        }
        flags |= {"ws": 5, "neg": 5, "minCount": 5, "t": 1e-3, "maxn": 0, "bucket": 0}
        command = [
            "fasttext",
            method,
            *(part for name, value in flags.items() for part in (f"-{name}", str(value))),
        ]
    started = time.perf_counter()
    # Through `time`: a child of this large process would inherit its peak memory.
    result = subprocess.run(["time", "-f", "peak %M", *command], capture_output=True, text=True, check=True)
    whole, peak = time.perf_counter() - started, int(re.findall(r"peak (\d+)", result.stderr)[-1]) / 1000
    if trainer == "fasttext":
        speed = threads * float(re.findall(r"words/sec/thread:\s*(\d+)", result.stderr)[-1])
    else:
        speed = tokens * epochs / float(result.stdout)
    scores = ec.evaluate(ec.load_vectors(out))
    return [speed, whole, peak, *(scores[name]["score"] or 0 for name in SCORES)]


def write_text(name: str, path: Path) -> int:
    import embedcore as ec

    corpora = [ec.load_corpus(part) for part in CORPORA[name]]
    path.write_text("".join(" ".join(s) + "\n" for corpus in corpora for s in corpus.sentences()), "utf-8")
    return sum(corpus.token_count for corpus in corpora)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=["glosses"])
    parser.add_argument("--methods", nargs="+", choices=RATES, default=list(RATES))
    parser.add_argument("--dims", nargs="+", type=int, default=[100])
    parser.add_argument("--threads", nargs="+", type=int, default=[2])
    parser.add_argument("--peers", nargs="+", choices=["gensim", "fasttext"], default=["gensim"])
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--child", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        print(train_here(*json.loads(options.child)))
        return
    if missing := [tool for tool in ("time", *options.peers) if tool != "gensim" and not shutil.which(tool)]:
        parser.error(f"install these programs first: {', '.join(missing)}")
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # they would hold gensim to slow routines
        os.environ.pop(name, None)
    trainers, rows = [*options.peers, "embedcore"], []
    with tempfile.TemporaryDirectory() as folder:
        for corpus in options.corpora:
            text = Path(folder) / "text.txt"
            tokens = write_text(corpus, text)
            for case in itertools.product(options.methods, options.dims, options.threads):
                runs = [
                    [trial(name, text, tokens, *case, options.epochs, seed) for name in trainers]
                    for seed in range(options.repeats)
                ]
                medians = [
                    [statistics.median(values) for values in zip(*own, strict=True)]
                    for own in zip(*runs, strict=True)
                ]
                for name, (speed, whole, peak, *scores) in zip(trainers, medians, strict=True):
                    ratios = (
                        f"{speed / 1000:,.0f} ({speed / medians[0][0]:.1f}×)",
                        f"{whole:.1f} ({medians[0][1] / whole:.1f}×)",
                    )
                    rows.append(
                        [corpus, *case, name, *ratios, f"{peak:.0f}", *(f"{score:.3f}" for score in scores)]
                    )
    print_table(
        [
            "corpus",
            "method",
            "dim",
            "threads",
            "trainer",
            "1,000 tokens/s",
            "whole process, s",
            "peak MB",
            "WordSim",
            "SimLex",
            "analogies",
        ],
        rows,
    )


if __name__ == "__main__":
    main()
