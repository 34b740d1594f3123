"""A question that is put to a class, its right answer, and the reading of students' answers."""

import dataclasses
import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from embedcore.errors import InputError
from embedcore.messages import LOCALES, Message, catalogue, msg

Text = dict[str, str]  # by language, as one room reads several
Value = int | str | list[float] | list[str]  # an option's position, free text, numbers or words
LANGUAGES = ("en", *sorted(folder.name for folder in LOCALES.iterdir() if folder.is_dir()))
FORMS = {
    "choice": msg("A choice"),
    "number": msg("A number"),
    "word": msg("A word"),
    "text": msg("Free text"),
    "ratings": msg("Rate word pairs"),
    "neighbours": msg("Guess a word's neighbours"),
}
FREE_TEXT_FORMS = ("word", "text", "neighbours")
MAX_QUESTION, MAX_OPTION, MAX_OPTIONS, MAX_PAIRS = 2000, 200, 16, 40
MAX_WORD, MAX_TEXT, MAX_GUESSES, TOP_RATING = 40, 280, 3, 10
_QUOTES = "\"'`“”‘’«»「」『』*.,!?。，！？、 "


def in_languages(text: str) -> Text:
    if not isinstance(text, Message):
        return {"en": text}
    return {language: text.translated(catalogue(language)) for language in LANGUAGES}


def in_language(text: Text | str, language: str) -> str:
    if isinstance(text, dict):
        return text.get(language) or text.get("en", "")
    return text.translated(catalogue(language)) if isinstance(text, Message) else text


def escaped(text: str) -> str:
    """Literal text, for the little Markdown that a question has."""
    return re.sub(r"[\\*]", r"\\\g<0>", text)


def one_line(text: str) -> str:
    """Without the characters that are invisible or reorder their neighbours. Joiners stay."""
    kept = (
        letter
        for letter in " ".join(text.split())
        if letter in "\u200c\u200d" or unicodedata.category(letter) not in ("Cc", "Cf", "Cs")
    )
    return " ".join("".join(kept).split())


def folded(text: str) -> str:
    """The form in which two names or two words count as the same."""
    return re.sub("[\u200c\u200d]", "", unicodedata.normalize("NFKC", text)).casefold().strip()


def as_word(text: str) -> str:
    word = folded(one_line(text))
    return word.strip(_QUOTES) or word


@dataclass(frozen=True)
class Key:
    """The right answer. It stays on the server until the instructor reveals it."""

    right: list[Any] = field(default_factory=list)  # options' positions, a number for each field, or words
    tolerances: list[float] = field(default_factory=list)  # for each number
    explanation: Text = field(default_factory=dict)  # Markdown
    scores: list[list[Any]] = field(default_factory=list)  # bars: a label, a length up to 1, and its figure
    scores_title: Text = field(default_factory=dict)

    def is_near(self, place: int, number: float) -> bool:
        return abs(number - self.right[place]) <= self.tolerances[place] + 1e-9 * abs(number)


@dataclass(frozen=True)
class Question:
    form: str  # one of FORMS
    text: Text  # Markdown
    prompt: Text = field(default_factory=dict)  # what exactly to enter; Markdown
    options: list[Text] = field(default_factory=list)  # the choices, or the labels of the fields
    unit: str = ""  # of numbers: "%" or none
    key: Key = Key()
    about: dict[str, Any] = field(default_factory=dict)  # for the instructor: its step, pairs or vectors

    def check(self) -> None:
        if not (text := self.text.get("en", "")).strip():
            raise InputError("Write the question.")
        if len(text.replace("\\", "")) > MAX_QUESTION:
            raise InputError("A question may have at most {most:,} characters.", most=MAX_QUESTION)
        labels = [option["en"] for option in self.options]
        if self.form == "choice" and not 2 <= len(set(labels)) == len(labels) <= MAX_OPTIONS:
            raise InputError("A choice needs 2 to {most} different options.", most=MAX_OPTIONS)
        if any(len(label) > MAX_OPTION for label in labels):
            raise InputError("An option may have at most {most} characters.", most=MAX_OPTION)

    def read(self, given: object) -> Value:
        """What a student entered, in the form in which it is stored."""
        if self.form == "choice":
            if type(given) is not int or not 0 <= given < len(self.options):
                raise InputError("Choose one of the options.")
            return given
        if self.form in ("number", "ratings"):
            return self._numbers(given if isinstance(given, list) else [given])
        if self.form == "text":
            return _within(one_line(given) if isinstance(given, str) else "", MAX_TEXT)
        typed = given if isinstance(given, list) else [given]
        words = list(dict.fromkeys(filter(None, (as_word(word) for word in typed if isinstance(word, str)))))
        if len(words) > (most := MAX_GUESSES if self.form == "neighbours" else 1):
            raise InputError("That is too many words. The limit is {most}.", most=most)
        return [_within(word, MAX_WORD) for word in words or [""]]

    def is_right(self, value: Any) -> bool | None:
        """None if the question has no right answer. Of several guesses, one must be right."""
        if not (right := self.key.right):
            return None
        if self.form == "choice":
            return value in right
        if self.form == "number":
            return all(self.key.is_near(place, number) for place, number in enumerate(value))
        return not self.right_words.isdisjoint(value)

    @property
    def right_words(self) -> set[str]:
        return {as_word(word) for word in self.key.right}

    def written(self, value: Any, language: str = "en") -> str:
        """An answer as text."""
        if self.form == "choice":
            return in_language(self.options[value], language)
        if self.form in ("number", "ratings"):
            return "; ".join(f"{number:z.10g}{self.unit}" for number in value)
        return value if self.form == "text" else "; ".join(value)

    def _numbers(self, given: list[object]) -> list[float]:
        if len(given) != max(len(self.options), 1):
            raise InputError("Fill in every field.")
        numbers = [read_number(number, self.unit) for number in given]
        if self.form == "ratings" and not all(0 <= number <= TOP_RATING for number in numbers):
            raise InputError("A rating must be between 0 and {top}.", top=TOP_RATING)
        return numbers


def _within(text: str, most: int) -> str:
    if not text:
        raise InputError("Type an answer.")
    if len(text) > most:
        raise InputError(
            "An answer may have at most {most} characters, and this one has {length:,}.",
            most=most,
            length=len(text),
        )
    return text


def read_number(typed: object, unit: str = "") -> float:
    """As people type one: 1,200 or 0,5 or −3 or 40% or 1/25. In a percentage, a fraction is of the whole."""
    text = (
        re.sub(r"\s", "", unicodedata.normalize("NFKC", str(typed)[:60])).replace("−", "-").replace("。", ".")
    )
    is_grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?%?", text)
    top, slash, bottom = text.replace(",", "" if is_grouped else ".").removesuffix("%").partition("/")
    try:
        number = float(top) / float(bottom if slash else 1)
    except (ValueError, ZeroDivisionError):
        number = math.nan
    if not abs(number) < 1e15:
        raise InputError("Type a number, such as 12 or 0.5.")
    if unit == "%":
        return number * 100 if slash and not text.endswith("%") else number
    return number / 100 if text.endswith("%") else number


@dataclass(frozen=True)
class Poll:
    """A question that has been asked, and how far it has got."""

    number: int  # in its class, from 1
    question: Question
    rounds: int = 1
    is_open: bool = True  # whether the last round takes answers
    tallied: int = 0  # the rounds whose tally the room may see
    is_revealed: bool = False
    shown: list[str] = field(default_factory=list)  # the free text that the instructor has let through

    def to_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        question = Question(**stored["question"] | {"key": Key(**stored["question"]["key"])})
        return cls(**{**stored, "question": question})
