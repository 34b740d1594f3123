import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from embedcore.vectors.linalg import nearest_rows


@pytest.mark.parametrize(("count", "k"), [(1, 3), (2, 3), (40, 39), (300, 10)])
def test_sparse_rows_have_their_exact_neighbours_and_the_earlier_row_wins_a_tie(count, k):
    rng = np.random.default_rng(count)
    rows = rng.integers(-2, 3, (count, 30)) * (rng.random((count, 30)) < 0.1)  # with ties and zero rows
    distances = cdist(rows, rows)
    np.fill_diagonal(distances, np.inf)
    queries = rng.permutation(count)
    expected = np.argsort(distances[queries], axis=1, kind="stable")[:, : min(k, count - 1)]
    ids, found = nearest_rows(sparse.csr_array(rows), k, queries)
    assert ids.tolist() == expected.tolist()
    np.testing.assert_allclose(found, np.take_along_axis(distances[queries], expected, 1), rtol=1e-6)
