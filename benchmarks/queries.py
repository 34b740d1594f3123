"""Counting and scoring, beside gensim where it does the same: python -m benchmarks.queries"""

import tracemalloc

from gensim.models import KeyedVectors

import embedcore as ec
from benchmarks.measuring import median_seconds, print_table
from embedcore.evaluation import intrinsic
from embedcore.resources.storage import PACKAGED_DATA


def in_gensim(vectors: ec.Vectors) -> KeyedVectors:
    theirs = KeyedVectors(vectors.dim)
    theirs.add_vectors(vectors.words, vectors.matrix)
    theirs.fill_norms()
    return theirs


def growth(corpus: ec.Corpus) -> list[float]:
    """Tokens, non-zero cells, seconds and peak MB of PPMI with a 100-dimensional SVD."""
    seconds = median_seconds(lambda: ec.train(corpus, "svd", dim=100, min_count=5), 7)
    tracemalloc.start()
    ec.train(corpus, "svd", dim=100, min_count=5)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return [corpus.token_count, ec.train(corpus, "count", min_count=5).nonzeros, seconds, peak]


def main() -> None:
    glosses = ec.load_corpus("glosses")
    svd = ec.train(glosses, "svd", dim=100)
    small, large = growth(glosses.subset(glosses.token_count // 10)), growth(glosses)
    print(
        f"PPMI + SVD of glosses: WordSim-353 {ec.evaluate(svd)['wordsim353']['score']:.3f}; a dense |V|² "
        f"would be {4 * len(svd) ** 2 / 1e6:,.0f} MB"
    )
    names = ["tokens", "non-zero counts", "seconds", "peak MB"]
    print_table(
        ["", "a tenth", "all", "growth"],
        [
            [name, *(f"{x:,.2f}".removesuffix(".00") for x in (a, b)), f"{b / a:.1f}×"]
            for name, a, b in zip(names, small, large, strict=True)
        ],
    )

    theirs, questions = in_gensim(svd), str(PACKAGED_DATA / "benchmarks" / "google_analogies.txt")
    rows = {
        "the Google analogies": (
            median_seconds(lambda: intrinsic.answer_analogies(svd, ec.load_analogies(questions)).score(), 7),
            median_seconds(lambda: theirs.evaluate_word_analogies(questions), 7),
        )
    }
    print_table(
        ["", "embedcore, ms", "gensim, ms", "speed"],
        [[name, f"{1000 * a:,.1f}", f"{1000 * b:,.1f}", f"{b / a:.2f}×"] for name, (a, b) in rows.items()],
    )


if __name__ == "__main__":
    main()
