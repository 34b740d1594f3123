"""The settings of the classifier and of the bilingual model. Epochs adapt to the data when omitted."""

import math
from dataclasses import dataclass
from typing import Any, TypeVar

from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg, option
from embedcore.resources import limits
from embedcore.training.device import choose_device
from embedcore.training.settings import DEVICE, DIM, EPOCHS, LR, SEED, Settings, Spec, setting
from embedcore.vectors.vectors import Vectors

MODELS = ("ngrams", "bag")
COMPOSITIONS = {"add": "ADD", "bi": "BI"}
COMBINATIONS = {"sum": msg("Sum"), "mean": msg("Mean")}
MAX_RATE = 2.0  # Adagrad bounds each step, so a wild rate gives nonsense without ever overflowing
STEPS = 600  # updates that small data is repeated to reach
ALIGN_BATCH = 128  # each pair's distractor is one of the other sentences of its batch
SCORING_TOKENS = 50_000  # looked up at once when nothing is being learned
CURVE_EXAMPLES = 4000  # of the training set, scored after each epoch
CURVE_PAIRS = 500  # likewise
CURVE_POINTS = 40
PROJECTED_DIM = 300
MAX_DIM = 2000
# Of a transfer curve.
STARTS = ("random", "frozen", "fine-tuned")
EXTRINSIC_STARTS = ("random", "frozen")
SIZES = (20, 50, 200, 1000, 5000)
SEEDS = 3

HIDDEN = Spec(msg("Hidden units"), msg("Units in a hidden layer; 0 is the linear model."), int, 0, high=2000)
HIDDEN_BIAS = Spec(msg("Hidden bias"), msg("Give the hidden layer a bias of its own."), bool, False)
COMBINE = Spec(
    msg("Combine words"),
    msg("How a text's word vectors are combined into one vector."),
    str,
    "sum",
    choices=tuple(COMBINATIONS),
)
FREEZE = Spec(msg("Frozen"), msg("Do not update the starting vectors during training."), bool, False)
COMPOSITION = Spec(
    msg("Composition"),
    msg("How word vectors are combined into a sentence vector."),
    str,
    "add",
    choices=tuple(COMPOSITIONS),
)
LOSS = Spec(
    msg("Loss"),
    msg(
        "margin also pushes wrong translations away; plain only draws translations "
        "together, and can collapse."
    ),
    str,
    "margin",
    choices=("margin", "plain"),
)
MARGIN = Spec(
    msg("Margin γ"),
    msg("How much nearer, in squared distance, a sentence must be to its translation than to a wrong one."),
    float,
    32.0,
    1e-12,
    10_000,
)
# Times MAX_RATE it stays below 1, which would zero every vector.
DECAY = Spec(msg("Weight decay"), msg("Shrinks every vector a little at each update."), float, 0.01, high=0.4)


@dataclass(frozen=True)
class TaskSettings(Settings):
    dim: int = setting(DIM)
    lr: float = setting(LR)
    epochs: int | None = setting(EPOCHS, default=None)
    seed: int = setting(SEED)
    device: str = setting(DEVICE)

    def epochs_for(self, items: int, batch: int, fewest: int, most: int) -> int:
        """The epochs that were given, or enough for about STEPS updates."""
        return self.epochs or min(max(round(STEPS / math.ceil(items / batch)), fewest), most)


@dataclass(frozen=True)
class ClassifierSettings(TaskSettings):
    dim: int = setting(DIM, default=50)  # starting vectors bring their own
    lr: float = setting(LR, default=0.02, high=MAX_RATE)
    hidden: int = setting(HIDDEN)
    freeze: bool = setting(FREEZE)
    combine: str = setting(COMBINE)
    hidden_bias: bool = setting(HIDDEN_BIAS)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.hidden_bias and not self.hidden:
            raise InputError(
                "A hidden bias needs a hidden layer: set {hidden}.", hidden=option("hidden", HIDDEN.label)
            )

    def schedule(self, examples: int) -> tuple[int, int]:
        """The size of a batch, and the epochs."""
        batch = min(max(examples // 100, 16), 256)
        return batch, self.epochs_for(examples, batch, fewest=10, most=40)


@dataclass(frozen=True)
class AlignSettings(TaskSettings):
    dim: int = setting(DIM, default=64)
    lr: float = setting(LR, default=0.1, high=MAX_RATE)
    composition: str = setting(COMPOSITION)
    loss: str = setting(LOSS)
    margin: float = setting(MARGIN)
    decay: float = setting(DECAY)

    def schedule(self, pairs: int) -> tuple[int, int]:
        """The size of a batch, and the epochs."""
        batch = min(max(pairs // 20, 32), ALIGN_BATCH)
        return batch, self.epochs_for(pairs, batch, fewest=6, most=60)


def needs_projecting(vectors: Vectors) -> bool:
    return vectors.dim > (PROJECTED_DIM if vectors.is_sparse else MAX_DIM)


def require_room(words: int, dim: int) -> None:
    limits.require_room(words, dim, 4 * 4 * words * dim, msg("Use fewer dimensions or fewer words."))


S = TypeVar("S", bound=TaskSettings)


def settings_of(kind: type[S], options: dict[str, Any]) -> S:
    """The keywords of `classify` or `align` as settings. None counts as omitted."""
    for name in options:
        if name not in kind.specs():
            raise unknown_choice(msg("setting"), name, kind.specs())
    given = {name: value for name, value in options.items() if value is not None}
    if "seed" in given and "device" not in given and choose_device() != "cpu":
        given["device"] = "cpu"  # a GPU does not repeat
    return kind(**given)


def model_and_settings(
    model: str | None, has_init: bool, options: dict[str, Any]
) -> tuple[str, ClassifierSettings]:
    """Starting vectors, or any setting that only a bag of vectors has, choose that model."""
    settings = settings_of(ClassifierSettings, options)
    if has_init and options.get("dim"):
        raise InputError("Starting vectors have their own dimensions: give init or dim, not both.")
    given = [name for name, value in options.items() if value is not None and value is not False]
    of_the_bag = ["init"] * has_init + [name for name in given if name not in ("seed", "device")]
    if model is not None and (not isinstance(model, str) or model not in MODELS):
        raise unknown_choice(msg("model"), model, MODELS)
    if model == "ngrams" and of_the_bag:
        raise InputError('{name} is a setting of the model "bag", not of "ngrams".', name=of_the_bag[0])
    if options.get("device") is not None and not of_the_bag:
        choose_device(settings.device)  # "ngrams" never asks, but a wrong name is still refused
    return model or ("bag" if of_the_bag else "ngrams"), settings
