"""The readers on NLTK's real data, where it is installed."""

import pytest

from embedcore import load_corpus
from embedcore.datasets import nltk_corpora
from embedcore.datasets.catalogue import CATALOGUE
from embedcore.datasets.downloads import is_present


@pytest.fixture
def need(monkeypatch, tmp_path):
    monkeypatch.setenv("EMBEDCORE_CACHE", str(tmp_path))

    def skip_unless_present(name):
        if not is_present(name):
            pytest.skip(f"NLTK's {name} is not installed; set NLTK_DATA to a folder that has it")

    return skip_unless_present


@pytest.mark.parametrize(
    ("name", "millions", "markup"),
    [
        ("brown", 1.0, "nns"),
        ("reuters", 1.4, "lt"),
        ("gutenberg", 2.2, "_"),
        ("movie_reviews", 1.3, "\ufffd"),
    ],
)
def test_corpora(name, millions, markup, need):
    need(name)
    corpus = load_corpus(name)
    common = corpus.vocabulary.at_least(20).index
    assert round(corpus.token_count / 1e6, 1) == millions
    assert 15 < corpus.token_count / corpus.sentence_count < 30
    assert set(CATALOGUE[name].examples) <= set(common)
    assert not any(markup in (word, *word) for word in common)


def test_books(need):
    need("gutenberg")
    books = nltk_corpora.gutenberg_books()
    assert len(books) == 18
    assert "Call me Ishmael." in books["melville-moby_dick.txt"]


def test_polarity(need):
    need("sentence_polarity")
    texts, labels = nltk_corpora.polarity_sentences()
    assert (len(texts), labels.count("positive"), labels.count("negative")) == (10_662, 5331, 5331)


def test_europarl(need):
    need("comtrans")
    english, german = nltk_corpora.europarl_pairs()
    assert len(english) == len(german) == 33_334
    assert "Parliament" in english[1] and "Europäischen" in german[1]


@pytest.mark.parametrize(("name", "count", "first"), [("state_union", 65, "1945"), ("inaugural", 59, "1789")])
def test_addresses(name, count, first, need):
    need(name)
    corpus = load_corpus(name)
    assert len(corpus.documents) >= count and corpus.documents.year[0] == first
    assert set(CATALOGUE[name].examples) <= set(corpus.vocabulary.at_least(20).index)
    assert all(word.isascii() for word in corpus.vocabulary.words)
