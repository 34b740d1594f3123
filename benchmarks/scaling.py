"""Skip-gram on ten times the corpus, beside gensim: python -m benchmarks.scaling

The text is `glosses` ten times over, with ten times the minimum count, so the parameters stay the same.
"""

import tempfile
from pathlib import Path

from benchmarks.measuring import print_table
from benchmarks.trainers import Case
from benchmarks.trials import medians, write_text

TRAINERS = ("embedcore", "gensim")


def main() -> None:
    tokens, results = [], []
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 10):
            text = Path(folder, "text.txt")
            tokens.append(write_text("glosses", text, copies))
            case = Case("skipgram", dim=100, threads=2, epochs=1, min_count=5 * copies)
            results.append(medians(TRAINERS, text, tokens[-1], case, repeats=3))
    rows = []
    for name in TRAINERS:
        small, large = results[0][name], results[1][name]
        rows.append(
            [
                name,
                f"{10 * small.tokens_per_second / large.tokens_per_second:.1f}×",
                f"{large.seconds / small.seconds:.1f}×",
                f"{small.peak_mb:.0f} → {large.peak_mb:.0f}",
                f"{1e6 * (large.peak_mb - small.peak_mb) / (tokens[1] - tokens[0]):.1f}",
            ]
        )
    print_table(["trainer", "training time", "whole process", "peak MB", "bytes for each added token"], rows)


if __name__ == "__main__":
    main()
