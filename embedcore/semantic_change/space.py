"""Two corpora pooled into one, and the one vector space in which every use of a word is described."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from embedcore.counts.cooccurrence import cooccurrence, max_cells
from embedcore.counts.svd import truncated_svd, truncated_svd_cost
from embedcore.counts.weighting import ppmi
from embedcore.errors import InputError, Unsuited
from embedcore.evaluation.context_vectors import (
    MAX_WORDS,
    WINDOW,
    Contexts,
    context_vocabulary_size,
    sif_weighted,
)
from embedcore.evaluation.units.selection import Units, choose_units
from embedcore.messages import msg, sentences
from embedcore.resources.cost import Cost
from embedcore.text.corpus import BLOCK, Corpus, original_sentences
from embedcore.text.originals import OriginalSentence
from embedcore.text.phrases import join_words
from embedcore.text.vocabulary import find_word
from embedcore.vectors.linalg import unit_rows
from embedcore.vectors.spellings import spelling_hint

SORT_KEY_TOKENS = 1000


def _sort_key(corpus: Corpus) -> tuple[int, list[str], str]:
    start = [corpus.vocabulary.words[token] for token in corpus.tokens[:SORT_KEY_TOKENS].tolist()]
    return corpus.token_count, start, corpus.digest


@dataclass(frozen=True, eq=False)
class PooledCorpus:
    """Two corpora in one vocabulary. Their content fixes the order, so swapping them changes no number."""

    sides: tuple[Corpus, Corpus]
    corpus: Corpus  # the tokens of both, in one vocabulary
    side_of_sentence: np.ndarray  # 0 for the first, 1 for the second
    counts: np.ndarray  # (2, words)

    @classmethod
    def of(cls, first: Corpus, second: Corpus) -> Self:
        sides = first, second
        order = sorted((0, 1), key=lambda side: _sort_key(sides[side]))
        front, back = (sides[side] for side in order)
        words = sorted({*first.vocabulary.words, *second.vocabulary.words})
        index = {word: place for place, word in enumerate(words)}
        ids = [np.array([index[word] for word in side.vocabulary.words], np.int32) for side in (front, back)]
        tokens = np.concatenate([ids[0][front.tokens], ids[1][back.tokens]])
        offsets = np.concatenate([front.offsets, back.offsets[1:] + front.token_count])
        corpus = Corpus.from_ids(tokens, offsets, words, "")
        counts = np.zeros((2, len(corpus.vocabulary)), np.int64)
        counts[order[0]] = np.bincount(corpus.tokens[: front.token_count], minlength=counts.shape[1])
        counts[order[1]] = corpus.vocabulary.counts - counts[order[0]]
        side_of_sentence = np.repeat(np.array(order, np.int8), [front.sentence_count, back.sentence_count])
        return cls(sides, corpus, side_of_sentence, counts)

    @property
    def front(self) -> int:
        """The side whose tokens come first."""
        return int(self.side_of_sentence[0])

    @property
    def nbytes(self) -> int:
        arrays: tuple[np.ndarray, ...] = (self.side_of_sentence, self.counts)
        arrays += tuple(side.tokens for side in self.sides)
        return self.corpus.nbytes + sum(array.nbytes for array in arrays)

    def units(self, unit: str, blocks: bool, strata: np.ndarray | None = None) -> Units:
        """`strata` has each sentence's."""
        sources = self.sides[self.front], self.sides[1 - self.front]
        return choose_units(self.corpus, sources, self.side_of_sentence, unit, blocks, strata)

    def side_of(self, positions: np.ndarray) -> np.ndarray:
        return np.where(positions < self.sides[self.front].token_count, self.front, 1 - self.front)

    def written(self, side: int, positions: np.ndarray) -> list[OriginalSentence]:
        """The sentences that hold these tokens of one side."""
        start = 0 if side == self.front else self.sides[self.front].sentence_count
        return list(original_sentences(self.sides[side], self.corpus.sentence_of(positions) - start))


def positions_of(corpus: Corpus, words: Sequence[int]) -> list[np.ndarray]:
    """Where each of these words stands among the tokens, in rising order."""
    is_asked = np.zeros(len(corpus.vocabulary), bool)
    is_asked[list(words)] = True
    positions = np.flatnonzero(is_asked[corpus.tokens])
    positions = positions[np.argsort(corpus.tokens[positions], kind="stable")]
    counts = corpus.vocabulary.counts * is_asked
    ends = counts.cumsum()
    return [positions[ends[word] - counts[word] : ends[word]] for word in words]


def find_id(corpus: Corpus, word: str, like: Corpus) -> int | None:
    """The id of a word as typed, or as the corpus `like` was prepared: "New Zealand" may be new_zealand."""
    index = corpus.vocabulary.index
    found = find_word(index, word)
    return index.get(join_words(*like.tokenise(word))) if found is None else found


def word_id(corpus: Corpus, word: str, like: Corpus) -> int:
    if (found := find_id(corpus, word, like)) is None:
        hint = spelling_hint(corpus.vocabulary.words, word)
        raise InputError(sentences(msg("{word!r} does not occur in this text.", word=word), hint))
    return found


Report = Callable[[float, str], None]  # the share that is done, and what goes on; it may raise Cancelled
DIM = 150
SMOOTHING, EXPONENT = 0.75, 0.25
SAMPLED_USES = 4000


def space_cost(*parts: Corpus) -> Cost:
    """The cost of one space for these corpora together."""
    tokens = sum(part.token_count for part in parts)
    size = min(sum(map(context_vocabulary_size, parts)), MAX_WORDS)
    cells = min(sum(max_cells(part, context_vocabulary_size(part), WINDOW) for part in parts), size**2)
    counting = Cost(0.6e-6 * tokens, 16 * cells + 50 * min(tokens, BLOCK))
    factorising = truncated_svd_cost(size, size, cells / 2, DIM).plus(0.3, 12 * cells)
    return counting.then(factorising, Cost(0.1, 20 * cells)).plus(held_bytes=5e6)


@dataclass(frozen=True, eq=False)
class ContextSpace(Contexts):
    vectors: np.ndarray  # (size, dim), at unit length, of the most frequent words
    centre: np.ndarray  # the mean of all uses
    profiles: np.ndarray  # (size, dim): the direction from there to each word's mean context

    @classmethod
    def of(cls, corpus: Corpus, seed: int, report: Report) -> Self:
        size = context_vocabulary_size(corpus)
        report(0, msg("counting co-occurrences"))
        counts = cooccurrence(corpus, size, WINDOW, "harmonic")
        if not counts.nnz:
            raise Unsuited("No sentence has two words, so there are no contexts to compare.")
        report(0.35, msg("building one embedding space for all the text"))
        vectors = unit_rows(truncated_svd(ppmi(counts, SMOOTHING), DIM, seed).vectors(DIM, EXPONENT))
        weighted = sif_weighted(corpus, vectors)
        space = cls(corpus, weighted, vectors, np.zeros(DIM, np.float32), counts @ weighted[:size])
        sample = np.arange(0, corpus.token_count, corpus.token_count // SAMPLED_USES + 1)
        space.centre[:] = space.uses(sample).mean(axis=0)
        space.profiles[:] = unit_rows(unit_rows(space.profiles) - unit_rows(space.centre))
        return space

    @property
    def nbytes(self) -> int:
        return 3 * self.weighted.nbytes
