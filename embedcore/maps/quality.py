"""How well a map preserves each word's neighbours."""

from dataclasses import dataclass

import numpy as np

from embedcore.maps.projection import Projection
from embedcore.vectors.linalg import BLOCK_CELLS, nearest_rows, procrustes_rotation
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import dense


@dataclass(frozen=True, eq=False)
class MapQuality:
    """Ids index the projection's words, and a "true" neighbour is by cosine in the original space."""

    k: int
    trustworthiness: float  # 1 if all neighbours on the map are true ones; about 0.5 for a random map
    kept: np.ndarray  # each word's share of its k true neighbours that are among its k nearest on the map
    on_map: np.ndarray  # (words, k) the nearest on the map
    true_ranks: np.ndarray  # (words, k) their true ranks, from 1; words that tie all take the best
    tied: np.ndarray  # for each word, whether a neighbour counts as kept only by a tie for the k-th place

    def false_neighbours(self, word: int) -> np.ndarray:
        """Near on the map, but far in truth: not within three times the neighbourhood."""
        return self.on_map[word, self.true_ranks[word] > 3 * self.k]


def map_quality(vectors: Vectors, projection: Projection, k: int = 10) -> MapQuality | None:
    """None for fewer than four points, which any map places faithfully."""
    count = len(projection.words)
    if count < 4:
        return None
    k = min(k, (count - 1) // 2)
    unit = vectors.unit_rows([vectors.index[word] for word in projection.words])
    on_map, _ = nearest_rows(projection.points.astype(np.float64), k)
    ranks, step = np.zeros(on_map.shape, np.int32), max(BLOCK_CELLS // count, 1)
    tied = np.zeros(count, bool)
    for start in range(0, count, step):
        block = np.arange(start, min(start + step, count))
        cosines = dense(unit[block] @ unit.T)
        cosines[np.arange(len(block)), block] = -np.inf
        beside = np.take_along_axis(cosines, on_map[block], axis=1)
        for j, cosine in enumerate(beside.T):
            ranks[block, j] = 1 + np.count_nonzero(cosines > cosine[:, None], axis=1)
        weakest_kept = np.where(ranks[block] <= k, beside, np.inf).min(axis=1, keepdims=True)
        tied[block] = np.count_nonzero(cosines >= weakest_kept, axis=1) > k
    # Venna and Kaski (2001): each intruder costs as many places as its true rank lies beyond k.
    penalty = np.maximum(ranks - k, 0).sum(dtype=np.int64) * 2 / (count * k * (2 * count - 3 * k - 1))
    return MapQuality(k, float(1 - penalty), (ranks <= k).mean(axis=1), on_map, ranks, tied)


def aligned(points: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """`points` rotated or reflected to lie nearest to `reference` (Procrustes). Distances are kept."""
    centred = points - points.mean(axis=0)
    return centred @ procrustes_rotation(centred.T @ (reference - reference.mean(axis=0)))


def map_agreement(first: np.ndarray, second: np.ndarray, k: int = 10) -> float:
    """The share of each point's k nearest that two maps of the same words have in common."""
    a, b = nearest_rows(first, k)[0], nearest_rows(second, k)[0]
    return float((a[:, :, None] == b[:, None, :]).any(axis=2).mean()) if a.size else 1.0
