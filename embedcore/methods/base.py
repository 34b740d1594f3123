"""`Method`, the interface that every method implements, and `Plan`, the resolved run that it is given.

A method's file imports torch only where it builds.
"""

import hashlib
import json
import time
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np

from embedcore.messages import msg
from embedcore.methods.citations import Reference
from embedcore.resources import limits
from embedcore.resources.cost import NEGLIGIBLE
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import Vocabulary
from embedcore.training.device import choose_device
from embedcore.training.loop import Report, loop_bytes
from embedcore.training.settings import Settings
from embedcore.training.warm_start import WarmStart
from embedcore.vectors.origin import INIT, Origin
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import Matrix

if TYPE_CHECKING:
    from embedcore.models.base import WordModel

TRAINER_VERSION = 6  # raise it when results change, so that cached runs are trained again
KERNEL_SECONDS = 60  # `auto` leaves a run this short to its CPU kernel: no GPU is known to beat that
LESS_MEMORY = msg("Raise the minimum count, or use fewer dimensions or a smaller window.")

S = TypeVar("S", bound=Settings)
S_co = TypeVar("S_co", bound=Settings, covariant=True)


@dataclass(frozen=True, eq=False)
class Plan(Generic[S_co]):
    """A corpus and a method with every setting resolved and checked. `registry.make_plan` makes one."""

    corpus: Corpus
    definition: "Method[Any]"
    settings: S_co
    vocabulary: Vocabulary  # the corpus's words that reach the minimum count
    start: WarmStart | None = None  # for continued training

    @property
    def method(self) -> str:
        return self.definition.name

    @property
    def words(self) -> list[str]:
        """The words of the result, which in continued training include the earlier ones."""
        return (self.start or self.vocabulary).words

    @property
    def used_settings(self) -> dict[str, Any]:
        return asdict(self.settings)

    @property
    def has_training_pair(self) -> bool:
        """Whether some sentence holds two words of the vocabulary."""
        sentences = map(self.corpus.sentence_ids, range(self.corpus.sentence_count))
        return any(np.count_nonzero(words < len(self.vocabulary)) > 1 for words in sentences)

    def batch_size(self, cells: int, device: str) -> int:
        """Windows in a batch: few enough that an epoch has many steps, and that `cells` for each fit."""
        on_cpu = device == "cpu"
        largest = min(1024 if on_cpu else 32_768, (4_000_000 if on_cpu else 128_000_000) // cells)
        return max(min(largest, self.corpus.token_count // (64 if on_cpu else 400)), 32)

    def batch_bytes(self, cells: int, copies: float) -> float:
        """The memory of a batch on a CPU, if autograd holds `copies` of each of a window's `cells`."""
        return 4 * copies * cells * min(self.batch_size(cells, "cpu"), self.corpus.token_count)

    def vectors(self, matrix: Matrix, **made: Any) -> Vectors:
        facts = {"settings": self.used_settings, "counts": (self.start or self.vocabulary).counts, **made}
        if self.start:
            facts["settings"] |= {INIT: self.start.digest}
        origin = Origin(
            self.method, self.corpus.name, device=self.device, preparation=self.corpus.preparation, **facts
        )
        return Vectors(self.words, matrix, origin)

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
        """A digest of all that determines the result, so that equal requests share one run."""
        content = [self.corpus.digest, self.method, self.used_settings, TRAINER_VERSION]
        content += [self.start.digest] if self.start else []
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]

    @property
    def peak_bytes(self) -> float:
        """The method's own arrays, the result's words and, if it learns, the loop's copies and its tables."""
        words, own = len(self.words), self.definition.memory(self)
        if self.is_predictive:
            used = self.used_settings
            own += loop_bytes(words, used["dim"]) + 300 * (words + used["epochs"])
            own += 4 * len(self.corpus.vocabulary) + self.corpus.token_count / 8
        return own + 200 * words + NEGLIGIBLE.peak_bytes

    def require_room(self) -> None:
        dim = self.used_settings.get("dim", 0)  # without that setting the vectors are sparse
        limits.require_room(len(self.words), dim, self.peak_bytes, LESS_MEMORY)


class Method(ABC, Generic[S]):
    name: ClassVar[str]  # its id in the library, the command, URLs and saved runs
    label: ClassVar[str]
    about: ClassVar[str]
    settings: type[S]  # those that it uses; it ignores the rest
    ready_made: ClassVar[bool] = True  # quick enough for the app to offer without a visit to Train
    reference: ClassVar[Reference | None] = None  # the work that a methods paragraph cites for it
    supports_warm_start: ClassVar[bool] = False  # whether it can continue training from `init`

    def defaults(self, settings: S) -> dict[str, Any]:
        """Defaults that depend on other settings. `settings` has been adapted to the corpus."""
        return {}

    def vocabulary_defaults(self, words: list[str], given: dict[str, Any]) -> dict[str, Any]:
        """Defaults that depend on a corpus's words, most frequent first."""
        return {}

    def has_kernel(self, settings: S) -> bool:
        """Whether a compiled kernel trains this on a CPU."""
        return False

    def repeatable_threads(self, settings: S) -> int:
        """The most threads on which a seed always gives the same vectors."""
        return 2 if self.has_kernel(settings) else 1

    @abstractmethod
    def memory(self, plan: Plan[S]) -> float:
        """The peak bytes of its own arrays. `Plan.peak_bytes` adds what every run needs."""

    @abstractmethod
    def seconds(self, plan: Plan[S]) -> float:
        """Roughly how long building takes. Constants are fitted to one core of a 2.4 GHz server."""

    def unused_settings(self, settings: S) -> set[str]:
        """The settings that have no effect, given the others."""
        return set()

    def libraries(self, settings: S, device: str) -> list[str]:
        """The distributions that do its arithmetic, besides NumPy."""
        return []

    def describe(self, settings: S, device: str) -> str:
        """Its part of a methods paragraph: every setting but the minimum count, and the works to cite."""
        values = [
            msg("{setting:lower} {value}", setting=spec.label, value=getattr(settings, name))
            for name, spec in settings.specs().items()
            if name not in {"min_count", *self.unused_settings(settings)}
        ]
        method = self.label
        if self.reference:
            method = msg("{method} ({work})", method=method, work=self.reference)
        if not values:
            return msg("The method was {method}.", method=method)
        return msg("The method was {method}, with {settings}.", method=method, settings=values)

    @abstractmethod
    def build(self, plan: Plan[S], report: Report | None) -> Vectors: ...


class CountMethod(Method[S]):
    """A method whose matrix is computed from counts, without training."""

    columns_are_words: ClassVar[bool] = False

    @abstractmethod
    def matrix(self, plan: Plan[S]) -> Matrix: ...

    def libraries(self, settings: S, device: str) -> list[str]:
        return ["scipy"]

    def build(self, plan: Plan[S], report: Report | None) -> Vectors:
        started = time.perf_counter()
        matrix = self.matrix(plan)
        columns = plan.vocabulary.words[: matrix.shape[1]] if self.columns_are_words else None
        return plan.vectors(matrix, columns=columns, seconds=time.perf_counter() - started)


class NeuralMethod(Method[S]):
    """A torch module defines it, and it is trained epoch by epoch."""

    @abstractmethod
    def train_model(self, plan: Plan[S], report: Report | None = None) -> tuple["WordModel", Vectors]:
        """Train the torch module on the plan's device, even where there is a CPU kernel."""

    def build(self, plan: Plan[S], report: Report | None) -> Vectors:
        return self.train_model(plan, report)[1]

    def uses_kernel(self, settings: S, device: str) -> bool:
        return self.has_kernel(settings) and device == "cpu"

    def libraries(self, settings: S, device: str) -> list[str]:
        return ["numba" if self.uses_kernel(settings, device) else "torch"]

    def objective(self, settings: S) -> tuple[object, ...]:
        """What defines the loss. Two runs' losses on one corpus compare only if this is equal."""
        steps = ("dim", "epochs", "lr", "seed", "threads", "device", "output")
        others = (name for name in settings.specs() if name not in {*steps, *self.unused_settings(settings)})
        return self.name, *(getattr(settings, name) for name in others)
