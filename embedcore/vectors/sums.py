"""Reading a sum of words, such as king - man + woman."""

import re

from embedcore.errors import InputError
from embedcore.vectors.vectors import Vectors

Term = tuple[float, str]  # a weight and a word
TERM = re.compile(r"(?:(\d+\.?\d*|\.\d+)\s*[*×]\s*)?(.+)")
MAX_WEIGHT = 1_000_000
# What Chinese keyboards, word processors and PDFs give for each sign. A Chinese dash is two em dashes.
LOOKALIKES = {
    "+": re.compile("[\uff0b\ufe62\u2795]"),
    "-": re.compile("[\u2014\u2015]+|[\u2010-\u2013\u2212\u2796\u2e3a\ufe58\ufe63\uff0d]"),
    "*": re.compile("[\uff0a\u2217\u2715\u2716]"),
    ".": re.compile(r"\uff0e(?=\d)"),
}


def _pieces(chunk: str, vectors: Vectors) -> list[str]:
    """A sign within a word of the vocabulary, as in e-mail, stays in the word."""
    plain = chunk
    for sign, lookalikes in LOOKALIKES.items():
        plain = lookalikes.sub(sign, plain)
    for spelling in (chunk, plain):
        if len(plain) > 1 and spelling in vectors:
            return [spelling]
    return [piece for piece in re.split(r"([+-])", plain) if piece]


def _term(sign: float, pieces: list[str], vectors: Vectors) -> Term:
    if not (match := TERM.fullmatch(" ".join(pieces))):
        raise InputError("Write words joined by + and -, such as king - man + woman. A word is missing.")
    weight, word = float(match[1] or 1), match[2]
    if " " in word and word not in vectors:
        raise InputError("Put + or - between the words of {words!r}.", words=word)
    if weight > MAX_WEIGHT:
        raise InputError(
            "The weight of {word!r} is over the limit of {limit:,}.", word=word, limit=MAX_WEIGHT
        )
    return sign * weight, word


def parse_sum(text: str, vectors: Vectors) -> list[Term]:
    """One term for each word: king + king is 2 × king. The text is only ever split, never run as code."""
    written: list[tuple[float, list[str]]] = [(1.0, [])]
    for piece in (piece for chunk in text.split() for piece in _pieces(chunk, vectors)):
        if piece not in ("+", "-"):
            written[-1][1].append(piece)
        elif written[-1][1]:
            written.append((float(f"{piece}1"), []))
        else:
            written[-1] = (written[-1][0] * float(f"{piece}1"), [])
    weights: dict[str, float] = {}
    for weight, word in (_term(sign, pieces, vectors) for sign, pieces in written):
        listed = vectors.spelling(word) if vectors.has_vector(word) else word
        weights[listed] = weights.get(listed, 0) + weight
    return [(weight, word) for word, weight in weights.items()]
