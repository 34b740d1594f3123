import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import embedcore as ec
from embedcore.datasets import wordnet, wordnet_senses
from embedcore.evaluation import intervals
from embedcore.evaluation import intrinsic as evaluation
from embedcore.experiments import count_or_predict, probes
from embedcore.io.source import collected_warnings
from embedcore.resources.storage import PACKAGED_DATA
from embedcore.tasks.builtin import load_pairs


@pytest.fixture(scope="module")
def trained(glosses):
    settings = {"dim": 32, "epochs": 4, "min_count": 40, "subsample": 1e-3, "lr": 0.06}
    return ec.train(glosses, "skipgram", threads=1, device="cpu", **settings)


@pytest.fixture(scope="module")
def few_words():
    words = ["cat", "dog", "car", "water", "king", "queen", "man", "woman"]
    return ec.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 4)))


def test_scores_equal_gensims(trained):
    theirs = pytest.importorskip("gensim.models").KeyedVectors(trained.dim)
    theirs.add_vectors(trained.words, trained.matrix)
    ours, folder = ec.evaluate(trained), PACKAGED_DATA / "benchmarks"
    for name in evaluation.SIMILARITY_SETS:
        _, spearman, missing = theirs.evaluate_word_pairs(str(folder / f"{name}.tsv"))
        assert ours[name]["score"] == pytest.approx(spearman.statistic, abs=1e-5)
        assert 100 * (1 - ours[name]["covered"] / ours[name]["total"]) == pytest.approx(missing)
        assert ours[name]["interval"][0] < ours[name]["score"] < ours[name]["interval"][1]
    accuracy, sections = theirs.evaluate_word_analogies(str(folder / "google_analogies.txt"))
    assert ours["google_analogies"]["score"] == pytest.approx(accuracy)
    assert ours["google_analogies"]["total"] == 19_544
    answers = evaluation.answer_analogies(trained, evaluation.builtin_analogies())
    for section in sections[:-1]:
        score, right = answers.score(section["section"]), len(section["correct"])
        assert score["covered"] == right + len(section["incorrect"])
        assert round((score["score"] or 0) * score["covered"]) == right
    answers = evaluation.answer_analogies(trained, evaluation.builtin_analogies(), "3cosmul")
    for (_, (a, b, c, _)), given in list(zip(answers.asked, answers.given, strict=True))[::20]:
        assert given == theirs.most_similar_cosmul([b.lower(), c.lower()], [a.lower()], topn=1)[0][0]


def test_undefined_scores_are_none_with_a_reason(glosses):
    cases = {
        "one-hot": ec.train(glosses, "onehot"),
        "only 0 of": ec.Vectors(["x", "y"], [[1, 2], [2, 1]]),
        "same cosine": ec.Vectors(glosses.vocabulary.words[:3000], np.ones((3000, 2))),
    }
    for reason, vectors in cases.items():
        scores = ec.evaluate(vectors)
        assert (scores["wordsim353"]["score"], scores["wordsim353"]["interval"]) == (None, None)
        assert reason in scores["wordsim353"]["reason"]
        json.dumps(scores, allow_nan=False)
    assert ec.evaluate(cases["one-hot"])["google_analogies"]["score"] is None


def test_common_items_are_those_that_every_model_covers(trained):
    smaller, pairs = (
        ec.Vectors(trained.words[:1500], trained.matrix[:1500]),
        evaluation.builtin_pairs("simlex999"),
    )
    assert evaluation.score_pairs(trained, pairs, [smaller]) == evaluation.score_pairs(smaller, pairs)
    assert (
        evaluation.score_pairs(trained, pairs)["covered"] > evaluation.score_pairs(smaller, pairs)["covered"]
    )


PAIRS = [
    ("cat", "dog", 9.0),
    ("cat", "car", 2.0),
    ("dog", "water", 1.5),
    ("king", "queen", 8.0),
    ("man", "woman", 7.0),
]


def test_own_pairs_score_alike_in_every_form(few_words, tmp_path):
    frame = pd.DataFrame(PAIRS)
    wide = pd.DataFrame(
        {"id": range(5), "POS": "N", "word1": frame[0], "word2": frame[1], "SD(sim)": 1, "sim": frame[2]}
    )
    wide.to_csv(path := tmp_path / "pairs.csv", index=False)
    cosines = [few_words.similarity(first, second) for first, second, _ in PAIRS]
    for given in (PAIRS, iter(PAIRS), frame, frame[[2, 0, 1]], frame.to_numpy(), wide, path, str(path)):
        score = ec.evaluate(few_words, given)["pairs"]
        assert (score["score"], score["covered"]) == (
            pytest.approx(stats.spearmanr(cosines, frame[2]).statistic),
            5,
        )
    (path := tmp_path / "questions.txt").write_text("man woman king queen\n")
    assert ec.evaluate(few_words, analogies=path)["analogies"]["covered"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"vectors": "run.vec"}, "vectors must be Vectors"),
        ({"pairs": 3}, "pairs must be a list"),
        ({"pairs": {("cat", "dog"): 1}}, "pairs[0] must be two words and a score"),
        ({"pairs": ["cat", "dog", 1]}, "pairs[0] must be two words and a score, not 'cat'"),
        ({"pairs": [*PAIRS, ("cat", "owl", float("nan"))]}, "pairs[5], 'cat' and 'owl', has the score nan"),
        (
            {"pairs": pd.DataFrame([*PAIRS, ("cat", "owl", None)])},
            "pairs[5], 'cat' and 'owl', has the score nan",
        ),
        ({"pairs": pd.DataFrame(PAIRS).convert_dtypes().replace(8.0, pd.NA)}, "pairs[3], 'king' and 'queen'"),
        ({"pairs": [("cat", "dog", "high")]}, "has the score 'high'"),
        ({"pairs": pd.DataFrame({"a": ["cat"], "b": [1]})}, "pairs has the columns a, b"),
        ({"pairs": "absent.tsv"}, "absent.tsv"),
        ({"analogies": [("a", "b", "c", "d")]}, "analogies must be a dict"),
        ({"analogies": {"own": ["abcd"]}}, "analogies['own'] must be four words"),
    ],
)
def test_evaluate_names_what_it_refuses(few_words, arguments, cause):
    with pytest.raises(ec.InputError) as refusal:
        ec.evaluate(**{"vectors": few_words} | arguments)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(("right", "total"), [(0, 2), (2, 2), (81, 263)])
def test_wilson_intervals_equal_scipys(right, total):
    assert intervals.wilson(right, total) == pytest.approx(
        stats.binomtest(right, total).proportion_ci(method="wilson")
    )


def test_equal_models_seldom_seem_to_differ():
    draws = np.random.default_rng(0).random((1000, 2, 3, 60)) < 0.7
    assert 0.02 < np.mean([intervals.accuracy_difference(a[0], b[0]).sign != 0 for a, b in draws]) < 0.07
    assert np.mean([intervals.consistent_sign(a, b) != 0 for a, b in draws]) < 0.05


def test_evaluate_warns_of_a_benchmark_in_another_language(glosses):
    def warned(words):
        vectors = ec.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 3)))
        with collected_warnings() as said:
            ec.evaluate(vectors)
        return any("another language than those of WordSim-353" in text for text in said)

    english = glosses.vocabulary.words[:600]
    german = load_pairs("reviews_de").sides[1].vocabulary.words
    assert warned(german) and warned(["咖啡", "牛奶", "喜欢"]) and warned(["кошка", "собака", "radio"])
    assert not warned(english) and not warned(sorted(glosses.vocabulary.words[5000:6000]))


def test_sparse_and_dense_copies_score_alike(glosses):
    sparse = ec.train(glosses, "ppmi", min_count=300)
    dense = ec.Vectors(sparse.words, sparse.matrix.toarray())
    for ours, theirs in zip(ec.evaluate(sparse).values(), ec.evaluate(dense).values(), strict=True):
        assert ours["score"] == pytest.approx(theirs["score"], abs=1e-3)


def test_trained_dot_products_follow_the_shifted_pmi(glosses, trained):
    fit = count_or_predict.dots_against_pmi(glosses, trained)
    assert fit.correlation > 0.7
    assert np.mean(fit.dots - fit.shifted_pmi) == pytest.approx(0, abs=0.5)  # so the shift by ln 5 is right
    with pytest.raises(ec.InputError, match="negative sampling"):
        count_or_predict.dots_against_pmi(glosses, ec.train(glosses, "onehot"))


def test_the_search_gives_each_family_the_same_trials(glosses, animals):
    trials = count_or_predict.search(count_or_predict.search_plans(glosses.subset(60_000), 2))
    assert [trial.method for trial in trials] == ["svd", "svd", "skipgram", "skipgram"]
    assert all(trial.tuning != trial.held_out for trial in trials)
    with pytest.raises(ec.InputError, match="larger corpus"):
        count_or_predict.search(count_or_predict.search_plans(animals, 2))


def test_wordnets_senses_and_relations():
    car = wordnet_senses.senses("cars")[0]
    assert "automobile" in car.synonyms and "bumper" in car.relations["parts"]
    assert (car.hypernym_paths[0][0], car.hypernym_paths[0][-1]) == ("entity.n.01", "car.n.01")
    assert wordnet_senses.senses("geese")[0].name == "goose.n.01"
    assert any("cold" in sense.relations.get("antonyms", ()) for sense in wordnet_senses.senses("hot"))
    assert any("proficient" in sense.synonyms for sense in wordnet_senses.senses("good"))
    assert wordnet_senses.senses("selfie") == [] and "receive" in wordnet_senses.close_spellings("recieve")
    assert wordnet_senses.size()["senses"] == 117_659


@pytest.mark.parametrize("part", wordnet.PARTS_OF_SPEECH)
def test_the_last_sense_of_every_file_is_reachable(part):
    *_, last = wordnet.entries((part,))
    assert last.lemmas in [sense.synonyms for sense in wordnet_senses.senses(last.lemmas[0])]


def test_tree_similarities_and_categories(trained):
    (path, wu_palmer), adjectives = wordnet_senses.tree_similarities([("dog", "cat"), ("happy", "cheerful")])
    assert (path, round(wu_palmer, 3), adjectives) == (0.2, 0.857, None)
    assert wordnet_senses.categories(["Dogs", "ran", "the"]) == ["noun.animal", "verb.motion", None]
    noise = ec.Vectors(trained.words, np.random.default_rng(0).normal(size=trained.matrix.shape))
    assert probes.part_of_speech_shares(trained).mean() > probes.part_of_speech_shares(noise).mean() + 0.05
