"""A run's score on a benchmark, with enough of each item's outcome to compare runs without their vectors."""

import base64
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from embedcore.evaluation import intrinsic
from embedcore.evaluation.intervals import Difference, accuracy_difference
from embedcore.evaluation.intrinsic import ENOUGH_PAIRS, Pair, Score, Sections
from embedcore.record.provenance import from_json_value
from embedcore.vectors.vectors import Vectors

Items = Sequence[Pair] | Sections
WRONG, RIGHT = 1, 2
OUTCOME = np.dtype("<u4")


@dataclass(frozen=True)
class BenchmarkScore:
    score: float | None
    low: float  # of its 95% interval
    high: float
    covered: int
    total: int
    packed: str  # for each item: 0 if it is not covered, else WRONG, RIGHT or its cosine's rank
    built: int = 0  # of those covered, the items with a word built from n-grams

    @property
    def is_reliable(self) -> bool:
        return self.score is not None and self.covered >= ENOUGH_PAIRS

    def outcomes(self, total: int) -> np.ndarray:
        """Nothing counts as covered if they are not those of `total` items."""
        try:
            data = zlib.decompressobj().decompress(base64.b64decode(self.packed), OUTCOME.itemsize * total)
            return np.frombuffer(data, OUTCOME).reshape(total)
        except (ValueError, zlib.error):
            return np.zeros(total, OUTCOME)


def scores_from_json(stored: Any) -> dict[str, BenchmarkScore]:
    try:
        return from_json_value(dict[str, BenchmarkScore], stored)
    except TypeError:
        return {}


def benchmark_score(vectors: Vectors, items: Items) -> BenchmarkScore:
    """The score that `evaluate` gives."""
    score, outcomes = (
        _on_analogies(vectors, items) if isinstance(items, Mapping) else _on_pairs(vectors, items)
    )
    packed = base64.b64encode(zlib.compress(outcomes.astype(OUTCOME).tobytes())).decode()
    low, high = score["interval"] or (0.0, 0.0)
    return BenchmarkScore(score["score"], low, high, score["covered"], score["total"], packed, score["built"])


def _on_pairs(vectors: Vectors, pairs: Sequence[Pair]) -> tuple[Score, np.ndarray]:
    score, outcomes = intrinsic.score_pairs(vectors, pairs), np.zeros(len(pairs))
    if score["score"] is not None:
        cosines = intrinsic.pair_cosines(vectors, intrinsic.covered_pairs(pairs, [vectors]))
        is_covered = [intrinsic.covers(vectors, pair) for pair in pairs]
        outcomes[is_covered] = 1 + np.unique(cosines, return_inverse=True)[1]
    return score, outcomes


def _on_analogies(vectors: Vectors, sections: Sections) -> tuple[Score, np.ndarray]:
    answers = intrinsic.answer_analogies(vectors, sections)
    given = dict(zip(answers.asked, np.where(answers.correct, RIGHT, WRONG).tolist(), strict=True))
    outcomes = [
        given.get((name, question), 0) for name, questions in sections.items() for question in questions
    ]
    return answers.score(), np.array(outcomes)


class BestScore(NamedTuple):
    """Which run scores highest, and whether clearly. Runs are given by their indices."""

    best: int
    rival: int | None = None  # the highest that it does not clearly beat, if there is one
    common: int = 0  # the items that both cover
    gap: Difference | None = None  # on those, to the rival or else the runner-up; None if they are too few


def best_score(scores: Sequence[BenchmarkScore], items: Items) -> BestScore:
    """The best of two or more reliable scores. Each pair is compared on the items that both cover."""
    best, *others = sorted(range(len(scores)), key=lambda place: -(scores[place].score or 0))
    total = sum(map(len, items.values())) if isinstance(items, Mapping) else len(items)
    gaps = []
    for rival in others:
        first, second = (scores[place].outcomes(total) for place in (best, rival))
        both = (first > 0) & (second > 0)
        if (common := int(both.sum())) < ENOUGH_PAIRS:
            return BestScore(best, rival, common)
        if isinstance(items, Mapping):
            gap = accuracy_difference(first[both] == RIGHT, second[both] == RIGHT)
        else:
            gap = intrinsic.rho_difference(first[both], second[both], np.array([p[2] for p in items])[both])
        if gap.sign <= 0:
            return BestScore(best, rival, common, gap)
        gaps.append(gap)
    return BestScore(best, gap=gaps[0])
