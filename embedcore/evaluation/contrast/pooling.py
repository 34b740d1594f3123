"""Two corpora as one, and the documents that chance deals out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from embedcore.text.corpus import Corpus, written
from embedcore.text.originals import Written

BLOCKS, SHORTEST_BLOCK = 100, 1000  # a text is cut into at most so many, of at least so many tokens


@dataclass(frozen=True, eq=False)
class Units:
    """What counts as independent: whole documents, or else long blocks of a text."""

    of_token: np.ndarray  # numbered group by group; -1 outside them all
    counts: list[int]  # in each group
    is_cut: list[bool]  # into blocks
    block_tokens: int

    @classmethod
    def of(cls, offsets: np.ndarray, documents: np.ndarray, groups: np.ndarray, blocks: bool) -> Self:
        """From each sentence's document and group. A group of one document is cut, and with `blocks` all."""
        lengths, inside = np.diff(offsets), groups >= 0
        sizes = np.bincount(groups[inside], lengths[inside]).astype(np.int64)
        block_tokens = max(-(-int(sizes.min()) // BLOCKS), SHORTEST_BLOCK)
        of_token = np.full(offsets[-1], -1, np.int32)
        counts: list[int] = []
        is_cut = []
        for group, size in enumerate(sizes.tolist()):
            own = groups == group
            places = np.unique(documents[own], return_inverse=True)[1].astype(np.int32)
            is_cut.append(blocks or not places.any())
            if is_cut[-1]:
                pieces = max(size // block_tokens, 1)
                units = np.repeat(
                    np.arange(pieces, dtype=np.int32), np.diff(np.arange(pieces + 1) * size // pieces)
                )
            else:
                units = np.repeat(places, lengths[own])
            of_token[np.repeat(own, lengths)] = units + sum(counts)
            counts.append(int(units.max()) + 1)
        return cls(of_token, counts, is_cut, block_tokens)


def _outline(corpus: Corpus) -> tuple[int, list[str], str]:
    start = [corpus.vocabulary.words[token] for token in corpus.tokens[:SHORTEST_BLOCK].tolist()]
    return corpus.token_count, start, corpus.digest


@dataclass(frozen=True, eq=False)
class Pool:
    """The text fixes the order of sides and words, so no number depends on how it was given."""

    sides: tuple[Corpus, Corpus]
    corpus: Corpus  # the tokens of both, in one vocabulary
    side_of_sentence: np.ndarray  # 0 for the first, 1 for the second
    documents: np.ndarray  # of each sentence, as its side numbers them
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
        documents = np.concatenate([front.sentence_documents, back.sentence_documents])
        return cls(sides, corpus, side_of_sentence, documents, counts)

    @property
    def front(self) -> int:
        """The side whose tokens come first."""
        return int(self.side_of_sentence[0])

    @property
    def nbytes(self) -> int:
        arrays: tuple[np.ndarray, ...] = (self.side_of_sentence, self.documents, self.counts)
        arrays += tuple(side.tokens for side in self.sides)
        return self.corpus.nbytes + sum(array.nbytes for array in arrays)

    def units(self, blocks: bool) -> Units:
        return Units.of(self.corpus.offsets, self.documents, self.side_of_sentence, blocks)

    def side_of(self, positions: np.ndarray) -> np.ndarray:
        return np.where(positions < self.sides[self.front].token_count, self.front, 1 - self.front)

    def written(self, side: int, positions: np.ndarray) -> list[Written]:
        """The sentences that hold these tokens of one side."""
        start = 0 if side == self.front else self.sides[self.front].sentence_count
        return list(written(self.sides[side], self.corpus.sentence_of(positions) - start))
