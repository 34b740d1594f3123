"""Probes of what vectors hold: word order, dilution and antonyms in a classifier, and parts of speech."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from embedcore.datasets import wordnet_senses
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.vectors.linalg import nearest_rows
from embedcore.vectors.row_order import leading_rows
from embedcore.vectors.vectors import Vectors, has_direction

if TYPE_CHECKING:
    from embedcore.tasks.classifier_training import Classifier

FREQUENT = 600
ADDED = (0, 5, 10, 20, 40, 80, 160, 320)
DRAWS = 20


def reorderings(words: list[str]) -> dict[str, list[str]]:
    shuffled = [words[i] for i in np.random.default_rng(0).permutation(len(words))]
    return {msg("as typed"): words, msg("reversed"): words[::-1], msg("loss, shuffled"): shuffled}


@dataclass(frozen=True, eq=False)
class Dilution:
    neutral: list[str]  # most frequent first
    added: tuple[int, ...]
    probability: np.ndarray  # of the class predicted at first: (draws, added)
    changed: np.ndarray  # the share of draws in which another class wins, for each number added


def dilution(classifier: Classifier, words: list[str]) -> Dilution:
    """Pad a text with words drawn from the half of the frequent words that lean least towards any class."""
    leaning = np.abs(classifier.leanings(FREQUENT)).max(1)
    neutral = [classifier.vectors.words[row] for row in np.flatnonzero(leaning <= np.median(leaning))]
    draws = np.random.default_rng(0).integers(len(neutral), size=(DRAWS, max(ADDED)))
    padded = ([words + [neutral[i] for i in draw[:count]] for count in ADDED] for draw in draws)
    table = np.array([[classifier.probabilities(text) for text in texts] for texts in padded])
    first = table[0, 0].argmax()
    return Dilution(neutral, ADDED, table[..., first], (table.argmax(-1) != first).mean(0))


def cosine_and_rank(vectors: Vectors, word: str, other: str) -> tuple[float, int] | None:
    """Two words' cosine, and the other's rank among the word's neighbours. None if one has no vector."""
    if not all(each in vectors and has_direction(vectors, each) for each in (word, other)):
        return None
    cosines = vectors.cosines_to(vectors.vector(word))
    cosine = float(cosines[vectors.row(other)])
    cosines[vectors.row(word)] = cosines[vectors.zero_rows] = -np.inf
    return cosine, 1 + int((cosines > cosine).sum())


TAGGED_WORDS = 3000


def parts_of_speech(words: list[str]) -> list[str | None]:
    """noun, verb, adj or adv, by each word's commonest sense in WordNet."""
    return [category and category.partition(".")[0] for category in wordnet_senses.categories(words)]


def part_of_speech_shares(vectors: Vectors, k: int = 10) -> np.ndarray:
    """For each frequent word that WordNet has, the share of its neighbours with its own part of speech."""
    rows = [row for row in leading_rows(vectors, TAGGED_WORDS) if vectors.norms[row]]
    found = parts_of_speech([vectors.words[row] for row in rows])
    tagged = {row: part for row, part in zip(rows, found, strict=True) if part}
    if len(tagged) <= k:
        raise InputError(
            "WordNet has only {known} of these words, too few to compare parts of speech.", known=len(tagged)
        )
    parts = np.array(list(tagged.values()))
    nearest, _ = nearest_rows(vectors.unit_rows(list(tagged)), k)
    return (parts[nearest] == parts[:, None]).mean(axis=1)
