import itertools
import math

import numpy as np
import pytest

import embedcore as ec
from embedcore.semantic_change import limitations
from embedui.views.contrast import captions as say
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
        deals = [frozenset(hand) for hand in itertools.combinations(range(first + second), first)]
        least = 1 / len({frozenset([hand, frozenset(range(first + second)) - hand]) for hand in deals})
        assert math.isclose(limitations.min_p_value(first, second), least)
        assert ("no word can reach" in limitations.about_few_units(first, second)) == (least >= 0.05)
        assert ("cannot fall" in (say.about_few_units(first, second) or "")) == (least >= 0.05)
    assert limitations.about_few_units(10, 5000) is None


def test_a_trend_claims_a_gap_only_between_intervals_that_have_one():
    random, seen = np.random.default_rng(0), set()
    for _ in range(300):
        values, reach = random.normal(size=3), random.choice([0.1, 0.5, 2, np.nan], 3)
        said = say.about_trend_line("x", "abc", values, values - reach, values + reach)
        sure = sorted((i for i in range(3) if reach[i] > 0), key=values.__getitem__)
        gaps = {
            (i, j) for i, j in itertools.combinations(sure, 2) if values[j] - values[i] > reach[i] + reach[j]
        }
        assert ("nothing can be concluded" in said) == (len(sure) < 2)
        assert ("all the intervals overlap" in said) == (len(sure) > 1 and not gaps)
        if gaps:
            assert f"highest in “{'abc'[sure[-1]]}”" in said and f"lowest in “{'abc'[sure[0]]}”" in said
            assert ("do not overlap" in said) == ((sure[0], sure[-1]) in gaps)
        seen.add(said[-18:])
    assert len(seen) == 4
