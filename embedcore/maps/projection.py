"""Projecting vectors to two or three dimensions, by PCA, t-SNE or UMAP."""

import hashlib
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from embedcore.arguments import is_integer
from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg, msg_n
from embedcore.vectors.linalg import nearest_rows, unit_rows
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import Matrix, dense

PROJECTIONS = {"umap": "UMAP", "pca": "PCA", "tsne": "t-SNE"}
METRICS = ("cosine", "euclidean")


@dataclass(frozen=True)
class Layout:
    method: str = "umap"
    dims: int = 2
    seed: int = 0
    neighbours: int = 15  # UMAP's neighbours, or t-SNE's perplexity
    min_dist: float = 0.1
    metric: str = "cosine"

    def __post_init__(self) -> None:
        if self.method not in PROJECTIONS:
            raise unknown_choice("projection", self.method, PROJECTIONS)
        if self.metric not in METRICS:
            raise unknown_choice("metric", self.metric, METRICS)
        for name, low, high in (("dims", 2, 3), ("seed", 0, 2**32 - 1), ("neighbours", 2, 200)):
            value = getattr(self, name)
            if not (is_integer(value) and low <= int(value) <= high):
                raise InputError(
                    "{name} must be a whole number from {low} to {high}, not {value!r}.",
                    name=name,
                    low=low,
                    high=high,
                    value=value,
                )
        if not 0 <= self.min_dist < 1:
            raise InputError("min_dist must be at least 0 and below 1, not {value!r}.", value=self.min_dist)


def principal_components(matrix: Matrix, dims: int) -> tuple[np.ndarray, list[float]]:
    """The points, and each axis's share of the variance. Axes that the data does not fill are zero."""
    rank, points, explained = min(dims, *matrix.shape), np.zeros((matrix.shape[0], dims)), np.zeros(dims)
    if sparse.issparse(matrix) and min(matrix.shape) > 50:
        from sklearn.decomposition import PCA  # it centres sparse rows without filling them in

        model = PCA(rank, svd_solver="arpack", random_state=0)
        points[:, :rank], explained[:rank] = model.fit_transform(matrix), model.explained_variance_ratio_
    else:
        rows = dense(matrix).astype(np.float64)
        left, values, _ = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
        left *= np.where(left.max(axis=0) < -left.min(axis=0), -1, 1)  # an axis's sign is otherwise arbitrary
        points[:, :rank] = left[:, :rank] * values[:rank]
        explained[:rank] = values[:rank] ** 2 / (np.sum(values**2) or 1)
    return points.astype(np.float32), np.nan_to_num(explained).tolist()


MIN_POINTS = 6  # below this, UMAP and t-SNE have no neighbourhoods to keep
COLLAPSED = 1e-3  # the spread of a t-SNE map that is only rounding error
MAX_COLUMNS = 300  # wider sparse rows are compressed to this before UMAP or t-SNE


@dataclass(frozen=True, eq=False)
class Projection:
    words: list[str]
    points: np.ndarray  # (words, dims)
    method: str  # the one used: PCA stands in where there are too few points
    explained: list[float] | None = None  # PCA's share of the variance along each axis
    notes: list[str] = field(default_factory=list)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.words).encode() + self.points.tobytes()).hexdigest()[:24]

    @property
    def nbytes(self) -> int:
        return self.points.nbytes + 8 * len(self.words)


Embedder = Callable[[np.ndarray, Layout], np.ndarray]


def require_mappable(vectors: Vectors, rows: Sequence[int], refusal: type[InputError] = InputError) -> None:
    """`rows` are the chosen ones that are not zero."""
    if not rows:
        raise refusal(msg("There is nothing to map: every chosen word has a zero vector."))
    if vectors.is_orthogonal:
        raise refusal(
            msg(
                "These vectors have no map. No two words share a dimension, as with one-hot vectors, so "
                "every word is equally far from every other, and any clusters in a picture would be an "
                "accident."
            )
        )


def project_rows(
    vectors: Vectors, rows: Sequence[int], layout: Layout, embedder: Embedder | None = None
) -> Projection:
    """`embedder` runs UMAP and t-SNE elsewhere: in the process of worker.py."""
    kept = [row for row in rows if vectors.norms[row] > 0]
    require_mappable(vectors, kept)
    notes: list[str] = []
    if len(kept) < len(rows):
        notes.append(
            msg_n(
                "{count:,} word is left out, as its vector is zero and has no direction.",
                "{count:,} words are left out, as their vectors are zero and have no direction.",
                len(rows) - len(kept),
            )
        )
    words = [vectors.words[row] for row in kept]
    matrix = vectors.unit_rows(kept) if layout.metric == "cosine" else vectors.matrix[kept]
    if layout.method != "pca":
        # Equal rows break UMAP's repeatability, so they are laid out once and share a point.
        narrow, narrowing = _densify(matrix)
        distinct, inverse = _distinct_rows(narrow)
        if len(distinct) >= MIN_POINTS:
            points = (embedder or embed)(distinct, layout)[inverse]
            if np.isfinite(points).all():
                return Projection(
                    words, points, layout.method, None, notes + narrowing + _about_shared_points(inverse)
                )
        notes.append(
            msg_n(
                "{method} cannot project only {count:,} distinct point, so this is PCA.",
                "{method} cannot project only {count:,} distinct points, so this is PCA.",
                len(distinct),
                method=PROJECTIONS[layout.method],
            )
        )
    points, explained = principal_components(matrix, layout.dims)
    return Projection(words, points, "pca", explained, notes)


def _densify(matrix: Matrix) -> tuple[np.ndarray, list[str]]:
    """Dense rows, and a note if that lost anything."""
    if not sparse.issparse(matrix) or matrix.shape[1] <= MAX_COLUMNS:
        return dense(matrix), []
    from embedcore.counts.svd import truncated_svd

    rank = min(100 if matrix.shape[0] > MAX_COLUMNS else MAX_COLUMNS, *matrix.shape)
    note = msg(
        "The {dim:,} sparse dimensions were first compressed to {rank} by SVD.",
        dim=matrix.shape[1],
        rank=rank,
    )
    return truncated_svd(matrix, rank).vectors(rank, exponent=1), [note] if rank < matrix.shape[0] else []


def _about_shared_points(point_of_word: np.ndarray) -> list[str]:
    count = int(np.count_nonzero(np.bincount(point_of_word)[point_of_word] > 1))
    note = msg_n(
        "{count:,} word shares a point with another, as the projection cannot tell their vectors apart.",
        "{count:,} words share a point with another, as the projection cannot tell their vectors apart.",
        count,
    )
    return [note] if count else []


def _distinct_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rounded = np.round(rows / np.abs(rows).max(), 5)
    _, first, inverse = np.unique(rounded, axis=0, return_index=True, return_inverse=True)
    order = np.argsort(first)  # keep the words' own order
    return rows[first[order]].astype(np.float32), np.argsort(order)[inverse.ravel()]


def _tsne_points(rows: np.ndarray, layout: Layout, perplexity: int) -> np.ndarray:
    from sklearn.manifold import TSNE

    # scikit-learn never lets its own rate below 50, which tears small maps apart.
    options = {"learning_rate": max(len(rows) / 48, 2), "metric": layout.metric, "init": "random"}
    model = TSNE(layout.dims, perplexity=perplexity, random_state=layout.seed, **options)
    points = model.fit_transform(rows)
    # Early exaggeration can pull a small map into one point, from which it never recovers.
    if points.std(axis=0).max() < COLLAPSED:
        return model.set_params(early_exaggeration=1).fit_transform(rows)
    return points


def _umap_points(rows: np.ndarray, layout: Layout, neighbours: int) -> np.ndarray:
    import umap  # only the worker process gets here

    # Exact neighbours by matrix products are quicker than UMAP's own search at these sizes, and repeatable.
    if layout.metric == "cosine":
        rows = unit_rows(rows)
    ids, distances = nearest_rows(rows, neighbours - 1)
    if layout.metric == "cosine":
        distances = distances**2 / 2
    graph = (np.c_[np.arange(len(rows), dtype=np.int32), ids], np.pad(distances, ((0, 0), (1, 0))))
    # The spectral start is not repeatable when the graph falls into parts.
    start = principal_components(rows, layout.dims)[0]
    start += np.random.default_rng(layout.seed).normal(0, 1e-3 * start.std(), start.shape).astype(np.float32)
    model = umap.UMAP(
        n_neighbors=neighbours,
        n_components=layout.dims,
        min_dist=layout.min_dist,
        metric=layout.metric,
        init=start,
        precomputed_knn=graph,
        random_state=layout.seed,
        n_jobs=1,
        compatibility_layout=False,  # five times as fast, and as faithful
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*precomputed_knn.*")  # about transform(), which is unused
        return model.fit_transform(rows)


def embed(rows: np.ndarray, layout: Layout) -> np.ndarray:
    """UMAP or t-SNE of distinct dense rows. UMAP is for the worker process to call."""
    neighbours = min(layout.neighbours, len(rows) - 1)
    return (_tsne_points if layout.method == "tsne" else _umap_points)(rows, layout, neighbours)
