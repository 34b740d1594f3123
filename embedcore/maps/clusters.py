"""Named clusters of words: a map's regions at several sizes, and k-means in the original space."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from embedcore.counts.example_words import SEARCHED_WORDS, content_words
from embedcore.maps.projection import Projection
from embedcore.vectors.linalg import unit_rows
from embedcore.vectors.row_order import may_end_in_common_words
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import Matrix, dense

# Muted, and far from the four strong colours that mark a chosen word, its neighbours and a search.
GROUP_COLOURS = [
    "#82af55",
    "#a582dc",
    "#dcafb4",
    "#28cde6",
    "#c3b987",
    "#557869",
    "#6e698c",
    "#8c645a",
    "#b9b4e6",
    "#a07d28",
    "#ff82aa",
    "#be5541",
]
REGION_COLOURS = GROUP_COLOURS[:7]
MAX_FULLY_LABELLED = 150  # up to this many words, each has its own label, and regions need no names
COUNTS = (12, 48, 192)  # at each level, which the viewer shows at twice the zoom of the one before
MIN_REGION_WORDS = 12  # in an average region
FREQUENCY_BONUS = 0.25  # among words that are about as typical, the more frequent makes the better name
SAME_STEM = 4  # letters


def regions(vectors: Vectors, projection: Projection) -> dict[str, Any]:
    """A scene's `regions` and `minor`, and colours by region, as viewer/map.js describes them."""
    words, points = projection.words, projection.points.astype(np.float64)
    counts = [
        count for count in COUNTS if len(words) >= max(count * MIN_REGION_WORDS, MAX_FULLY_LABELLED + 1)
    ]
    levels = [_divide(points, count) for count in counts or [min(round(len(words) ** 0.5 / 1.5), 7)]]
    shades = np.zeros(len(words), int)
    for members, shade in zip(levels[0], _shades([points[m].mean(axis=0) for m in levels[0]]), strict=True):
        shades[members] = shade
    found: dict[str, Any] = {"shades": shades.tolist(), "palette": REGION_COLOURS, "tinted": True}
    if not counts:
        return found
    content = set(content_words(words))
    is_minor = np.array([i < SEARCHED_WORDS and word not in content for i, word in enumerate(words)])
    rows = np.array([vectors.index[word] for word in words])
    unit, ranks = vectors.unit_rows(rows), rows.argsort().argsort() * (not may_end_in_common_words(vectors))
    merit = -FREQUENCY_BONUS * np.log1p(ranks) / np.log(len(words)) - 10 * is_minor
    overall = unit.mean(axis=0)

    def named(members: np.ndarray) -> tuple[str, int]:
        best = members[np.argsort(-_typicality(unit[members], overall) - merit[members], kind="stable")]
        gaps = np.linalg.norm(points[members] - points[members].mean(axis=0), axis=1)
        return _name([words[i] for i in best]), int(members[gaps.argmin()])

    names = [[named(members) for members in level] for level in levels]
    return found | {"regions": names, "minor": np.flatnonzero(is_minor).tolist()}


def _divide(points: np.ndarray, count: int) -> list[np.ndarray]:
    """The words of each region, by k-means on the map. The largest comes first."""
    from scipy.cluster.vq import kmeans2, vq

    starts = np.unique(points, axis=0)
    starts = np.random.default_rng(0).permutation(starts)[: max(count, 1)]
    with warnings.catch_warnings(action="ignore"):  # an empty region is simply dropped
        centres = kmeans2(points, starts, iter=30, minit="matrix")[0]
    labels = vq(points, centres)[0]
    return sorted((np.flatnonzero(labels == label) for label in np.unique(labels)), key=len, reverse=True)


def _shades(centres: Sequence[np.ndarray]) -> list[int]:
    """Each region takes the colour whose nearest use so far is furthest away."""
    shades: list[int] = []
    for centre in centres:
        nearest_use = np.full(len(REGION_COLOURS), np.inf)
        np.minimum.at(
            nearest_use, shades, [np.linalg.norm(centre - other) for other in centres[: len(shades)]]
        )
        shades.append(int(nearest_use.argmax()))
    return shades


def _typicality(members: Matrix, overall: np.ndarray) -> np.ndarray:
    """How far each word points the way in which its region differs from the whole map."""
    return np.asarray(members @ unit_rows(members.mean(axis=0) - overall))


def _name(best_first: list[str]) -> str:
    first = best_first[0]
    others = [word for word in best_first if word[:SAME_STEM].lower() != first[:SAME_STEM].lower()]
    return " · ".join([first, *(others or best_first[1:])[:1]])


def clusters(vectors: Vectors, words: Sequence[str], count: int, seed: int = 0) -> list[str]:
    """The name of each word's cluster, by k-means on unit vectors."""
    from sklearn.cluster import KMeans  # scikit-learn takes a second to import

    unit = vectors.unit_rows([vectors.row(word) for word in words])
    if vectors.is_sparse:  # k-means takes only 32-bit indices
        unit.indices = unit.indices.astype(np.int32)
        unit.indptr = unit.indptr.astype(np.int32)
    probe = dense(unit @ np.random.default_rng(0).normal(size=vectors.dim))
    count = min(count, len(np.unique(probe.round(5))))  # equal rows cannot be told apart
    model = KMeans(count, n_init=1 if len(words) > 200 else 10, random_state=seed).fit(unit)
    closeness = np.take_along_axis(dense(unit @ model.cluster_centers_.T), model.labels_[:, None], axis=1)[
        :, 0
    ]
    central = np.argsort(-closeness, kind="stable")
    names = [", ".join(words[i] for i in central[model.labels_[central] == c][:2]) for c in range(count)]
    return [names[label] for label in model.labels_]
