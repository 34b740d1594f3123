"""Where training runs."""

import re
import sys
from importlib import metadata

from embedcore.errors import InputError


def choose_device(name: str = "auto") -> str:
    """`auto` is CUDA where there is one, else the CPU: MPS would bypass the faster compiled kernels."""
    if name == "cpu":
        return name
    if not re.fullmatch(r"auto|mps|cuda(:\d+)?", name):
        raise InputError("Unknown device {name!r}. Choose from: auto, cpu, cuda, cuda:N, mps.", name=name)
    if name == "auto" and "torch" not in sys.modules and metadata.version("torch").endswith("+cpu"):
        return "cpu"  # spares seconds of importing, since the kernels need no torch
    import torch

    gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if name == "auto":
        return "cuda" if gpus else "cpu"
    if name == "mps" and not torch.backends.mps.is_available():
        raise InputError("The device mps (an Apple GPU) is not available on this machine. Use cpu.")
    if name.startswith("cuda") and int(name[5:] or 0) >= gpus:
        raise InputError(
            "The device {name} is not available: the number of CUDA GPUs that torch {version} finds is "
            "{gpus}. Use cpu, or see the README for the CUDA build of torch.",
            name=name,
            version=torch.__version__,
            gpus=gpus,
        )
    return name
