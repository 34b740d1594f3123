import itertools
import re

import numpy as np
import pytest
from scipy import stats

from embedcore.context.clustering import NearestNeighbourAccuracy, nearest_use
from embedui.views.context import captions as say

COSINES = (-0.2, 0.3, 0.304, 0.5, 0.504, 0.8, 1.0)


def test_a_pairs_caption_follows_the_numbers_that_it_shows():
    for first, last in itertools.product(COSINES, repeat=2):
        said, (a, b) = say.about_pair(first, last, (0.3, 0.5)), (round(first, 2), round(last, 2))
        assert ["falls" in said, "rises" in said, "as in the input" in said] == [b < a, b > a, a == b]
        assert ["are more alike" in said, "less alike" in said] == [b > 0.5, b < 0.3]


@pytest.mark.parametrize("total", [2, 9, 10, 60])
def test_senses_are_said_to_be_followed_only_beyond_chance(total):
    for right, chance in itertools.product(range(total + 1), (0.1, 0.5)):
        said = say.about_agreement(NearestNeighbourAccuracy(right, total, chance * total))
        interval = stats.binomtest(right, total).proportion_ci(method="wilson")
        assert ("information about the senses" in said) == (total >= 10 and interval.low > chance)
        assert ("other than sense" in said) == (total >= 10 and interval.high < chance)
        assert f"**{right / total:.0%}**" in said and ("too few" in said) == (total < 10)
    assert say.about_agreement(None) == ""


def test_a_gain_has_its_sign_and_lies_in_its_interval():
    rng, seen = np.random.default_rng(0), set()
    for ours, theirs in itertools.product((0.2, 0.5, 0.52, 0.9, 1), repeat=2):
        first, second = rng.random(300) < ours, rng.random(300) < theirs
        said, gap = say.about_gain("A", "B", first, second), 100 * (first.mean() - second.mean())
        seen.add(kind := re.search("ahead|behind|not significant|exactly the same", said)[0])
        assert (kind == "exactly the same") == (first == second).all() and (
            abs(gap) < 15 or kind != "not significant"
        )
        if kind in ("ahead", "behind"):
            shown, low, high = map(int, re.findall(r"\d+", said))
            assert (gap > 0) == (kind == "ahead") and low <= shown <= high and abs(shown - abs(gap)) <= 0.5
    assert len(seen) == 4


def test_one_point_and_no_spread_are_said_only_when_true():
    assert "one vector" in say.about_one_point("us", 9, 1) and "2 vectors" in say.about_one_point("us", 9, 2)
    assert "same vector" in say.about_spread(1, 0) and "**0.40**" in say.about_spread(0.4, 0.2)


def test_only_a_use_like_the_known_ones_is_given_a_cluster():
    senses = np.eye(40)[:3]
    rows = np.repeat(senses[:2], 20, axis=0) + np.random.default_rng(0).normal(0, 0.05, (40, 40))
    for among in (list(range(40)), [3, 25]):
        seen, unseen = (nearest_use(rows, row, among) for row in senses[1:])
        assert seen.index in among and seen.index >= 20
        assert "Closest match: **B**" in say.about_typed_use(seen, "s", "B")
        said = say.about_typed_use(unseen, "s", "B")
        assert "No close match" in said and "**B**" not in said
