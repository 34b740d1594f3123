"""The counts that GloVe fits: how its weighting treats them, and how near a trained run came."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from embedcore.errors import Unsuited
from embedcore.methods.glove import cells
from embedcore.methods.plan import Plan
from embedcore.trace.glove import cell_weight
from embedcore.vectors.vectors import Vectors

MEASURED, DRAWN, BATCH = 200_000, 3000, 5000


@dataclass(frozen=True, eq=False)
class Spread:
    """The counts that are not 0."""

    values: np.ndarray  # each different count, rising
    cells: np.ndarray  # how many cells hold it
    words: int

    def share(self, chosen: np.ndarray, weights: np.ndarray | float = 1) -> float:
        """The part of all the cells' summed weight that the chosen values have."""
        summed = self.cells * weights
        return float(summed[chosen].sum() / summed.sum())


def spread_of(plan: Plan) -> Spread:
    counts = sparse.coo_array(cells(plan)).data
    # Rounded, as a sum of fractions that should be 1 may fall a hair short.
    values, held = np.unique(counts.round(4), return_counts=True)
    return Spread(values.astype(np.float64), held, len(plan.vocabulary))


@dataclass(frozen=True, eq=False)
class Cloud:
    """A statistic of the counts beside what was learned, for the cells that are drawn."""

    counted: np.ndarray
    learned: np.ndarray
    correlation: float  # over all the measured cells, each weighted as in the loss; NaN if either is level


@dataclass(frozen=True, eq=False)
class GloveFit:
    pairs: list[tuple[str, str]]  # of the cells drawn: the heavier a cell, the likelier
    whole: Cloud  # log X, and w . w̃ + b + b̃
    dots: Cloud  # log X, and w . w̃
    pmi: Cloud  # PMI, and w . w̃
    bias_correlation: float  # of each word's b with the log of its row's total
    cells: int
    measured: int
    worth: float  # as many cells of equal weight would give as sure a correlation (Kish)


def _correlation(first: np.ndarray, second: np.ndarray, weights: np.ndarray | None = None) -> float:
    if min(np.ptp(first), np.ptp(second)) < 1e-6:
        return np.nan
    (a, both), (_, b) = np.cov(first, second, aweights=weights)
    return float(both / np.sqrt(a * b))


def fit_of(plan: Plan, vectors: Vectors) -> GloveFit:
    W, contexts, biases = vectors.origin.centre, vectors.origin.outside, vectors.origin.biases
    if W is None or contexts is None or biases is None:
        raise Unsuited("This needs a GloVe run that was trained here, with both its tables and its biases.")
    X, rng = sparse.coo_array(cells(plan)), np.random.default_rng(0)
    if X.nnz < 4:
        raise Unsuited("This corpus has too few different pairs for a correlation.")
    measured = rng.choice(X.nnz, min(X.nnz, MEASURED), replace=False)
    i, j, x = X.row[measured], X.col[measured], X.data[measured].astype(np.float64)
    batches = np.array_split(np.arange(len(x)), len(x) // BATCH + 1)
    dots = np.concatenate([np.einsum("nd,nd->n", W[i[batch]], contexts[j[batch]]) for batch in batches])
    totals = np.bincount(X.row, X.data, len(W))
    weights = cell_weight(x, plan.used_settings["x_max"])
    drawn = rng.choice(len(x), min(len(x), DRAWN), replace=False, p=weights / weights.sum())

    def cloud(counted: np.ndarray, learned: np.ndarray) -> Cloud:
        return Cloud(counted[drawn], learned[drawn], _correlation(counted, learned, weights))

    return GloveFit(
        [(vectors.words[a], vectors.words[b]) for a, b in zip(i[drawn], j[drawn], strict=True)],
        whole=cloud(np.log(x), dots + biases[0, i] + biases[1, j]),
        dots=cloud(np.log(x), dots),
        pmi=cloud(np.log(x * totals.sum() / (totals[i] * totals[j])), dots),
        bias_correlation=_correlation(np.log(totals[totals > 0]), biases[0, totals > 0]),
        cells=X.nnz,
        measured=len(x),
        worth=float(weights.sum() ** 2 / (weights @ weights)),
    )
