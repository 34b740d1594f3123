"""A step's answer, and the ways in which its question can be put to a class."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from embedcore.classroom.questions import MAX_OPTIONS, Key, Question, in_languages
from embedcore.classroom.tally import range_labels
from embedui.figures.numbers import same_as_shown

Ways = list[Question]  # without their text, which is the step's


class Answer:
    """`text` is Markdown. Of the `ways` to ask for it, the first is the default."""

    def __init__(self, text: str, *ways: Ways) -> None:
        self.text = text
        self.ways: dict[str, Question] = {}
        for way in chain(*ways):
            self.ways.setdefault(way.form, way)

    def question(self, text: str, form: str) -> Question:
        way = self.ways[form]
        return replace(
            way, text=in_languages(text), key=replace(way.key, explanation=in_languages(self.text))
        )


class Scale(NamedTuple):
    """A guess is right within the larger of two tolerances. The ranges never depend on the answer."""

    cuts: tuple[float, ...]  # between the ranges of a choice
    absolute: float
    relative: float
    unit: str = ""


COUNT = Scale((1, 3, 10, 30, 100), 0, 0.1)
SHARE = Scale((5, 15, 30, 50, 75), 1, 0.1, "%")  # its values are given as fractions
POINTS = Scale((0, 5, 10, 20), 2, 0.2)  # a difference of percentages
COSINE = Scale((0, 0.25, 0.5, 0.75), 0.1, 0)  # or a correlation
AMOUNT = Scale((0, 0.1, 0.5, 2, 10), 0.0005, 0.2)


def number(
    prompt: str, value: float | Mapping[str, float], scale: Scale, tolerance: float | None = None
) -> Ways:
    """One number, which can also be asked as a choice of ranges, or one for each label."""
    labels = list(value) if isinstance(value, Mapping) else []
    given = value.values() if isinstance(value, Mapping) else [value]
    right = [float(each) * (100 if scale.unit == "%" else 1) for each in given]
    right = right if all(map(math.isfinite, right)) else []
    tolerances = [
        max(scale.absolute, scale.relative * abs(each)) if tolerance is None else tolerance for each in right
    ]
    fields = list(map(in_languages, labels))
    typed = Question("number", {}, in_languages(prompt), fields, scale.unit, Key(right, tolerances))
    if labels:
        return [typed]
    options = range_labels([f"{cut:g}{scale.unit}" for cut in scale.cuts])
    return [typed, *choice(options, options[bisect_right(scale.cuts, right[0])] if right else None, prompt)]


def choice(options: Sequence[str], right: str | Sequence[str] | None, prompt: str = "") -> Ways:
    """The options' order must not depend on the answer."""
    accepted = [right] if isinstance(right, str) else right or []
    key = Key([place for place, option in enumerate(options) if option in accepted])
    return [Question("choice", {}, in_languages(prompt), list(map(in_languages, options)), key=key)]


def words(prompt: str, accepted: Sequence[str]) -> Ways:
    return [Question("word", {}, in_languages(prompt), key=Key(list(accepted)))]


def free_text() -> Ways:
    return [Question("text", {})]


def highest(found: Sequence[tuple[str, float]], prompt: str = "", options: Sequence[str] = ()) -> Ways:
    """A choice among scored words, in alphabetical order. All that tie for the highest score are right."""
    options = sorted(set(options or (word for word, _ in found[:MAX_OPTIONS])))
    if not 2 <= len(options) <= MAX_OPTIONS:
        return []
    best = max((score for _, score in found), default=0)
    return choice(options, [word for word, score in found if same_as_shown(score, best, 2)], prompt)
