import itertools
import math

import numpy as np
import pytest

import embedcore as ec
from embedcore.semantic_change import limitations
from embedcore.semantic_change.closeness import Direction
from embedcore.semantic_change.statistic import min_p_value
from embedui.views.contrast import captions as say
from embedui.views.contrast import trend_captions
from tests.contrast import shops


@pytest.mark.parametrize("shift", [0, 1, 5])
def test_each_words_verdict_follows_its_numbers(shift):
    texts = [row["text"] for row in shops.rows(140)][20:]
    parts = [
        [t for i, t in enumerate(texts) if ((i + shift) % 10 < 5 if shift else i < 60) == side]
        for side in (0, 1)
    ]
    result = ec.contrast(*map(ec.Corpus.from_texts, parts))
    frame = result.details
    for rank, (word, row) in enumerate(frame.iterrows(), 1):
        said = say.about_word(word, row, rank, len(frame))
        assert ("**differently**" in said) == (row.q < 0.05)
        assert ("within chance" in said) == (row.p >= 0.05)
        gap = round(row["shift"], 3) - round(row.typical_shift, 3)
        assert ("above the" in said, "below the" in said) == (gap > 0, gap < 0)
    found = (frame.q < 0.05).sum()
    said = say.about_ranking(len(frame), result.found, frame.index[0], frame.q.iloc[0])
    assert said.startswith(f"**{found}** of" if found else "None of") and bool(found) == bool(shift)
    assert any("differ throughout" in note for note in result.notes) == (found > len(frame) / 2)


def test_the_largest_shift_may_be_chance():
    assert "is not among them" in say.about_ranking(100, 3, "otter", 0.2)


def test_the_least_p_is_that_of_all_possible_permutations():
    for first, second in itertools.product(range(1, 6), repeat=2):
        splits = [frozenset(own) for own in itertools.combinations(range(first + second), first)]
        least = 1 / len({frozenset([own, frozenset(range(first + second)) - own]) for own in splits})
        assert math.isclose(min_p_value((first, second)), least)
        assert ("no word can reach" in limitations.about_few_units(first, second, least)) == (least >= 0.05)
        assert ("cannot fall" in (say.about_few_units(first, second) or "")) == (least >= 0.05)
    assert limitations.about_few_units(10, 5000, 1e-5) is None


def test_a_trend_claims_a_gap_only_between_intervals_that_have_one():
    random, seen = np.random.default_rng(0), set()
    for _ in range(300):
        values, reach = random.normal(size=3), random.choice([0.1, 0.5, 2, np.nan], 3)
        said = trend_captions.about_points("abc", values, values - reach, values + reach)
        sure = sorted((i for i in range(3) if reach[i] > 0), key=values.__getitem__)
        gaps = {
            (i, j) for i, j in itertools.combinations(sure, 2) if values[j] - values[i] > reach[i] + reach[j]
        }
        assert ("cannot be compared" in said) == (len(sure) < 2)
        assert ("no clear difference" in said) == (len(sure) == 3 and not gaps)
        assert ("Only 2 of the 3 points" in said) == (len(sure) == 2)
        assert ("Those intervals overlap" in said) == (len(sure) == 2 and not gaps)
        if gaps:
            assert f"highest in “{'abc'[sure[-1]]}”" in said and f"lowest in “{'abc'[sure[0]]}”" in said
            assert ("do not overlap" in said) == ((sure[0], sure[-1]) in gaps)
        seen.add(said[-18:])
    assert len(seen) == 5


@pytest.mark.parametrize("value", [-0.3, -0.05, 0.05, 0.3])
@pytest.mark.parametrize("margin", [0.1, np.nan])
def test_a_slope_or_a_difference_is_claimed_only_if_its_interval_leaves_out_zero(value, margin):
    row = {"slope": value, "difference": value, "low": value - margin, "high": value + margin, "p": 0.5}
    is_clear = abs(value) > margin
    slope = trend_captions.about_slope(row, True)
    assert ("rises" in slope, "falls" in slope) == (is_clear and value > 0, is_clear and value < 0)
    assert ("**differ**" in (trend_captions.about_slope_test("a", "b", row) or "")) == is_clear
    found = Direction(value, 0, value, row["low"], row["high"], 0.5, [])
    nearer = say.about_direction("x", found, ["early", "late"])
    assert ("**early**" in nearer, "**late**" in nearer) == (is_clear and value > 0, is_clear and value < 0)
    assert ("no interval" in nearer) == ("cannot be tested" in slope) == np.isnan(margin)


def test_the_null_distribution_names_the_permutations_that_p_rests_on():
    assert "90,999 permutations in all" in say.about_null(999, 90_999)
    assert "in all" not in say.about_null(999, 999)
