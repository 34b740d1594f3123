"""GloVe by autograd: batches of a matrix's cells, held on the device that trains on them."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from scipy import sparse

from embedcore.limits import within_memory
from embedcore.models.glove import Cells, GloVe
from embedcore.training.autograd import GPU_BATCHES
from embedcore.training.optimisers import RowwiseAdagrad
from embedcore.training.settings import WindowSettings
from embedcore.training.torch_trainer import TorchTrainer


def cell_trainer(
    model: GloVe,
    X: sparse.csr_array,
    settings: WindowSettings,
    first_squares: float,
    batch_size: int,
    tokens: int,
    device: str,
) -> TorchTrainer:
    """The cells are shuffled once, and cut into batches. Those are its items."""
    cells, order = X.tocoo(), np.random.default_rng([settings.seed, 1]).permutation(X.nnz)
    with within_memory(device):
        model.to(device)
        i, j = (torch.as_tensor(words[order], dtype=torch.long, device=device) for words in cells.coords)
        x = torch.as_tensor(cells.data[order], dtype=torch.float32, device=device)

    def batches(items: np.ndarray) -> Iterator[Cells]:
        for start in (items * batch_size).tolist():
            yield Cells(*(values[start : start + batch_size] for values in (i, j, x)))

    optimiser = RowwiseAdagrad(model.parameters(), first_squares=first_squares)
    items = math.ceil(X.nnz / batch_size)
    return TorchTrainer(model, batches, optimiser, items, GPU_BATCHES, tokens, device, settings.threads)
