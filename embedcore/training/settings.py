"""Settings, for methods and tasks alike: each has a meaning, a range and a default.

A model lists those that it uses in a subclass of `Settings`. The command's flags, the app's controls and the
checks all follow from that list.
"""

import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg
from embedcore.resources.machine import cpu_count
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import is_chinese_vocabulary, value_for_size

MIN_TOKENS_FOR_THREADS = 50_000  # tokens, below which a second thread gains nothing


@dataclass(frozen=True)
class Spec:
    label: str
    about: str
    kind: type
    default: Any  # None leaves the value to the model
    low: float = 0
    high: float = math.inf
    choices: tuple[str, ...] = ()
    step: float = 0.25  # of a fraction's control

    def checked(self, name: str, value: Any) -> Any:
        """The value as this setting's own type, or an InputError that names the setting."""
        if self.kind is str and not isinstance(value, str):
            raise InputError("{name} must be a string, not {value!r}.", name=name, value=value)
        if self.choices and value not in self.choices:
            raise unknown_choice(name, value, self.choices)
        if self.kind is bool and not isinstance(value, bool | np.bool_):
            raise InputError("{name} must be True or False, not {value!r}.", name=name, value=value)
        if self.kind in (int, float) and not self._holds(value):
            raise InputError(
                "{name} ({label:lower}) must be {allowed}, not {value!r}.",
                name=name,
                label=self.label,
                allowed=self._allowed(),
                value=value,
            )
        return self.kind(value)

    def _allowed(self) -> str:
        if self.high == math.inf and self.kind is int:
            return msg("a whole number of at least {low:g}", low=self.low)
        if self.high == math.inf:
            return msg("a number of at least {low:g}", low=self.low)
        if self.kind is int:
            return msg("a whole number from {low:g} to {high:.10g}", low=self.low, high=self.high)
        return msg("a number from {low:g} to {high:.10g}", low=self.low, high=self.high)

    def _holds(self, value: Any) -> bool:
        is_number: Any = isinstance(value, numbers.Integral if self.kind is int else numbers.Real)
        if not is_number or isinstance(value, bool):
            return False
        return self.low <= value <= self.high and math.isfinite(value)


def setting(spec: Spec, **changes: Any) -> Any:
    """A field of a `Settings` class. `changes` gives a shared setting another default or range there."""
    spec = replace(spec, **changes)
    return field(default=spec.default, metadata={"spec": spec})


@dataclass(frozen=True)
class Settings:
    """Every value is checked when one is made."""

    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            if (value := getattr(self, name)) is not None or spec.default is not None:
                object.__setattr__(self, name, spec.checked(name, value))

    @classmethod
    def specs(cls) -> dict[str, Spec]:
        return {item.name: item.metadata["spec"] for item in fields(cls)}


# Those that several models share. The defaults suit about a million tokens; see `corpus_defaults`.
DIM = Spec(msg("Dimensions"), msg("How many numbers each word's embedding has."), int, 100, low=1, high=2000)
WINDOW = Spec(
    msg("Window"),
    msg("The size of the context window: how many words on each side of the centre word are its context."),
    int,
    5,
    low=1,
    high=50,
)
MIN_COUNT = Spec(
    msg("Minimum count"),
    msg("Words that occur fewer times than this are left out of the vocabulary."),
    int,
    5,
    low=1,
)
EPOCHS = Spec(
    msg("Epochs"),
    msg("How many passes training makes over the corpus, or for GloVe over the co-occurrence counts."),
    int,
    10,
    low=1,
    high=100_000,
)
LR = Spec(
    msg("Learning rate"),
    msg("The step size of gradient descent at the start of training. It falls linearly to 0."),
    float,
    0.06,
    low=1e-12,
    step=0.01,
)
SEED = Spec(
    msg("Seed"),
    msg("The random seed. On one or two threads, the same seed always gives the same vectors."),
    int,
    0,
    high=2**32 - 1,
)
THREADS = Spec(
    msg("Threads"),
    msg(
        "The number of CPU threads. More are faster, but on three or more threads only GloVe gives the "
        "same vectors each time."
    ),
    int,
    1,
    low=1,
    high=256,
)
DEVICE = Spec(
    msg("Device"),
    msg(
        "Where to train: cpu, cuda, cuda:N or mps. auto uses a CUDA GPU if there is one, unless the CPU"
        " is quick enough."
    ),
    str,
    "auto",
)
OUTPUT = Spec(
    msg("Vectors to keep"),
    msg(
        "Each word has a vector as a centre word (v) and one as a context word (u); GloVe calls them w "
        "and w̃. Keep either, or their sum. Hierarchical softmax has only v."
    ),
    str,
    "v",
    choices=("v", "u", "sum"),
)


def chosen_output(output: str, V: np.ndarray, U: np.ndarray) -> np.ndarray:
    return V if output == "v" else U if output == "u" else V + U


@dataclass(frozen=True)
class WindowSettings(Settings):
    """The settings of any model that is trained by gradient descent on windows of text."""

    dim: int = setting(DIM)
    window: int = setting(WINDOW)
    min_count: int = setting(MIN_COUNT)
    epochs: int = setting(EPOCHS)
    lr: float = setting(LR)
    seed: int = setting(SEED)
    threads: int = setting(THREADS)
    device: str = setting(DEVICE)


def corpus_defaults(corpus: Corpus, given: Mapping[str, Any]) -> dict[str, Any]:
    """Values for the settings that depend on how much text there is."""
    tokens = corpus.token_count
    min_count = corpus.vocabulary.default_min_count
    words = corpus.vocabulary.size_at(given.get("min_count", min_count))
    epochs = value_for_size(tokens, {2000: 200, 20_000: 60, 200_000: 25, 2_500_000: 15, 5_000_000: 10}, 5)
    has_many_passes = 200_000 <= tokens < 2_500_000 and given.get("epochs", epochs) >= epochs
    # Harder subsampling helps large English texts. On the Chinese reviews it costs 0.03 on rated pairs.
    is_thinned = tokens >= 500_000 and not is_chinese_vocabulary(corpus.vocabulary.words)
    return {
        "min_count": min_count,
        "dim": value_for_size(words, {60: 8, 500: 16, 5000: 50}, 100),
        "window": value_for_size(tokens, {2000: 2}, 5),
        "epochs": epochs,
        "lr": 0.045 if has_many_passes else LR.default,  # a shorter run needs the longer steps
        # In a small vocabulary every word is frequent, and subsampling would discard the text.
        "subsample": 0.0 if tokens < 5000 or words < 500 else 2e-4 if is_thinned else 1e-3,
        "threads": 1 if tokens < MIN_TOKENS_FOR_THREADS else min(cpu_count(), 8),
    }
