"""Two corpora as one."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from embedcore.evaluation.units.choice import Units, choose_units
from embedcore.text.corpus import Corpus, written
from embedcore.text.originals import Written

OUTLINE_TOKENS = 1000


def _outline(corpus: Corpus) -> tuple[int, list[str], str]:
    start = [corpus.vocabulary.words[token] for token in corpus.tokens[:OUTLINE_TOKENS].tolist()]
    return corpus.token_count, start, corpus.digest


@dataclass(frozen=True, eq=False)
class Pool:
    """The text fixes the order of sides and words, so no number depends on how it was given."""

    sides: tuple[Corpus, Corpus]
    corpus: Corpus  # the tokens of both, in one vocabulary
    side_of_sentence: np.ndarray  # 0 for the first, 1 for the second
    counts: np.ndarray  # (2, words)

    @classmethod
    def of(cls, first: Corpus, second: Corpus) -> Self:
        sides = first, second
        order = sorted((0, 1), key=lambda side: _outline(sides[side]))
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

    def units(self, unit: str, blocks: bool) -> Units:
        sources = self.sides[self.front], self.sides[1 - self.front]
        return choose_units(self.corpus, sources, self.side_of_sentence, unit, blocks)

    def side_of(self, positions: np.ndarray) -> np.ndarray:
        return np.where(positions < self.sides[self.front].token_count, self.front, 1 - self.front)

    def written(self, side: int, positions: np.ndarray) -> list[Written]:
        """The sentences that hold these tokens of one side."""
        start = 0 if side == self.front else self.sides[self.front].sentence_count
        return list(written(self.sides[side], self.corpus.sentence_of(positions) - start))
