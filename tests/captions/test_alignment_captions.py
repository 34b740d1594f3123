import re
from types import SimpleNamespace

import numpy as np
import pytest

from embedcore.evaluation.alignment import Translations
from embedui.views.bilingual.captions import about_dictionary_scores
from embedui.views.contrast.captions import about_moved, about_rotation
from embedui.views.explore.stability_captions import about_cosine


def right(count):
    return Translations([], np.where(np.arange(100) < count, 1, 9))


@pytest.mark.parametrize(
    ("unaligned", "aligned", "joint", "claims"),
    [
        (0, 50, 80, ["improves the translation", "is more accurate"]),
        (0, 80, 50, ["improves the translation", "is less accurate"]),
        (80, 50, 51, ["does harm", "do not differ"]),
        (0, 1, None, ["no significant difference"]),
    ],
)
def test_a_lead_is_claimed_only_past_chance(unaligned, aligned, joint, claims):
    said = about_dictionary_scores(
        SimpleNamespace(unaligned=right(unaligned), aligned=right(aligned), joint=joint and right(joint))
    )
    assert all(claim in said for claim in claims)
    gaps = [aligned - unaligned, *([joint - aligned] if joint else [])]
    for gap, (low, high) in zip(gaps, re.findall(r"interval (\S+) to (\S+)\)", said), strict=True):
        assert float(low) < gap < float(high)


def test_a_cosine_is_said_to_lie_outside_only_if_it_does():
    again = np.array([0.4, 0.5, np.nan, 0.45, 0.55])
    for cosine in np.linspace(0, 1, 201):
        said = about_cosine("a", "b", cosine, again)
        own, low, high = map(float, re.findall(r"\d\.\d\d", said))
        assert ("outside" in said) != (low <= own <= high) and "the 4 retrainings that have both" in said
    assert "in only 2 of" in about_cosine("a", "b", 0.5, again[:3])


@pytest.mark.parametrize(("before", "words"), [(0.8, 100), (0.1, 100), (0.1, 12)])
def test_the_rotation_is_described_by_its_numbers(before, words):
    found = SimpleNamespace(
        rows=range(words), rotation=np.eye(8), before=np.array([before]), after=np.array([0.801])
    )
    said = about_rotation(found)
    assert ("changes little" in said, "even two unrelated" in said) == (before == 0.8, words == 12)


def test_no_word_is_named_where_none_moved():
    assert "No word" in about_moved(["a", "b"], np.array([0.999, 1]), True)
    assert "same corpus" not in about_moved(["a", "b"], np.array([0.5, 1]), False)
