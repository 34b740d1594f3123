"""One space for all the text, in which each use of a word is described by the words around it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from embedcore.cost import Cost
from embedcore.counts.cooccurrence import cooccurrence, most_cells
from embedcore.counts.svd import factorise, factorising_cost
from embedcore.counts.weighting import ppmi
from embedcore.errors import Unsuited
from embedcore.evaluation.contexts import MOST_WORDS, WINDOW, Contexts, context_words, damped, unit_rows
from embedcore.messages import msg
from embedcore.text.corpus import BLOCK, Corpus

Report = Callable[[float, str], None]  # the share that is done, and what goes on; it may raise Cancelled
DIM = 150
SMOOTHING, EXPONENT = 0.75, 0.25
SAMPLED_USES = 4000


def space_cost(*parts: Corpus) -> Cost:
    """Of one space for these corpora together."""
    tokens = sum(part.token_count for part in parts)
    size = min(sum(map(context_words, parts)), MOST_WORDS)
    cells = min(sum(most_cells(part, context_words(part), WINDOW) for part in parts), size**2)
    counting = Cost(0.6e-6 * tokens, 16 * cells + 50 * min(tokens, BLOCK))
    factorising = factorising_cost(size, size, cells / 2, DIM).plus(0.3, 12 * cells)
    return counting.then(factorising, Cost(0.1, 20 * cells)).plus(held_bytes=5e6)


@dataclass(frozen=True, eq=False)
class Space(Contexts):
    vectors: np.ndarray  # (size, dim), at unit length, of the most frequent words
    centre: np.ndarray  # what all uses have in common
    profiles: np.ndarray  # (size, dim): the direction from there to each word's company

    @classmethod
    def of(cls, corpus: Corpus, seed: int, report: Report) -> Self:
        size = context_words(corpus)
        report(0, msg("counting neighbours"))
        counts = cooccurrence(corpus, size, WINDOW, "harmonic")
        if not counts.nnz:
            raise Unsuited("No sentence has two words, so there is no company to compare.")
        report(0.35, msg("building one space for all the text"))
        vectors = unit_rows(factorise(ppmi(counts, SMOOTHING), DIM, seed).vectors(DIM, EXPONENT))
        weighted = damped(corpus, vectors)
        space = cls(corpus, weighted, vectors, np.zeros(DIM, np.float32), counts @ weighted[:size])
        sample = np.arange(0, corpus.token_count, corpus.token_count // SAMPLED_USES + 1)
        space.centre[:] = space.uses(sample).mean(axis=0)
        space.profiles[:] = unit_rows(unit_rows(space.profiles) - unit_rows(space.centre))
        return space

    @property
    def nbytes(self) -> int:
        return 3 * self.weighted.nbytes
