"""The fused kernel needs CUDA, Triton and a C compiler. Elsewhere autograd takes the step."""

import warnings
from importlib.util import find_spec
from typing import TYPE_CHECKING

from embedcore.counts.huffman import Tree
from embedcore.messages import msg
from embedcore.models.word2vec import Word2Vec
from embedcore.resources.limits import within_memory
from embedcore.training.sampling import Sampling

if TYPE_CHECKING:
    from embedcore.training.fused.step import FusedStep


def can_fuse(device: str) -> bool:
    """torch's CUDA build brings Triton along on Linux, but not on Windows."""
    return device.startswith("cuda") and find_spec("triton") is not None


def fused_step(
    model: Word2Vec, sampling: Sampling, targets: int | Tree, max_steps: float, device: str
) -> "FusedStep | None":
    if not can_fuse(device):
        return None
    from embedcore.training.fused.step import FusedStep

    with within_memory(device):
        step = FusedStep(model.to(device), sampling, targets, max_steps)
    try:
        step.compile()
    except Exception as error:  # Triton's errors have no common class
        cause = str(error).strip().rpartition("\n")[2] or type(error).__name__
        slower = msg(
            "Triton could not build the GPU kernel, so training will be slower: {cause}", cause=cause
        )
        warnings.warn(slower, stacklevel=2)
        return None
    return step
