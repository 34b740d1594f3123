"""One space for all the text, in which each use of a word is described by the words around it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from embedcore.cost import Cost
from embedcore.counts.cooccurrence import cooccurrence, most_cells
from embedcore.counts.svd import factorise, factorising_cost
from embedcore.counts.weighting import ppmi
from embedcore.errors import Unsuited
from embedcore.messages import msg
from embedcore.text.corpus import BLOCK, Corpus

Report = Callable[[float, str], None]  # the share that is done, and what goes on; it may raise Cancelled
WINDOW, DIM, MOST_WORDS = 5, 150, 20_000
SMOOTHING, EXPONENT = 0.75, 0.25
RARITY = 0.01  # a in the weight a / (a + P(w)) of Arora, Liang and Ma
USES_AT_ONCE, SAMPLED_USES = 4000, 4000
OFFSETS = np.array([*range(-WINDOW, 0), *range(1, WINDOW + 1)])
NEARNESS = (1 / np.abs(OFFSETS)).astype(np.float32)


def lengths_of(matrix: np.ndarray) -> np.ndarray:
    """Never quite zero."""
    return np.maximum(np.sqrt(np.einsum("...d,...d->...", matrix, matrix)), 1e-12)


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """A row of zeros stays so."""
    return matrix / lengths_of(matrix)[..., None]


def _size(corpus: Corpus) -> int:
    return min(corpus.vocabulary.size_at(corpus.vocabulary.usual_min_count), MOST_WORDS)


def space_cost(*parts: Corpus) -> Cost:
    """Of one space for these corpora together."""
    tokens = sum(part.token_count for part in parts)
    size = min(sum(map(_size, parts)), MOST_WORDS)
    cells = min(sum(most_cells(part, _size(part), WINDOW) for part in parts), size**2)
    counting = Cost(0.6e-6 * tokens, 16 * cells + 50 * min(tokens, BLOCK))
    factorising = factorising_cost(size, size, cells / 2, DIM).plus(0.3, 12 * cells)
    return counting.then(factorising, Cost(0.1, 20 * cells)).plus(held_bytes=5e6)


@dataclass(frozen=True, eq=False)
class Space:
    corpus: Corpus
    vectors: np.ndarray  # (size, dim), at unit length, of the most frequent words
    weighted: np.ndarray  # the same, with frequent words damped; then a row of zeros, for no word
    centre: np.ndarray  # what all uses have in common
    profiles: np.ndarray  # (size, dim): the direction from there to each word's company

    @classmethod
    def of(cls, corpus: Corpus, seed: int, report: Report) -> Self:
        vocabulary = corpus.vocabulary
        size = _size(corpus)
        report(0, msg("counting neighbours"))
        counts = cooccurrence(corpus, size, WINDOW, "harmonic")
        if not counts.nnz:
            raise Unsuited("No sentence has two words, so there is no company to compare.")
        report(0.35, msg("building one space for all the text"))
        vectors = unit_rows(factorise(ppmi(counts, SMOOTHING), DIM, seed).vectors(DIM, EXPONENT))
        shares = vocabulary.counts[:size] / corpus.token_count
        weighted = np.zeros((size + 1, DIM), np.float32)
        weighted[:size] = vectors * (RARITY / (RARITY + shares))[:, None]
        space = cls(corpus, vectors, weighted, np.zeros(DIM, np.float32), counts @ weighted[:size])
        sample = np.arange(0, corpus.token_count, corpus.token_count // SAMPLED_USES + 1)
        space.centre[:] = space.uses(sample).mean(axis=0)
        space.profiles[:] = unit_rows(unit_rows(space.profiles) - unit_rows(space.centre))
        return space

    @property
    def size(self) -> int:
        return len(self.vectors)

    @property
    def nbytes(self) -> int:
        return 3 * self.weighted.nbytes

    def windows(self, positions: np.ndarray) -> np.ndarray:
        """(uses, 2 × WINDOW): the words around each, within its sentence. `size` stands for none."""
        corpus, around = self.corpus, positions[:, None] + OFFSETS
        sentences = corpus.sentence_of(positions)[:, None]
        inside = (around >= corpus.offsets[sentences]) & (around < corpus.offsets[sentences + 1])
        return np.where(inside, np.minimum(corpus.tokens.take(around, mode="clip"), self.size), self.size)

    def sums(self, windows: np.ndarray) -> np.ndarray:
        starts = np.arange(0, windows.size + 1, len(OFFSETS))
        weights = np.tile(NEARNESS, len(windows))
        return (
            sparse.csr_array((weights, windows.ravel(), starts), (len(windows), self.size + 1))
            @ self.weighted
        )

    def uses(self, positions: np.ndarray) -> np.ndarray:
        """(uses, dim): the weighted mean of the vectors around each, at unit length."""
        return unit_rows(self.sums(self.windows(positions)))

    def totals(
        self, positions: np.ndarray, weights: np.ndarray, owners: np.ndarray, count: int
    ) -> np.ndarray:
        """(count, dim): the weighted sum of the uses that each owner has."""
        totals = np.zeros((count, DIM))
        for part in in_parts(len(positions)):
            sums = self.sums(self.windows(positions[part]))
            gather = (weights[part] / lengths_of(sums), owners[part], np.arange(len(sums) + 1))
            totals += sparse.csc_array(gather, (count, len(sums))) @ sums
        return totals

    def along(self, positions: np.ndarray, directions: np.ndarray) -> np.ndarray:
        """(uses, directions): each use's dot product with each."""
        parts = in_parts(len(positions))
        return np.concatenate([np.einsum("ud,kd->uk", self.uses(positions[p]), directions) for p in parts])


def by_document(units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From the document of each use: its place among those documents, and the use's weight.

    A document that repeats a word mostly repeats its company, so n uses in one count as √n.
    """
    _, places, counts = np.unique(units, return_inverse=True, return_counts=True)
    return places, (counts**-0.5).astype(np.float32)[places]


def in_parts(count: int) -> Iterator[slice]:
    """So that the commonest word needs no more memory than any other."""
    return (slice(start, start + USES_AT_ONCE) for start in range(0, count, USES_AT_ONCE))
