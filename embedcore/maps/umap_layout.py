"""UMAP's layout. Only the worker process imports this.

A large map grows in stages. Each starts from the one before, with its new rows beside their neighbours, so it
needs few epochs and the picture keeps its shape. The fuzzy graph and the optimiser are umap-learn's.
"""

import math
import warnings
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import umap
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee
from umap.init_balance import balance_scale
from umap.layouts import optimize_layout_euclidean
from umap.umap_ import find_ab_params, fuzzy_simplicial_set

from embedcore.maps.neighbour_graph import nearest_targets, neighbour_graph
from embedcore.maps.projection import FIRST_STAGE, Layout, Report, is_staged, principal_components
from embedcore.resources.machine import cpu_count
from embedcore.resources.threads import single_threaded_blas
from embedcore.vectors.linalg import nearest_rows, procrustes_rotation

GROWTH = 9  # at most, from one stage to the next
FIRST_EPOCHS, MIDDLE_EPOCHS, LAST_EPOCHS = 150, 60, 120
NEGATIVES, REPULSION = 3, 2.0  # about the repulsion of umap-learn's 5 negative samples, from fewer
SHOWN_STEP = 0.15  # a point that is on screen takes this share of its steps
# umap-learn's learning rates are fixed lengths, so a smaller map converges sooner. The mean of its last
# epochs then takes out the noise of those longer steps.
SHRINK, AVERAGED_EPOCHS = 2, 12
SMOOTHING_STEPS = 10

Progress = Callable[[float], None]


def umap_points(rows: np.ndarray, layout: Layout, report: Report) -> np.ndarray:
    """Of distinct rows, which have length 1 if the metric is the cosine. It changes them."""
    if not is_staged(len(rows), layout):
        return _at_once(rows, layout, lambda fraction: report(fraction, None))
    # UMAP depends on neither, and products of rows are then well within float32's precision.
    rows -= rows.mean(axis=0, dtype=np.float64).astype(np.float32)
    rows /= max(rows.max(), -rows.min())
    with single_threaded_blas(), ThreadPoolExecutor(cpu_count()) as pool:
        return _in_stages(rows, layout, report, pool)


@dataclass
class _EpochCounter:
    """A file for umap-learn's progress bar, which is its only way to report an epoch."""

    epochs: int
    report: Progress

    def write(self, text: str) -> None:
        if text.strip().isdecimal():
            self.report(int(text) / self.epochs)

    def flush(self) -> None:
        """Nothing is buffered."""

    def options(self) -> dict[str, Any]:
        return {"file": self, "bar_format": "{n}", "disable": False, "miniters": 1, "leave": False}


def _pca_start(rows: np.ndarray, layout: Layout) -> np.ndarray:
    """The spectral start is not repeatable when the graph falls into parts."""
    start = principal_components(rows, layout.dims)[0]
    noise = np.random.default_rng(layout.seed).normal(0, 1e-3 * start.std(), start.shape)
    return start + noise.astype(np.float32)


def _at_once(rows: np.ndarray, layout: Layout, report: Progress) -> np.ndarray:
    # Exact neighbours by matrix products are quicker than UMAP's own search at these sizes, and repeatable.
    neighbours, epochs = min(layout.neighbours, len(rows) - 1), 500
    ids, distances = nearest_rows(rows, neighbours - 1)
    if layout.metric == "cosine":
        distances = distances**2 / 2
    graph = (np.c_[np.arange(len(rows), dtype=np.int32), ids], np.pad(distances, ((0, 0), (1, 0))))
    model = umap.UMAP(
        n_neighbors=neighbours,
        n_components=layout.dims,
        n_epochs=epochs,
        min_dist=layout.min_dist,
        metric=layout.metric,
        init=_pca_start(rows, layout),
        precomputed_knn=graph,
        random_state=layout.seed,
        n_jobs=1,
        compatibility_layout=False,  # five times as fast, and as faithful
        tqdm_kwds=_EpochCounter(epochs, report).options(),
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*precomputed_knn.*")  # about transform(), which is unused
        return model.fit_transform(rows)


def _stages(count: int, seed: int) -> list[tuple[int, np.ndarray]]:
    """How many of the first rows each stage shows, and the rows that it lays out, in order.

    It also lays out a sample of the later rows, unseen, which keeps room for clusters that only they form.
    """
    steps = math.ceil(math.log(count / FIRST_STAGE, GROWTH))
    turn = np.minimum(np.arange(count), np.random.default_rng(seed).permutation(count))
    sizes = np.geomspace(FIRST_STAGE, count, steps + 1).round().astype(int).tolist()
    return [(size, np.flatnonzero(turn < size)) for size in sizes]


def _in_stages(rows: np.ndarray, layout: Layout, report: Report, pool: Executor) -> np.ndarray:
    stages = _stages(len(rows), layout.seed)
    epochs = [FIRST_EPOCHS, *[MIDDLE_EPOCHS] * (len(stages) - 2), LAST_EPOCHS]
    # Each stage finds its graph and then optimises. This is about the work of those, in epochs.
    work = [
        len(chosen) * cost
        for (_, chosen), count in zip(stages, epochs, strict=True)
        for cost in (30 + rows.shape[1] / 2.5, count)
    ]
    ends = np.cumsum([0, *work]) / sum(work)

    def part(step: int) -> Progress:
        return lambda done: report(float(ends[step] + done * (ends[step + 1] - ends[step])), None)

    points = np.full((len(rows), layout.dims), np.nan, np.float32)
    for number, (shown, chosen) in enumerate(stages):
        own = rows if shown == len(rows) else rows[chosen]
        graph, before = _fuzzy_graph(own, layout, pool, part(2 * number)), points[chosen]
        start = _placed_around(before, own, graph, layout.seed, pool) if number else _pca_start(own, layout)
        is_shown = chosen < (stages[number - 1][0] if number else 0)
        after = _optimised(start, graph, is_shown, epochs[number], layout, part(2 * number + 1))
        points[chosen] = _fitted(after, after[is_shown], before[is_shown]) if number else after
        if shown < len(rows):
            report(float(ends[2 * number + 2]), points[:shown])
    return points


def _fuzzy_graph(rows: np.ndarray, layout: Layout, pool: Executor, report: Progress) -> sparse.csr_array:
    ids, squares = neighbour_graph(rows, layout.neighbours, layout.seed, pool, report)
    distances = squares / 2 if layout.metric == "cosine" else np.sqrt(squares)
    found = fuzzy_simplicial_set(
        rows, layout.neighbours, None, layout.metric, {}, ids, distances, compatibility_layout=False
    )
    return sparse.csr_array(found[0])


def _placed_around(
    known: np.ndarray, rows: np.ndarray, graph: sparse.csr_array, seed: int, pool: Executor
) -> np.ndarray:
    """Each row that is NaN in `known` starts at its strongest placed neighbour, and moves to their mean."""
    points = known.copy()
    for _ in range(2):
        is_placed = ~np.isnan(points[:, 0])
        waiting = np.flatnonzero(~is_placed)
        edges = graph[waiting]
        edges.data *= is_placed[edges.indices]
        edges.eliminate_zeros()
        counts = np.diff(edges.indptr)
        if edges.nnz:
            # Of positive floats the bits keep the order, so one maximum finds the weight and its row.
            keys = edges.data.view(np.int32).astype(np.int64) << 32 | edges.indices
            strongest = np.maximum.reduceat(keys, edges.indptr[:-1][counts > 0]) & 0xFFFFFFFF
            points[waiting[counts > 0]] = points[strongest]
    if len(apart := np.flatnonzero(np.isnan(points[:, 0]))):
        anchors = np.flatnonzero(~np.isnan(known[:, 0]))
        anchors = anchors[:: math.ceil(len(anchors) / FIRST_STAGE)]
        points[apart] = known[anchors[nearest_targets(rows[apart], rows[anchors], pool)]]
    is_new, sums = np.isnan(known[:, 0]), graph.sum(axis=1)[:, None]
    for _ in range(SMOOTHING_STEPS):
        points[is_new] = (graph @ points / sums)[is_new]
    return points + np.random.default_rng(seed).normal(0, 0.01, points.shape).astype(np.float32)


def _optimised(
    start: np.ndarray,
    graph: sparse.csr_array,
    is_shown: np.ndarray,
    epochs: int,
    layout: Layout,
    report: Progress,
) -> np.ndarray:
    is_first, (a, b) = not is_shown.any(), find_ab_params(1.0, layout.min_dist)
    a *= SHRINK ** (2 * b)
    graph.data[graph.data < 1 / epochs] = 0  # such an edge would never be drawn
    graph.eliminate_zeros()
    order = reverse_cuthill_mckee(graph, symmetric_mode=True)  # neighbours then lie near in memory
    graph, points = graph[order][:, order], (start[order] - start.mean(axis=0)) / SHRINK
    # Negatives come from the whole map. Local ones cost a sort an epoch, and lower trustworthiness.
    forces = {"gamma": REPULSION, "negative_sample_rate": NEGATIVES, "negative_selection_range": 1.0}
    if is_first:
        points *= np.float32(balance_scale(points, graph, a, b, prune=False, **forces)["multiplier"] or 1)
    last_epochs = optimize_layout_euclidean(
        points,
        points,
        head=None,
        tail=None,
        n_epochs=list(range(epochs - AVERAGED_EPOCHS, epochs + 1)),
        n_vertices=len(points),
        epochs_per_sample=1 / graph.data.astype(np.float64),
        a=a,
        b=b,
        rng_state=None,
        tqdm_kwds=_EpochCounter(epochs, report).options(),
        csr_indptr=graph.indptr,
        csr_indices=graph.indices,
        good_initialization=not is_first,
        random_state=np.random.RandomState(layout.seed),
        vertex_step_scale=np.where(is_shown[order], SHOWN_STEP, 1),
        **forces,
    )
    return SHRINK * np.mean(last_epochs, axis=0)[np.argsort(order)]


def _fitted(points: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """`points` under the shift, rotation and scaling that take `source` nearest to `target`."""
    source, target = source.astype(np.float64), target.astype(np.float64)
    rotation = procrustes_rotation((source - source.mean(axis=0)).T @ (target - target.mean(axis=0)))
    scale = np.sqrt(target.var(axis=0).sum() / source.var(axis=0).sum())
    return (points - source.mean(axis=0)) @ (scale * rotation) + target.mean(axis=0)
