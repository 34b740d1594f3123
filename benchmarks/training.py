"""Every model with a kernel beside its peers, at equal settings: python -m benchmarks.training --help"""

import argparse
import itertools
import math
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import print_table
from benchmarks.trainers import Case
from benchmarks.trials import CORPORA, medians, write_text

# The peer's learning rate for each model. docs/performance.md says how they were chosen.
RATES = {"skipgram": 0.06, "cbow": 0.1, "skipgram-hs": 0.05, "cbow-hs": 0.05, "fasttext": 0.05, "glove": 0.1}
PROGRAMS = {"gensim": "time", "fasttext": "fasttext", "stanford": "glove"}


def peers_for(model: str, options: argparse.Namespace) -> list[str]:
    return ["stanford"] if model == "glove" else options.peers


def rows(options: argparse.Namespace, text: Path) -> Iterator[list[str]]:
    for corpus in options.corpora:
        tokens = write_text(corpus, text)
        for model, dim, threads in itertools.product(options.models, options.dims, options.threads):
            case = Case(model, dim, threads, options.epochs, rate=options.rate or RATES[model])
            trainers = ["embedcore", *peers_for(model, options)]
            results = medians(trainers, text, tokens, case, options.repeats, options.pairs).values()
            speeds, seconds, peaks, *scores = zip(*results, strict=True)
            yield [
                f"{corpus} {model} {dim} {threads}",
                " / ".join(f"{speed / 1000:,.0f}" for speed in speeds),
                " / ".join(f"{speeds[0] / speed:.1f}×" for speed in speeds[1:]),
                " / ".join(f"{whole / seconds[0]:.1f}×" for whole in seconds[1:]),
                " / ".join(f"{peak:.0f}" for peak in peaks),
                *(" / ".join(f"{score:.3f}" for score in kind if not math.isnan(score)) for kind in scores),
            ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--models", nargs="+", choices=RATES, default=list(RATES))
    parser.add_argument("--dims", nargs="+", type=int, default=[100])
    parser.add_argument("--threads", nargs="+", type=int, default=[2])
    parser.add_argument("--peers", nargs="+", choices=["gensim", "fasttext"], default=["gensim"])
    parser.add_argument("--rate", type=float, help="another learning rate for the peers")
    parser.add_argument("--pairs", type=Path, nargs="+", default=[], help="more files of rated word pairs")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    needed = {"time", *(PROGRAMS[peer] for model in options.models for peer in peers_for(model, options))}
    if missing := sorted(program for program in needed if not shutil.which(program)):
        parser.error(f"put these programs on the PATH first: {', '.join(missing)}")
    print(f"Each cell: embedcore / {' / '.join(options.peers)}, or Stanford's GloVe. Ratios are of speed.\n")
    headings = ["corpus, model, dim, threads", "1,000 tokens/s", "training", "whole process", "peak MB"]
    headings += ["WordSim", "SimLex", "analogies", "--pairs"]
    with tempfile.TemporaryDirectory() as folder:
        print_table(headings, rows(options, Path(folder, "text.txt")))


if __name__ == "__main__":
    main()
