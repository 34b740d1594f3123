"""Maps of documents and near-duplicates: python -m benchmarks.documents [map | scaling | copies | scores]

The short documents are WordNet's definitions, and the word vectors are skip-gram's on them. Every timed case
runs in a fresh process, after a small map that loads the libraries and compiles their code.
"""

import json
import subprocess
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import embedcore as ec
from benchmarks.measuring import print_table
from embedcore.documents.collection import Collection
from embedcore.maps import worker
from embedcore.vectors.linalg import nearest_rows

DOCUMENTS = 100_000
WARM_UP = 11_000  # both programs compile their approximate neighbour search only for a large map
Planted = list[tuple[int, int]]


def frame_of(name: str) -> pd.DataFrame:
    """A catalogue corpus's texts as written, with its columns."""
    collection = Collection.of(corpus := ec.load_corpus(name))
    return corpus.table.assign(text=collection.texts(np.arange(len(collection))))


def with_planted(texts: Sequence[str], count: int, added: int) -> tuple[list[str], Planted]:
    """Some texts come again, between a head and a tail of `added` random words each."""
    random, words = np.random.default_rng(0), np.array(" ".join(texts[:2000]).split())
    chosen = random.choice(len(texts), count, replace=False).tolist()
    copies = [
        " ".join([*random.choice(words, added), texts[i], *random.choice(words, added)]) for i in chosen
    ]
    return [*texts, *copies], list(zip(chosen, range(len(texts), len(texts) + count), strict=True))


def recall(found: pd.DataFrame, planted: Planted) -> float:
    """The share of the planted copies that are in their original's group."""
    groups = found.melt("group", ["first", "second"]).set_index("value").group.to_dict()
    return float(np.mean([groups.get(first, -1) == groups.get(second, -2) for first, second in planted]))


def _ours(texts: list[str], vectors: ec.Vectors | str) -> pd.DataFrame:
    return ec.project_documents(ec.Corpus.from_texts(texts), vectors).table[["x", "y"]]


def _peer(vectors: ec.Vectors) -> Callable[[list[str]], pd.DataFrame]:
    import umap
    from gensim.models import KeyedVectors
    from gensim.utils import simple_preprocess

    keyed = KeyedVectors(vectors.dim)
    keyed.add_vectors(vectors.words, vectors.matrix)

    def project(texts: list[str]) -> pd.DataFrame:
        means = [keyed.get_mean_vector(simple_preprocess(text) or [""]) for text in texts]
        return pd.DataFrame(umap.UMAP().fit_transform(np.array(means)))

    return project


def _watched(work: Callable[[], pd.DataFrame]) -> tuple[pd.DataFrame, float, float]:
    """Its result, seconds, and the peak MB of this process and its map worker together."""
    own, done = psutil.Process(), threading.Event()
    family = [own, *own.children()]
    held = [sum(process.memory_info().rss for process in family)]

    def watch() -> None:
        while not done.wait(0.01):
            held.append(sum(process.memory_info().rss for process in family))

    (watcher := threading.Thread(target=watch)).start()
    started = time.perf_counter()
    try:
        return work(), time.perf_counter() - started, max(held) / 1e6
    finally:
        done.set()
        watcher.join()


def _case(folder: str, program: str, count: str) -> None:
    frame, vectors = (
        pd.read_parquet(Path(folder, "texts.parquet")),
        ec.load_vectors(Path(folder, "run.safetensors")),
    )
    programs: dict[str, Callable[[list[str]], pd.DataFrame]] = {
        "means": lambda texts: _ours(texts, vectors),
        "tfidf": lambda texts: _ours(texts, "tfidf"),
        "copies": lambda texts: ec.near_duplicates(ec.Corpus.from_texts(texts)),
    }
    worker.FEWEST_KEPT = 10**9  # so that no map comes from the disk cache
    work, texts = programs.get(program) or _peer(vectors), frame.text.tolist()
    for size in (WARM_UP,) if program == "peer" else (1000, WARM_UP):
        work(texts[-size:])
    points, seconds, megabytes = _watched(lambda: work(texts[: int(count)]))
    agreement = 0.0
    if program != "copies":
        subjects, queries = frame.subject.cat.codes.to_numpy()[points.index], np.arange(2000)
        agreement = (
            subjects[nearest_rows(points.to_numpy(float), 10, queries)[0]] == subjects[queries, None]
        ).mean()
    print(json.dumps([seconds, megabytes, agreement]))


def _run(cases: Sequence[tuple[str, int]]) -> list[list[float]]:
    with tempfile.TemporaryDirectory() as folder:
        frame_of("glosses").sample(frac=1, random_state=0).to_parquet(
            Path(folder, "texts.parquet"), index=False
        )
        ec.train(ec.load_corpus("glosses"), "skipgram", seed=0).save(Path(folder, "run.safetensors"))
        command = [sys.executable, "-m", "benchmarks.documents", "case", folder]
        return [json.loads(subprocess.check_output([*command, name, str(count)])) for name, count in cases]


def maps() -> None:
    names = {
        "peer": "gensim and umap-learn",
        "means": "embedcore, mean vectors",
        "tfidf": "embedcore, TF-IDF",
    }
    results = _run([(name, DOCUMENTS) for name in names])
    rows = (
        [name, f"{seconds:.1f}", f"{results[0][0] / seconds:.1f}×", f"{megabytes:.0f}", f"{agreement:.3f}"]
        for name, (seconds, megabytes, agreement) in zip(names.values(), results, strict=True)
    )
    print_table(
        ["strings to a map", "seconds", "speed", "peak MB", "same subject among 10 nearest on the map"], rows
    )


def scaling() -> None:
    names = {"means": "map of mean vectors", "tfidf": "map of TF-IDF", "copies": "near_duplicates"}
    results = _run([(name, count) for name in names for count in (DOCUMENTS // 10, DOCUMENTS)])
    rows = (
        [name, *(f"{small[i]:.1f} → {large[i]:.1f} ({large[i] / max(small[i], 0.01):.1f}×)" for i in (0, 1))]
        for name, small, large in zip(names.values(), results[::2], results[1::2], strict=True)
    )
    print_table(["10,000 → 100,000 documents", "seconds", "peak MB"], rows)


def copies() -> None:
    """Reuters must have been downloaded."""
    rows = []
    for name in ("reuters", "glosses"):
        texts = frame_of(name).text.tolist()
        found = ec.near_duplicates(ec.Corpus.from_texts(texts))
        planted = (with_planted(texts, 1000, added) for added in (3, 10))
        shares = [recall(ec.near_duplicates(ec.Corpus.from_texts(own)), pairs) for own, pairs in planted]
        rows.append([name, f"{len(texts):,}", f"{len(found):,}", *(f"{share:.1%}" for share in shares)])
    print_table(
        ["corpus", "documents", "pairs as it is", "3 words at each end", "10 words at each end"], rows
    )


def scores() -> None:
    vectors = ec.train(ec.load_corpus("glosses"), "skipgram", seed=0, threads=2)
    print(ec.compare_document_vectors(ec.load_corpus("definitions"), ["counts", "tfidf", vectors]).round(3))


PARTS = {"map": maps, "scaling": scaling, "copies": copies, "scores": scores}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1:2] == ["case"]:
        _case(*sys.argv[2:])
    else:
        for part in sys.argv[1:] or PARTS:
            PARTS[part]()
