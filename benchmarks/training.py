"""Skip-gram and CBOW beside gensim and fastText, at equal settings: python -m benchmarks.training --help"""

import argparse
import itertools
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import print_table
from benchmarks.trials import CORPORA, Case, medians, write_text

METHODS, PEERS = ["skipgram", "cbow"], ["gensim", "fasttext"]


def rows(options: argparse.Namespace, text: Path) -> Iterator[list[str]]:
    trainers = ["embedcore", *options.peers]
    for corpus in options.corpora:
        tokens = write_text(corpus, text)
        for method, dim, threads in itertools.product(options.methods, options.dims, options.threads):
            case = Case(method, dim, threads, options.epochs)
            results = medians(trainers, text, tokens, case, options.repeats).values()
            speeds, seconds, peaks, *scores = zip(*results, strict=True)
            yield [
                f"{corpus} {method} {dim} {threads}",
                " / ".join(f"{speed / 1000:,.0f}" for speed in speeds),
                " / ".join(f"{speeds[0] / speed:.1f}×" for speed in speeds[1:]),
                " / ".join(f"{whole / seconds[0]:.1f}×" for whole in seconds[1:]),
                " / ".join(f"{peak:.0f}" for peak in peaks),
                *(" / ".join(f"{score:.3f}" for score in kind) for kind in scores),
            ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--dims", nargs="+", type=int, default=[50, 100, 300])
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS)
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if missing := [tool for tool in ("time", *options.peers) if tool != "gensim" and not shutil.which(tool)]:
        parser.error(f"install these programs first: {', '.join(missing)}")
    print(f"Each cell: {' / '.join(['embedcore', *options.peers])}. Ratios are of speed.\n")
    headings = ["corpus, method, dim, threads", "1,000 tokens/s", "training", "whole process", "peak MB"]
    with tempfile.TemporaryDirectory() as folder:
        print_table([*headings, "WordSim", "SimLex", "analogies"], rows(options, Path(folder, "text.txt")))


if __name__ == "__main__":
    main()
