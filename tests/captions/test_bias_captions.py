import warnings

import numpy as np
import pytest

import embedcore as ec
from embedcore.bias.debiasing import find_direction
from embedcore.bias.retraining import SourcesCheck
from embedcore.bias.word_sets import WordSets
from embedcore.evaluation.intervals import Difference
from embedui.views.bias import captions


@pytest.mark.parametrize(
    "name", [("reviews_en", "svd"), ("reviews_zh", "ppmi"), ("chinese", "count")], ids=str
)
def test_each_claim_about_a_test_is_true_of_its_numbers(run, name):
    vectors, rng = run(*name), np.random.default_rng(0)
    for size in (2, 4, 4, 5, 5, 6, 6, 6):
        x, y, a, b = rng.choice(vectors.words, (4, size), replace=False).tolist()
        if size == 6:  # an effect by construction
            ranked = sorted(x + y, key=lambda word: sum(vectors.similarity(word, w) for w in a))
            x, y = ranked[:6], ranked[6:]
        with warnings.catch_warnings(action="ignore"):
            result = ec.weat(vectors, (x, y), (a, b))
        text, size_now, without = captions.about_effect(result), result.effect_size, result.effects_without
        assert ("No conclusion" in text) == (size < 4) == ("p =" not in text)
        assert ("is significant" in text) == (result.p < 0.05)
        excludes = round(result.interval[0], 2) > 0 or round(result.interval[1], 2) < 0
        assert ("borderline" in text) == (size >= 4 and excludes != (result.p < 0.05))
        text = captions.about_single_words(result)
        assert f"“{result.table.effect_without.sub(size_now).abs().idxmax()}”" in text
        assert ("Even the sign" in text) == (np.ptp(np.sign(np.r_[without, size_now].round(2))) == 2)
        assert "No single word changes" not in text or np.abs(without - size_now).max() < 0.21
        if check := result.frequency:
            text = captions.about_frequency(size_now, check)
            assert "explains little" not in text or abs(check.adjusted - size_now) < 0.21
            assert "may come from" not in text or abs(check.adjusted) < abs(size_now)
            assert "reverses" not in text or check.adjusted * size_now < 0
        direction = find_direction(vectors, list(zip(a, b, strict=True)))
        assert ("One direction stands out" in captions.about_direction(direction)) == (
            direction.explained[0] >= 2 * direction.explained[1]
        )
        assert (
            np.subtract(
                *vectors[list(direction.ends)] / vectors.norms[[vectors.row(w) for w in direction.ends], None]
            )
            @ direction.g
            > 0
        )


@pytest.mark.parametrize(
    ("cosine", "said"), [(0.2, "side of “she”"), (-0.2, "side of “he”"), (1e-5, "almost no component")]
)
def test_a_word_lies_on_the_side_of_its_sign(cosine, said):
    assert said in captions.about_projection("nurse", cosine, ("she", "he"))


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ([], "too few"),
        ([(0.01, -0.01, 0.03)], "No benchmark"),
        ([(0.03, 0.01, 0.05), (-0.02, -0.03, -0.01)], "fell significantly"),
        ([(0.03, 0.01, 0.05)], "rose significantly"),
    ],
)
def test_a_change_of_score_counts_only_beyond_chance(changes, said):
    assert said in captions.about_scores([Difference(*change) for change in changes])


@pytest.mark.parametrize(
    ("top", "towards", "said"),
    [
        ([0.2, 0.3, 0.1], "A", "confirms"),
        ([0.2, 0.3, 0.1], "B", "contradicts"),
        ([0.7, 1.2, 0.9], "A", "inconclusive"),
    ],
)
def test_the_check_concludes_only_beyond_the_variation_between_runs(top, towards, said):
    sets = WordSets.of([list("abcd"), list("efgh"), list("ijkl"), list("mnop")], str)
    assert said in SourcesCheck(1, top, [1, 1.1, 0.9], 5, [0] * 7, towards, sets, "").summary
