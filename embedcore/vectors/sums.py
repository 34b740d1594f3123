"""Parsing a weighted sum of words, such as king*2 - (man + boy)/2. The text is never run as code."""

import math
import re
from collections import deque
from collections.abc import Collection
from typing import NamedTuple

from embedcore.errors import InputError
from embedcore.vectors.spellings import find_row
from embedcore.vectors.vectors import Vectors

Term = tuple[float, str]  # a weight and a word
MAX_WEIGHT, MAX_DEPTH, MAX_PIECES = 1_000_000, 20, 9
NUMBER = re.compile(r"\d+\.?\d*|\.\d+")
OPERATOR = re.compile(r"([-+*/()])")
HYPHENATED = re.compile(r"[^\W\d]+(?:-[^\W\d]+)+")
# What Chinese keyboards, word processors and PDFs give for each sign. A Chinese dash is two em dashes.
LOOKALIKES = {
    "+": re.compile("[\uff0b\ufe62\u2795]"),
    "-": re.compile("[\u2014\u2015]+|[\u2010-\u2013\u2212\u2796\u2e3a\ufe58\ufe63\uff0d]"),
    "*": re.compile("[×\uff0a\u2217\u2715\u2716]"),
    "/": re.compile("[÷\uff0f]"),
    "(": re.compile(r"[\[{\uff08\u3010]"),
    ")": re.compile(r"[\]}\uff09\u3011]"),
    ".": re.compile(r"\uff0e(?=\d)"),
}


class Token(NamedTuple):
    text: str
    is_operator: bool = False


def _with_ascii_signs(text: str) -> str:
    for sign, lookalikes in LOOKALIKES.items():
        text = lookalikes.sub(sign, text)
    return text


def unknown_hyphenated(text: str, vectors: Vectors) -> list[str]:
    """The parts of a sum that could be a subtraction or one word: king-man, well-known."""
    found = dict.fromkeys(HYPHENATED.findall(_with_ascii_signs(text)))
    return [word for word in found if word not in vectors]


def _tokens(chunk: str, vectors: Vectors, compounds: Collection[str]) -> list[Token]:
    """A sign within a word, as in e-mail or /c/en/cat, stays in the word."""
    if len(chunk) > 1 and find_row(vectors, chunk) is not None:
        return [Token(chunk)]

    def is_word(text: str) -> bool:
        if HYPHENATED.fullmatch(text):
            return text in compounds or text in vectors
        return any(map(str.isalpha, text)) and find_row(vectors, text) is not None

    pieces = list(filter(None, OPERATOR.split(_with_ascii_signs(chunk))))
    tokens, start = [], 0
    while start < len(pieces):
        ends = range(min(start + MAX_PIECES, len(pieces)), start + 1, -1)
        end = next((end for end in ends if is_word("".join(pieces[start:end]))), start + 1)
        text = "".join(pieces[start:end])
        tokens.append(Token(text, bool(OPERATOR.fullmatch(text))))
        start = end
    return tokens


class _Parser:
    """Recursive descent: a sum of products, each of which has one word or bracket among its numbers."""

    def __init__(self, text: str, vectors: Vectors, compounds: Collection[str]) -> None:
        self.vectors, self.compounds = vectors, compounds
        self.tokens = deque(token for chunk in text.split() for token in _tokens(chunk, vectors, compounds))

    def _peek(self, operators: str) -> bool:
        return bool(self.tokens) and self.tokens[0].is_operator and self.tokens[0].text in operators

    def sum(self, depth: int) -> list[Term]:
        terms = self._product(depth)
        while self._peek("+-"):
            terms += self._product(depth)
        if self.tokens and not self._peek(")"):
            raise InputError("Put +, - or * between a bracket and what stands beside it.")
        if depth > 0 and self.tokens:
            self.tokens.popleft()
        elif depth > 0 or self.tokens:
            raise InputError("The brackets do not match: each ( needs a ).")
        return terms

    def _product(self, depth: int) -> list[Term]:
        weight, factors, operator = 1.0, [], "*"
        while operator:
            while self._peek("+-"):
                weight *= -1 if self.tokens.popleft().text == "-" else 1
            factor = self._factor(depth)
            if operator == "*":
                factors.append(factor)
            elif divisor := _number(factor):
                weight /= divisor
            else:
                raise InputError("A vector can only be divided by a number other than 0.")
            operator = self.tokens.popleft().text if self._peek("*/") else ""
        # Among numbers alone the last is a word, as in 2*1990.
        factors.sort(key=lambda factor: _number(factor) is None)
        *others, last = factors
        numbers = [number for factor in others if (number := _number(factor)) is not None]
        if len(numbers) < len(others):
            raise InputError("A vector can only be multiplied by a number, as in 2*king.")
        return [(weight * math.prod(numbers) * own, word) for own, word in last]

    def _factor(self, depth: int) -> list[Term]:
        if self._peek("("):
            if depth == MAX_DEPTH:
                raise InputError("Brackets can be nested at most {limit} deep.", limit=MAX_DEPTH)
            self.tokens.popleft()
            return self.sum(depth + 1)
        words = []
        while self.tokens and not self.tokens[0].is_operator:
            words.append(self.tokens.popleft().text)
        if not (word := " ".join(words)):
            raise InputError("Write words joined by + and -, such as king - man + woman. A word is missing.")
        if len(words) > 1 and word not in self.vectors:
            raise InputError("Put + or - between the words of {words!r}.", words=word)
        parts = word.split("-") if word in self.compounds else [word]
        return [(1 / len(parts), part) for part in parts]


def _number(factor: list[Term]) -> float | None:
    if all(NUMBER.fullmatch(word) for _, word in factor):
        return sum(weight * float(word) for weight, word in factor)
    return None


def parse_sum(text: str, vectors: Vectors, compounds: Collection[str] = ()) -> list[Term]:
    """One term for each word: king + king is 2 × king.

    Each of `compounds`, such as well-known, is the mean of its parts and no subtraction.
    """
    weights: dict[str, float] = {}
    for weight, word in _Parser(text, vectors, compounds).sum(0):
        if not abs(weight) <= MAX_WEIGHT:
            raise InputError(
                "The weight of {word!r} is over the limit of {limit:,}.", word=word, limit=MAX_WEIGHT
            )
        listed = vectors.spelling(word) if vectors.has_vector(word) else word
        weights[listed] = weights.get(listed, 0) + weight
    return [(weight, word) for word, weight in weights.items()]
