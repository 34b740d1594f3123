"""What a method must say about itself. Its file imports torch or numba only where it builds."""

import time
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from embedcore.messages import msg
from embedcore.methods.citations import Reference
from embedcore.training.loop import Report
from embedcore.training.run import Run
from embedcore.training.settings import Settings
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import Matrix

if TYPE_CHECKING:
    from embedcore.models.base import WordModel

S = TypeVar("S", bound=Settings)


class Method(ABC, Generic[S]):
    name: ClassVar[str]  # its id in the library, the command, URLs and saved runs
    label: ClassVar[str]
    about: ClassVar[str]
    settings: type[S]  # those that it uses; it ignores the rest
    ready_made: ClassVar[bool] = True  # quick enough for the app to offer without a visit to Train
    reference: ClassVar[Reference | None] = None  # the work that a methods paragraph cites for it
    supports_warm_start: ClassVar[bool] = False  # from earlier vectors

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
        """The most on which a seed always gives the same vectors."""
        return 2 if self.has_kernel(settings) else 1

    def memory(self, run: Run[S]) -> float:
        """The most bytes that its own arrays hold at once. `Plan.peak_bytes` adds what every run needs."""
        return 0

    def seconds(self, run: Run[S]) -> float:
        """Roughly how long building takes. Constants are fitted to one core of a 2.4 GHz server."""
        return 0

    def unused_settings(self, settings: S) -> set[str]:
        """Those that make no difference, given the others."""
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
    def build(self, run: Run[S], report: Report | None) -> Vectors: ...


class CountMethod(Method[S]):
    """Its matrix is computed in one go."""

    columns_are_words: ClassVar[bool] = False

    @abstractmethod
    def matrix(self, run: Run[S]) -> Matrix: ...

    def libraries(self, settings: S, device: str) -> list[str]:
        return ["scipy"]

    def build(self, run: Run[S], report: Report | None) -> Vectors:
        started = time.perf_counter()
        matrix = self.matrix(run)
        columns = run.vocabulary.words[: matrix.shape[1]] if self.columns_are_words else None
        return run.vectors(matrix, columns=columns, seconds=time.perf_counter() - started)


class NeuralMethod(Method[S]):
    """A torch module defines it, and it is trained epoch by epoch."""

    @abstractmethod
    def train_model(self, run: Run[S], report: Report | None = None) -> tuple["WordModel", Vectors]:
        """By autograd, on the run's device, even where there is a kernel."""

    def build(self, run: Run[S], report: Report | None) -> Vectors:
        return self.train_model(run, report)[1]

    def uses_kernel(self, settings: S, device: str) -> bool:
        return self.has_kernel(settings) and device == "cpu"

    def libraries(self, settings: S, device: str) -> list[str]:
        return ["numba" if self.uses_kernel(settings, device) else "torch"]

    def objective(self, settings: S) -> tuple[object, ...]:
        """Two runs' losses on one text compare only if this is the same for both."""
        steps = ("dim", "epochs", "lr", "seed", "threads", "device", "output")
        others = (name for name in settings.specs() if name not in {*steps, *self.unused_settings(settings)})
        return self.name, *(getattr(settings, name) for name in others)
