"""Real inputs to sweep the captions over. Each is built once."""

from functools import cache

import pytest

import embedcore as ec
from embedcore.datasets.catalogue import LESSONS
from embedcore.tasks.builtin import REVIEWS


@pytest.fixture(scope="session")
def corpora(glosses):
    """The lessons, English and Chinese reviews, and a part of the glosses, by name."""
    return {
        **{name: ec.load_corpus(name) for name in LESSONS},
        **{f"reviews_{language}": ec.load_corpus(REVIEWS, column=language) for language in ("en", "zh")},
        "glosses": glosses.subset(150_000),
    }


@pytest.fixture(scope="session")
def run(corpora):
    """run("reviews_zh", "cbow", seed=1) gives those vectors."""

    @cache
    def run(corpus, method, **settings):
        return ec.train(corpora[corpus], method, **{"threads": 1, "device": "cpu"} | settings)

    return run
