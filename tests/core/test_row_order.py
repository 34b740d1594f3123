"""The order of the rows is taken for frequency only where it is."""

import numpy as np
import pytest

import embedcore as ec
from embedcore.evaluation import intrinsic
from embedcore.evaluation.alignment import displacement
from embedcore.evaluation.comparison import shared_words
from embedcore.vectors import row_order, spellings
from embedcore.vectors.origin import Origin

SIZE = 6000


@pytest.fixture(scope="module")
def run(glosses):
    vocabulary, matrix = glosses.vocabulary, np.random.default_rng(0).normal(size=(SIZE, 16))
    return ec.Vectors(vocabulary.words[:SIZE], matrix, Origin(counts=vocabulary.counts[:SIZE]))


def as_file(run, arrange=list):
    words = arrange(run.words)
    return ec.Vectors(words, run[words])


def shuffled(words):
    return np.random.default_rng(0).permutation(words).tolist()


def test_only_counts_vouch_for_frequency_and_only_a_sorted_file_is_alphabetical(run):
    sets = [run, as_file(run), as_file(run, shuffled), as_file(run, sorted)]
    assert list(map(row_order.is_by_frequency, sets)) == [True, False, False, False]
    assert list(map(row_order.is_alphabetical, sets)) == [False, False, False, True]


def test_a_map_or_a_comparison_of_an_alphabetical_file_spans_the_alphabet(run):
    alphabetical = as_file(run, sorted)
    for words in (ec.project(alphabetical, "pca", limit=500).words, shared_words([alphabetical] * 2, 500)):
        assert len(set(words)) == 500 and {word[0] for word in words} >= set("abmstw")
    assert ec.project(as_file(run), "pca", limit=500).words == run.words[:500]
    assert shared_words([alphabetical, run], 500) == run.words[:500]


@pytest.mark.parametrize("has_counts", [False, True])
def test_aligning_an_alphabetical_file_finds_the_words_that_moved(run, has_counts):
    moved = {"water", "woman", "young"}
    alphabetical = as_file(run, sorted)
    alphabetical.matrix[[alphabetical.index[word] for word in moved]] *= -1
    found = displacement(alphabetical, run if has_counts else as_file(run, sorted))
    listed = [alphabetical.words[row] for row in found.rows[found.most_moved(500), 0]]
    assert set(listed[:3]) == moved and len(listed) == 500
    assert (set(listed) == set(run.words[:500])) == has_counts == found.is_by_frequency


def test_analogies_leave_out_the_last_rows_only_if_they_are_the_rarest(run, monkeypatch):
    monkeypatch.setattr(intrinsic, "ANALOGY_CANDIDATES", 3000)
    sets = [run, as_file(run), as_file(run, shuffled), as_file(run, sorted)]
    assert list(map(intrinsic.analogy_candidates, sets)) == [3000, 3000, SIZE, SIZE]
    question = {"all": [("man", "woman", "young", "water")]}
    assert [intrinsic.answer_analogies(vectors, question).score()["covered"] for vectors in sets] == [1] * 4


def test_the_plainest_spelling_stands_for_a_word_of_an_alphabetical_file(run):
    words = sorted([*run.words, "WATER", "Water"])
    vectors = ec.Vectors(words, np.ones((len(words), 1)))
    assert [words[row] for row in spellings.rows_in_any_case(vectors, "WATER")] == ["water", "Water", "WATER"]


def test_close_spellings_come_from_the_end_of_the_alphabet_too(run):
    with pytest.raises(ec.InputError, match="Close spellings: water"):
        as_file(run, sorted)["watter"]


def test_an_alphabetical_chinese_file_is_chinese_though_latin_words_lead(run):
    words = sorted([*run.words[:300], *(chr(0x4E00 + i) for i in range(3000))])
    assert row_order.is_chinese(ec.Vectors(words, np.ones((len(words), 1))))
