"""A table of five columns beside its text alone: python -m benchmarks.tables

Each file is read in a process of its own. Times are CPU seconds, and memory is the process's peak.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.measuring import print_table
from benchmarks.reading import peak_bytes
from benchmarks.samples import MB

WORDS_A_ROW, VOCABULARY, USERS = 12, 30_000, 50_000


def write_posts(rows: int, whole: Path, text_alone: Path) -> None:
    """Every row has an id and a time of its own, which is the dearest case for a typed column."""
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("etaoinshrdlu"), random.integers(2, 9))) for _ in range(VOCABULARY)]
    ranks = (random.zipf(1.2, (rows, WORDS_A_ROW)) % VOCABULARY).tolist()
    times = (1_550_000_000 + random.integers(0, 10**8, rows)).astype("M8[s]").astype(str).tolist()
    users, stars = random.integers(0, USERS, rows).tolist(), random.integers(1, 6, rows).tolist()
    with whole.open("w", newline="") as first, text_alone.open("w", newline="") as second:
        table, alone = csv.writer(first), csv.writer(second)
        table.writerow(["id", "date", "user", "stars", "text"])
        alone.writerow(["text"])
        for i, own in enumerate(ranks):
            text = " ".join(map(words.__getitem__, own))
            table.writerow([i, times[i], f"user{users[i]}", stars[i], text])
            alone.writerow([text])


def read_one(path: str) -> list[float]:
    """Seconds and peak bytes after `load_corpus`, and again after `corpus.table`."""
    from embedcore import load_corpus

    started = time.process_time()
    corpus = load_corpus(path)
    loaded = [time.process_time() - started, peak_bytes()]
    _ = corpus.table
    return [*loaded, time.process_time() - started, peak_bytes()]


def measure(path: Path) -> list[float]:
    command = [sys.executable, "-m", "benchmarks.tables", "--one", str(path)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--one", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.one:
        return print(json.dumps(read_one(arguments.one)))
    with tempfile.TemporaryDirectory() as folder:
        whole, text_alone = Path(folder, "posts.csv"), Path(folder, "texts.csv")
        write_posts(arguments.rows // 10, whole, text_alone)
        tenth = measure(whole)
        write_posts(arguments.rows, whole, text_alone)
        table, text = measure(whole), measure(text_alone)
    print_table(
        [
            f"{arguments.rows:,} rows",
            "seconds",
            "× text alone",
            "peak MB",
            "× text alone",
            "× a tenth's time",
        ],
        (
            [
                title,
                f"{table[i]:.1f}",
                f"{table[i] / text[i]:.2f}",
                f"{table[i + 1] / MB:.0f}",
                f"{table[i + 1] / text[i + 1]:.2f}",
                f"{table[i] / tenth[i]:.1f}",
            ]
            for title, i in (("`load_corpus`", 0), ("and then `corpus.table`", 2))
        ),
    )


if __name__ == "__main__":
    main()
