"""Jobs for the Counts page: the table of counts, its weightings and their SVD."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from embedcore.counts.count_table import CountTable, assignment_vectors
from embedcore.counts.svd import Factors, truncated_svd
from embedcore.messages import msg
from embedcore.resources.cost import Cost
from embedcore.vectors.vectors import Vectors
from embedui.jobs import costs
from embedui.jobs.request import job

COUNTING, FACTORISING = msg("Counting"), msg("Computing the SVD")

count_table = job(COUNTING, cost=costs.table_cost)(CountTable.of)
weight_counts = job(msg("Weighting the counts"), cost=lambda table, *_: costs.weighting_cost(table))(
    CountTable.weighted
)
svd_in_two_dimensions = job(FACTORISING, cost=lambda table: costs.svd_cost(table.raw, 2))(assignment_vectors)


@job(FACTORISING, cost=costs.svd_cost)
def factorise(weighted: Vectors, rank: int) -> Factors:
    return truncated_svd(weighted.matrix, rank)


def _partial_count_cost(table: CountTable, rows: Sequence[int], positions: np.ndarray) -> Cost:
    pairs = 2 * table.counting.window * len(positions)
    return Cost(2e-7 * pairs, 80 * len(positions) + 40 * min(pairs, len(rows) * len(table.raw)))


@job(
    COUNTING,
    cost=_partial_count_cost,
    key=lambda table, rows, positions: (table, list(map(int, rows)), len(positions)),
    inline="if_quick",
)
def count_at_positions(table: CountTable, rows: Sequence[int], positions: np.ndarray) -> sparse.csr_array:
    """`positions` are the first occurrences of the words in `rows`."""
    return table.counted_at(positions)
