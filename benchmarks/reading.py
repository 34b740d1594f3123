"""Speed and peak memory of reading files, beside gensim: python -m benchmarks.reading"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from string import ascii_lowercase as LETTERS

import numpy as np

from benchmarks.measuring import median_seconds, print_table
from benchmarks.samples import MB, WRITERS

WORDS, DIM = 400_000, 50
CORPUS_MEGABYTES = (10, 100)
PATH_MEGABYTES = (1, 10)
PATHS: dict[str, tuple[str, dict[str, object]]] = {
    "Prose": ("prose.txt", {}),
    "Split at spaces": ("prose.txt", {"split": "spaces"}),
    "Social": ("prose.txt", {"split": "social"}),
    "Tagged": ("tagged.txt", {"split": "tagged"}),
    "Phrases and stop words": ("prose.txt", {"phrases": True, "stop_words": "en"}),
    "A dictionary of 676 terms": (
        "prose.txt",
        {"dictionary": [f"{a}e t{b}" for a in LETTERS for b in LETTERS]},
    ),
    "Traditional Chinese": ("chinese.txt", {}),
    "CSV with tags and links": ("reviews.csv", {}),
    "HTML": ("page.html", {}),
    "XML": ("talks.xml", {}),
    "PDF": ("book.pdf", {}),
    "docx": ("book.docx", {}),
    "SRT": ("film.srt", {}),
    "CoNLL-U": ("treebank.conllu", {}),
    "tar of short files": ("texts.tar.gz", {}),
}


def write_vectors(path: Path) -> None:
    """Five decimals, as in GloVe's files."""
    rng, template = np.random.default_rng(0), " ".join(["%.5f"] * DIM)
    with path.open("w", encoding="utf-8") as stream:
        stream.write(f"{WORDS} {DIM}\n")
        stream.writelines(f"w{i} {template % tuple(rng.normal(size=DIM).tolist())}\n" for i in range(WORDS))


def reader(name: str) -> Callable[..., object]:
    """Imports are made here, outside the time that is measured."""
    if name == "gensim vectors":
        from gensim.models import KeyedVectors

        return KeyedVectors.load_word2vec_format
    if name == "pandas csv":
        import pandas as pd

        return lambda path: pd.read_csv(path, index_col=0)
    if name == "gensim corpus":
        from gensim.models import Word2Vec
        from gensim.utils import simple_preprocess

        def count_words(path: str) -> None:
            with Path(path).open(encoding="utf-8") as lines:
                Word2Vec().scan_vocab(corpus_iterable=map(simple_preprocess, lines))

        return count_words
    from embedcore import load_corpus
    from embedcore.vectors.loading import load_vectors

    return load_corpus if name == "corpus" else load_vectors


def peak_bytes() -> int:
    if sys.platform == "linux":  # ru_maxrss would include what the parent held when it forked
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def measure(name: str, path: Path, options: dict[str, object] | None = None) -> tuple[float, float]:
    """Seconds and peak megabytes of one reading, in a process of its own."""
    command = [
        sys.executable,
        "-m",
        "benchmarks.reading",
        "--one",
        name,
        str(path),
        json.dumps(options or {}),
    ]
    seconds, peak = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return seconds, peak / MB


def beside_gensim(folder: Path) -> Iterator[list[str]]:
    path = folder / "input.txt"
    for megabytes in (0, *CORPUS_MEGABYTES):
        if megabytes:
            WRITERS["prose.txt"](path, megabytes)
            task, title = "corpus", f"Prose, {megabytes} MB"
        else:
            write_vectors(path)
            task, title = "vectors", f"Vectors, {WORDS:,} × {DIM}"
        (seconds, peak), (theirs, their_peak) = measure(task, path), measure(f"gensim {task}", path)
        yield [
            title,
            f"{seconds:.1f}",
            f"{peak:.0f}",
            f"{theirs:.1f}",
            f"{their_peak:.0f}",
            f"{theirs / seconds:.1f}×",
        ]


def vectors_as_text(folder: Path) -> Iterator[list[str]]:
    import embedcore as ec
    from benchmarks.queries import in_gensim

    matrix = np.random.default_rng(0).standard_normal((100_000, 100), np.float32)
    vectors, path = ec.Vectors([f"w{i}" for i in range(len(matrix))], matrix), folder / "vectors.csv"
    vectors.save(path)
    ours, theirs = (
        statistics.median(measure(name, path)[0] for _ in range(3)) for name in ("csv", "pandas csv")
    )
    yield ["Reading CSV, beside pandas", f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.2f}×"]
    savers = vectors.save, in_gensim(vectors).save_word2vec_format
    ours, theirs = (median_seconds(partial(save, str(folder / "vectors.vec")), 1) for save in savers)
    yield ["Saving as text, beside gensim", f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}×"]


def beside_plain_prose(folder: Path) -> Iterator[list[str]]:
    """Each path at two sizes. The first is plain prose, which the others are measured against."""
    plain = 0.0
    for title, (file, options) in PATHS.items():
        runs = []
        for megabytes in PATH_MEGABYTES:
            WRITERS[file](folder / file, megabytes)
            runs.append(measure("corpus", folder / file, options))
        (small, _), (seconds, peak) = runs
        plain = plain or seconds
        yield [title, f"{seconds:.1f}", f"{peak:.0f}", f"{seconds / plain:.1f}×", f"{seconds / small:.1f}×"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["gensim", "paths"], help="print one of the two tables")
    parser.add_argument("--one", nargs=3, metavar=("READER", "FILE", "OPTIONS"), help=argparse.SUPPRESS)
    given = parser.parse_args()
    if one := given.one:
        read, start = reader(one[0]), time.perf_counter()
        with warnings.catch_warnings(action="ignore"):
            read(one[1], **json.loads(one[2]))
        print(json.dumps([time.perf_counter() - start, peak_bytes()]))
        return
    with tempfile.TemporaryDirectory() as folder:
        if given.only != "paths":
            headings = ["File", "Seconds", "Peak MB", "gensim seconds", "gensim peak MB", "Speed-up"]
            print_table(headings, beside_gensim(Path(folder)))
            print("\nFor prose, gensim tokenises and counts the words, but keeps neither tokens nor text.\n")
            print_table(["100,000 × 100", "Seconds", "The peer's", "Speed"], vectors_as_text(Path(folder)))
        if given.only != "gensim":
            small, large = PATH_MEGABYTES
            headings = [f"{large} MB of words", "Seconds", "Peak MB", "Against prose", f"Against {small} MB"]
            print_table(headings, beside_plain_prose(Path(folder)))


if __name__ == "__main__":
    main()
