"""The settings of the classifier and of the bilingual model. Epochs adapt to the data when omitted."""

import math
from dataclasses import dataclass

from embedcore.errors import InputError, unknown_choice
from embedcore.limits import limits, require_memory
from embedcore.training.settings import checked

COMPOSITIONS = {"add": "ADD", "bi": "BI"}
LOSSES = ("margin", "plain")
MAX_HIDDEN = 2000
MAX_RATE = 2.0  # Adagrad bounds each step, so a wild rate gives nonsense without ever overflowing


@dataclass(frozen=True)
class _Training:
    dim: int
    lr: float
    epochs: int | None = None
    seed: int = 0
    device: str = "auto"

    def __post_init__(self) -> None:
        for name in ("dim", "lr", "epochs", "seed"):
            if getattr(self, name) is not None:
                checked(name, getattr(self, name))
        if self.lr > MAX_RATE:
            raise InputError(
                f"lr (learning rate) must be at most {MAX_RATE:g} for this model, not {self.lr:g}."
            )

    def epochs_for(self, items: int, batch: int, steps: int, fewest: int, most: int) -> int:
        """Those given, or enough for about `steps` updates."""
        return self.epochs or min(max(round(steps / math.ceil(items / batch)), fewest), most)


@dataclass(frozen=True)
class ClassifierSettings(_Training):
    dim: int = 50  # starting vectors bring their own
    lr: float = 0.02
    hidden: int = 0  # units; 0 is the linear model
    freeze: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.hidden <= MAX_HIDDEN:
            raise InputError(f"hidden (units) must be from 0 to {MAX_HIDDEN:,}, not {self.hidden!r}.")


@dataclass(frozen=True)
class AlignSettings(_Training):
    dim: int = 64
    lr: float = 0.1
    composition: str = "add"
    loss: str = "margin"
    margin: float = 32.0
    decay: float = 0.01

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.composition not in COMPOSITIONS:
            raise unknown_choice("composition", self.composition, COMPOSITIONS)
        if self.loss not in LOSSES:
            raise unknown_choice("loss", self.loss, LOSSES)
        if not 0 < self.margin <= 10_000:
            raise InputError(f"margin must be above 0 and at most 10,000, not {self.margin!r}.")
        if not 0 <= self.decay <= 0.4:  # times MAX_RATE it stays below 1, which would zero every vector
            raise InputError(f"decay (weight decay) must be from 0 to 0.4, not {self.decay!r}.")


def require_room(words: int, dim: int) -> None:
    advice = "Use fewer dimensions or fewer words."
    if words * dim > limits().vector_cells:
        raise InputError(
            f"{words:,} words × {dim:,} dimensions is past the limit of {limits().vector_cells:,} numbers. "
            f"{advice}"
        )
    require_memory(4 * 4 * words * dim, "This run", advice)
