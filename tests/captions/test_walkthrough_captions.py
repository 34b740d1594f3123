import itertools
import re

import numpy as np
import pytest

from embedcore.evaluation.intervals import Difference
from embedui.walkthrough import captions as say
from tests.pages.conftest import unescaped


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d+\.\d+", text)]


@pytest.mark.parametrize("name", ["animals", "chinese"])
def test_lists_are_labelled_and_their_overlap_counted(run, name):
    models = [run(name, "onehot"), run(name, "svd"), *(run(name, "skipgram", seed=seed) for seed in (0, 1))]
    verdicts = set()
    for first, second in itertools.product(models, repeat=2):
        for word in first.words:
            a, b = first.neighbours(word, 3), second.neighbours(word, 3)
            verdict, *lines = unescaped(say.about_lists({"A": a, "B": b})).splitlines()
            shared = len(dict(a).keys() & dict(b).keys())
            assert {0: "no word", 1: "1 word.", 2: "2 words", 3: "the same words"}[shared] in verdict
            for line, label, found in zip(lines, "AB", (a, b), strict=True):
                assert line.startswith(f"- {label}: ") and re.findall(r"\*\*(.*?)\*\*", line) == list(
                    dict(found)
                )
            verdicts.add(shared)
    assert verdicts == {0, 1, 2, 3}


@pytest.mark.parametrize("method", ["onehot", "count", "skipgram"])
def test_nearer_names_a_winner_only_where_the_cosines_differ(run, method):
    vectors = run("animals", method)
    for word, *others in itertools.permutations(vectors.words[2:10], 3):
        cosines = [vectors.similarity(word, other) for other in others]
        text = say.about_nearer(word, list(zip(others, cosines, strict=True)))
        high, low = numbers(text)
        assert high >= low
        assert ("a tie" if high == low else f"nearer to “{others[np.argmax(cosines)]}”") in text


@pytest.mark.parametrize(("after", "verb"), [(0.9, "falls"), (1.0002, "stays"), (1.1, "rises")])
def test_a_loss_may_fail_to_fall(after, verb):
    assert verb in say.about_loss(1.0, after)


@pytest.mark.parametrize(
    ("difference", "said"),
    [(0.06, "with “he”. Its"), (-0.06, "with “she”. Its"), (0.0001, "the same mean cosine")],
)
def test_a_word_is_associated_with_the_nearer_list(difference, said):
    assert said in say.about_association("nurse", "he", "she", difference)


def test_a_floor_of_zero_is_no_floor():
    assert "below **1.25**" in say.about_objective(3, 2, 1.25)
    assert "below" not in say.about_objective(3, 2, 0.0)


@pytest.mark.parametrize(
    ("gap", "said"),
    [
        ((0.1, 0.02, 0.2), "A is ahead"),
        ((-0.1, -0.2, -0.02), "B is ahead"),
        ((0.1, -0.01, 0.2), "The difference is not"),
    ],
)
def test_a_lead_must_be_more_than_chance(gap, said):
    assert say.about_lead("A", "B", Difference(*gap)).startswith(said)
