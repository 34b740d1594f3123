import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from sklearn.preprocessing import normalize

from embedcore.vectors.linalg import procrustes_rotation, unit_rows


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_unit_rows_equal_scikit_learns_and_keep_zero_rows(dtype):
    rows = np.random.default_rng(0).normal(size=(6, 4)).astype(dtype)
    rows[2] = 0
    unit = unit_rows(rows)
    assert unit.dtype == dtype
    assert np.allclose(unit, normalize(rows))
    assert np.array_equal(unit_rows(rows.reshape(2, 3, 4)).reshape(6, 4), unit)
    assert np.array_equal(unit_rows(rows[2]), np.zeros(4))
    assert np.allclose(unit_rows(rows * dtype(1e-15)), unit)


def test_the_procrustes_rotation_equals_scipys():
    x, y = np.random.default_rng(0).normal(size=(2, 30, 5))
    assert np.allclose(procrustes_rotation(x.T @ y), orthogonal_procrustes(x, y)[0])
    wider = procrustes_rotation(x[:, :3].T @ y)
    assert np.allclose(wider @ wider.T, np.eye(3))
