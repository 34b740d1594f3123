import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import embedcore as ec
from embedcore.counts import cooccurrence, retrieval, weighting
from embedcore.counts.count_table import END, START, CountOptions, CountTable, default_words
from embedcore.text.concordance import BLANK, WITHHELD, mask_token
from embedcore.text.vocabulary import Vocabulary

ORACLE = json.loads((Path(__file__).parents[1] / "oracles" / "count_weightings.json").read_text())
TEXTS = st.lists(st.lists(st.sampled_from("abcde"), max_size=9), max_size=6).map(
    lambda rest: [["a", "b"], *rest]
)


@given(TEXTS, st.integers(1, 4), st.sampled_from(["flat", "linear", "harmonic"]))
def test_counts_equal_a_plain_loop_across_blocks(sentences, window, kind):
    corpus = ec.Corpus.from_sentences(sentences)
    index = corpus.vocabulary.index
    expected = np.zeros((len(index), len(index)))
    for sentence in sentences:
        for i, word in enumerate(sentence):
            for j, context in enumerate(sentence):
                if 0 < (d := abs(i - j)) <= window:
                    weight = {"flat": 1, "linear": 1 - (d - 1) / window, "harmonic": 1 / d}[kind]
                    expected[index[word], index[context]] += weight
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cooccurrence, "BLOCK", 5)
        counted = ec.train(corpus, "count", window=window, weighting=kind)
    np.testing.assert_allclose(counted.matrix.toarray(), expected, rtol=1e-5)
    table = CountTable.of(corpus, CountOptions(window, kind))
    np.testing.assert_allclose(table.counted_at(np.arange(corpus.token_count)).toarray(), expected, rtol=1e-5)


def test_ppmi_matches_the_textbook():
    case = ORACLE["ppmi"]
    result = weighting.ppmi(sparse.csr_array(np.array(case["counts"], float))).toarray()
    np.testing.assert_allclose(result, case["published"], atol=case["atol"])
    assert result[3, 1] == pytest.approx(
        case["published_information_data"], abs=case["atol_information_data"]
    )


def test_a_shift_lowers_every_pmi_by_log_k():
    counts = sparse.csr_array(np.array(ORACLE["ppmi"]["counts"], float))
    np.testing.assert_allclose(weighting.pmi(counts, shift=4).data, weighting.pmi(counts).data - 2, atol=1e-5)


def test_cosine_noise_and_idf_match_the_textbook():
    case, words = ORACLE["cosine"], ["cherry", "digital", "information"]
    vectors = ec.Vectors(words, [case[word] for word in words])
    for pair, published in case["published"].items():
        assert vectors.similarity(*pair.split("_")) == pytest.approx(published, abs=case["atol"])
    case = ORACLE["noise"]
    noise = Vocabulary(["a", "b"], np.array(case["p"]) * 100).noise_distribution(case["alpha"])
    np.testing.assert_allclose(noise, case["published"], atol=case["atol"])
    case = ORACLE["idf"]
    frequencies, published = np.array(list(case["df_and_published_idf"].values())).T
    np.testing.assert_allclose(weighting.idf(frequencies, case["N"]), published, atol=case["atol"])


def test_tfidf_matches_the_textbook():
    case = ORACLE["tfidf_cosine"]
    scores = retrieval.by_tfidf(case["docs"], case["query"])
    np.testing.assert_allclose(scores[:2], case["published_doc1_doc2"], atol=case["atol"])
    vectors = ec.train(ec.Corpus.from_sentences(case["docs"]), "tfidf")
    np.testing.assert_allclose(
        vectors.vector("sweet"), np.log10(4 / 3) * np.array([1 + np.log10(2), 1, 1, 0]), rtol=1e-6
    )


def test_only_dense_vectors_find_a_word_that_is_merely_alike():
    vectors = ec.Vectors(["hotel", "motel", "cat"], [[1, 0.1], [1, 0], [0, 1]])
    documents = [["a", "cat"], ["a", "motel"], []]
    assert not retrieval.by_counts(documents, ["hotel"]).any()
    assert not retrieval.by_tfidf(documents, ["hotel"]).any()
    assert retrieval.by_vectors(documents, ["hotel"], vectors).argmax() == 1


def test_svd_at_full_rank_keeps_ppmis_geometry_and_pads_with_zeros(animals):
    ppmi, svd = ec.train(animals, "ppmi"), ec.train(animals, "svd", dim=100, exponent=1)
    assert svd.dim == 100
    np.testing.assert_allclose(svd.matrix @ svd.matrix.T, (ppmi.matrix @ ppmi.matrix.T).toarray(), atol=1e-3)


def test_one_hot_words_all_tie(animals):
    vectors = ec.train(animals, "onehot")
    assert vectors.is_sparse and vectors.is_orthogonal
    assert vectors.similarity("cat", "dog") == 0
    assert vectors.neighbours("cat") == vectors.analogy("cat", "dog", "cow") == []


def test_markers_and_a_chosen_basis():
    corpus = ec.Corpus.from_sentences([["a", "b"], ["b"]])
    table = CountTable.of(corpus, CountOptions(1, basis=(END, "a"), markers=True))
    assert list(table.corpus.sentences()) == [[START, "a", "b", END], [START, "b", END]]
    assert table.raw.vector("b").tolist() == [2, 1]
    with pytest.raises(ec.InputError, match="zebra"):
        CountTable.of(corpus, CountOptions(basis=("zebra",)))


def test_a_cells_arithmetic_gives_its_pmi(animals):
    table = CountTable.of(animals, CountOptions())
    row, column = table.raw.row("cat"), table.raw.row("chases")
    joint, word, context = table.pmi_parts(row, column, 0.75)
    assert table.weighted("pmi", 0.75).matrix[row, column] == pytest.approx(np.log2(joint / word / context))


def test_glosses_is_counted_and_compressed_without_a_dense_square(glosses):
    tracemalloc.start()
    try:
        vectors = ec.train(glosses, "svd", dim=100)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < len(vectors) ** 2  # even one byte a cell would be more
    assert ec.evaluate(vectors)["wordsim353"]["score"] >= 0.65


def test_the_rows_that_open_are_known_examples_or_else_ordinary_words(animals):
    vectors = ec.train(animals, "count")
    assert default_words(vectors, ["Cat", "zebra", "cat", "dog"]) == ["cat", "dog"]
    assert default_words(vectors, vectors.words) == vectors.words[:6]
    fallback = default_words(vectors, ["zebra"])
    assert len(fallback) == 6 and set(fallback) <= set(vectors.words[1:])


@pytest.mark.parametrize(
    ("token", "secret", "expected"),
    [
        ("Coffee", "coffee", BLANK),
        ("coffeepot", "coffee", WITHHELD),
        ("ship", "ships", WITHHELD),
        ("小猫", "猫", WITHHELD),
        ("of", "coffee", "of"),
    ],
)
def test_no_word_gives_a_secret_away(token, secret, expected):
    assert mask_token(token, secret) == expected


def test_whole_lines_are_cut_at_spaces_and_not_at_full_stops(tmp_path):
    (path := tmp_path / "reviews.txt").write_bytes(b"It's so-so. Why?<br />No - never.\r\n\r\nFine.\r\n")
    assert list(ec.load_corpus(path, split="rows").sentences()) == [
        ["its", "soso", "whybr", "no", "<EMPTY>", "never"],
        ["fine"],
    ]
