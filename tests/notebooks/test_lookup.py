import numpy as np
import pytest
import torch
from scipy import sparse

import embedcore as ec

WORDS = ["king", "queen", "man", "woman", "1990", "prince"]
MATRIX = np.random.default_rng(0).normal(size=(6, 4)).astype(np.float32)


@pytest.fixture(params=[np.array, sparse.csr_array])
def vectors(request):
    return ec.Vectors(WORDS, request.param(MATRIX))


def test_a_word_or_a_list_gives_a_copy_of_its_rows(vectors):
    assert np.array_equal(vectors["King"], MATRIX[0])
    assert np.array_equal(vectors[["man", "king", "man"]], MATRIX[[2, 0, 2]])
    assert np.array_equal(vectors[np.array(["man"])], MATRIX[[2]]) and vectors[[]].shape == (0, 4)
    vectors["king"][:] = vectors[["king"]][:] = vectors.to_frame().iloc[0] = 0
    assert np.array_equal(vectors["king"], MATRIX[0]) and list(vectors) == WORDS


@pytest.mark.parametrize("key", ["quen", ["king", "quen"]])
def test_an_unknown_word_gets_close_spellings(vectors, key):
    for ask in (
        vectors.__getitem__,
        vectors.neighbours,
        lambda words: vectors.neighbours("man", minus=words),
    ):
        with pytest.raises(ec.InputError, match=r"'quen' is not in the vocabulary.*queen"):
            ask(key)


def test_a_number_is_no_word(vectors):
    with pytest.raises(ec.InputError, match="by a word or a list of words, not by 1990"):
        vectors[1990]


@pytest.mark.parametrize(
    ("word", "minus"),
    [
        (["king", "woman"], ["man"]),
        ("king", "man"),
        (["1990"], ()),
        ([], ["man"]),
        (MATRIX[0], ()),
        (["queen", MATRIX[0]], [MATRIX[2]]),
    ],
)
def test_queries_agree_with_gensim(vectors, word, minus):
    peer = pytest.importorskip("gensim.models").KeyedVectors(4)
    peer.add_vectors(WORDS, MATRIX)
    expected = peer.most_similar(word, minus or None, topn=3)
    assert vectors.neighbours(word, 3, minus) == [(w, pytest.approx(c, abs=1e-6)) for w, c in expected]


def test_a_vector_may_be_a_list_or_a_tensor_and_may_cancel(vectors):
    expected = vectors.neighbours(MATRIX[0])
    assert vectors.neighbours(MATRIX[0].tolist()) == vectors.neighbours(torch.tensor(MATRIX[0])) == expected
    assert vectors.neighbours("king", minus="king") == vectors.neighbours(np.zeros(4)) == []
    with pytest.raises(ec.InputError, match="at least one"):
        vectors.neighbours([])


def test_a_frame_and_a_layer_hold_the_rows(vectors):
    frame, layer = vectors.to_frame(), vectors.to_torch()
    assert frame.index.tolist() == WORDS and np.array_equal(frame, MATRIX)
    assert np.array_equal(layer(torch.tensor(vectors.index["man"])).detach(), MATRIX[2])
    assert layer.weight.requires_grad and not vectors.to_torch(freeze=True).weight.requires_grad
    layer.weight.data.zero_()
    assert vectors["man"].any()


def test_a_frame_of_counts_names_its_columns(animals):
    counts = ec.train(animals, "count")
    assert counts.to_frame().loc["cat", "the"] == counts["cat"][counts.index["the"]] > 0
