"""The default classifier beside TF-IDF with LinearSVC: python -m benchmarks.classifier [compare] [suspects]

It needs NLTK's reuters, movie_reviews, sentence_polarity, subjectivity and qc under NLTK_DATA, and the two
sets of Chinese reviews, which are downloaded if they are absent.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import nltk.corpus
import numpy as np
import rjieba
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import embedcore as ec
from benchmarks.measuring import median_seconds, print_table
from embedcore.datasets import chinese_reviews, nltk_corpora
from embedcore.evaluation.intervals import accuracy_difference
from embedcore.tasks.splits import split_at_random

Part = tuple[list[str], list[str]]


def at_random(texts: list[str], labels: list[str]) -> tuple[Part, Part]:
    first, second, of_first, of_second = train_test_split(
        texts, labels, test_size=0.2, random_state=0, stratify=labels
    )
    return (first, of_first), (second, of_second)


def files_of(corpus: nltk.corpus.CorpusReader, prefix: str = "") -> Part:
    """Those with a single label."""
    files = [
        name for name in corpus.fileids() if name.startswith(prefix) and len(corpus.categories(name)) == 1
    ]
    return [corpus.raw(name) for name in files], [corpus.categories(name)[0] for name in files]


def questions(name: str) -> Part:
    labels, texts = zip(*nltk.corpus.qc.tuples(name), strict=True)
    return list(texts), [label.split(":")[0] for label in labels]


def subjectivity() -> Part:
    corpus = nltk.corpus.subjectivity
    rows = [
        (" ".join(words), label) for label in corpus.categories() for words in corpus.sents(categories=label)
    ]
    return [text for text, _ in rows], [label for _, label in rows]


DATA: dict[str, Callable[[], tuple[Part, Part]]] = {
    "Reuters, single-label": lambda: (
        files_of(nltk.corpus.reuters, "training"),
        files_of(nltk.corpus.reuters, "test"),
    ),
    "Film reviews": lambda: at_random(*files_of(nltk.corpus.movie_reviews)),
    "Film review sentences": lambda: at_random(*nltk_corpora.polarity_sentences()),
    "Chinese shop reviews, sentiment": lambda: at_random(*chinese_reviews.labelled("shop_reviews", "label")),
    # The weighting was fixed before any of these was tried.
    "TREC questions": lambda: (questions("train.txt"), questions("test.txt")),
    "Subjectivity": lambda: at_random(*subjectivity()),
    "Chinese takeaway reviews": lambda: at_random(*chinese_reviews.labelled("takeaway_reviews", "label")),
}


def without_copies(train: Part, test: Part) -> Part:
    """The training texts that are no copy of a test text. Both sides learn from these alone."""
    groups = split_at_random("texts", *train, test).examples.groups
    kept = np.flatnonzero(~np.isin(groups[: len(train[0])], groups[len(train[0]) :]))
    return [train[0][i] for i in kept], [train[1][i] for i in kept]


def ours(train: Part, test: Part) -> list[str]:
    return ec.classify(*train, test=test, progress=False).predict(test[0])


def fitted(train: Part, test: Part) -> list[str]:
    """As the peer does it: with no search for copies, and no test set of its own."""
    return ec.TextClassifier().fit(*train).predict(test[0])


def peer(train: Part, test: Part, is_chinese: bool, sublinear: bool = True) -> list[str]:
    words = {"tokenizer": rjieba.cut, "token_pattern": None} if is_chinese else {}
    return (
        make_pipeline(TfidfVectorizer(sublinear_tf=sublinear, **words), LinearSVC())
        .fit(*train)
        .predict(test[0])
    )


def compare() -> Iterator[list[str]]:
    for name, load in DATA.items():
        train, test = load()
        train = without_copies(train, test)
        sides = partial(ours, train, test), partial(peer, train, test, name.startswith("Chinese"))
        right, sublinear, linear = (
            np.array(run(), object) == test[1] for run in (*sides, partial(sides[1], False))
        )
        theirs = max(sublinear, linear, key=np.mean)
        gap, (our_time, their_time) = accuracy_difference(right, theirs), map(median_seconds, sides)
        yield [
            name,
            f"{len(test[0]):,}",
            f"{right.mean():.1%}",
            f"{theirs.mean():.1%}",
            f"{100 * gap.value:+.1f} ({100 * gap.low:+.1f} to {100 * gap.high:+.1f})",
            f"{our_time:.2f} s",
            f"{their_time:.2f} s",
            f"{their_time / our_time:.1f}×",
            f"{their_time / median_seconds(partial(fitted, train, test)):.1f}×",
        ]


def suspects() -> Iterator[list[str]]:
    texts, labels = files_of(nltk.corpus.reuters)
    for true, given in (("earn", "acq"), ("acq", "earn"), ("acq", "trade"), ("crude", "trade")):
        members = np.flatnonzero(np.array(labels) == true)
        changed = np.random.default_rng(0).permutation(members)[: round(0.06 * len(members))]
        noisy = np.array(labels)
        noisy[changed] = given
        top = ec.classify(texts, noisy, progress=False).suspects(progress=False).index[: len(changed)]
        yield [f"{true} → {given}", str(len(changed)), f"{np.isin(top, changed).mean():.0%}"]


def main() -> None:
    warnings.simplefilter("ignore")
    parts = sys.argv[1:] or ["compare", "suspects"]
    if "compare" in parts:
        headings = ["data", "test texts", "ours", "LinearSVC", "points (95% interval)"]
        print_table([*headings, "our time", "its time", "speed", "speed of fit"], compare())
    if "suspects" in parts:
        print_table(["Reuters, 6% relabelled", "stories", "share of as many top places"], suspects())


if __name__ == "__main__":
    main()
