"""Why one word differs: its nearest words, the context words that account for it, and example sentences."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from embedcore.evaluation.context_vectors import DISTANCE_WEIGHTS, batch_slices, lengths_of
from embedcore.resources.threads import single_threaded_blas
from embedcore.semantic_change.permutation import PermutationDesign
from embedcore.semantic_change.space import ContextSpace, word_id
from embedcore.semantic_change.statistic import TIE
from embedcore.semantic_change.stock_phrases import StockPhrase, decisive_phrase
from embedcore.text.originals import OriginalSentence
from embedcore.vectors.linalg import unit_rows

NEAREST, CONTEXTS, EXAMPLES = 10, 10, 5
CANDIDATES = 500  # of the most extreme uses, among which those of different documents are looked for
MIN_CONTEXT_WORDS = 4  # words in the window; a use with fewer is extreme by chance


class ContextWord(NamedTuple):
    word: str
    share: float  # of the squared distance; over all context words, both sides', the shares sum to 1
    first: int  # how often it stands in the window on each side
    second: int


@dataclass(frozen=True)
class SideEvidence:
    """A word on one side of a contrast.

    Attributes:
        uses: Its count.
        documents: The independent units that hold it.
        nearest: (word, cosine) for the words with the most similar contexts.
        contexts: The context words that account for most of the distance, on this side.
        sentences: The uses that differ most from the other side's.
    """

    uses: int
    documents: int
    nearest: list[tuple[str, float]]
    contexts: list[ContextWord]
    sentences: list[OriginalSentence]


@dataclass(frozen=True, eq=False)
class Evidence:
    """The result of `Contrast.explain`.

    Attributes:
        word: As the corpus spells it.
        first: Its uses in the first corpus.
        second: Its uses in the second.
        distance: Between its two mean contexts, or None if it was not tested.
        by_chance: The null distribution: the distance under each of the first 999 permutations.
        phrase: A stock phrase without whose uses p would fall on the other side of 0.05, or None.
    """

    word: str
    first: SideEvidence
    second: SideEvidence
    distance: float | None
    by_chance: np.ndarray
    phrase: StockPhrase | None = None


def _context_weights(
    space: ContextSpace, positions: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each context word's count, and its part in the mean use, which is `parts @ space.weighted`."""
    counts, parts = np.zeros(space.size + 1, np.int64), np.zeros(space.size + 1)
    for part in batch_slices(len(positions)):
        windows = space.windows(positions[part])
        each = np.outer(weights[part] / lengths_of(space.sums(windows)), DISTANCE_WEIGHTS)
        counts += np.bincount(windows.ravel(), minlength=len(counts))
        parts += np.bincount(windows.ravel(), each.ravel(), len(counts))
    return counts, parts / max(float(weights.sum()), TIE)


def _nearest(design: PermutationDesign, word: int, side: int, mean: np.ndarray) -> list[tuple[str, float]]:
    """Among the words that this side uses."""
    space, words = design.space, design.pool.corpus.vocabulary.words
    cosines = space.profiles @ unit_rows(unit_rows(mean) - unit_rows(space.centre))
    least = 2 * design.pool.sides[side].vocabulary.default_min_count
    used = np.flatnonzero(design.pool.counts[side, : space.size] >= least)
    best = used[np.argsort(-cosines[used], kind="stable")[: NEAREST + 1]].tolist()
    return [(words[other], float(cosines[other])) for other in best if other != word][:NEAREST]


def _example_sentences(
    design: PermutationDesign, side: int, positions: np.ndarray, direction: np.ndarray
) -> list[OriginalSentence]:
    """The uses that lie furthest in this direction, from different documents where there are enough."""
    space = design.space
    best = positions[np.argsort(-space.along(positions, direction[None])[:, 0], kind="stable")[:CANDIDATES]]
    is_bare = (space.windows(best) < space.size).sum(axis=1) < MIN_CONTEXT_WORDS
    is_repeat = np.ones(len(best), bool)
    is_repeat[np.unique(design.units.of_token[best], return_index=True)[1]] = False
    distinct: dict[bytes, int] = {}
    for position in best[np.lexsort((is_repeat, is_bare))].tolist():
        sentence = int(space.corpus.sentence_of(np.array(position)))
        distinct.setdefault(space.corpus.sentence_ids(sentence).tobytes(), position)
        if len(distinct) == EXAMPLES:
            break
    return design.pool.written(side, np.array(list(distinct.values())))


def evidence_for(design: PermutationDesign, typed: str, tested: np.ndarray) -> Evidence:
    pool, space = design.pool, design.space
    word, words = word_id(pool.corpus, typed, pool.sides[0]), pool.corpus.vocabulary.words
    positions = np.flatnonzero(pool.corpus.tokens == word)
    weights, sides = design.binned_uses(word, positions).balanced_weights, pool.side_of(positions)
    own = [positions[sides == side] for side in (0, 1)]
    contexts = (_context_weights(space, own[side], weights[sides == side]) for side in (0, 1))
    counts, parts = map(np.array, zip(*contexts, strict=True))
    means = parts @ space.weighted
    # A word on one side only is set against all uses of all words.
    difference = np.subtract(
        *(mean if len(uses) else space.centre for mean, uses in zip(means, own, strict=True))
    )
    differs = all(map(len, own)) and np.linalg.norm(difference) > TIE
    shares = (
        (parts[0] - parts[1]) * (space.weighted @ difference) / (difference @ difference)
        if differs
        else 0 * parts[0]
    )

    def side_of(side: int) -> SideEvidence:
        if not len(own[side]):
            return SideEvidence(0, 0, [], [], [])
        ours = np.flatnonzero((parts[side] > parts[1 - side]) & (shares > 0))
        best = ours[np.argsort(-shares[ours], kind="stable")[:CONTEXTS]].tolist()
        return SideEvidence(
            len(own[side]),
            len(np.unique(design.units.of_token[own[side]])),
            _nearest(design, word, side, means[side]) if means[side].any() else [],
            [ContextWord(words[other], float(shares[other]), *counts[:, other].tolist()) for other in best],
            _example_sentences(
                design, side, own[side], (-difference if side else difference).astype(np.float32)
            ),
        )

    if word not in tested:
        return Evidence(words[word], side_of(0), side_of(1), None, np.zeros(0))
    (seen,) = design.tested_positions([word])
    statistic = design.statistic(design.binned_uses(word, seen))
    with single_threaded_blas():
        by_chance = statistic.null_distribution(design.permuter())
    phrase = decisive_phrase(design, word, seen)
    return Evidence(words[word], side_of(0), side_of(1), float(statistic.distance), by_chance, phrase)
