"""Speed and peak memory of reading files, beside gensim: python -m benchmarks.reading"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

MB = 10**6
WORDS, DIM = 400_000, 50
CORPUS_MEGABYTES = (10, 30, 100)


def write_vectors(path: Path) -> None:
    """Five decimals, as in GloVe's files."""
    rng, template = np.random.default_rng(0), " ".join(["%.5f"] * DIM)
    with path.open("w", encoding="utf-8") as stream:
        stream.write(f"{WORDS} {DIM}\n")
        stream.writelines(f"w{i} {template % tuple(rng.normal(size=DIM).tolist())}\n" for i in range(WORDS))


def write_corpus(path: Path, megabytes: int) -> None:
    """Hard-wrapped, punctuated prose over 200,000 words with Zipf's frequencies, some with accents."""
    rng = np.random.default_rng(0)
    letters = np.array(list("etaoinshrdlucmfwypvbgk" * 8 + "é"))
    words = np.array(
        ["".join(rng.choice(letters, 2 + int(np.log(rank) / 1.8))) for rank in range(1, 200_001)]
    )
    weights = 1 / np.arange(1, len(words) + 1)
    with path.open("wb") as stream:
        while stream.tell() < megabytes * MB:
            tokens = rng.choice(words, 60_000, p=weights / weights.sum()).tolist()
            tokens[19::20] = [f"{token}." for token in tokens[19::20]]
            lines = (" ".join(tokens[start : start + 12]) for start in range(0, len(tokens), 12))
            stream.write(("\n".join(lines) + "\n").encode())


def reader(name: str) -> Callable[[str], object]:
    """Imports are made here, outside the time that is measured."""
    if name == "gensim vectors":
        from gensim.models import KeyedVectors

        return KeyedVectors.load_word2vec_format
    if name == "gensim corpus":
        from gensim.models import Word2Vec
        from gensim.utils import simple_preprocess

        def count_words(path: str) -> None:
            with Path(path).open(encoding="utf-8") as lines:
                Word2Vec().scan_vocab(corpus_iterable=map(simple_preprocess, lines))

        return count_words
    from embedcore import load_corpus
    from embedcore.vectors.readers.loading import load_vectors

    return load_vectors if name == "vectors" else load_corpus


def peak_bytes() -> int:
    if sys.platform == "linux":  # ru_maxrss would include what the parent held when it forked
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def measure(name: str, path: Path) -> tuple[float, float]:
    """Seconds and peak megabytes of one reading, in a process of its own."""
    command = [sys.executable, "-m", "benchmarks.reading", "--one", name, str(path)]
    seconds, peak = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return seconds, peak / MB


def compare(task: str, path: Path, title: str) -> None:
    (seconds, peak), (their_seconds, their_peak) = measure(task, path), measure(f"gensim {task}", path)
    print(
        f"| {title} | {seconds:.1f} | {seconds / path.stat().st_size * MB:.3f} | {peak:.0f} "
        f"| {their_seconds:.1f} | {their_peak:.0f} | {their_seconds / seconds:.1f}× |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--one", nargs=2, metavar=("READER", "FILE"), help=argparse.SUPPRESS)
    if one := parser.parse_args().one:
        read, start = reader(one[0]), time.perf_counter()
        read(one[1])
        print(json.dumps([time.perf_counter() - start, peak_bytes()]))
        return
    print("| File | Seconds | Seconds per MB | Peak MB | gensim seconds | gensim peak MB | Speed-up |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.txt")
        write_vectors(path)
        compare("vectors", path, f"Vectors, {WORDS:,} × {DIM}")
        for megabytes in CORPUS_MEGABYTES:
            write_corpus(path, megabytes)
            compare("corpus", path, f"Corpus, {megabytes} MB")
    print("\nTargets: vectors at least 3× as fast; 100 MB in under 30 s and 600 MB; linear from 10 MB.")
    print("For a corpus, gensim tokenises and counts the words, but keeps no tokens.")


if __name__ == "__main__":
    main()
