"""Every setting of every method: its meaning, its range, and the value it takes when omitted."""

import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from embedcore.errors import InputError, unknown_choice
from embedcore.text.corpus import Corpus
from embedcore.training.device import cpu_count


@dataclass(frozen=True)
class Spec:
    label: str
    about: str
    kind: type
    low: float = 0
    high: float = math.inf
    choices: tuple[str, ...] = ()


def _setting(default: Any, label: str, about: str, **limits: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(label, about, type(default), **limits)})


@dataclass(frozen=True)
class Settings:
    """The defaults here suit about a million tokens; `adapted` fits them to the corpus."""

    dim: int = _setting(100, "Dimensions", "Numbers in each word's vector.", low=1, high=2000)
    window: int = _setting(5, "Window", "Words on each side of the centre word.", low=1, high=50)
    min_count: int = _setting(5, "Minimum count", "Rarer words are left out.", low=1)
    epochs: int = _setting(10, "Epochs", "Passes over the corpus.", low=1, high=100_000)
    lr: float = _setting(0.06, "Learning rate", "The first step size; it falls linearly to 0.", low=1e-12)
    loss: str = _setting(
        "negative", "Loss", "Negative sampling, or the full softmax.", choices=("negative", "softmax")
    )
    negatives: int = _setting(5, "Negatives", "Noise words for each true word.", low=1, high=100)
    subsample: float = _setting(
        1e-3, "Subsampling", "Words above this share of the text are thinned; 0 is off.", high=1
    )
    combine: str = _setting(
        "mean", "Combine context", "How CBOW pools its context vectors.", choices=("mean", "sum")
    )
    positional: bool = _setting(False, "Position-specific", "Separate weights for each offset in the window.")
    output: str = _setting(
        "v", "Output", "Centre vectors, outside vectors, or their sum.", choices=("v", "u", "sum")
    )
    basis: int = _setting(0, "Basis words", "Count only the most frequent context words; 0 is all.")
    weighting: str = _setting(
        "flat",
        "Window weighting",
        "A word at distance d counts 1, (m-d+1)/m or 1/d.",
        choices=("flat", "linear", "harmonic"),
    )
    smoothing: float = _setting(
        0.75, "Context smoothing", "The power on context counts in PMI; 1 is none.", low=0.01, high=1
    )
    shift: float = _setting(1.0, "Shift k", "log k is taken from every PMI; 1 is none.", low=1)
    exponent: float = _setting(0.5, "Singular value exponent", "The p in U·Sᵖ.", high=2)
    seed: int = _setting(
        0, "Seed", "On one or two threads, a seed always gives the same vectors.", high=2**32 - 1
    )
    threads: int = _setting(
        1, "Threads", "CPU threads. More are faster, but three or more are not repeatable.", low=1, high=256
    )
    device: str = _setting(
        "auto", "Device", "auto is CUDA if present, else the CPU; or cpu, cuda, cuda:N, mps."
    )


SPECS: dict[str, Spec] = {item.name: item.metadata["spec"] for item in fields(Settings)}


def checked(name: str, value: Any) -> Any:
    """The value as its setting's own type, or an InputError that names the setting."""
    if name not in SPECS:
        raise unknown_choice("setting", name, SPECS)
    spec = SPECS[name]
    if spec.choices and value not in spec.choices:
        raise unknown_choice(name, value, spec.choices)
    if spec.kind is bool and not isinstance(value, bool):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    if spec.kind in (int, float):
        kind = numbers.Integral if spec.kind is int else numbers.Real
        valid: Any = isinstance(value, kind) and not isinstance(value, bool)
        if not (valid and spec.low <= value <= spec.high and math.isfinite(value)):
            bounds = (
                f"from {spec.low:g} to {spec.high:.10g}"
                if spec.high < math.inf
                else f"of at least {spec.low:g}"
            )
            noun = "a whole number" if spec.kind is int else "a number"
            raise InputError(f"{name} ({spec.label.lower()}) must be {noun} {bounds}, not {value!r}.")
    return spec.kind(value)


def _by_size(size: int, steps: Mapping[int, Any], largest: Any) -> Any:
    return next((value for bound, value in steps.items() if size < bound), largest)


def adapted(corpus: Corpus, given: Mapping[str, Any]) -> dict[str, Any]:
    """Values for the settings that depend on how much text there is."""
    tokens, vocabulary = corpus.token_count, corpus.vocabulary
    min_count = _by_size(tokens, {20_000: 1, 100_000: 2, 500_000: 3}, 5)
    while min_count > 1 and vocabulary.size_at(min_count) < 2:
        min_count -= 1
    words = vocabulary.size_at(given.get("min_count", min_count))
    return {
        "min_count": min_count,
        "dim": _by_size(words, {60: 8, 500: 16, 5000: 50}, 100),
        "window": _by_size(tokens, {2000: 2}, 5),
        "epochs": _by_size(tokens, {2000: 200, 20_000: 60, 200_000: 25, 5_000_000: 10}, 5),
        # In a small vocabulary every word is frequent, and subsampling would discard the text.
        "subsample": 0.0 if tokens < 5000 or words < 500 else 1e-3,
        "threads": 1 if tokens < 50_000 else min(cpu_count(), 8),
    }
