"""Describing a sample of each word's uses by a pretrained encoder, in place of the words around them."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from embedcore.context.encoder import Encoder
from embedcore.context.occurrences import Use, find_use, random_uses
from embedcore.evaluation.units.selection import Units
from embedcore.messages import msg
from embedcore.resources.limits import MB
from embedcore.resources.memory_cache import Budget, MemoryCache
from embedcore.semantic_change.space import PooledCorpus, Report, positions_of
from embedcore.semantic_change.statistic import BinnedUses
from embedcore.vectors.linalg import unit_rows

MAX_USES = 50  # of a word on each side
REACH = 120  # characters on each side of a use
REFERENCE_USES = 200  # of other words on each side, whose mean is subtracted
USES_AT_ONCE = 5000
# In memory only, as the vectors give away the text.
CACHE = MemoryCache(Budget(lambda: 64 * MB))


def sample_positions(
    pool: PooledCorpus, units: Units, positions: np.ndarray, most: int, seed: list[int]
) -> np.ndarray:
    """At most so many of a word's uses on each side, one to a sentence, and from as many units as can be."""
    positions = positions[np.unique(pool.corpus.sentence_of(positions), return_index=True)[1]]
    positions = np.random.default_rng(seed).permutation(positions)
    order = np.argsort(held := units.of_token[positions], kind="stable")
    turns = np.empty(len(positions), np.int64)
    turns[order] = np.arange(len(order)) - np.searchsorted(held[order], held[order])
    positions = positions[np.argsort(turns, kind="stable")]
    sides = pool.side_of(positions)
    return np.sort(np.concatenate([positions[sides == side][:most] for side in (0, 1)]))


def written_uses(pool: PooledCorpus, positions: np.ndarray) -> list[Use]:
    """The uses at these rising positions, each in its sentence as written."""
    corpus, uses = pool.corpus, []
    for side in (pool.front, 1 - pool.front):
        own = positions[pool.side_of(positions) == side]
        for position, line in zip(own.tolist(), pool.written(side, own), strict=True):
            word = corpus.vocabulary.words[corpus.tokens[position]]
            if not (use := find_use(line.sentence, word, line.source)):  # preparation respelled the word
                number = int(corpus.sentence_of(np.array(position)))
                tokens, place = corpus.sentence(number), position - int(corpus.offsets[number])
                start = sum(len(token) + 1 for token in tokens[:place])
                use = Use(" ".join(tokens), start, start + len(word), line.source)
            uses.append(use.shortened(REACH).closed())
    return uses


def _top_layer(encoder: Encoder, uses: Sequence[Use], report: Report) -> np.ndarray:
    """(uses, dim), from the cache where it has them."""
    model = encoder.digest
    keys = [hashlib.sha256(repr((model, use.sentence, use.start, use.end)).encode()).digest() for use in uses]
    rows, missing = np.zeros((len(uses), encoder.dim), np.float16), []
    for place, key in enumerate(keys):
        if (row := CACHE.get(key)) is None:
            missing.append(place)
        else:
            rows[place] = row
    for start in range(0, len(missing), USES_AT_ONCE):
        part = missing[start : start + USES_AT_ONCE]

        def progress(share: float, start: int = start, size: int = len(part)) -> None:
            done = start + round(share * size)
            report(
                done / len(missing), msg("encoded {done:,} of {total:,} uses", done=done, total=len(missing))
            )

        rows[part] = encoder.states([uses[place] for place in part], [-1], progress)[0]
        for place in part:
            CACHE.put(keys[place], rows[place].copy(), rows[place].nbytes + 300)
    return rows


@dataclass(frozen=True, eq=False)
class EncodedUses:
    """The encoder's top layer for each sampled use, less the mean of random words' uses, at unit length."""

    name: str
    digest: str
    most: int
    positions: dict[int, np.ndarray]  # by word
    order: np.ndarray  # all the positions, rising
    rows: np.ndarray  # (uses, dim) float16, in that order

    @classmethod
    def of(
        cls,
        encoder: Encoder,
        pool: PooledCorpus,
        units: Units,
        words: Sequence[int],
        most: int,
        seed: int,
        report: Report,
    ) -> Self:
        positions = {
            word: sample_positions(pool, units, own, most, [seed, 2, word])
            for word, own in zip(words, positions_of(pool.corpus, words), strict=True)
        }
        order = np.sort(np.concatenate([np.zeros(0, np.int64), *positions.values()]))
        # An encoder's vectors all point much the same way. The reference is the same for any list of words.
        sides = pool.sides[pool.front], pool.sides[1 - pool.front]
        reference = [use.closed() for side in sides for use in random_uses(side, REFERENCE_USES)]
        rows = _top_layer(encoder, [*written_uses(pool, order), *reference], report)
        centre = rows[len(order) :].sum(axis=0, dtype=np.float32) / max(len(reference), 1)
        for start in range(0, len(order), USES_AT_ONCE):
            rows[start : start + USES_AT_ONCE] = unit_rows(rows[start : start + USES_AT_ONCE] - centre)
        return cls(encoder.name, encoder.digest, most, positions, order, rows[: len(order)])

    def uses(self, positions: np.ndarray) -> np.ndarray:
        return self.rows[np.searchsorted(self.order, positions)].astype(np.float32)

    def totals(
        self, positions: np.ndarray, weights: np.ndarray, owners: np.ndarray, count: int
    ) -> np.ndarray:
        """(count, dim) weighted sums of one word's uses, scaled so that its mean has length 1.

        The distance between the sides' means is then about the angle between them, as in a cosine distance.
        """
        totals = ((owners == np.arange(count)[:, None]) * weights @ self.uses(positions)).astype(float)
        return totals * (weights.sum() / max(float(np.linalg.norm(totals.sum(axis=0))), 1e-6))

    def extra_error(self, bins: BinnedUses) -> float:
        """How much larger the distance's sampling error is than with the most uses on both sides."""
        uses, is_front = self.uses(bins.positions), bins.of_use < bins.in_front
        sides = [own for own in (uses[is_front], uses[~is_front]) if len(own)]
        variance = sum(float(own.var(axis=0).sum()) * len(own) for own in sides) / max(len(uses) - 2, 1)
        spread = math.sqrt(variance) / max(float(np.linalg.norm(uses.mean(axis=0))), 1e-6)
        return spread * (math.sqrt(sum(1 / len(own) for own in sides)) - math.sqrt(2 / self.most))
