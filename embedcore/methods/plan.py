"""A request to train, with every setting resolved and checked, before any work is done."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg
from embedcore.methods.base import Method, NeuralMethod
from embedcore.methods.registry import METHODS, SPECS
from embedcore.resources import limits
from embedcore.resources.cost import NEGLIGIBLE
from embedcore.text.corpus import Corpus
from embedcore.training.device import choose_device
from embedcore.training.loop import loop_bytes
from embedcore.training.run import Run
from embedcore.training.settings import MIN_TOKENS_FOR_THREADS, corpus_defaults
from embedcore.training.warm_start import PASSES, WarmStart
from embedcore.vectors.vectors import VECTORS, Vectors

TRAINER_VERSION = 3  # raise it when results change, so that cached runs are trained again
KERNEL_SECONDS = 60  # `auto` leaves a run this short to its CPU kernel: no GPU is known to beat that
LESS_MEMORY = msg("Raise the minimum count, or use fewer dimensions or a smaller window.")


def checked_setting(name: str, value: Any) -> Any:
    """The value of any method's setting, as that setting's own type."""
    if name not in SPECS:
        raise unknown_choice(msg("setting"), name, SPECS)
    return SPECS[name].checked(name, value)


def _repeatable(corpus: Corpus, most_threads: int, has_device: bool) -> dict[str, Any]:
    """The quickest path on which a seed repeats. It must not depend on the machine's cores."""
    threads = {"threads": 1 if corpus.token_count < MIN_TOKENS_FOR_THREADS else most_threads}
    return threads if has_device or choose_device() == "cpu" else threads | {"device": "cpu"}


def _warm_start_settings(init: Vectors, definition: Method, given: dict[str, Any]) -> dict[str, Any]:
    VECTORS.require(init=init)
    if not definition.supports_warm_start:
        raise InputError(
            "{method} cannot go on from earlier vectors (init). These can: {methods}.",
            method=definition.label,
            methods=[name for name, method in METHODS.items() if method.supports_warm_start],
        )
    if init.is_sparse:
        raise InputError("The earlier vectors (init) must be dense, and these are sparse counts. Use svd.")
    if given.get("dim", init.dim) != init.dim:
        raise InputError(
            "The earlier vectors (init) have {theirs:,} dimensions, so dim cannot be {dim:,}.",
            theirs=init.dim,
            dim=given["dim"],
        )
    if given.get("output", "v") != "v":
        raise InputError("A run that goes on from earlier vectors (init) gives centre vectors: use output v.")
    return given | {"dim": init.dim}


@dataclass(frozen=True, eq=False)
class Plan(Run[Any]):
    """A run that knows its method."""

    @classmethod
    def of(
        cls, corpus: Corpus, method: str, given: Mapping[str, Any] | None = None, init: Vectors | None = None
    ) -> Self:
        """Omitted settings adapt to the corpus and the method; given ones never change."""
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
            name: checked_setting(name, value) for name, value in (given or {}).items() if value is not None
        }
        if "device" not in used and given.get("device", "auto") != "auto":
            choose_device(given["device"])  # an absent device is refused even where none is needed
        if init is not None:
            given = _warm_start_settings(init, definition, given)
        usual = corpus_defaults(corpus, given) | definition.vocabulary_defaults(
            corpus.vocabulary.words, given
        )
        values = usual | given
        settings = definition.settings(**{name: values[name] for name in used if name in values})
        defaults = {name: value for name, value in definition.defaults(settings).items() if name not in given}
        if "seed" in given and "threads" in used and "threads" not in given:
            defaults |= _repeatable(
                corpus, min(definition.repeatable_threads(settings), 2), "device" in given
            )
        vocabulary = corpus.vocabulary.at_least(values["min_count"])
        start = None if init is None else WarmStart(init, vocabulary, min(PASSES / usual["epochs"], 1))
        return cls(corpus, method, replace(settings, **defaults), vocabulary, start)

    @property
    def definition(self) -> Method:
        return METHODS[self.method]

    @property
    def is_predictive(self) -> bool:
        return isinstance(self.definition, NeuralMethod)

    @property
    def has_kernel(self) -> bool:
        return self.definition.has_kernel(self.settings)

    @cached_property
    def device(self) -> str:
        asked = self.used_settings.get("device", "cpu")
        if asked == "auto" and self.has_kernel and self.definition.seconds(self) < KERNEL_SECONDS:
            return "cpu"
        return choose_device(asked)

    @property
    def threads(self) -> int:
        return self.used_settings.get("threads", 1)

    @property
    def is_repeatable(self) -> bool:
        return self.device == "cpu" and self.threads <= self.definition.repeatable_threads(self.settings)

    @cached_property
    def key(self) -> str:
        """Names the request by its content, so that one run serves everyone who asks for it."""
        content = [self.corpus.digest, self.method, self.used_settings, TRAINER_VERSION]
        content += [self.start.digest] if self.start else []
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]

    @property
    def peak_bytes(self) -> float:
        """The method's own arrays, the result's words and, if it learns, the loop's copies and its tables."""
        words, own = len(self.words), self.definition.memory(self)
        if self.is_predictive:
            own += loop_bytes(words, self.settings.dim) + 300 * (words + self.settings.epochs)
            own += 4 * len(self.corpus.vocabulary) + self.corpus.token_count / 8
        return own + 200 * words + NEGLIGIBLE.peak_bytes

    def require_room(self) -> None:
        dim = self.used_settings.get("dim", 0)  # without that setting the vectors are sparse
        limits.require_room(len(self.words), dim, self.peak_bytes, LESS_MEMORY)
