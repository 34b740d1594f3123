"""A zero vector has no direction: it is never an answer, and covers nothing."""

import numpy as np
import pytest

import embedcore as ec
from embedcore.counts.retrieval import by_vectors, search
from embedcore.vectors.queries import NoAnswer, along_axis, odd_one_out, rank_analogy, rank_neighbours

ROWS = {"king": [4, 3], "queen": [4, -3], "man": [3, 4], "woman": [3, -4], "owl": [-1, 0], "pad": [0, 0]}
VECTORS = ec.Vectors(ROWS, list(ROWS.values()))


def test_it_is_never_an_answer():
    assert [word for word, _ in VECTORS.neighbours("owl", k=2)] == ["man", "woman"]
    assert "pad" not in dict(VECTORS.analogy("man", "king", "woman"))
    ranking = rank_neighbours(VECTORS, "owl")
    assert (ranking.rank("man"), ranking.candidates) == (1, 4)


def test_a_question_about_it_has_no_answer():
    assert VECTORS.analogy("pad", "king", "woman") == VECTORS.neighbours(["pad", "king"]) == []
    with pytest.raises(NoAnswer, match="'pad' is zero"):
        rank_analogy(VECTORS, "pad", "king", "woman")
    with pytest.raises(NoAnswer, match="'pad' is zero"):
        odd_one_out(VECTORS, ["king", "man", "pad"])
    with pytest.raises(NoAnswer, match="'pad' is zero"):
        along_axis(VECTORS, ["king", "pad"], ["man"], ["woman"])
    with pytest.raises(NoAnswer, match="not in the vocabulary: pad"):
        ec.weat(VECTORS, (["king", "pad"], ["queen", "owl"]), (["man"], ["woman"]))


def test_scores_are_those_of_the_vectors_without_it():
    pairs = [(a, b, i * j) for i, a in enumerate(ROWS) for j, b in enumerate(ROWS) if i < j]
    questions = {"all": [("man", "king", "pad", "queen"), ("king", "man", "queen", "pad"), tuple(ROWS)[:4]]}
    questions["opposite"] = [("king", "owl", "woman", "queen")]
    without = ec.Vectors(VECTORS.words[:-1], VECTORS.matrix[:-1])
    scores = ec.evaluate(VECTORS, pairs, questions)
    assert scores == ec.evaluate(without, pairs, questions)
    assert (scores["pairs"]["covered"], scores["analogies"]["covered"]) == (10, 2)


def test_it_is_no_pair_to_align_by():
    with pytest.raises(ec.InputError, match="share no word"):
        VECTORS.aligned_to(ec.Vectors(["pad", "cat"], [[1, 0], [0, 1]]))


def test_words_without_a_vector_still_count_in_a_search():
    documents = [["selfie", "emoji", "king"], ["king"], ["pad", "king"], ["selfie"]]
    assert by_vectors(documents, ["king"], VECTORS) == pytest.approx([3**-0.5, 1, 2**-0.5, 0])
    assert by_vectors(documents, ["selfie"], VECTORS) == pytest.approx([3**-0.5, 0, 0, 1])


def test_they_count_in_the_search_of_a_corpus_too():
    found = search(ec.Corpus.from_texts(["selfie emoji king", "king"]), VECTORS, "king", 2)
    assert found.by_meaning == [(1, pytest.approx(1)), (0, pytest.approx(3**-0.5))]


@pytest.mark.parametrize("method", ["ppmi", "svd"])
def test_a_shift_that_leaves_only_zeros_is_refused(animals, method):
    most = 2 ** float(ec.train(animals, "ppmi").matrix.max())
    with pytest.raises(ec.InputError, match=f"more than {most:.2f} times.*smaller shift"):
        ec.train(animals, method, shift=most + 0.01)
    assert np.any(ec.train(animals, method, shift=most - 0.01).norms)


@pytest.mark.parametrize("method", ["ppmi", "tfidf"])
def test_a_text_that_gives_only_zeros_is_refused(method):
    with pytest.raises(ec.InputError, match="would be zero"):
        ec.train(ec.Corpus.from_texts(["la la la"]), method)
