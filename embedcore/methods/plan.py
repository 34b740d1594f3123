"""A request to train, with every setting resolved and checked, before any work is done."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from embedcore.counts.cooccurrence import counting_bytes
from embedcore.errors import InputError, unknown_choice
from embedcore.limits import limits, require_memory
from embedcore.methods.registry import METHODS
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import Vocabulary
from embedcore.training.device import choose_device
from embedcore.training.settings import Settings, adapted, checked
from embedcore.vectors.origin import Origin
from embedcore.vectors.vectors import Matrix, Vectors

TRAINER_VERSION = 1  # raise it when results change, so that cached runs are trained again


@dataclass(frozen=True, eq=False)
class Plan:
    corpus: Corpus
    method: str
    settings: Settings
    vocabulary: Vocabulary

    @classmethod
    def of(cls, corpus: Corpus, method: str, given: Mapping[str, Any] | None = None) -> "Plan":
        """Omitted settings adapt to the corpus and the method; given ones never change."""
        if not isinstance(corpus, Corpus):
            raise InputError("Expected a Corpus: make one with load_corpus or Corpus.from_sentences.")
        if method not in METHODS:
            raise unknown_choice("method", method, METHODS)
        given = {name: checked(name, value) for name, value in (given or {}).items() if value is not None}
        settings = Settings(**adapted(corpus, given) | given)
        settings = replace(settings, **METHODS[method].defaults(settings) | given)
        return cls(corpus, method, settings, corpus.vocabulary.at_least(settings.min_count))

    @property
    def is_predictive(self) -> bool:
        return METHODS[self.method].family == "neural"

    @cached_property
    def device(self) -> str:
        if not self.is_predictive and self.settings.device == "auto":
            return "cpu"
        device = choose_device(self.settings.device)
        return device if self.is_predictive else "cpu"

    @property
    def used_settings(self) -> dict[str, Any]:
        return {name: getattr(self.settings, name) for name in METHODS[self.method].settings}

    @cached_property
    def key(self) -> str:
        """Names the request by its content, so that one run serves everyone who asks for it."""
        content = [self.corpus.digest, self.method, self.used_settings, TRAINER_VERSION]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]

    @property
    def kernel(self) -> str | None:
        """The name of the compiled update that trains this on a CPU, if there is one."""
        return METHODS[self.method].kernel(self.settings)

    @property
    def untrained_loss(self) -> float:
        """The loss of a model that knows nothing."""
        if self.method == "cw":
            return 1.0  # the hinge's margin
        if self.settings.loss == "softmax":
            return math.log(len(self.vocabulary) + 1)
        return (1 + self.settings.negatives) * math.log(2)

    def batch_size(self, device: str) -> int:
        """Windows in a batch: few enough that an epoch has many steps, and that the scores fit in memory."""
        on_cpu, settings = device == "cpu", self.settings
        slots = 2 * settings.window
        if self.method == "cw":
            cells = 6 * settings.dim * slots  # each word in three triples, of two windows
        elif settings.loss == "softmax":
            cells = len(self.vocabulary) * (slots if settings.positional else 1)
        else:
            cells = settings.dim * slots * (1 + settings.negatives if settings.positional else 2)
        largest = min(1024 if on_cpu else 32_768, (4_000_000 if on_cpu else 128_000_000) // cells)
        return max(min(largest, self.corpus.token_count // (64 if on_cpu else 400)), 32)

    def require_room(self) -> None:
        words, settings = len(self.vocabulary), self.settings
        advice = "Raise the minimum count, or use fewer dimensions or a smaller window."
        needed = 0.0
        if "dim" in METHODS[self.method].settings:
            if words * settings.dim > limits().vector_cells:
                raise InputError(
                    f"{words:,} words × {settings.dim:,} dimensions is past the limit of "
                    f"{limits().vector_cells:,} numbers. {advice}"
                )
            tables = 6 + (4 * settings.window if settings.positional else 0)
            if self.kernel and settings.threads == 2:  # each thread has its own V and U
                tables += 2 * (1 + 2 * settings.window if settings.positional else 2)
            needed += 4 * words * settings.dim * tables
        if not self.is_predictive and "window" in METHODS[self.method].settings:
            needed += counting_bytes(self.corpus, words, settings.window)
        require_memory(needed, "This run", advice)

    def vectors(self, matrix: Matrix, **made: Any) -> Vectors:
        facts = {"settings": self.used_settings, "counts": self.vocabulary.counts, "device": "cpu", **made}
        return Vectors(self.vocabulary.words, matrix, Origin(self.method, self.corpus.name, **facts))
