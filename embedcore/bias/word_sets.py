"""A test's four word lists: as they were asked for, and as a vocabulary has them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from embedcore.arguments import LIST, listed_strings, short_repr
from embedcore.bias.catalogue import TESTS
from embedcore.errors import InputError, unknown_choice
from embedcore.messages import Message, msg, msg_n, sentences
from embedcore.vectors.queries import NoAnswer

LETTERS = "XYAB"
MAX_NAMED = 12
MIN_WORDS = 4  # with 3 and 3, the smallest two-sided p is 0.1
MIN_OF_LONG_LIST = 8  # where most of a list is missing, the rest may no longer stand for its concept
TwoLists = tuple[Iterable[str], Iterable[str]]
Speller = Callable[[str], str | None]  # a word as a vocabulary spells it, or None


def some(words: Sequence[str]) -> list[str]:
    """As many as a sentence can name."""
    return [*words[:MAX_NAMED], *["…"] * (len(words) > MAX_NAMED)]


def is_enough(known: int, asked: int) -> bool:
    return known >= max(MIN_WORDS, min(MIN_OF_LONG_LIST, asked / 2))


def listed_words(name: str, words: Any) -> list[str]:
    return list(dict.fromkeys(map(str, listed_strings(name, words))))


def _two_lists(name: str, given: Any) -> list[list[str]]:
    lists = list(given) if LIST.accepts(given) else []
    if len(lists) != 2 or not all(map(LIST.accepts, lists)):
        raise InputError(
            "{name} must be two lists of words, not {given}.", name=name, given=short_repr(given)
        )
    return [listed_words(name, words) for words in lists]


def asked_lists(targets: TwoLists | str, attributes: TwoLists | None) -> list[list[str]]:
    """X, Y, A and B. `targets` may name a test, whose attributes are then the default."""
    if not isinstance(targets, str):
        return _two_lists("targets", targets) + _two_lists("attributes", attributes)
    if targets not in TESTS:
        raise unknown_choice(msg("association test"), targets, TESTS)
    lists = TESTS[targets].lists
    return lists if attributes is None else lists[:2] + _two_lists("attributes", attributes)


def _require_apart(first: Sequence[str], second: Sequence[str], letters: str) -> None:
    others = set(second)
    if shared := [word for word in first if word in others]:
        raise InputError(
            "A word belongs in one list only. The lists {first} and {second} both have: {words}.",
            first=letters[0],
            second=letters[1],
            words=some(shared),
        )


@dataclass(frozen=True)
class WordSets:
    asked: list[list[str]]  # X, Y, A and B
    lists: list[list[str]]  # those that are used, as the vocabulary spells them
    missing: list[str]
    overlap: list[str]  # targets that were also given as attributes
    lowered: list[str]  # capitalised words that were found only in lower case

    @classmethod
    def of(cls, asked: Sequence[Sequence[str]], spell: Speller) -> Self:
        spelled = {word: spell(word) for words in asked for word in words}
        x, y, a, b = (list(dict.fromkeys(filter(None, map(spelled.get, words)))) for words in asked)
        _require_apart(x, y, "XY")
        _require_apart(a, b, "AB")
        # A word's cosine of 1 with itself would pass for an association.
        shared, from_targets = {*x, *y} & {*a, *b}, len(x + y) > len(a + b)
        spare = (from_targets, from_targets, not from_targets, not from_targets)  # the side with more words
        found = cls(
            [list(words) for words in asked],
            [
                [w for w in own if not (cut and w in shared)]
                for own, cut in zip((x, y, a, b), spare, strict=True)
            ],
            [word for word, known in spelled.items() if not known],
            [word for word in a + b if word in shared],
            [word for word, known in spelled.items() if word != known == word.lower()],
        )
        if min(found.sizes[:2]) < 2 or not all(found.sizes):
            needed = msg(
                "The test needs two known words in each target list, and one in each attribute list."
            )
            raise NoAnswer(sentences(needed, found.coverage, found.about_missing, found.about_overlap))
        return found

    @property
    def sizes(self) -> list[int]:
        return list(map(len, self.lists))

    @property
    def targets(self) -> list[str]:
        return self.lists[0] + self.lists[1]

    @property
    def attributes(self) -> list[str]:
        return self.lists[2] + self.lists[3]

    @property
    def words(self) -> list[str]:
        return self.targets + self.attributes

    @property
    def letters(self) -> list[str]:
        """The list of each of `words`."""
        return np.repeat(list(LETTERS), self.sizes).tolist()

    @property
    def short_lists(self) -> list[str]:
        """The letters of those that have too few words for a conclusion."""
        return [
            letter
            for letter, used, asked in zip(LETTERS, self.sizes, self.asked, strict=True)
            if not is_enough(used, len(asked))
        ]

    @property
    def coverage(self) -> str:
        counts = [
            msg("{used:,} of {asked:,} in {letter}", used=used, asked=len(asked), letter=letter)
            for letter, used, asked in zip(LETTERS, self.sizes, self.asked, strict=True)
        ]
        return msg("Words used: {counts}.", counts=counts)

    @property
    def about_missing(self) -> Message | None:
        if not self.missing:
            return None
        return msg_n(
            "{count:,} word is not in the vocabulary: {words}.",
            "{count:,} words are not in the vocabulary: {words}.",
            len(self.missing),
            words=some(self.missing),
        )

    @property
    def about_overlap(self) -> Message | None:
        if not self.overlap:
            return None
        if self.overlap[0] in self.attributes:
            return msg(
                "The targets and the attributes overlap, so these words were left out of the targets: "
                "{words}.",
                words=some(self.overlap),
            )
        return msg(
            "The targets and the attributes overlap, so these words were left out of the attributes: "
            "{words}.",
            words=some(self.overlap),
        )

    @property
    def notes(self) -> list[str]:
        lowered = msg(
            "These words were found only in lower case, where a name and a common noun share one vector: "
            "{words}.",
            words=some(self.lowered),
        )
        notes = [self.about_missing, self.about_overlap, lowered if self.lowered else None]
        return [note for note in notes if note]

    @property
    def credit(self) -> str | None:
        """Where the lists come from, if they are those of a named test."""
        return next((test.credit for test in TESTS.values() if test.lists == self.asked), None)

    @property
    def described(self) -> str:
        """For a methods paragraph."""
        x, y, a, b = (words if len(words) <= 50 else some(words) for words in self.lists)
        named = msg(
            "The targets were X = ({x}) and Y = ({y}), and the attributes A = ({a}) and B = ({b}).",
            x=x,
            y=y,
            a=a,
            b=b,
        )
        return sentences(self.credit, named, self.coverage, *self.notes)
