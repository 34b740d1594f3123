import pytest
import torch

from embedcore.models.base import embedding
from embedcore.training.optimisers import LARGE_TABLE, MOST_UNAPPLIED, CoalescingAdagrad


@pytest.mark.parametrize(("rows", "tolerance"), [(2, 1e-5), (LARGE_TABLE, MOST_UNAPPLIED)])
def test_an_unused_row_shrinks_with_every_update(rows, tolerance):
    table = embedding(torch.ones(rows, 1))
    optimiser = CoalescingAdagrad(table.parameters(), decay=0.03)
    for step in range(1, 50):
        table(torch.tensor([0])).sum().backward()
        optimiser.step(0.1)
        assert table.weight[1].item() == pytest.approx(0.997**step, rel=tolerance)
