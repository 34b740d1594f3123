"""What a method must say about itself. Its file imports torch or numba only where it builds."""

import time
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from embedcore.training.loop import Report
from embedcore.training.run import Run
from embedcore.training.settings import Settings
from embedcore.vectors.table import Matrix
from embedcore.vectors.vectors import Vectors

if TYPE_CHECKING:
    from embedcore.models.base import WindowModel

S = TypeVar("S", bound=Settings)


class Method(ABC, Generic[S]):
    name: ClassVar[str]  # its id in the library, the command, URLs and saved runs
    label: ClassVar[str]
    about: ClassVar[str]
    settings: type[S]  # those that it uses; it ignores the rest
    ready_made: ClassVar[bool] = True  # quick enough for the app to offer without a visit to Train

    def defaults(self, settings: S) -> dict[str, Any]:
        """Defaults that depend on other settings. `settings` has been adapted to the corpus."""
        return {}

    def has_kernel(self, settings: S) -> bool:
        """Whether a compiled kernel trains this on a CPU."""
        return False

    def memory(self, run: Run[S]) -> float:
        """Roughly the bytes that building needs."""
        return 0

    def seconds(self, run: Run[S]) -> float:
        """Roughly how long building takes. Constants are fitted to one core of a 2.4 GHz server."""
        return 0

    @abstractmethod
    def build(self, run: Run[S], report: Report | None) -> Vectors: ...


class CountedMethod(Method[S]):
    """Its matrix is computed in one go."""

    columns_are_words: ClassVar[bool] = False

    @abstractmethod
    def matrix(self, run: Run[S]) -> Matrix: ...

    def build(self, run: Run[S], report: Report | None) -> Vectors:
        started = time.perf_counter()
        matrix = self.matrix(run)
        columns = run.vocabulary.words[: matrix.shape[1]] if self.columns_are_words else None
        return run.vectors(matrix, columns=columns, seconds=time.perf_counter() - started)


class NeuralMethod(Method[S]):
    """A torch module defines it, and it is trained epoch by epoch."""

    @abstractmethod
    def train_model(self, run: Run[S], report: Report | None = None) -> tuple["WindowModel", Vectors]:
        """By autograd, on the run's device, even where there is a kernel."""

    def build(self, run: Run[S], report: Report | None) -> Vectors:
        return self.train_model(run, report)[1]
