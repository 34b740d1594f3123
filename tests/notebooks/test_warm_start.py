import numpy as np
import pytest

import embedcore as ec
from embedcore.cli import main
from embedcore.evaluation.intrinsic import builtin_pairs, score_pairs
from embedcore.maps.animation import animate
from embedcore.methods.registry import make_plan

RENAMED = ["ship", "violin", "river", "doctor", "wine", "horse", "church", "poem", "metal", "bread"]


def wordsim(vectors):
    return score_pairs(vectors, builtin_pairs("wordsim353"))["score"]


@pytest.fixture(scope="module")
def trained(glosses):
    return ec.train(glosses, dim=50, epochs=3, seed=0)


@pytest.fixture(scope="module")
def sentences(glosses):
    """A few hundred, in which ten known words go by new names."""
    rng = np.random.default_rng(0)
    uses = [
        glosses.sentence_of(np.flatnonzero(glosses.tokens == glosses.vocabulary.index[w])) for w in RENAMED
    ]
    numbers = np.concatenate(
        [*(rng.choice(own, 20) for own in uses), rng.choice(glosses.sentence_count, 200)]
    )
    return ec.Corpus.from_sentences(
        [f"new_{w}" if w in RENAMED else w for w in glosses.sentence(i)] for i in numbers
    )


@pytest.mark.parametrize(
    ("method", "scale"), [("skipgram", None), ("cbow", None), ("skipgram", 40), ("cbow", 0.01)]
)
def test_new_words_are_learned_and_known_ones_kept(trained, sentences, method, scale):
    init = trained if scale is None else ec.Vectors(trained.words, trained.matrix * scale)
    before = init.matrix.copy()
    after = ec.train(sentences, method, init=init, seed=0)
    assert np.array_equal(init.matrix, before)
    assert set(after.words) == {*init.words, *sentences.vocabulary.words}
    assert wordsim(after) > wordsim(init) - 0.03
    among_old = ec.Vectors(init.words, after[init.words])
    near = [word in dict(among_old.neighbours(after[f"new_{word}"], 100)) for word in RENAMED]
    assert sum(near) >= 7
    absent = [word for word in init.words if word not in sentences.vocabulary.index]
    assert np.array_equal(after[absent], init[absent]) and not np.array_equal(after["the"], init["the"])
    lengths = np.linalg.norm(after[[f"new_{word}" for word in RENAMED]], axis=1)
    assert 0.5 < lengths.mean() / np.linalg.norm(init[RENAMED], axis=1).mean() < 2


@pytest.mark.parametrize(
    "settings", [{}, {"threads": 2}, {"positional": True}, {"loss": "softmax", "epochs": 20}]
)
def test_the_corpus_s_words_come_first_and_counts_are_summed_on_every_path(animals, settings, tmp_path):
    royalty = ec.load_corpus("royalty")
    init = ec.train(royalty, seed=0)
    after, again = (ec.train(animals, init=init, seed=0, **settings) for _ in range(2))
    assert np.array_equal(after.matrix, again.matrix)
    both = ec.Corpus.from_sentences([*royalty.sentences(), *animals.sentences()]).vocabulary
    assert after.words == list(dict.fromkeys([*animals.vocabulary.words, *init.words]))
    assert after.origin.counts.tolist() == [both.counts[both.index[word]] for word in after.words]
    frames = after.origin.snapshots.frames
    assert frames[0][after.index["king"]] == pytest.approx(init["king"], abs=0.01)
    assert frames[-1] == pytest.approx(after.matrix, abs=0.01)
    after.save(tmp_path / "run.safetensors")
    assert len(ec.train(royalty, init=ec.load_vectors(tmp_path / "run.safetensors"), epochs=1)) == len(after)


def test_runs_from_different_vectors_are_different_requests(animals):
    starts = [None, *(ec.train(animals, "svd", exponent=p) for p in (0, 1))]
    assert len({make_plan(animals, "skipgram", {"dim": 8}, init).key for init in starts}) == 3


@pytest.mark.parametrize(
    ("start", "given", "cause"),
    [
        ("count", {}, "must be dense"),
        ("svd", {"dim": 9}, "have 8 dimensions, so the option dim cannot be 9"),
        ("svd", {"method": "svd"}, "These methods can: skipgram, cbow"),
        ("svd", {"output": "sum"}, "Set the option output to v"),
    ],
)
def test_what_cannot_be_continued_is_refused(animals, start, given, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.train(animals, init=ec.train(animals, start, dim=8), **given)


def test_vectors_of_another_language_get_a_warning(animals):
    with pytest.warns(UserWarning, match="none of this corpus's words"):
        assert "猫" in ec.train(ec.load_corpus("chinese"), init=ec.train(animals, "svd"), epochs=2)


def test_the_flag_continues_from_a_file_and_never_replaces_it(animals, tmp_path, capsys):
    first, second = str(tmp_path / "first.vec"), str(tmp_path / "second.safetensors")
    ec.train(ec.load_corpus("royalty"), "svd").save(first)
    assert main(["train", "animals", "--init", first, "--seed", "3", "--out", second]) == 0
    expected = ec.train(animals, init=ec.load_vectors(first), seed=3)
    assert np.array_equal(ec.load_vectors(second).matrix, expected.matrix)
    assert main(["train", "animals", "--init", first, "--out", first]) == 2
    assert "input" in capsys.readouterr().err


@pytest.mark.parametrize("has_counts", [True, False])
def test_new_words_are_on_the_map_and_in_the_animation(trained, sentences, has_counts):
    init = trained if has_counts else ec.Vectors(sorted(trained.words), trained[sorted(trained.words)])
    after, new = ec.train(sentences, init=init, epochs=1), {f"new_{word}" for word in RENAMED}
    assert new <= set(ec.project(after, "pca").words) & set(animate(after, range(2000)).words)


def capitalised(vectors, *words):
    return ec.Vectors([word.title() if word in words else word for word in vectors.words], vectors.matrix)


def test_a_lower_cased_corpus_trains_the_earlier_words_that_have_capitals(animals, tmp_path):
    plain = capitalised(ec.train(animals, "svd"))
    ec.train(animals, init=capitalised(plain, "cat", "dog"), seed=0).save(tmp_path / "run.safetensors")
    after, expected = ec.load_vectors(tmp_path / "run.safetensors"), ec.train(animals, init=plain, seed=0)
    assert after.words == capitalised(expected, "cat", "dog").words
    assert np.array_equal(after.matrix, expected.matrix)
    assert np.array_equal(after["cat"], expected["cat"])
    assert np.array_equal(after.embed(["The Cat saw a dog."]), expected.embed(["The Cat saw a dog."]))


def test_a_corpus_with_capitals_keeps_both_spellings_and_starts_them_alike(animals):
    init = ec.train(animals, "svd")
    corpus = ec.Corpus.from_texts(["Cat and dog", "the cat and the dog"], lowercase=False)
    after = ec.train(corpus, init=init, epochs=1)
    assert set(after.words) - set(init.words) <= {"Cat", "and"} and "Cat" in after.index
    assert after.origin.snapshots.frames[0][after.index["Cat"]] == pytest.approx(init["cat"], abs=0.01)


def test_a_word_whose_earlier_vector_is_zero_is_learned_as_new(animals):
    init = ec.train(animals, "svd")
    others = [word for word in init.words if word != "cat"]
    zeroed = ec.Vectors([*others, "cat"], np.vstack([init[others], 0 * init["cat"]]))
    after, expected = (ec.train(animals, init=v, seed=0) for v in (zeroed, ec.Vectors(others, init[others])))
    assert after.words == expected.words and np.array_equal(after.matrix, expected.matrix)
