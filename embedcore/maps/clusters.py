"""Named clusters of words: a map's regions at several sizes, and k-means in the original space."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from embedcore.counts.example_words import SEARCHED_WORDS, content_words
from embedcore.maps.projection import Projection
from embedcore.maps.viewer_scene import rows_of
from embedcore.vectors.linalg import unit_rows
from embedcore.vectors.row_order import evenly_spread, may_end_in_common_words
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
COUNTS = (12, 48, 192, 768)  # at each level, which the viewer shows at twice the zoom of the one before
MIN_REGION_WORDS = 12  # in an average region
FREQUENCY_BONUS = 0.25  # among words that are about as typical, the more frequent makes the better name
SAME_STEM = 4  # letters
MAX_FITTED = 10_000  # k-means is fitted on a sample of this size, and other points join the nearest centre
MAX_CANDIDATES = 400  # a region is named from its first words, which are the most frequent


def named_regions(points: np.ndarray, name: Callable[[np.ndarray], str]) -> dict[str, Any]:
    """A scene's `regions`, and colours by region. `name` is given the positions of a region's points."""
    points = points.astype(np.float64)
    counts = [
        count for count in COUNTS if len(points) >= max(count * MIN_REGION_WORDS, MAX_FULLY_LABELLED + 1)
    ]
    levels = [_divide(points, count) for count in counts or [min(round(len(points) ** 0.5 / 1.5), 7)]]
    shades = np.zeros(len(points), np.uint8)
    for members, shade in zip(levels[0], _shades([points[m].mean(axis=0) for m in levels[0]]), strict=True):
        shades[members] = shade
    found: dict[str, Any] = {"shades": shades, "palette": REGION_COLOURS, "tinted": True}

    def middle(members: np.ndarray) -> int:
        return int(members[np.linalg.norm(points[members] - points[members].mean(axis=0), axis=1).argmin()])

    if counts:
        found["regions"] = [[(name(members), middle(members)) for members in level] for level in levels]
    return found


def regions(vectors: Vectors, projection: Projection) -> dict[str, Any]:
    """Regions named by their most typical words, and a scene's `minor`, as viewer/map.js describes them."""
    words = projection.words
    if len(words) <= MAX_FULLY_LABELLED:
        return named_regions(projection.points, str)
    content = set(content_words(words))
    minor = [i for i, word in enumerate(words[:SEARCHED_WORDS]) if word not in content]
    rows = rows_of(vectors, projection)
    ranks = rows.argsort().argsort() * (not may_end_in_common_words(vectors))
    merit = -FREQUENCY_BONUS * np.log1p(ranks) / np.log(len(words))
    merit[minor] -= 10
    overall = vectors.unit_rows(rows[evenly_spread(len(rows), MAX_FITTED)]).mean(axis=0)

    def name(members: np.ndarray) -> str:
        members = members[np.argsort(ranks[members], kind="stable")[:MAX_CANDIDATES]]
        score = _typicality(vectors.unit_rows(rows[members]), overall) + merit[members]
        return _name([words[i] for i in members[np.argsort(-score, kind="stable")]])

    return named_regions(projection.points, name) | {"minor": minor}


def _divide(points: np.ndarray, count: int) -> list[np.ndarray]:
    """The points of each region, by k-means on the map. The largest comes first."""
    from scipy.cluster.vq import kmeans2
    from scipy.spatial import KDTree

    sample = points[evenly_spread(len(points), MAX_FITTED)]
    distinct = np.random.default_rng(0).permutation(np.unique(sample, axis=0))
    starts = distinct[: max(count, 1)]
    with warnings.catch_warnings(action="ignore"):  # an empty region is simply dropped
        if count <= COUNTS[1]:  # k-means++ gives each island a region, but is slow for many regions
            starts = kmeans2(distinct, len(starts), iter=1, minit="++", rng=0)[0]
        centres = kmeans2(sample, starts, iter=30 if count < COUNTS[-1] else 8, minit="matrix")[0]
    labels = KDTree(centres).query(points)[1].astype(np.uint16)
    parts = np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum()[:-1])
    return sorted(filter(len, parts), key=len, reverse=True)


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

    def unit_of(part: Sequence[str]) -> Matrix:
        unit = vectors.unit_rows([vectors.index.get(word) or vectors.row(word) for word in part])
        if vectors.is_sparse:  # k-means takes only 32-bit indices
            unit.indices, unit.indptr = unit.indices.astype(np.int32), unit.indptr.astype(np.int32)
        return unit

    sample = unit_of([words[i] for i in evenly_spread(len(words), MAX_FITTED)])
    probe = dense(sample @ np.random.default_rng(0).normal(size=vectors.dim))
    count = min(count, len(np.unique(probe.round(5))))  # equal rows cannot be told apart
    model = KMeans(count, n_init=1 if len(words) > 200 else 10, random_state=seed).fit(sample)
    labels, closeness = np.zeros(len(words), int), np.zeros(len(words))
    for start in range(0, len(words), MAX_FITTED):
        unit = unit_of(words[(block := slice(start, start + MAX_FITTED))])
        labels[block] = model.predict(unit)
        closeness[block] = dense(unit @ model.cluster_centers_.T)[np.arange(unit.shape[0]), labels[block]]
    closeness[2 * MAX_FITTED :] -= 2  # a rare word makes a poor name
    central = np.argsort(-closeness, kind="stable")
    names = [", ".join(words[i] for i in central[labels[central] == c][:2]) for c in range(count)]
    return [names[label] for label in labels]
