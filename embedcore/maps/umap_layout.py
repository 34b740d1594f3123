"""UMAP's layout. Only the worker process imports this."""

import warnings

import numpy as np
import umap

from embedcore.maps.projection import Layout, Report, principal_components
from embedcore.vectors.linalg import nearest_rows, unit_rows


def umap_points(rows: np.ndarray, layout: Layout, report: Report) -> np.ndarray:
    neighbours = min(layout.neighbours, len(rows) - 1)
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
