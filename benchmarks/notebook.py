"""What a notebook does, beside gensim: python -m benchmarks.notebook"""

import os
import signal
import statistics
import threading
import time
from typing import Any

import numpy as np
from gensim.models import Word2Vec
from gensim.utils import simple_preprocess

import embedcore as ec
from benchmarks.measuring import median_seconds, print_table
from benchmarks.queries import in_gensim
from embedcore.evaluation.intrinsic import builtin_pairs, score_pairs
from embedcore.tasks.builtin import load_task
from embedcore.text.corpus import original_sentences

TEXTS = 100_000
SHARED: dict[str, Any] = {"window": 5, "min_count": 5, "seed": 0}
EPOCHS = {5: 3, 10: 1}  # gensim's default and ours, each with its number of repeats


def ours(texts: list[str], epochs: int) -> ec.Vectors:
    return ec.train(ec.Corpus.from_texts(texts), dim=100, threads=2, epochs=epochs, **SHARED)


def theirs(texts: list[str], epochs: int) -> ec.Vectors:
    tokens = [simple_preprocess(text, min_len=1) for text in texts]
    model = Word2Vec(tokens, sg=1, vector_size=100, workers=2, alpha=0.06, epochs=epochs, **SHARED)
    return ec.Vectors(model.wv.index_to_key, model.wv.vectors)


def wordsim(vectors: ec.Vectors) -> str:
    return f"{score_pairs(vectors, builtin_pairs('wordsim353'))['score']:.3f}"


def seconds_to_stop(corpus: ec.Corpus, method: str, **settings: Any) -> float:
    """From Ctrl-C, three seconds into a long run, to its end. A short one first does the importing."""
    short: dict[str, Any] = settings | {"epochs": 1}
    ec.train(ec.load_corpus("animals"), method, **short)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    due = time.perf_counter() + 3
    threading.Timer(3, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        ec.train(corpus, method, **settings)
    except KeyboardInterrupt:
        return time.perf_counter() - due
    raise RuntimeError("the run ended before it was interrupted")


def main() -> None:
    glosses = ec.load_corpus("glosses")
    texts = [line.sentence for line in original_sentences(glosses, np.arange(TEXTS))]
    ec.train(ec.load_corpus("animals"), threads=2)  # the kernel is compiled once for a machine
    rows, trained = {}, {}
    for epochs, repeats in EPOCHS.items():
        times = []
        for _ in range(repeats):
            for train in (ours, theirs):
                started = time.perf_counter()
                trained[train] = train(texts, epochs)
                times.append(time.perf_counter() - started)
        title = f"{TEXTS:,} raw strings to skip-gram vectors, {epochs} epochs"
        rows[title] = statistics.median(times[::2]), statistics.median(times[1::2])
    vectors, peer = trained[ours], in_gensim(trained[ours])
    rows[f"{TEXTS:,} short texts to text vectors"] = (
        median_seconds(lambda: vectors.embed(texts)),
        median_seconds(lambda: [peer.get_mean_vector(simple_preprocess(text) or [""]) for text in texts]),
    )
    print_table(
        ["", "embedcore", "gensim", "speed"],
        [[name, f"{a:.2f} s", f"{b:.2f} s", f"{b / a:.1f}×"] for name, (a, b) in rows.items()],
    )
    print(f"WordSim-353: embedcore {wordsim(vectors)}, gensim {wordsim(trained[theirs])}\n")

    reviews = ec.Corpus.from_sentences(list(load_task("reviews").corpus.sentences())[:500])
    starts = {"the run": vectors, "its matrix alone": ec.Vectors(vectors.words, vectors.matrix)}
    print_table(
        ["WordSim-353 after 500 sentences of reviews", "skip-gram", "CBOW"],
        [
            [
                name,
                *(wordsim(ec.train(reviews, method, init=init, seed=0)) for method in ("skipgram", "cbow")),
            ]
            for name, init in starts.items()
        ],
    )
    runs: list[tuple[str, dict[str, object]]] = [
        ("skipgram", {"epochs": 100}),
        ("skipgram", {"epochs": 100, "dim": 1000, "negatives": 20}),
        ("skipgram", {"loss": "softmax"}),
        ("cw", {}),
        ("svd", {"dim": 1000}),
    ]
    print_table(
        ["Ctrl-C", "seconds"],
        [[f"{method} {given}", f"{seconds_to_stop(glosses, method, **given):.2f}"] for method, given in runs],
    )


if __name__ == "__main__":
    main()
