import itertools
import re

from embedcore.classroom.exercises.gradebook import BLANK, UNREADABLE
from embedui.views.exercises.captions import about_progress, about_success


def named(pattern, text):
    found = re.search(rf"uestions? ([\d, ]+) {pattern}", text)
    return [int(number) for number in found[1].split(",")] if found else []


def test_the_hardest_questions_are_those_with_the_fewest_right():
    for correct in itertools.product(range(3), repeat=3):
        text, fewest = about_success(correct, 2), min(correct)
        hardest = [i + 1 for i in range(3) if correct[i] == fewest < max(correct)]
        assert named("(has|share) the lowest", text) == hardest
        assert ("Every answer is correct" in text) == (fewest == 2)
        assert fewest == 2 or re.search(rf"\b{fewest} (correct )?out of 2\.", text)


def test_each_blank_or_unreadable_answer_is_named():
    for statuses in itertools.product([BLANK, UNREADABLE, "answered"], repeat=3):
        text = about_progress(statuses)
        assert named("(has|have) no answer", text) == [i + 1 for i in range(3) if statuses[i] == BLANK]
        assert named("cannot be read", text) == [i + 1 for i in range(3) if statuses[i] == UNREADABLE]
        assert ("every question" in text) == (set(statuses) == {"answered"})
