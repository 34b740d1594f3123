"""The registered methods and their settings, and the plan for a method given by name."""

import pkgutil
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg, option
from embedcore.methods.base import Method, Plan
from embedcore.text.corpus import Corpus
from embedcore.training.device import choose_device
from embedcore.training.settings import MIN_TOKENS_FOR_THREADS, Spec, corpus_defaults
from embedcore.training.warm_start import PASSES, WarmStart
from embedcore.vectors.vectors import VECTORS, Vectors

# The library, the command and the app offer these, in this order.
REGISTERED = (
    "embedcore.methods.onehot:ONEHOT",
    "embedcore.methods.count:COUNT",
    "embedcore.methods.tfidf:TFIDF",
    "embedcore.methods.ppmi:PPMI",
    "embedcore.methods.svd:SVD",
    "embedcore.methods.skipgram:SKIPGRAM",
    "embedcore.methods.cbow:CBOW",
    "embedcore.methods.cw:CW",
    "embedcore.methods.glove:GLOVE",
    "embedcore.methods.fasttext:FASTTEXT",
)


def by_name(methods: Iterable[Method]) -> dict[str, Method]:
    found: dict[str, Method] = {}
    for method in methods:
        if found.setdefault(method.name, method) is not method:
            raise ValueError(f"Two methods are named {method.name!r}.")
    return found


def merged_specs(methods: Iterable[Method]) -> dict[str, Spec]:
    """For each setting, its first method's spec, widened to every value that any method allows.

    A setting has one flag and one URL parameter, so all methods must give it the same type.
    """
    merged: dict[str, Spec] = {}
    for method in methods:
        for name, spec in method.settings.specs().items():
            first = merged.get(name, spec)
            if spec.kind is not first.kind:
                raise TypeError(f"{method.name} must give {name!r} the type {first.kind.__name__}.")
            choices = first.choices and spec.choices and tuple(dict.fromkeys(first.choices + spec.choices))
            low, high = min(first.low, spec.low), max(first.high, spec.high)
            merged[name] = replace(first, low=low, high=high, choices=choices)
    return merged


METHODS = by_name(map(pkgutil.resolve_name, REGISTERED))
SPECS = merged_specs(METHODS.values())


def checked_setting(method: str, name: str, value: Any) -> Any:
    """The value in the setting's type, checked by this method's own spec.

    One set of settings serves every method, so a setting that this one ignores need only suit some other.
    """
    if name not in SPECS:
        raise unknown_choice(msg("setting"), name, SPECS)
    return METHODS[method].settings.specs().get(name, SPECS[name]).checked(name, value)


def make_plan(
    corpus: Corpus, method: str, given: Mapping[str, Any] | None = None, init: Vectors | None = None
) -> Plan:
    """Resolve and check every setting. Those that are omitted adapt to the corpus and the method."""
    if not isinstance(corpus, Corpus):
        raise InputError(
            "corpus must be a Corpus, not {kind}: make one with load_corpus or Corpus.from_sentences.",
            kind=type(corpus).__name__,
        )
    if not isinstance(method, str) or method not in METHODS:
        raise unknown_choice("method", method, METHODS)
    definition = METHODS[method]
    used = definition.settings.specs()
    given = {
        name: checked_setting(method, name, value)
        for name, value in (given or {}).items()
        if value is not None
    }
    if "device" not in used and given.get("device", "auto") != "auto":
        choose_device(given["device"])  # an absent device is refused even where none is needed
    if init is not None:
        given = _warm_start_settings(init, definition, given)
    usual = corpus_defaults(corpus, given) | definition.vocabulary_defaults(corpus.vocabulary.words, given)
    values = usual | given
    settings = definition.settings(**{name: values[name] for name in used if name in values})
    defaults = {name: value for name, value in definition.defaults(settings).items() if name not in given}
    if "seed" in given and "threads" in used and "threads" not in given:
        defaults |= _repeatable(corpus, min(definition.repeatable_threads(settings), 2), "device" in given)
    vocabulary = corpus.vocabulary.at_least(values["min_count"])
    start = None if init is None else WarmStart(init, vocabulary, min(PASSES / usual["epochs"], 1))
    return Plan(corpus, definition, replace(settings, **defaults), vocabulary, start)


def _repeatable(corpus: Corpus, most_threads: int, has_device: bool) -> dict[str, Any]:
    """The quickest path on which a seed repeats. It must not depend on the machine's cores."""
    threads = {"threads": 1 if corpus.token_count < MIN_TOKENS_FOR_THREADS else most_threads}
    return threads if has_device or choose_device() == "cpu" else threads | {"device": "cpu"}


def _warm_start_settings(init: Vectors, definition: Method, given: dict[str, Any]) -> dict[str, Any]:
    VECTORS.require(init=init)
    if not definition.supports_warm_start:
        raise InputError(
            "{method} cannot continue training from earlier vectors. These methods can: {methods}.",
            method=definition.label,
            methods=[name for name, method in METHODS.items() if method.supports_warm_start],
        )
    if init.is_sparse:
        raise InputError(
            "To continue training, the earlier vectors must be dense, and these are sparse "
            "counts. Reduce them with SVD first."
        )
    if given.get("dim", init.dim) != init.dim:
        raise InputError(
            "The earlier vectors have {theirs:,} dimensions, so {setting} cannot be {dim:,}.",
            theirs=init.dim,
            dim=given["dim"],
            setting=option("dim", msg("Dimensions")),
        )
    if given.get("output", "v") != "v":
        raise InputError(
            "Continuing training gives only the centre-word vectors. Set {setting} to v.",
            setting=option("output", msg("Vectors to keep")),
        )
    return given | {"dim": init.dim}
