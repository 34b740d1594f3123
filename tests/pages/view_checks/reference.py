"""The values that views are checked against, from the public library or from plain NumPy."""

from collections import Counter
from functools import cache
from unittest import mock

import numpy as np
from sklearn.preprocessing import normalize

import embedcore as ec
from embedcore.tasks.builtin import load_task
from embedui.session.vectors_ref import VectorsRef
from tests.pages.view_checks.registry import rounds_to

corpus, task = cache(ec.load_corpus), cache(load_task)
_app_runs = {}


@cache
def trained(name, method, **settings):
    return ec.train(corpus(name), method, **settings)


def run(shown, name="glosses:skipgram"):
    """The library trains a small run again. A run on `glosses` is slow, so it is taken from the app."""
    text, method, *settings = name.split(":")
    if text != "glosses":
        return trained(text, method, **dict(setting.split("=") for setting in settings))
    if name not in _app_runs:
        build = VectorsRef.vectors

        def record(ref, *args, **kwargs):
            _app_runs[ref.id] = build(ref, *args, **kwargs)
            return _app_runs[ref.id]

        with mock.patch.object(VectorsRef, "vectors", record):
            shown.visitor.other_tab().open("files", view="vectors", vectors=name)
    assert (_app_runs[name].origin.source, _app_runs[name].origin.method) == (text, method)
    return _app_runs[name]


def unit(vectors, words):
    return normalize(np.array([vectors[word] for word in words], float))


def cosines(vectors, word, others):
    return unit(vectors, others) @ unit(vectors, [word])[0]


def all_cosines(vectors, direction):
    return normalize(vectors.matrix.astype(float)) @ (direction / np.linalg.norm(direction))


def assert_best(shown, table, vectors, scores, without=(), digits=3):
    """The table lists the best words by `scores`, with their scores. Ties may come in any order."""
    words, listed = shown.column(table, 0), shown.numbers(table, -1)
    others = np.delete(scores, [vectors.index[word] for word in without if word in vectors.index])
    assert listed == rounds_to(np.sort(others)[::-1][: len(words)], digits)
    assert listed == rounds_to([scores[vectors.index[word]] for word in words], digits)


def assert_neighbours(shown, table, vectors, word):
    assert_best(shown, table, vectors, all_cosines(vectors, vectors[word]), [word])


@cache
def _sentences(name):
    return list(corpus(name).sentences())


@cache
def word_counts(name):
    return Counter(word for words in _sentences(name) for word in words)


def sentences_with(name, word):
    return [words for words in _sentences(name) if word in words]


def contexts(name, word, window=2, harmonic=False):
    """How often each word stands in the window of `word`."""
    counts = Counter()
    for words in sentences_with(name, word):
        for i in (i for i, centre in enumerate(words) if centre == word):
            for j in range(max(i - window, 0), min(i + window + 1, len(words))):
                if i != j:
                    counts[words[j]] += 1 / abs(i - j) if harmonic else 1
    return counts


def count_matrix(name, window=2, harmonic=False):
    """For a small corpus, in the order of its vocabulary."""
    words = corpus(name).vocabulary.words
    rows = (contexts(name, word, window, harmonic) for word in words)
    return np.array([[row[other] for other in words] for row in rows], float)
