"""Stock phrases: finding one that carries a word's result, and joining it into one token."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.resources.threads import single_threaded_blas
from embedcore.semantic_change.permutation import SIGNIFICANCE_LEVEL, PermutationDesign
from embedcore.text.corpus import Corpus, with_provenance
from embedcore.text.phrases import join_phrases
from embedcore.text.vocabulary import find_word
from embedcore.text.word_lists import function_words

MIN_SHARE, MIN_USES = 0.15, 5  # of the word's uses, for a phrase
CANDIDATES = 3
CLEAR_RATIO = 3  # p must cross the level by this factor, or leaving out any uses might do as much


class StockPhrase(NamedTuple):
    """A pair of adjacent words. Both p are from the first 999 permutations."""

    phrase: str  # as `join` takes it
    first: int  # its uses on each side
    second: int
    p: float  # of the word
    p_without: float  # of its other uses

    @property
    def note(self) -> str:
        return msg(
            "The phrase “{phrase}” decides this result. It has {first:,} of the word's uses on the first "
            "side and {second:,} on the second. Without them, p moves from {p:.3f} to {without:.3f}.",
            phrase=self.phrase,
            first=self.first,
            second=self.second,
            p=self.p,
            without=self.p_without,
        )


def _pair(phrase: str, sides: Sequence[Corpus]) -> tuple[str, str]:
    for side in sides:
        for words in (phrase.split(), side.tokenise(phrase)):
            ids = [find_word(side.vocabulary.index, word) for word in words]
            if len(ids) == 2 and ids[0] is not None and ids[1] is not None:
                return side.vocabulary.words[ids[0]], side.vocabulary.words[ids[1]]
    raise InputError("{phrase!r} cannot be joined. Give two words of this text.", phrase=phrase)


def with_phrases(sides: Sequence[Corpus], phrases: Sequence[str]) -> list[Corpus]:
    """The sides with each of these pairs of words as one token."""
    pairs, joined = dict.fromkeys((_pair(phrase, sides) for phrase in phrases), 1.0), []
    for side in sides:
        tokens, ids = side.tokens.copy(), dict(side.vocabulary.index)
        gone = join_phrases(tokens, side.offsets, ids, pairs)
        offsets = side.offsets - np.searchsorted(gone, side.offsets)
        corpus = Corpus.from_ids(np.delete(tokens, gone), offsets, list(ids), side.name)
        joined.append(with_provenance(corpus, side.preparation, side.originals, side.removed))
    return joined


def _p(design: PermutationDesign, word: int, positions: np.ndarray) -> float:
    statistic = design.statistic(bins := design.binned_uses(word, positions))
    with single_threaded_blas():
        null = statistic.null_distribution(design.permuter())
    return max((statistic.exceedances(null) + 1) / (len(null) + 1), bins.min_p)


def _candidates(corpus: Corpus, word: int, positions: np.ndarray) -> list[tuple[str, np.ndarray]]:
    """The commonest phrases with another word than a stop word, and which uses are in each."""
    words, found, numbers = corpus.vocabulary.words, [], corpus.sentence_of(positions)
    for step in (-1, 1):
        is_inside = corpus.sentence_of(positions + step) == numbers
        beside = np.where(is_inside, corpus.tokens.take(positions + step, mode="clip"), word)
        others, counts = np.unique(beside, return_counts=True)
        for other in others[counts >= max(MIN_SHARE * len(positions), MIN_USES)].tolist():
            if other != word and words[other].lower() not in function_words():
                found.append((" ".join([words[word], words[other]][::step]), beside == other))
    return sorted(found, key=lambda candidate: -np.count_nonzero(candidate[1]))[:CANDIDATES]


def decisive_phrase(design: PermutationDesign, word: int, positions: np.ndarray) -> StockPhrase | None:
    """A phrase without whose uses the word's p falls on the other side of 0.05."""
    sides = design.pool.side_of(positions)
    for phrase, is_in in _candidates(design.pool.corpus, word, positions):
        inside, outside = (np.bincount(sides[own], minlength=2).tolist() for own in (is_in, ~is_in))
        if min(outside) < MIN_USES:
            continue
        both = _p(design, word, positions), _p(design, word, positions[~is_in])
        if min(both) < SIGNIFICANCE_LEVEL <= max(both) and max(both) >= CLEAR_RATIO * min(both):
            return StockPhrase(phrase, inside[0], inside[1], *both)
    return None
