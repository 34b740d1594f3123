"""What a method must know of each loss before torch is loaded. `models/losses.py` defines them."""

import math
from typing import NamedTuple

import numpy as np

from embedcore.errors import unknown_choice
from embedcore.messages import msg, msg_n
from embedcore.methods import citations
from embedcore.training.settings import Spec

LOSS = Spec(
    msg("Loss"),
    msg("The loss function: negative sampling, the full softmax, or hierarchical softmax."),
    str,
    "negative",
    choices=("negative", "softmax", "hierarchical"),
)


class LossCost(NamedTuple):
    untrained: float  # its value for a model that knows nothing
    targets: float  # the rows of U that score one prediction, on average
    cells: int  # numbers held for each window of a batch
    nanoseconds: float  # for a window, by autograd


def loss_cost(
    loss: str, counts: np.ndarray, negatives: int, dim: int, slots: int, tables: int, softmaxes: int
) -> LossCost:
    """A loss's cost for a window of `slots` words, scored against this many `tables` U."""
    if loss == "softmax":
        return LossCost(
            untrained=math.log(len(counts) + 1),
            targets=len(counts),
            cells=max(len(counts) * tables, dim * slots),
            nanoseconds=len(counts) * softmaxes * (5 + 0.07 * dim) + 8 * dim * slots,
        )
    if loss == "negative":
        targets = most = 1 + negatives
    elif loss == "hierarchical":  # a Huffman code is about log2(1 / P) long, and a batch is padded
        targets = math.ceil(math.log2(len(counts) + 1))
        most = min(math.ceil(1.5 * math.log2(counts.sum() / counts[-1])) + 1, len(counts))
    else:
        raise unknown_choice("loss", loss, LOSS.choices)
    return LossCost(
        untrained=targets * math.log(2),
        targets=targets,
        cells=dim * max(most * tables, 2 * slots),
        nanoseconds=dim * slots * (20 + 0.1 * dim) + 30 * dim * most,
    )


def about_loss(loss: str, negatives: int) -> str:
    losses = {
        "negative": msg_n(
            "The loss was negative sampling ({work}), with {count} noise word for each true word, drawn from "
            "the word counts raised to the power 0.75.",
            "The loss was negative sampling ({work}), with {count} noise words for each true word, drawn "
            "from the word counts raised to the power 0.75.",
            negatives,
            work=citations.NEGATIVE_SAMPLING,
        ),
        "softmax": msg("The loss was the full softmax over the vocabulary."),
        "hierarchical": msg(
            "The loss was hierarchical softmax ({work}), over the Huffman tree of the word counts.",
            work=citations.HIERARCHICAL_SOFTMAX,
        ),
    }
    return losses[loss]
