"""How much grammar a set of vectors holds."""

import numpy as np

from embedcore.errors import InputError
from embedcore.text import lexicon
from embedcore.vectors.nearest import nearest_rows
from embedcore.vectors.order import leading_rows
from embedcore.vectors.vectors import Vectors

WORDS = 3000


def parts_of_speech(words: list[str]) -> list[str | None]:
    """noun, verb, adj or adv, by each word's commonest sense in WordNet."""
    return [category and category.partition(".")[0] for category in lexicon.categories(words)]


def part_of_speech_shares(vectors: Vectors, k: int = 10) -> np.ndarray:
    """For each frequent word that WordNet has, the share of its neighbours with its own part of speech."""
    rows = [row for row in leading_rows(vectors, WORDS) if vectors.norms[row]]
    found = parts_of_speech([vectors.words[row] for row in rows])
    tagged = {row: part for row, part in zip(rows, found, strict=True) if part}
    if len(tagged) <= k:
        raise InputError(
            "WordNet has only {known} of these words, too few to compare parts of speech.", known=len(tagged)
        )
    parts = np.array(list(tagged.values()))
    nearest, _ = nearest_rows(vectors.unit_rows(list(tagged)), k)
    return (parts[nearest] == parts[:, None]).mean(axis=1)
