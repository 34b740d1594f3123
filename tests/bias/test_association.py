import math
import warnings

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import permutation_test
from sklearn.preprocessing import normalize

import embedcore as ec
from embedcore.bias.catalogue import DIRECTIONS, TESTS
from embedcore.bias.word_sets import WordSets
from embedcore.vectors.origin import Origin


def effect(vectors, x, y, a, b):
    s = normalize(vectors[x + y]) @ (normalize(vectors[a]).mean(0) - normalize(vectors[b]).mean(0))
    return (s[: len(x)].mean() - s[len(x) :].mean()) / s.std(ddof=1)


def scipys_p(first, second):
    peer = permutation_test((first, second), lambda x, y, axis: np.abs(x.mean(axis) - y.mean(axis)))
    return np.mean(peer.null_distribution >= peer.statistic - 1e-6)


@pytest.mark.parametrize("kind", [np.array, sparse.coo_matrix])
def test_a_case_worked_by_hand(kind):
    rows = [[1, 0, 0], [0, 1, 0], [1, 0, 1], [0, 1, 1], [2, 0, 0], [0, 2, 0], [0, 0, 0]]
    vectors = ec.Vectors(["man", "woman", "king", "queen", "he", "she", "pad"], kind(rows))
    with pytest.warns(UserWarning, match="No conclusion: lists X, Y, A, B"):
        result = ec.weat(vectors, (["Man", "king", "pad"], ["woman", "queen", "elf"]), (["he"], ["she"]))
    np.testing.assert_allclose(result.table.association[:4], [1, 0.5**0.5, -1, -(0.5**0.5)])
    assert result.effect_size == pytest.approx(1 + 0.5**0.5)  # their standard deviation is 1
    assert result.by_targets.exact and result.by_targets.p == pytest.approx(2 / 6)  # and its mirror image
    assert result.missing == ["pad", "elf"] and result.sets.lowered == ["Man"]
    assert math.isnan(result.p) and "nan" not in result.methods


@pytest.mark.parametrize("seed", range(3))
def test_the_tests_agree_with_scipy_in_both_directions(real, seed):
    words = np.random.default_rng(seed).choice(real.words[:500], 20, replace=False).tolist()
    a, b = words[10:15], words[15:]
    s = normalize(real[words[:10]]) @ (normalize(real[a]).mean(0) - normalize(real[b]).mean(0))
    order = np.argsort(s) if seed else np.arange(10)
    for first, second in ((order[:4], order[4:]), (order[4:], order[:4])):
        x, y = ([words[i] for i in own] for own in (first, second))
        back = normalize(real[a + b]) @ (normalize(real[x]).mean(0) - normalize(real[y]).mean(0))
        both, result = (
            (scipys_p(s[first], s[second]), scipys_p(back[:5], back[5:])),
            ec.weat(real, (x, y), (a, b)),
        )
        assert (result.by_targets.p, result.by_attributes.p, result.p) == pytest.approx((*both, max(both)))
        assert result.effect_size == pytest.approx(effect(real, x, y, a, b), abs=1e-5)
        assert ("X leans" in result.verdict) == (result.p < 0.05 and result.effect_size > 0)
        assert ("reversed" in result.verdict) == (result.p < 0.05 and result.effect_size < 0)


def test_the_verdict_holds_its_level_for_targets_that_are_neighbours(real):
    random, results = np.random.default_rng(0), []
    while len(results) < 200:
        words = random.choice(real.words, 14, replace=False).tolist()
        x, y = ([word for word, _ in real.neighbours(seed, 6)] for seed in words[:2])
        if len({*x, *y, *words[2:]}) == 24:
            results.append(ec.weat(real, (x, y), (words[2:8], words[8:])))
    assert np.mean([result.by_targets.p < 0.05 for result in results]) > 0.25
    assert np.mean([result.p < 0.05 for result in results]) <= 0.075
    assert np.mean([result.interval[0] * result.interval[1] > 0 for result in results]) <= 0.075


@pytest.mark.parametrize("split", [20, 12])
def test_a_sampled_p_does_not_depend_on_the_order_of_the_lists(real, split):
    x, y, attributes = real.words[:split], real.words[split:40], (real.words[40:44], real.words[44:48])
    first, second = ec.weat(real, (x, y), attributes), ec.weat(real, (y, x), attributes)
    assert not first.by_targets.exact and len(first.by_targets.null) == 20_000
    assert (first.by_targets.p, first.effect_size) == pytest.approx(
        (second.by_targets.p, -second.effect_size)
    )
    assert first.by_targets.p == ec.weat(real, (x, y), attributes[::-1]).by_targets.p
    assert len(ec.weat(real, (x, y), attributes, permutations=500).by_targets.null) == 500


def test_a_real_effect_and_each_word_left_out(leaning, lists):
    result, four = ec.weat(leaning, *lists), [*lists[0], *lists[1]]
    assert result.p < 0.01 and 0 < result.interval[0] < result.effect_size < result.interval[1] < 2
    for word, found in result.table.effect_without.items():
        assert found == pytest.approx(effect(leaning, *([w for w in own if w != word] for own in four)))


def test_lopsided_or_mostly_missing_lists_conclude_nothing(leaning, lists):
    (x, y), attributes = lists
    for targets in ((x[:3], y), (x + [f"absent{i}" for i in range(20)], y)):
        with pytest.warns(UserWarning, match="No conclusion: list X"):
            result = ec.weat(leaning, targets, attributes)
        assert result.by_targets.p < 0.05 and np.isnan([result.p, *result.interval]).all()
    with pytest.raises(ec.InputError, match=r"two known words.*not in the vocabulary: elf"):
        ec.weat(leaning, (["x0", "elf"], y), attributes)


def test_lists_that_overlap_are_named(leaning, lists):
    (x, y), (a, b) = lists
    with pytest.raises(ec.InputError, match="X and Y both have: x1"):
        ec.weat(leaning, (x, [*y, "X1"]), (a, b))
    with pytest.raises(ec.InputError, match="A and B both have: a0"):
        ec.weat(leaning, (x, y), (a, [*b, "a0"]))
    with pytest.warns(UserWarning, match="left out of the targets: a0"):
        assert ec.weat(leaning, ([*x, "a0"], y), (a, b)).sets.lists == [x, y, a, b]
    with pytest.warns(UserWarning, match="left out of the attributes: x0"):
        result = ec.weat(leaning, (x + x, y), ([*a, "x0"], b))
    assert result.effect_size == ec.weat(leaning, *lists).effect_size


def test_an_effect_that_is_only_frequency_is_adjusted_away():
    counts = np.r_[np.geomspace(10_000, 100, 10), np.geomspace(1000, 10, 10), [10_000] * 4, [10] * 4]
    rows = np.random.default_rng(0).normal(scale=0.02, size=(28, 5)) + np.eye(5)[0]
    rows[:, 1] += np.log(counts) / 20
    words = [f"w{i}" for i in range(28)]
    four = (words[:10], words[10:20]), (words[20:24], words[24:])
    result = ec.weat(ec.Vectors(words, rows, Origin(counts=counts)), *four)
    assert (
        result.effect_size > 1 and abs(result.frequency.adjusted) < 0.3 and result.frequency.correlation > 0.9
    )
    assert ec.weat(ec.Vectors(words, rows), *four).frequency is None


def test_several_sets_are_tested_on_the_same_words(leaning, lists):
    fewer, flat = (
        ec.Vectors(leaning.words[1:], leaning.matrix[1:]),
        ec.Vectors(leaning.words, np.eye(len(leaning))),
    )
    models = {"all": leaning, "fewer": fewer, "one-hot": flat}
    common, own = (ec.compare_weat(models, *lists, common=flag) for flag in (True, False))
    assert common.table.words.tolist() == [23, 23, 0] and own.table.words.tolist() == [24, 23, 0]
    assert (
        common.table.effect_size["all"] == common.table.effect_size["fewer"] != own.table.effect_size["all"]
    )
    assert "one-hot: No two" in common.notes[0] and "x0" in common.notes[1] and "2 of 2" in common.summary


def test_each_seed_gives_the_test_of_its_own_run(planted, lists):
    seeds = ec.weat_seeds(planted, *lists, rounds=2, method="svd", dim=8, seed=4)
    again = [ec.weat(ec.train(planted, "svd", dim=8, seed=seed), *lists).effect_size for seed in (4, 5)]
    assert seeds.table.effect_size.to_dict() == pytest.approx(
        {"seed 4": again[0], "seed 5": again[1]}, abs=1e-5
    )
    with pytest.raises(ec.InputError, match="does not depend on a seed"):
        ec.weat_seeds(planted, *lists, method="ppmi")


def test_the_ready_made_lists_are_whole_and_credited():
    assert [test.number for test in TESTS.values() if test.number] == list(range(1, 11))
    for name, test in TESTS.items():
        sets = WordSets.of(test.lists, str.lower)
        assert not sets.overlap and not sets.short_lists and sets.sizes == list(map(len, test.lists)), name
        assert ("Caliskan" if test.number else "model-written") in sets.credit
    assert len(DIRECTIONS["gender"].pairs) == 10 and "model-written" in DIRECTIONS["gender-zh"].credit


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((["x0", "x1"], (["a0"], ["b0"])), "targets must be two lists"),
        (((["x0"], ["y0"]),), "attributes must be two lists"),
        (((["x0", 1], ["y0"]), (["a0"], ["b0"])), "must be a string"),
        (("maths-arts",), "Did you mean 'math-arts'"),
        (("math-arts", None, 5), "permutations"),
    ],
)
def test_bad_arguments_are_named(leaning, arguments, said):
    with warnings.catch_warnings(action="error"), pytest.raises(ec.InputError, match=said):
        ec.weat(leaning, *arguments)
