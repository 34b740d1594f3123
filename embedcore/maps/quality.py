"""How well a map preserves each word's neighbours."""

from dataclasses import dataclass

import numpy as np

from embedcore.maps.projection import Projection
from embedcore.maps.viewer_scene import rows_of
from embedcore.vectors.linalg import BLOCK_CELLS, nearest_rows, procrustes_rotation
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import dense

MAX_EXACT = 20_000  # measuring every word takes time as the square of their number
SAMPLE, SAMPLE_BLOCK = 500, 16


@dataclass(frozen=True, eq=False)
class MapQuality:
    """Ids index the projection's words, and a "true" neighbour is by cosine in the original space.

    The arrays have a row for each of the `measured` words. Their neighbours come from the whole map.
    """

    k: int
    trustworthiness: float  # 1 if all neighbours on the map are true ones; about 0.5 for a random map
    kept: np.ndarray  # each word's share of its k true neighbours that are among its k nearest on the map
    on_map: np.ndarray  # (words, k) the nearest on the map
    true_ranks: np.ndarray  # (words, k) their true ranks, from 1; words that tie all take the best
    tied: np.ndarray  # for each word, whether a neighbour counts as kept only by a tie for the k-th place
    measured: np.ndarray  # ascending: all of the words, or a random sample of a large map's

    def false_neighbours(self, word: int) -> np.ndarray:
        """Near on the map, but far in truth: not within three times the neighbourhood."""
        row = np.searchsorted(self.measured, word)
        return self.on_map[row, self.true_ranks[row] > 3 * self.k]

    def kept_by_word(self, count: int) -> np.ndarray:
        """For each of the map's `count` words. NaN for one that was not measured."""
        kept = np.full(count, np.nan)
        kept[self.measured] = self.kept
        return kept


def _sample(count: int) -> np.ndarray:
    if count <= MAX_EXACT:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, SAMPLE, replace=False))


def _ranked(cosines: np.ndarray, own: np.ndarray, on_map: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`true_ranks` and `tied` for the words `own`, from their cosines with every mapped word."""
    cosines[np.arange(len(own)), own], k = -np.inf, on_map.shape[1]
    beside = np.take_along_axis(cosines, on_map, axis=1)
    ranks = 1 + np.array(
        [
            [np.count_nonzero(row > cosine) for cosine in near]
            for row, near in zip(cosines, beside, strict=True)
        ],
        np.int32,
    )
    weakest_kept = np.where(ranks <= k, beside, np.inf).min(axis=1, keepdims=True)
    return ranks, np.count_nonzero(cosines >= weakest_kept, axis=1) > k


def _quality(
    count: int, measured: np.ndarray, on_map: np.ndarray, ranks: np.ndarray, tied: np.ndarray
) -> MapQuality:
    k = on_map.shape[1]
    # Venna and Kaski (2001): each intruder costs as many places as its true rank lies beyond k.
    penalty = np.maximum(ranks - k, 0).sum(dtype=np.int64) * 2 / (len(measured) * k * (2 * count - 3 * k - 1))
    return MapQuality(k, float(1 - penalty), (ranks <= k).mean(axis=1), on_map, ranks, tied, measured)


def map_quality(vectors: Vectors, projection: Projection, k: int = 10) -> MapQuality | None:
    """None for fewer than four points, which any map places faithfully."""
    count = len(projection.words)
    if count < 4:
        return None
    rows, measured = rows_of(vectors, projection), _sample(count)
    unit, is_whole = vectors.unit_rows(rows[measured]), len(measured) == count
    on_map, _ = nearest_rows(projection.points.astype(np.float64), min(k, (count - 1) // 2), measured)
    ranks, tied = np.zeros(on_map.shape, np.int32), np.zeros(len(measured), bool)
    step = max(BLOCK_CELLS // count, 1) if is_whole else SAMPLE_BLOCK
    for start in range(0, len(measured), step):
        block = np.arange(start, min(start + step, len(measured)))
        if is_whole:
            cosines = dense(unit[block] @ unit.T)
        else:  # with no copy of a large matrix
            cosines = dense(unit[block] @ vectors.matrix.T).take(rows, axis=1) / vectors.norms[rows]
        ranks[block], tied[block] = _ranked(cosines, measured[block], on_map[block])
    return _quality(count, measured, on_map, ranks, tied)


def word_quality(points: np.ndarray, word: int, cosines: np.ndarray, k: int = 10) -> MapQuality:
    """Around one word of a large map, from its `cosines` with the mapped words. Quick enough for a click."""
    gaps, own = np.sum([(axis - axis[word]) ** 2 for axis in points.T], axis=0), np.array([word])
    gaps[word] = np.inf
    nearest = np.argpartition(gaps, k)[:k]
    on_map = nearest[np.argsort(gaps[nearest], kind="stable")][None]
    return _quality(len(points), own, on_map, *_ranked(cosines[None].copy(), own, on_map))


def aligned(points: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """`points` rotated or reflected to lie nearest to `reference` (Procrustes). Distances are kept."""
    centred = points - points.mean(axis=0)
    return centred @ procrustes_rotation(centred.T @ (reference - reference.mean(axis=0)))


def map_agreement(first: np.ndarray, second: np.ndarray, k: int = 10) -> float:
    """The share of each point's k nearest that two maps of the same words have in common, or a sample's."""
    a, b = (nearest_rows(points, k, _sample(len(points)))[0] for points in (first, second))
    return float((a[:, :, None] == b[:, None, :]).any(axis=2).mean()) if a.size else 1.0
