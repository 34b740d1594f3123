"""How much grammar a set of vectors holds."""

import numpy as np

from embedcore.errors import InputError
from embedcore.text import lexicon
from embedcore.vectors.nearest import nearest_rows
from embedcore.vectors.vectors import Vectors

WORDS = 3000


def parts_of_speech(words: list[str]) -> list[str | None]:
    """noun, verb, adj or adv, by each word's commonest sense in WordNet."""
    return [category and category.partition(".")[0] for category in lexicon.categories(words)]


def part_of_speech_agreement(vectors: Vectors, k: int = 10) -> float:
    """The share of neighbours with a word's own part of speech, among frequent words that WordNet has."""
    tagged = {row: part for row, part in enumerate(parts_of_speech(vectors.words[:WORDS])) if part}
    if len(tagged) <= k:
        raise InputError(
            f"Only {len(tagged)} of these words are in WordNet, too few to compare parts of speech."
        )
    parts = np.array(list(tagged.values()))
    nearest, _ = nearest_rows(vectors.unit_rows(list(tagged)), k)
    return float((parts[nearest] == parts[:, None]).mean())
