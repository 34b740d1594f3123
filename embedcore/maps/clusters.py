"""Groups of words, found in the original space and named after their most central members."""

from collections.abc import Sequence

import numpy as np

from embedcore.vectors.table import dense
from embedcore.vectors.vectors import Vectors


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
