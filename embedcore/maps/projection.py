"""Projecting vectors to two or three dimensions, by PCA, t-SNE or UMAP."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from embedcore.arguments import is_integer
from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg, msg_n
from embedcore.vectors.linalg import BLOCK_CELLS, unit_rows
from embedcore.vectors.row_order import may_end_in_common_words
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
        scores, variances = _principal_scores(dense(matrix), rank)
        # An axis's sign is otherwise arbitrary.
        points[:, :rank] = scores * np.where(scores.max(axis=0) < -scores.min(axis=0), -1, 1)
        explained[:rank] = variances[:rank] / (variances.sum() or 1)
    return points.astype(np.float32), np.nan_to_num(explained).tolist()


def _principal_scores(rows: np.ndarray, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows along their first `rank` axes, and the sum of squares along every axis."""
    mean = rows.mean(axis=0, dtype=np.float64)
    if len(rows) <= 2 * rows.shape[1]:
        left, values, _ = np.linalg.svd(rows - mean, full_matrices=False)
        return left[:, :rank] * values[:rank], values**2
    # The scatter matrix of many rows is small, and is added up without a copy of them.
    scatter = sum(centred.T @ centred for centred in (rows[block] - mean for block in _blocks(rows)))
    axes, variances, _ = np.linalg.svd(scatter, hermitian=True)
    return np.vstack([(rows[block] - mean) @ axes[:, :rank] for block in _blocks(rows)]), variances


def _blocks(rows: np.ndarray) -> list[slice]:
    step = max(BLOCK_CELLS // 4 // rows.shape[1], 1)
    return [slice(start, start + step) for start in range(0, len(rows), step)]


MIN_POINTS = 6  # below this, UMAP and t-SNE have no neighbourhoods to keep
COLLAPSED = 1e-3  # the spread of a t-SNE map that is only rounding error
MAX_COLUMNS = 300  # wider sparse rows are compressed to this before UMAP or t-SNE
MAX_TSNE_POINTS = 20_000


@dataclass(frozen=True, eq=False)
class Projection:
    words: list[str]
    points: np.ndarray  # (words, dims)
    method: str  # the one used: PCA stands in where there are too few points
    explained: list[float] | None = None  # PCA's share of the variance along each axis
    notes: list[str] = field(default_factory=list)
    rows: np.ndarray | None = None  # each word's row in the vectors that were projected

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.words).encode() + self.points.tobytes()).hexdigest()[:24]

    @property
    def nbytes(self) -> int:
        return self.points.nbytes + 16 * len(self.words)


@dataclass(frozen=True, eq=False)
class Coordinates:
    """The rows of any matrix on a map."""

    points: np.ndarray  # (rows, dims)
    method: str
    explained: list[float] | None
    notes: list[str]
    shared: int = 0  # how many rows share their point with an equal row


@dataclass(frozen=True, eq=False)
class Stage:
    """How far a projection has come."""

    fraction: float
    note: str
    points: np.ndarray | None = None  # once more rows are placed: (rows, dims), NaN for those still to come


Rows = Sequence[int] | np.ndarray
Report = Callable[[float, np.ndarray | None], None]  # the share done, and any new map of the first rows
Embedder = Callable[[np.ndarray, Layout, Report], np.ndarray]


def ignore(*_: object) -> None:
    """Progress that nobody watches."""


def require_mappable(vectors: Vectors, rows: Rows, refusal: type[InputError] = InputError) -> None:
    """`rows` are the chosen ones that are not zero."""
    if not len(rows):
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
    vectors: Vectors,
    rows: Rows,
    layout: Layout,
    embedder: Embedder | None = None,
    on_stage: Callable[[Stage], None] = ignore,
    on_map: Callable[[Projection], None] | None = None,
) -> Projection:
    """`on_map` is given the words that are placed so far, after each stage of a large UMAP but the last."""
    chosen = np.asarray(rows, np.intp)
    kept = chosen[vectors.norms[chosen] > 0]
    require_mappable(vectors, kept)
    notes: list[str] = []
    if len(kept) < len(chosen):
        notes.append(
            msg_n(
                "{count:,} word is left out, as its vector is zero and has no direction.",
                "{count:,} words are left out, as their vectors are zero and have no direction.",
                len(chosen) - len(kept),
            )
        )

    def projection(of: np.ndarray, points: np.ndarray) -> Projection:
        return Projection([vectors.words[row] for row in of.tolist()], points, layout.method, None, notes, of)

    def relay(stage: Stage) -> None:
        if on_map and stage.points is not None:
            placed = ~np.isnan(stage.points[:, 0])
            on_map(projection(kept[placed], stage.points[placed]))
        on_stage(stage)

    is_prefix = np.array_equal(kept, np.arange(len(kept)))  # a slice is no copy
    matrix = vectors.matrix[: len(kept)] if is_prefix else vectors.matrix[kept]
    ordered = not (is_staged(len(kept), layout) and may_end_in_common_words(vectors))
    found = project_matrix(matrix, layout, embedder, relay, ordered)
    shared = msg_n(
        "{count:,} word shares a point with another, as the projection cannot tell their vectors apart.",
        "{count:,} words share a point with another, as the projection cannot tell their vectors apart.",
        found.shared,
    )
    return replace(
        projection(kept, found.points),
        method=found.method,
        explained=found.explained,
        notes=[*notes, *found.notes, *[shared] * bool(found.shared)],
    )


FIRST_STAGE = 5000  # rows


def is_staged(rows: int, layout: Layout) -> bool:
    """Whether the first rows are laid out first, and the rest are then placed around them."""
    return layout.method == "umap" and rows > 2 * FIRST_STAGE


def project_matrix(
    matrix: Matrix,
    layout: Layout,
    embedder: Embedder | None = None,
    on_stage: Callable[[Stage], None] | None = None,
    ordered: bool = True,
) -> Coordinates:
    """Project the rows of a dense or sparse matrix, none of which is zero.

    UMAP needs an `embedder`, which runs it in the process of worker.py. `on_stage` may raise, to cancel.
    If the rows are `ordered`, the first are placed first. Otherwise a random sample is.
    """
    is_cosine, notes = layout.metric == "cosine", []
    if is_cosine and sparse.issparse(matrix):
        from sklearn.preprocessing import normalize

        matrix = normalize(matrix)
    if layout.method == "tsne" and matrix.shape[0] > MAX_TSNE_POINTS:
        raise InputError(
            "t-SNE takes at most {most:,} points, and there are {count:,}. Use UMAP, or map fewer.",
            most=MAX_TSNE_POINTS,
            count=matrix.shape[0],
        )
    if layout.method != "pca":
        assert embedder or layout.method == "tsne"
        # Equal rows break UMAP's repeatability, so they are laid out once and share a point.
        narrow, narrowing = _densify(matrix)
        shuffles = is_staged(len(narrow), layout) and not ordered
        distinct, inverse = _distinct_rows(narrow, is_cosine, layout.seed if shuffles else None)
        if len(distinct) >= MIN_POINTS:
            report = _reporter(on_stage or ignore, inverse)
            points = (embedder or tsne_points)(distinct, layout, report)[inverse]
            if np.isfinite(points).all():
                shared = int(np.count_nonzero(np.bincount(inverse)[inverse] > 1))
                return Coordinates(points, layout.method, None, narrowing, shared)
        notes.append(
            msg_n(
                "{method} cannot project only {count:,} distinct point, so this is PCA.",
                "{method} cannot project only {count:,} distinct points, so this is PCA.",
                len(distinct),
                method=PROJECTIONS[layout.method],
            )
        )
    if is_cosine and not sparse.issparse(matrix):
        matrix = unit_rows(matrix)
    points, explained = principal_components(matrix, layout.dims)
    return Coordinates(points, "pca", explained, [*notes])


def _reporter(on_stage: Callable[[Stage], None], inverse: np.ndarray) -> Report:
    """Turns reports on the distinct rows into stages of all the rows."""
    placed = 0

    def report(fraction: float, first: np.ndarray | None) -> None:
        nonlocal placed
        points = None
        if first is not None:
            is_placed = inverse < len(first)
            placed, points = int(is_placed.sum()), np.full((len(inverse), first.shape[1]), np.nan, np.float32)
            points[is_placed] = first[inverse[is_placed]]
        note = (
            msg("{placed:,} of {total:,} points placed", placed=placed, total=len(inverse))
            if placed
            else msg_n("projecting {count:,} point", "projecting {count:,} points", len(inverse))
        )
        on_stage(Stage(fraction, note, points))

    return report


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


def _distinct_rows(rows: np.ndarray, unit: bool, shuffle: int | None) -> tuple[np.ndarray, np.ndarray]:
    """A float32 copy without repeats, in order or shuffled by a seed, and each row's place in the copy."""
    scaled = unit_rows if unit else np.asarray
    steps = 1e5 / (1 if unit else max(rows.max(), -rows.min()) or 1)
    weights = np.random.default_rng(0).integers(2**63, size=rows.shape[1])
    hashes = [np.rint(scaled(rows[block]) * steps).astype(np.int64) @ weights for block in _blocks(rows)]
    _, first, inverse = np.unique(np.concatenate(hashes), return_index=True, return_inverse=True)
    order = np.argsort(first)
    if shuffle is not None:
        order = np.random.default_rng(shuffle).permutation(order)
    distinct, source = np.empty((len(first), rows.shape[1]), np.float32), first[order]
    for block in _blocks(distinct):
        distinct[block] = scaled(rows[source[block]])
    return distinct, np.argsort(order)[inverse]


def tsne_points(rows: np.ndarray, layout: Layout, report: Report = ignore) -> np.ndarray:
    from sklearn.manifold import TSNE

    perplexity = min(layout.neighbours, len(rows) - 1)
    # scikit-learn never lets its own rate below 50, which tears small maps apart.
    options = {"learning_rate": max(len(rows) / 48, 2), "metric": layout.metric, "init": "random"}
    model = TSNE(layout.dims, perplexity=perplexity, random_state=layout.seed, **options)
    points = model.fit_transform(rows)
    # Early exaggeration can pull a small map into one point, from which it never recovers.
    if points.std(axis=0).max() < COLLAPSED:
        return model.set_params(early_exaggeration=1).fit_transform(rows)
    return points
