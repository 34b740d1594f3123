"""Clustering and projecting the contextual vectors of a word's uses, layer by layer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.context.occurrences import Use
from embedcore.text.tokenise import tokenise
from embedcore.text.word_lists import function_words
from embedcore.vectors.linalg import procrustes_rotation, unit_rows

MAX_CLUSTERS, MIN_CLUSTER_SIZE = 6, 3
UNUSUAL_SHARE = 0.1


def pairwise_cosines(rows: np.ndarray) -> np.ndarray:
    """(..., pairs) for (..., rows, dim)."""
    first, second = np.triu_indices(rows.shape[-2], 1)
    return (unit_rows(rows) @ unit_rows(rows).swapaxes(-1, -2))[..., first, second]


@dataclass(frozen=True, eq=False)
class LayerProjection:
    """PCA of each layer, rotated by Procrustes so that its points lie nearest to the next layer's.

    The vectors are taken at length 1, so all layers share one scale.
    """

    centres: np.ndarray  # (layers, dim)
    axes: np.ndarray  # (layers, dim, 2)
    shares: np.ndarray  # (layers,) of the variance

    @classmethod
    def of(cls, states: np.ndarray) -> "LayerProjection":
        rows = unit_rows(states.astype(np.float64))
        centres = rows.mean(axis=1)
        axes, shares = np.zeros((len(rows), rows.shape[2], 2)), np.zeros(len(rows))
        above = None
        for layer in reversed(range(len(rows))):
            centred = rows[layer] - centres[layer]
            _, values, directions = np.linalg.svd(centred, full_matrices=False)
            kept = np.count_nonzero(values[:2] > 1e-6)
            axes[layer, :, :kept] = directions[:kept].T
            shares[layer] = np.sum(values[:kept] ** 2) / np.sum(values**2) if kept else 0
            if above is not None:
                axes[layer] = axes[layer] @ procrustes_rotation((centred @ axes[layer]).T @ above)
            above = centred @ axes[layer]
        return cls(centres, axes, shares)

    def points(self, states: np.ndarray) -> np.ndarray:
        """(layers, uses, 2), also for uses that had no part in the axes."""
        return (unit_rows(states) - self.centres[:, None]) @ self.axes


@dataclass(frozen=True, eq=False)
class SenseClusters:
    """k-means clusters of a word's uses, numbered from the largest."""

    of_use: np.ndarray
    typical: list[list[int]]  # each group's uses, from its centre outward
    words: list[list[str]]  # that stand near the word in this group more than in the others


def _labels(rows: np.ndarray, count: int | None) -> np.ndarray:
    """k-means labels. Unless given, k is the one with the best silhouette score."""
    from sklearn.cluster import KMeans  # scikit-learn takes a second to import
    from sklearn.metrics import silhouette_score

    distinct = len(np.unique(rows.round(5), axis=0))
    most = min(MAX_CLUSTERS, distinct, len(rows) // MIN_CLUSTER_SIZE)
    sizes = [min(count, distinct)] if count else range(2, most + 1)
    tried = [KMeans(size, n_init=10, random_state=0).fit_predict(rows) for size in sizes]
    if len(tried) < 2:
        return tried[0] if tried else np.zeros(len(rows), int)
    return max(tried, key=lambda labels: silhouette_score(rows, labels))


def _distinctive_words(uses: Sequence[Use], of_use: np.ndarray, group: int) -> list[str]:
    bags = [dict.fromkeys(tokenise(" ".join(use.around))) for use in uses]
    everywhere = Counter(word for bag in bags for word in bag)
    here = Counter(word for bag, own in zip(bags, of_use, strict=True) if own == group for word in bag)
    expected = np.mean(of_use == group)
    excess = {word: times - expected * everywhere[word] for word, times in here.items() if times > 1}
    ranked = sorted((word for word in excess if excess[word] > 0), key=lambda word: -excess[word])
    empty = function_words() | {uses[0].word.lower()}
    return [word for word in ranked if word not in empty and not word.isdigit()][:3]


def cluster_uses(rows: np.ndarray, uses: Sequence[Use], count: int | None = None) -> SenseClusters:
    rows = unit_rows(rows.astype(np.float64))
    labels = _labels(rows, count)
    by_size = [label for label, _ in Counter(labels.tolist()).most_common()]
    of_use = np.array([by_size.index(label) for label in labels])
    numbers = range(len(by_size))
    centres = np.array([rows[of_use == number].mean(axis=0) for number in numbers])
    order = np.argsort(np.linalg.norm(rows - centres[of_use], axis=1), kind="stable")
    typical = [order[of_use[order] == number].tolist() for number in numbers]
    return SenseClusters(of_use, typical, [_distinctive_words(uses, of_use, number) for number in numbers])


@dataclass(frozen=True)
class NearestNeighbourAccuracy:
    """Leave-one-out 1-NN accuracy on the senses of labelled uses, where a sense has two uses or more."""

    right: float  # a tie counts by its share
    total: int
    by_chance: float


def nearest_neighbour_accuracy(rows: np.ndarray, uses: Sequence[Use]) -> NearestNeighbourAccuracy | None:
    """None unless there are at least two senses, one of them with two uses."""
    labelled = [i for i, use in enumerate(uses) if use.sense]
    senses = np.array([uses[i].sense for i in labelled])
    same = (senses[:, None] == senses) & ~np.eye(len(senses), dtype=bool)
    asked = same.any(axis=1)
    if len(set(senses)) < 2 or not asked.any():
        return None
    cosines = unit_rows(rows[labelled].astype(np.float64)) @ unit_rows(rows[labelled].astype(np.float64)).T
    np.fill_diagonal(cosines, -np.inf)
    nearest = cosines >= cosines.max(axis=1, keepdims=True) - 1e-6
    right = ((nearest & same).sum(axis=1) / nearest.sum(axis=1))[asked].sum()
    return NearestNeighbourAccuracy(
        float(right), int(asked.sum()), float(same[asked].sum() / (len(senses) - 1))
    )


@dataclass(frozen=True)
class NearestUse:
    index: int
    cosine: float
    usual: float  # all but `UNUSUAL_SHARE` of the known uses are at least this near to their own nearest


def nearest_use(rows: np.ndarray, row: np.ndarray, among: Sequence[int]) -> NearestUse:
    """The known use nearest to a new one, with a yardstick, since even an unseen sense has a nearest use."""
    unit = unit_rows(rows.astype(np.float64))
    cosines, between = unit[among] @ unit_rows(row), unit @ unit[among].T
    between[among, range(len(among))] = -1
    usual = np.quantile(between.max(axis=1), UNUSUAL_SHARE)
    return NearestUse(among[int(cosines.argmax())], float(cosines.max()), float(usual))
