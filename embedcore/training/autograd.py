"""Any model of windows, trained in batches by autograd: the path of the GPU, and of models with no kernel."""

import math
from collections.abc import Callable

from embedcore.limits import within_memory
from embedcore.models.base import WindowModel
from embedcore.training.batches import WindowBatches
from embedcore.training.optimisers import Optimiser
from embedcore.training.sampling import Sampling
from embedcore.training.settings import WindowSettings
from embedcore.training.torch_trainer import TorchTrainer

GPU_BATCHES = 64  # in one step of the loop


def window_trainer(
    model: WindowModel,
    optimiser: Callable[[], Optimiser],
    sampling: Sampling,
    settings: WindowSettings,
    device: str,
    *,
    negatives: int,
    batch_size: int,
    cpu_batches: int = 8,
    shrink: bool = True,
) -> TorchTrainer:
    """`optimiser` is called once the model is on the device."""
    with within_memory(device):
        model.to(device)
        batches = WindowBatches(sampling, negatives, batch_size, device, settings.seed, shrink)
    per_step = math.ceil(batch_size * (cpu_batches if device == "cpu" else GPU_BATCHES) / sampling.piece)
    tokens = sampling.corpus.token_count
    return TorchTrainer(
        model, batches, optimiser(), sampling.pieces, per_step, tokens, device, settings.threads
    )
