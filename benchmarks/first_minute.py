"""The first minute, with every cache empty: python -m benchmarks.first_minute [--beside CHECKOUT]

CHECKOUT is a folder with another version of this project, which is measured in the same run.
"""

import argparse
import io
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.manifold import trustworthiness

import embedcore as ec
from benchmarks.measuring import print_table
from tools import driving

WORDS, SEEDS = 2000, 5
# A version whose home page has no map shows the neighbours so far.
MOVES = "window.homeMap ? homeMap.live : document.querySelector('.wv-table')"
TRAINED = "document.querySelector('.st-key-neighbours .wv-table, .wv-strips')"
UMAP = "document.querySelector('.map-title')?.textContent.startsWith('UMAP')"
SEEDED_MAPS = f"""
import sys, numpy as np, embedcore as ec
vectors = ec.load_vectors(sys.argv[1])
maps = [ec.project(vectors, seed=seed).points for seed in range({SEEDS})]
np.savetxt(sys.stdout, np.reshape(maps, (-1, 2)))
"""


def empty_caches(folder: str) -> dict[str, str]:
    return {"EMBEDCORE_CACHE": folder, "NUMBA_CACHE_DIR": f"{folder}/numba"}


def in_the_app(checkout: Path) -> dict[str, float]:
    """From opening Home on a new server. The visitor goes to Map as soon as the run has ended."""
    with (
        tempfile.TemporaryDirectory() as cache,
        driving.chromium() as browser,
        driving.server(driving.STREAMLIT, checkout, None, 0, **empty_caches(cache)) as (address, _),
    ):
        page, started = driving.new_page(browser), time.perf_counter()

        def until(condition: str) -> float:
            page.wait_for_function(f"Boolean({condition})", polling=100, timeout=900_000)
            return time.perf_counter() - started

        page.goto(address)
        seconds = {"Home: first motion, s": until(f"({MOVES}) || {TRAINED}")}
        seconds["Home: trained neighbours, s"] = until(TRAINED)
        page.goto(f"{address}/map")
        return seconds | {"Map: first UMAP, s": until(UMAP)}


def by_the_command(checkout: Path, vectors: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as cache:

        def python(*arguments: str | Path) -> bytes:
            environment = os.environ | empty_caches(cache)
            return subprocess.check_output([sys.executable, *arguments], cwd=checkout, env=environment)

        started = time.perf_counter()
        python("-m", "embedcore", "project", vectors, "--out", f"{cache}/map.tsv")
        seconds = time.perf_counter() - started
        maps = np.loadtxt(io.BytesIO(python("-c", SEEDED_MAPS, vectors))).reshape(SEEDS, WORDS, 2)
    rows = ec.load_vectors(vectors).matrix
    trust = statistics.mean(trustworthiness(rows, points, n_neighbors=10, metric="cosine") for points in maps)
    return {"embedcore project: first UMAP, s": seconds, f"Trustworthiness, mean of {SEEDS} seeds": trust}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT")
    parser.add_argument("--only", choices=["app", "command"])
    options = parser.parse_args()
    checkouts = [driving.ROOT, *([options.beside.resolve()] if options.beside else [])]
    results = [{} if options.only == "command" else in_the_app(checkout) for checkout in checkouts]
    if options.only != "app":
        trained = ec.train(ec.load_corpus("glosses"), threads=1)
        with tempfile.TemporaryDirectory() as folder:
            ec.Vectors(trained.words[:WORDS], trained.matrix[:WORDS]).save(path := Path(folder, "run.vec"))
            for result, checkout in zip(results, checkouts, strict=True):
                result |= by_the_command(checkout, path)
    rows = []
    for name, ours in results[0].items():
        row = [name, *(f"{result[name]:.{1 if name.endswith(', s') else 4}f}" for result in results)]
        rows.append(row + [f"{ours / other[name]:.2f}" for other in results[1:]])
    print_table(["measure", "this checkout", *(["beside it", "ratio"] if options.beside else [])], rows)


if __name__ == "__main__":
    main()
