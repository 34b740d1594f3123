"""The Chinese shop reviews, beside gensim and TF-IDF: python -m benchmarks.chinese [pairs] [sentiment]

It downloads the reviews and the Chinese benchmarks. gensim gets the same tokens and the same settings.
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import embedcore as ec
from benchmarks.measuring import print_table
from embedcore.datasets import downloads
from embedcore.evaluation.benchmarks import CHINESE, builtin_pairs
from embedcore.evaluation.intrinsic import score_pairs
from embedcore.methods.registry import make_plan
from embedcore.tasks import baselines, builtin

SEEDS, THREADS = 5, 2
PAIRS = ("wordsim240", "wordsim297")


def by_gensim(corpus: ec.Corpus, sentences: list[list[str]], seed: int) -> ec.Vectors:
    from gensim.models import Word2Vec

    own = make_plan(corpus, "skipgram").settings
    shared = {name: getattr(own, name) for name in ("window", "min_count", "epochs")}
    renamed = {"vector_size": own.dim, "negative": own.negatives, "sample": own.subsample, "alpha": own.lr}
    model = Word2Vec(sentences, sg=1, workers=THREADS, seed=seed, **shared, **renamed)
    return ec.Vectors(model.wv.index_to_key, model.wv.vectors)


def pairs() -> Iterator[list[str]]:
    for name in CHINESE:
        downloads.fetch(name)
    corpus = ec.load_corpus("shop_reviews")
    trainers: dict[str, Callable[..., ec.Vectors]] = {
        "embedcore, skip-gram": partial(ec.train, corpus, "skipgram", threads=THREADS),
        "gensim, skip-gram": partial(by_gensim, corpus, list(corpus.sentences())),
        "embedcore, character n-grams": partial(ec.train, corpus, "fasttext", threads=THREADS),
    }
    plain = ec.train(corpus, "onehot")  # for its vocabulary: the pairs that need no n-grams
    for label, train in trainers.items():
        runs = []
        for seed in range(SEEDS):
            started = time.perf_counter()
            vectors, seconds = train(seed=seed), time.perf_counter() - started
            scores = [
                score_pairs(vectors, builtin_pairs(n), others) for others in ([plain], []) for n in PAIRS
            ]
            runs.append([seconds, *(score["score"] or 0 for score in scores)])
        (seconds, *means), (_, *spreads) = np.mean(runs, axis=0), np.std(runs, axis=0, ddof=1)
        cells = zip(means, spreads, scores, strict=True)
        yield [label, f"{seconds:.1f}", *(f"{m:.3f} ± {sd:.3f} on {s['covered']}" for m, sd, s in cells)]


def sentiment() -> Iterator[list[str]]:
    for name in builtin.CHINESE_TASKS.values():
        accuracies = [ec.classify(name, model="bag", seed=seed).test_accuracy for seed in range(SEEDS)]
        ours = f"{np.mean(accuracies):.1%} ({min(accuracies):.1%} to {max(accuracies):.1%})"
        yield [name, ours, f"{baselines.tfidf_accuracy(builtin.load_task(name)):.1%}"]


def main() -> None:
    parts = sys.argv[1:] or ["pairs", "sentiment"]
    if "pairs" in parts:
        print_table(["trainer", "seconds", *PAIRS, *(f"{name}, all it can" for name in PAIRS)], pairs())
    if "sentiment" in parts:
        print_table(["task", "bag of vectors", "TF-IDF baseline"], sentiment())


if __name__ == "__main__":
    main()
