"""Principal components of dense or sparse rows."""

import numpy as np
from scipy import sparse

from embedcore.vectors.table import Matrix, dense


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
