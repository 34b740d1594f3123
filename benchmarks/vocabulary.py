"""A whole vocabulary, beside umap-learn and gensim.

python -m benchmarks.vocabulary map VECTORS      the first 100,000 words, beside default umap-learn
python -m benchmarks.vocabulary growth VECTORS   every word beside the first 100,000: time and memory
python -m benchmarks.vocabulary queries          neighbours among 400,000 × 100, beside gensim

VECTORS is any file that load_vectors reads, such as GloVe. Every map starts its worker process anew, and
none comes from the disk cache. umap-learn is timed after it has compiled.
"""

import argparse
import threading
import time
import warnings

import numpy as np
import psutil

import embedcore as ec
from benchmarks.measuring import median_seconds, print_table
from embedcore.maps import quality, worker
from embedcore.maps.projection import Projection

WORDS = 100_000


def timed_map(vectors: ec.Vectors, limit: int | None) -> tuple[Projection, float, float]:
    """The map, its seconds, and the peak resident MB of this process and the worker together."""
    worker.WORKER.stop()
    peak, done, own = 0, threading.Event(), psutil.Process()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.1):
            peak = max(peak, sum(process.memory_info().rss for process in [own, *own.children()]))

    (watcher := threading.Thread(target=watch)).start()
    started = time.perf_counter()
    found = ec.project(vectors, limit=limit, progress=False)
    seconds = time.perf_counter() - started
    done.set()
    watcher.join()
    return found, seconds, peak / 1e6


def trustworthiness(vectors: ec.Vectors, projection: Projection) -> str:
    measured = quality.map_quality(vectors, projection)
    assert measured
    return f"{measured.trustworthiness:.3f}"


def beside_umap(vectors: ec.Vectors) -> None:
    ours, seconds, _ = timed_map(vectors, WORDS)
    import umap

    warnings.simplefilter("ignore")
    rows = vectors[ours.words]
    umap.UMAP(metric="cosine").fit(rows[:4200])
    started = time.perf_counter()
    theirs = Projection(ours.words, umap.UMAP(metric="cosine").fit_transform(rows), "umap")
    their_seconds = time.perf_counter() - started
    print_table(
        [f"{len(rows):,} × {vectors.dim}", "embedcore", "umap-learn", "speed"],
        [
            ["seconds", f"{seconds:.1f}", f"{their_seconds:.1f}", f"{their_seconds / seconds:.1f}×"],
            ["trustworthiness", trustworthiness(vectors, ours), trustworthiness(vectors, theirs), ""],
        ],
    )


def growth(vectors: ec.Vectors) -> None:
    maps = [timed_map(vectors, limit) for limit in (WORDS, None)]
    print_table(
        ["words", "seconds", "growth", "peak MB"],
        [
            [f"{len(found.words):,}", f"{seconds:.1f}", f"{seconds / maps[0][1]:.1f}×", f"{peak:,.0f}"]
            for found, seconds, peak in maps
        ],
    )


def queries() -> None:
    from benchmarks.queries import in_gensim

    matrix = np.random.default_rng(0).standard_normal((400_000, 100), np.float32)
    ours = ec.Vectors(map(str, range(len(matrix))), matrix)
    theirs, words = in_gensim(ours), ours.words[::400]
    print(f"The first query, which builds the index: {median_seconds(lambda: ours.neighbours('7'), 1):.1f} s")
    assert [word for word, _ in ours.neighbours("7")] == [word for word, _ in theirs.most_similar("7")]
    cases = {
        "neighbours of a word": (lambda: ours.neighbours("7"), lambda: theirs.most_similar("7"), 101),
        "of 1,000 words": (
            lambda: ours.batch_neighbours(words),
            lambda: list(map(theirs.most_similar, words)),
            3,
        ),
        "vectors[word], 1,000 times": (
            lambda: [ours[word] for word in words],
            lambda: [theirs[word] for word in words],
            101,
        ),
    }
    rows = []
    for name, (own, other, repeats) in cases.items():
        a, b = median_seconds(own, repeats), median_seconds(other, repeats)
        rows.append([name, f"{1000 * a:,.2f}", f"{1000 * b:,.2f}", f"{b / a:.2f}×"])
    print_table(["400,000 × 100", "embedcore, ms", "gensim, ms", "speed"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=["map", "growth", "queries"])
    parser.add_argument("vectors", nargs="?")
    given = parser.parse_args()
    if given.part == "queries":
        return queries()
    worker.FEWEST_KEPT, quality.SAMPLE = 10**9, 2000
    vectors = ec.load_vectors(given.vectors)
    ec.project(vectors, limit=10_001, progress=False)  # to compile
    return {"map": beside_umap, "growth": growth}[given.part](vectors)


if __name__ == "__main__":
    main()
