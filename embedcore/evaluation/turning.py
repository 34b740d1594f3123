"""How far each word lies from itself once two sets of vectors are aligned. Nothing here is a test."""

from dataclasses import dataclass

import numpy as np

from embedcore.cost import SLIGHT, Cost
from embedcore.errors import Unsuited
from embedcore.messages import msg, msg_n
from embedcore.vectors.procrustes import CELLS_AT_ONCE, require_dense, rotation, shared_rows, without_zeros
from embedcore.vectors.vectors import Vectors

FEWEST_WORDS = 3


@dataclass(frozen=True, eq=False)
class Turning:
    """The shared words, the most frequent first if either set has counts."""

    rows: np.ndarray  # (words, 2): in the first, and in the second
    turn: np.ndarray  # (first's dim, second's dim)
    before: np.ndarray  # each word's cosine with itself; missing dimensions count as 0
    after: np.ndarray
    is_by_frequency: bool

    def most_moved(self, count: int) -> np.ndarray:
        """Places, the lowest cosine first: of the `count` most frequent words, or else the lowest of all."""
        among = self.after[:count] if self.is_by_frequency else self.after
        return np.argsort(among, kind="stable")[:count]


def rotation_cost(first: Vectors, second: Vectors, pairs: int) -> Cost:
    narrow, wide = sorted((first.dim, second.dim))
    seconds = pairs * (3e-6 + narrow * wide / 2e9) + narrow**2 * wide / 2e8
    cost = SLIGHT.plus(seconds, 250 * pairs + 40 * CELLS_AT_ONCE + 80 * narrow * wide)
    advice = msg("Use fewer dimensions.")
    return Cost(cost.seconds, cost.peak_bytes, msg("Aligning these vectors"), advice, advice)


def turning(first: Vectors, second: Vectors) -> Turning:
    """As `first.aligned_to(second)` turns them."""
    require_dense(first, second)
    rows = without_zeros(first, second, shared_rows(first, second))
    if len(rows) < FEWEST_WORDS:
        raise Unsuited(
            msg_n(
                "These two share {count} word, too few to align them. For two languages, see With a "
                "dictionary on the Bilingual page.",
                "These two share {count} words, too few to align them. For two languages, see With a "
                "dictionary on the Bilingual page.",
                len(rows),
            )
        )
    ranks = [
        np.argsort(-side.origin.counts, kind="stable").argsort()[own]
        for side, own in zip((first, second), rows.T, strict=True)
        if side.origin.counts is not None
    ]
    rows = rows[np.argsort(sum(ranks), kind="stable")] if ranks else rows
    turn, before, after = rotation(first, second, rows), [], []
    for part in np.array_split(rows, len(rows) * second.dim // CELLS_AT_ONCE + 1):
        own, other = first.unit_rows(part[:, 0]), second.unit_rows(part[:, 1])
        before.append((own * other[:, : first.dim]).sum(axis=1))
        after.append((own @ turn * other).sum(axis=1))
    return Turning(
        rows, turn, np.concatenate(before).clip(-1, 1), np.concatenate(after).clip(-1, 1), bool(ranks)
    )
