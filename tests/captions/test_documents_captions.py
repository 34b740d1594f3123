"""The Documents page claims a difference only where there is one."""

import numpy as np
import pytest
from scipy import stats

import embedcore as ec
from embedcore.documents.collection import Collection
from embedcore.documents.distinctive import Describer
from embedcore.documents.representations import embed_documents
from embedcore.documents.scoring import label_codes, score_labels
from embedui.views.documents import captions


@pytest.fixture(scope="module")
def collection():
    whole = Collection.of(ec.load_corpus("definitions"))
    return Collection.of(whole.subset(np.arange(0, len(whole), 10), "some"))


@pytest.fixture(scope="module")
def embedded(collection):
    return [embed_documents(collection, name) for name in ("counts", "tfidf")]


def about(collection, members):
    words = Describer(collection, np.arange(len(collection))).distinctive_words(members, 3)
    return captions.about_selection(len(members), len(collection), words.reset_index().to_dict("list")), words


@pytest.mark.parametrize("size", [1, 2, 5, 30, 400])
def test_a_random_selection_has_no_distinctive_word(collection, size):
    random = np.random.default_rng(size)
    said = [about(collection, random.permutation(len(collection))[:size])[0] for _ in range(20)]
    assert sum("No word sets" in own for own in said) >= 19


def test_a_subject_s_word_has_the_shares_that_are_stated(collection):
    has_label = (collection.values("subject") == "noun.time").to_numpy()
    said, words = about(collection, np.flatnonzero(has_label))
    has = np.array([words.index[0] in own for own in collection.flat.sentences()])
    assert f"“{words.index[0]}”: {100 * has[has_label].mean():.2g}% of" in said
    assert "no others" in about(collection, np.arange(len(collection)))[0]


def test_shuffled_labels_are_not_kept_together(collection, embedded):
    labels, random = label_codes(collection, None), np.random.default_rng(1)
    for _ in range(10):
        scores = score_labels(collection, embedded, random.permutation(labels))
        assert "do not keep" in captions.about_scores(scores, "ab", "subject")


def test_the_leader_is_named_and_a_tie_is_no_lead(collection, embedded):
    labels = label_codes(collection, None)
    scores = score_labels(collection, embedded, labels)
    assert stats.ttest_rel(*scores.shares[::-1], alternative="greater").pvalue < 0.01
    said = captions.about_scores(scores, "ab", "subject")
    assert f"With “b”, {scores.shares[1].mean():.1%}" in said and "significantly more" in said
    tied = score_labels(collection, embedded[1:] * 2, labels)
    assert "lead over “b” is not significant" in captions.about_scores(tied, "ab", "subject")
    assert "signif" not in captions.about_scores(
        score_labels(collection, embedded[1:], labels), "a", "subject"
    )
