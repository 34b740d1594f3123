"""A request to train, with every setting resolved and checked, before any work is done."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from embedcore import limits
from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg
from embedcore.methods.base import Method, NeuralMethod
from embedcore.methods.registry import METHODS, SPECS
from embedcore.text.corpus import Corpus
from embedcore.training.device import choose_device
from embedcore.training.run import Run
from embedcore.training.settings import adapted

TRAINER_VERSION = 1  # raise it when results change, so that cached runs are trained again


def checked(name: str, value: Any) -> Any:
    """The value of any method's setting, as that setting's own type."""
    if name not in SPECS:
        raise unknown_choice(msg("setting"), name, SPECS)
    return SPECS[name].checked(name, value)


@dataclass(frozen=True, eq=False)
class Plan(Run[Any]):
    """A run that knows its method."""

    @classmethod
    def of(cls, corpus: Corpus, method: str, given: Mapping[str, Any] | None = None) -> Self:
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
        given = {name: checked(name, value) for name, value in (given or {}).items() if value is not None}
        if "device" not in used and given.get("device", "auto") != "auto":
            choose_device(given["device"])  # an absent device is refused even where none is needed
        values = adapted(corpus, given) | given
        settings = definition.settings(**{name: values[name] for name in used if name in values})
        defaults = {name: value for name, value in definition.defaults(settings).items() if name not in given}
        return cls(
            corpus, method, replace(settings, **defaults), corpus.vocabulary.at_least(values["min_count"])
        )

    @property
    def definition(self) -> Method:
        return METHODS[self.method]

    @property
    def is_predictive(self) -> bool:
        return isinstance(self.definition, NeuralMethod)

    @property
    def has_kernel(self) -> bool:
        return self.definition.has_kernel(self.settings)

    @property
    def threads(self) -> int:
        return self.used_settings.get("threads", 1)

    @cached_property
    def key(self) -> str:
        """Names the request by its content, so that one run serves everyone who asks for it."""
        content = [self.corpus.digest, self.method, self.used_settings, TRAINER_VERSION]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]

    def require_room(self) -> None:
        dim = self.used_settings.get("dim", 0)  # without that setting the vectors are sparse
        advice = msg("Raise the minimum count, or use fewer dimensions or a smaller window.")
        limits.require_room(len(self.vocabulary), dim, self.definition.memory(self), advice)
