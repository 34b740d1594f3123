"""What each of a word's n-grams contributes to its vector."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.errors import InputError
from embedcore.vectors.vectors import Vectors

MAX_LETTERS = 30
NEAREST = 3


@dataclass(frozen=True)
class NgramShare:
    ngram: str | None  # None for the word's own vector
    share: float  # z·v / (n |v|²): its part of the vector's length. A word's shares sum to 1
    holders: int  # the words of the vocabulary that have it
    nearest: list[str]  # the other words nearest to its vector alone


@dataclass(frozen=True)
class NgramAttribution:
    word: str
    parts: list[NgramShare]  # the largest share first
    unseen: list[str]  # its n-grams that have no vector
    lengths: range


def attribute_to_ngrams(vectors: Vectors, word: str) -> NgramAttribution:
    subwords, word = vectors.origin.subwords, vectors.spelling(word)
    assert subwords
    if len(word) > MAX_LETTERS:
        raise InputError("Type a word of at most {most} characters.", most=MAX_LETTERS)
    own = [vectors.index[word]] if word in vectors.index else []
    seen = subwords.seen_in(word)
    z = subwords.table[own + [subwords.index[ngram] for ngram in seen]].astype(np.float64)
    v = z.mean(axis=0)
    shares = z @ v / (len(z) * (v @ v) or 1)
    marked = [f"<{other}>" for other in vectors.words]
    parts = [
        NgramShare(
            ngram,
            float(share),
            1 if ngram is None else sum(ngram in other for other in marked),
            [near for near, _ in vectors.best(vectors.cosines_to(row), NEAREST, own)],
        )
        for ngram, share, row in zip([None] * len(own) + seen, shares, z, strict=True)
    ]
    return NgramAttribution(
        word,
        sorted(parts, key=lambda part: -part.share),
        [ngram for ngram in subwords.ngrams_of(word) if ngram not in subwords.index],
        range(subwords.shortest, min(subwords.longest, len(word) + 2) + 1),
    )


def sharing_an_ngram(vectors: Vectors, word: str, others: Sequence[str]) -> list[str]:
    subwords = vectors.origin.subwords
    assert subwords
    own = set(subwords.ngrams_of(word))
    return [other for other in others if not own.isdisjoint(subwords.ngrams_of(other))]


def _variants(first: str, second: str) -> Iterator[str]:
    middle = len(first) // 2
    if len(first) > 3:
        yield first[: middle + 1] + first[middle:]  # a letter typed twice
    yield first + second


def unseen_examples(vectors: Vectors, words: Sequence[str]) -> list[str]:
    """Misspellings and compounds of these words, which the vocabulary lacks and its n-grams can build."""
    pairs = zip(words, [*words[1:], *words[:1]], strict=True)
    made = (word for pair in pairs for word in _variants(*pair))
    return [word for word in dict.fromkeys(made) if word not in vectors and vectors.has_vector(word)]
