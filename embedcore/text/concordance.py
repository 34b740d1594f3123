"""A word among its neighbours in the text."""

from typing import NamedTuple

import numpy as np

from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import find_word

BLANK, WITHHELD = "_____", "[…]"
SHORTEST_STEM = 4


class ConcordanceLine(NamedTuple):
    words: list[str]
    centre: int  # the word's place among them


def positions_of(corpus: Corpus, word: str) -> np.ndarray:
    number = find_word(corpus.vocabulary.index, word)
    return np.zeros(0, np.intp) if number is None else np.flatnonzero(corpus.tokens == number)


def line_at(corpus: Corpus, position: int, reach: int) -> ConcordanceLine:
    """The token at `position`, with up to `reach` words of its sentence on each side."""
    sentence = int(corpus.sentence_of(np.array(position)))
    start = max(int(corpus.offsets[sentence]), position - reach)
    stop = min(int(corpus.offsets[sentence + 1]), position + reach + 1)
    return ConcordanceLine(
        [corpus.vocabulary.words[token] for token in corpus.tokens[start:stop]], position - start
    )


def evenly_sampled(positions: np.ndarray, count: int) -> list[int]:
    """At most `count` of them, from all over the corpus."""
    if len(positions) > count:
        positions = positions[((np.arange(count) + 0.5) * len(positions) / count).astype(int)]
    return positions.tolist()


def concordance(corpus: Corpus, word: str, count: int = 10, reach: int = 7) -> list[ConcordanceLine]:
    return [
        line_at(corpus, position, reach) for position in evenly_sampled(positions_of(corpus, word), count)
    ]


def cooccurrences(corpus: Corpus, word: str, context: str, window: int) -> tuple[np.ndarray, np.ndarray]:
    """Every time that `context` stands within the window of `word`: (the word's position, the offset)."""
    offsets = np.array([*range(-window, 0), *range(1, window + 1)])
    positions = positions_of(corpus, word)[:, None]
    around = positions + offsets
    met = np.isin(around, positions_of(corpus, context)) & (
        corpus.sentence_of(around) == corpus.sentence_of(positions)
    )
    rows, columns = np.nonzero(met)
    return positions[rows, 0], offsets[columns]


def mask_token(token: str, secret: str) -> str:
    """A blank for the secret, and dots for a word that would give it away, as "coffeepot" does "coffee"."""
    token_form, secret_form = token.lower(), secret.lower()
    if token_form == secret_form:
        return BLANK
    is_stem = len(token_form) >= SHORTEST_STEM and token_form in secret_form
    return WITHHELD if is_stem or secret_form in token_form else token
