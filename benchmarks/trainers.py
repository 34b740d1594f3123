"""One trainer in a process of its own, from a text file to saved vectors. Prints its training time."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

NEGATIVES, SUBSAMPLE, X_MAX = 5, 1e-3, 10


class Case(NamedTuple):
    model: str  # a method, with "-hs" after it for hierarchical softmax
    dim: int
    threads: int
    epochs: int
    min_count: int = 5
    seed: int = 0
    rate: float = 0.06  # the peer's; embedcore takes its default

    @property
    def method(self) -> str:
        return self.model.removesuffix("-hs")

    @property
    def is_hierarchical(self) -> bool:
        return self.model.endswith("-hs")

    @property
    def window(self) -> int:
        return 10 if self.model == "glove" else 5


def _answer(out: Path, vector_of: Callable[[str], Any]) -> None:
    """Vectors for the words that are asked for beside `out`, which the text may not hold."""
    words = out.with_name("asked.txt").read_text("utf-8").split()
    lines = (" ".join([word, *map(str, vector_of(word))]) + "\n" for word in words)
    out.with_name("answered.txt").write_text("".join(lines), "utf-8")


def embedcore(text: Path, out: Path, case: Case) -> float:
    import embedcore as ec

    settings: dict[str, Any] = {name: getattr(case, name) for name in (*Case._fields[1:-1], "window")}
    settings |= {"negatives": NEGATIVES, "subsample": SUBSAMPLE, "x_max": X_MAX, "device": "cpu"}
    loss = "hierarchical" if case.is_hierarchical else "negative"
    vectors = ec.train(ec.load_corpus(text), case.method, loss=loss, **settings)
    vectors.save(out)
    if case.method == "fasttext":
        _answer(out, lambda word: vectors[word] if vectors.has_vector(word) else [0] * case.dim)
    return vectors.origin.seconds or 0


def gensim(text: Path, out: Path, case: Case) -> float:
    from gensim.models import FastText, Word2Vec

    model = (FastText if case.method == "fasttext" else Word2Vec)(
        vector_size=case.dim,
        window=case.window,
        negative=0 if case.is_hierarchical else NEGATIVES,
        hs=case.is_hierarchical,
        min_count=case.min_count,
        sample=SUBSAMPLE,
        alpha=case.rate,
        sg=case.method != "cbow",
        workers=case.threads,
        seed=case.seed,
    )
    model.build_vocab(corpus_file=str(text))
    started = time.perf_counter()
    model.train(corpus_file=str(text), total_words=model.corpus_total_words, epochs=case.epochs)
    seconds = time.perf_counter() - started
    model.wv.save_word2vec_format(out)
    if case.method == "fasttext":
        _answer(out, model.wv.get_vector)
    return seconds


def _flags(**values: object) -> list[str]:
    return [part for name, value in values.items() for part in (f"-{name.replace('_', '-')}", str(value))]


def fasttext(text: Path, out: Path, case: Case) -> float:
    command = ["fasttext", "cbow" if case.method == "cbow" else "skipgram"]
    command += _flags(input=text, output=out.with_suffix(""), dim=case.dim, thread=case.threads)
    command += _flags(epoch=case.epochs, seed=case.seed, minCount=case.min_count, lr=case.rate)
    command += _flags(ws=case.window, neg=NEGATIVES, t=SUBSAMPLE, loss="hs" if case.is_hierarchical else "ns")
    command += [] if case.method == "fasttext" else _flags(maxn=0, bucket=0)
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    if case.method == "fasttext":
        with out.with_name("asked.txt").open() as asked, out.with_name("answered.txt").open("w") as answered:
            query = ["fasttext", "print-word-vectors", str(out.with_suffix(".bin"))]
            subprocess.run(query, stdin=asked, stdout=answered, check=True)
    with text.open("rb") as lines:
        words = sum(len(line.split()) + 1 for line in lines)  # it counts the end of a line as one
    return words * case.epochs / case.threads / float(re.findall(r"words/sec/thread:\s*(\d+)", printed)[-1])


def stanford(text: Path, out: Path, case: Case) -> float:
    """The four programs of stanfordnlp/GloVe, which must be on the PATH."""
    vocabulary, counts, shuffled = (out.with_name(name) for name in ("vocabulary", "counts", "shuffled"))
    for command, source, result in (
        (["vocab_count", *_flags(min_count=case.min_count)], text, vocabulary),
        (["cooccur", *_flags(vocab_file=vocabulary, window_size=case.window)], text, counts),
        (["shuffle", *_flags(seed=case.seed + 1)], counts, shuffled),
    ):
        with source.open("rb") as given, result.open("wb") as made:
            subprocess.run(command, stdin=given, stdout=made, cwd=out.parent, check=True)
    command = ["glove", *_flags(input_file=shuffled, vocab_file=vocabulary, save_file=out.with_suffix(""))]
    command += _flags(vector_size=case.dim, threads=case.threads, iter=case.epochs, x_max=X_MAX)
    command += _flags(eta=case.rate, seed=case.seed + 1, binary=0, verbose=2)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        times = [time.perf_counter() for line in process.stderr if "alpha:" in line or "iter:" in line]
    out.with_suffix(".txt").replace(out)
    return times[case.epochs] - times[0]


TRAINERS = {train.__name__: train for train in (embedcore, gensim, fasttext, stanford)}

if __name__ == "__main__":
    print(TRAINERS[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]), Case(*json.loads(sys.argv[4]))))
