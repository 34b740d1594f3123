import pytest

import embedcore as ec


@pytest.fixture(scope="session")
def definitions(private_cache):
    """Every sixth of the built-in example, as a DataFrame."""
    corpus = ec.load_corpus("definitions")
    return corpus.table.assign(text=list(map(" ".join, corpus.sentences())))[::6].reset_index(drop=True)


@pytest.fixture(scope="session")
def corpus(definitions):
    return ec.Corpus.from_frame(definitions)


@pytest.fixture(scope="session")
def vectors(corpus):
    return ec.train(corpus, "svd", dim=20, min_count=2)
