import itertools

import numpy as np
import pytest

import embedcore as ec
from embedcore.evaluation import intrinsic
from embedui.views.evaluate import captions as says

MODELS = [("glosses", "svd"), ("glosses", "onehot"), ("reviews_en", "cbow"), ("reviews_zh", "ppmi")]


@pytest.fixture(scope="module")
def models(run):
    return {f"{corpus}{method}".replace("_", ""): run(corpus, method) for corpus, method in MODELS}


@pytest.mark.parametrize("benchmark", intrinsic.SIMILARITY_SETS)
def test_lost_pairs_are_put_down_to_common_items(models, benchmark):
    pairs = intrinsic.builtin_pairs(benchmark)
    own = {name: {i for i, (a, b, _) in enumerate(pairs) if a in m and b in m} for name, m in models.items()}
    for names in (*itertools.combinations(models, 1), *itertools.permutations(models, 2)):
        known, common = {name: len(own[name]) for name in names}, len(set.intersection(*map(own.get, names)))
        text = says.about_common_items(known, common, says.PAIRS)
        assert (text is None) == all(count == common for count in known.values())
        if text and "remove" in text:
            assert f"keeps {common} " in text and f"remove {min(known, key=known.get)}," in text
        assert (says.about_common_items(known, None, says.PAIRS) is None) == (len(set(known.values())) == 1)
        reason = intrinsic.score_pairs(models[names[0]], pairs[:100], [models[name] for name in names])[
            "reason"
        ]
        if "the vocabulary covers only" in (reason or ""):
            assert sum(i < 100 for i in own[names[0]]) < 5


def test_a_vocabulary_is_blamed_only_for_the_questions_that_it_lacks(models):
    family = {"family": intrinsic.builtin_analogies()["family"]}
    for name, other in itertools.product(models, repeat=2):
        score = intrinsic.answer_analogies(models[name], family, others=[models[other]]).score("family")
        if score["score"] is None:
            text = says.about_answers({name: score}, "family", None)
            covers_some = any(all(word in models[name] for word in question) for question in family["family"])
            assert ("in the vocabulary" in text) == (not covers_some)
            assert ("none in common" in text) == (covers_some and not score["covered"])


@pytest.mark.parametrize(
    ("ratings", "expected"),
    [
        (-np.arange(40), ["**1.000", "rankings are the same"]),
        (np.arange(40), ["**-1.000", "reverse the order", "most differently"]),
        (np.arange(40) % 2, ["random vectors could"]),
        (-np.arange(6), ["so few pairs"]),
    ],
)
def test_each_outcome_on_word_pairs(ratings, expected):
    angles = np.arange(len(ratings) + 1) / 20
    vectors = ec.Vectors(
        [f"w{i}" for i in range(len(angles))], np.column_stack([np.cos(angles), np.sin(angles)])
    )
    pairs = [("w0", word, rating) for word, rating in zip(vectors.words[1:], ratings, strict=True)]
    misses = intrinsic.largest_rank_errors(intrinsic.pair_cosines(vectors, pairs), ratings)
    text = says.about_pair_score(intrinsic.score_pairs(vectors, pairs), len(misses))
    assert all(part in text for part in expected)


def test_equal_ratings_are_no_miss():
    assert intrinsic.largest_rank_errors(np.array([0.3, 0.2, 0.1, 0.9]), np.array([1, 1, 1, 5])).tolist() == [
        0,
        2,
    ]


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ({"a": 90, "b": 60}, ["a scores **90.0%**", "lead is significant", "a is significantly better"]),
        ({"a": 89, "b": 90}, ["b scores **90.0%**", "b is not significantly ahead of a"]),
        ({"a": 51}, ["is not significant"]),
        ({"a": 20}, ["Random initialisation is significantly better"]),
    ],
)
def test_each_outcome_downstream(scores, expected):
    def runs(score):
        return np.tile(np.arange(100) < score, (3, 1))

    text = says.about_downstream({name: runs(score) for name, score in scores.items()}, runs(50))
    assert all(part in text for part in expected)
