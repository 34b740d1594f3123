import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

import embedcore as ec
from embedcore.bias.debiasing import load_pairs
from embedcore.record.paragraph import about_imported
from tests.subword_runs import run_with_ngrams

PAIRS = [(f"a{i}", f"b{i}") for i in range(6)]


def principal(vectors, pairs):
    both = [normalize(vectors[list(pair)]) for pair in pairs]
    return PCA(1).fit(np.vstack([pair - pair.mean(0) for pair in both])).components_[0]


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array])
def test_it_neutralises_keeps_and_equalises_as_the_paper_does(leaning, kind):
    before = ec.Vectors(leaning.words, kind(leaning.matrix))
    after, g, unit = (
        ec.debias(before, PAIRS, ["x0", "absent"], [("y0", "x1")]),
        principal(leaning, PAIRS),
        normalize(leaning.matrix),
    )
    expected = normalize(unit - np.outer(unit @ g, g))
    expected[0], mean = unit[0], unit[[1, 6]].mean(0)
    shared = mean - (mean @ g) * g
    for row in (1, 6):
        expected[row] = shared + np.sqrt(1 - shared @ shared) * np.sign((unit[row] - mean) @ g) * g
    np.testing.assert_allclose(after.matrix, expected, atol=1e-9)
    assert after.similarity("w5", "x1") == pytest.approx(after.similarity("w5", "y0"))
    assert after.origin.metadata["debiasing"][:3] == ["kept", "equalised", "neutralised"]
    np.testing.assert_array_equal(before[before.words], leaning.matrix)
    assert ec.direct_bias(before, PAIRS, ["w1", "w2", "absent"]) == pytest.approx(
        np.abs(unit[25:27] @ g).mean()
    )


def test_debiased_vectors_keep_their_record_in_a_file(real, tmp_path):
    with pytest.warns(UserWarning, match="pairs were skipped"):
        ec.debias(real, "gender").save(tmp_path / "d.safetensors")
    loaded = ec.load_vectors(tmp_path / "d.safetensors")
    paragraph = about_imported(loaded, "mine")
    assert "“svd”" in paragraph and "Bolukbasi" in paragraph and "woman:man" in paragraph
    assert ec.evaluate(loaded).keys() == ec.evaluate(real).keys()


def test_an_unseen_word_is_built_neutral():
    before = run_with_ngrams()
    pairs = [tuple(before.words[:2])]
    after = ec.debias(before, pairs)
    assert "walkin" not in after and after["walkin"] @ principal(before, pairs) == pytest.approx(0, abs=1e-5)


def test_pairs_that_cannot_be_used_are_named(leaning):
    with pytest.warns(UserWarning, match="a0:elf"), pytest.warns(UserWarning, match="only one other.*a0:b1"):
        ec.debias(leaning, [*PAIRS, ("a0", "elf")], equalise=[("a0", "b0"), ("b0", "A0"), ("a0", "b1")])
    for pairs, said in (
        ([("a0", "a0")], "two different words"),
        (["a0", "b0"], "two words"),
        ("sex", "Unknown"),
    ):
        with pytest.raises(ec.InputError, match=said):
            ec.debias(leaning, pairs)
    wide = ec.Vectors(map(str, range(5000)), sparse.eye_array(5000) + sparse.eye_array(5000, k=1))
    with pytest.raises(ec.InputError, match="Use dense"):
        ec.debias(wide, [("0", "1")])


def test_zero_vectors_and_words_along_the_direction_give_no_noise():
    vectors = ec.Vectors(["she", "he", "pad", "along"], [[1, 1], [-1, 1], [0, 0], [3, 0]])
    np.testing.assert_allclose(
        ec.debias(vectors, {"she": "he"}).matrix, [[0, 1], [0, 1], [0, 0], [0, 0]], atol=1e-9
    )


@pytest.mark.parametrize(
    "text", ["她:他\r\nwoman : man", "\ufeff她,他\nwoman\tman\n\n", "她 他\nwoman man", "她：他，woman:man"]
)
def test_a_file_of_pairs_in_any_usual_layout(tmp_path, text):
    (path := tmp_path / "pairs.txt").write_bytes(text.encode())
    assert load_pairs(path) == [("她", "他"), ("woman", "man")]


@pytest.mark.parametrize("rank_by", ["pair", "direction"])
def test_what_remains_is_k_means_on_the_most_biased_words(real, rank_by):
    pairs = [("woman", "man"), ("she", "he")]
    after = ec.debias(real, pairs, keep=["girl", "her"])
    found = ec.remaining_bias(real, after, pairs, words=100, rank_by=rank_by)
    axis = (
        principal(real, pairs)
        if rank_by == "direction"
        else np.subtract(*normalize(real[list(found.pairs[0])]))
    )
    words = [word for word in real.words if word not in ("woman", "man", "she", "he", "girl", "her")]
    order = np.argsort(normalize(real[words]) @ axis)
    assert set(found.words) == {words[i] for i in (*order[:100], *order[-100:])}
    clusters = KMeans(2, n_init=10, random_state=0).fit_predict(after[found.words])
    right = np.mean(clusters == np.repeat([0, 1], 100))
    assert found.after.accuracy == pytest.approx(max(right, 1 - right))
    assert ("still be recovered" in found.summary) == (found.after.accuracy > 0.57)
    assert np.abs(found.table.after).max() < 1e-5 < np.abs(found.table.before).max()


def test_nothing_remains_in_noise_and_still_nothing_is_called_unbiased(leaning):
    leaning = ec.Vectors(leaning.words, np.random.default_rng(1).normal(size=(len(leaning), 12)))
    found = ec.remaining_bias(leaning, after := ec.debias(leaning, PAIRS[:1]), PAIRS[:1])
    assert len(found.words) == 2 * (422 // 4) and found.before.accuracy > 0.95 and found.after.accuracy < 0.6
    assert "no longer finds" in found.summary and "seldom" not in found.about_baseline
    assert "unbiased" not in found.methods
    spared = ec.debias(leaning, PAIRS[:1], equalise=PAIRS[:1])
    with pytest.raises(ec.InputError, match="not been debiased yet"):
        ec.remaining_bias(spared, after, PAIRS[:1])
