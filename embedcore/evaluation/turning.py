"""How far each word lies from itself once two sets of vectors are aligned. Nothing here is a test."""

from dataclasses import dataclass

import numpy as np

from embedcore.cost import SLIGHT, Cost
from embedcore.errors import Unsuited
from embedcore.messages import msg, msg_n
from embedcore.vectors.procrustes import CELLS_AT_ONCE, require_dense, rotation, shared_rows
from embedcore.vectors.vectors import Vectors

FEWEST_WORDS = 3


@dataclass(frozen=True, eq=False)
class Turning:
    """The shared words, in the order of their mean place in the two vocabularies."""

    rows: np.ndarray  # (words, 2): in the first, and in the second
    turn: np.ndarray  # (first's dim, second's dim)
    before: np.ndarray  # each word's cosine with itself; missing dimensions count as 0
    after: np.ndarray

    def most_moved(self, among: int) -> np.ndarray:
        """The places of the first so many words, the lowest cosine first."""
        return np.argsort(self.after[:among], kind="stable")


def rotation_cost(first: Vectors, second: Vectors, pairs: int) -> Cost:
    narrow, wide = sorted((first.dim, second.dim))
    seconds = pairs * (3e-6 + narrow * wide / 2e9) + narrow**2 * wide / 2e8
    cost = SLIGHT.plus(seconds, 250 * pairs + 40 * CELLS_AT_ONCE + 80 * narrow * wide)
    advice = msg("Use fewer dimensions.")
    return Cost(cost.seconds, cost.peak_bytes, msg("Aligning these vectors"), advice, advice)


def turning(first: Vectors, second: Vectors) -> Turning:
    """As `first.aligned_to(second)` turns them."""
    require_dense(first, second)
    rows = shared_rows(first, second)
    rows = rows[(first.norms[rows[:, 0]] > 0) & (second.norms[rows[:, 1]] > 0)]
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
    rows = rows[np.argsort(rows.sum(axis=1), kind="stable")]
    turn, before, after = rotation(first, second, rows), [], []
    for part in np.array_split(rows, len(rows) * second.dim // CELLS_AT_ONCE + 1):
        own, other = first.unit_rows(part[:, 0]), second.unit_rows(part[:, 1])
        before.append((own * other[:, : first.dim]).sum(axis=1))
        after.append((own @ turn * other).sum(axis=1))
    return Turning(rows, turn, np.concatenate(before).clip(-1, 1), np.concatenate(after).clip(-1, 1))
