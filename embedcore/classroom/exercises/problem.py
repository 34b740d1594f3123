"""A problem: its statement, its right answer, the results of the usual mistakes, and how it is marked.

A stored set names its problems by a seed. So a change to what a kind draws, or to which draws are fair,
changes homework that has been set already. `tests/release/` holds the numbers.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.random import RandomState  # unlike Generator's, its stream is the same in every NumPy release

from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.trace.matrix_notation import parse_matrix
from embedcore.trace.verification import Marking, Tolerance, mark_numbers

SIZES = {"small": msg("Small"), "medium": msg("Medium"), "large": msg("Large")}
WORDS = (msg("cat"), msg("dog"), msg("fish"), msg("bird"), msg("tree"), msg("milk"), msg("rain"))
DEFAULT_TOLERANCE, MIN_TOLERANCE, MAX_TOLERANCE = 0.01, 0.0001, 0.05
MAX_ANSWER = 1000  # characters
YOUR_ANSWER = msg("Your answer")
# The next three are not round, so that no draw of round numbers lies on a threshold.
LIKE_MISTAKE = Tolerance(0.0101, 0.0051)  # a mistake is recognised at two decimals, whatever the tolerance
FROM_RIGHT = Tolerance(0.0713, 0.0051)  # so no mistake earns the mark, even at MAX_TOLERANCE
FROM_OTHERS = Tolerance(0.0213, 0.0103)  # so an answer matches one mistake at most


@dataclass(frozen=True, eq=False)
class Given:
    """A table of a problem's statement."""

    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: np.ndarray


def vectors_table(title: str, rows: Sequence[str], values: np.ndarray) -> Given:
    return Given(title, rows, [str(d + 1) for d in range(values.shape[1])], values)


def draw_table(rng: RandomState, values: Sequence[float], *shape: int) -> np.ndarray:
    return np.array(values)[rng.randint(len(values), size=shape, dtype=np.int32)]


def draw_index(rng: RandomState, count: int) -> int:
    return int(rng.randint(count, dtype=np.int32))


class Problem(ABC):
    name: ClassVar[str]  # of its kind, in files and URLs
    title: ClassVar[str]

    @classmethod
    @abstractmethod
    def draw(cls, rng: RandomState, level: int) -> Self:
        """Any numbers of the size at `level` in SIZES, fair or not."""

    @property
    @abstractmethod
    def is_fair(self) -> bool:
        """Whether the numbers suit a hand calculation, and tell each mistake from the right answer."""

    @property
    @abstractmethod
    def text(self) -> str:
        """The question, with every convention that the answer depends on."""

    @property
    @abstractmethod
    def given(self) -> list[Given]: ...

    @property
    def sentences(self) -> list[list[str]]:
        """The text that the question is about, if it has one."""
        return []

    @property
    @abstractmethod
    def form(self) -> str:
        """How to write the answer. It tells nothing of its value."""

    @property
    def lines(self) -> int:
        """That the answer takes."""
        return 1

    @property
    def has_decimals(self) -> bool:
        return False

    @abstractmethod
    def read(self, typed: str) -> np.ndarray | str:
        """The answer as it will be marked. Raises InputError if it has the wrong form."""

    @abstractmethod
    def mark(self, typed: str, tolerance: float = DEFAULT_TOLERANCE) -> Marking:
        """Raises InputError as `read` does."""

    @abstractmethod
    def key(self, decimals: int = 4) -> str:
        """The right answer, as a student could type it."""


def require_short(typed: str) -> str:
    if len(typed) > MAX_ANSWER:
        raise InputError(
            "An answer may have at most {limit:,} characters, and this one has {length:,}.",
            limit=MAX_ANSWER,
            length=len(typed),
        )
    return typed


def _are_alike(first: np.ndarray, second: np.ndarray, tolerance: Tolerance) -> np.ndarray:
    """Whether each row of `first` would pass for each row of `second`."""
    gaps = np.abs(first[:, None] - second).max(axis=2)
    return gaps <= tolerance.share * np.abs(second).max(axis=1) + tolerance.absolute


class NumericProblem(Problem):
    """Its answer is a number, a vector or a matrix."""

    # Of the answer's largest entry. At 0.5, even two decimals are within the default tolerance.
    least: ClassVar[float] = 0.5013

    @abstractmethod
    def solve(self) -> np.ndarray | float: ...

    @abstractmethod
    def slips(self) -> dict[str, np.ndarray | float]:
        """The result of each usual mistake that these numbers allow, by its explanation."""

    @property
    def is_suitable(self) -> bool:
        """The kind's own conditions. Unless they hold, the problem need have no answer."""
        return True

    @cached_property
    def answer(self) -> np.ndarray:
        return np.atleast_2d(self.solve()).astype(np.float64)

    @cached_property
    def mistakes(self) -> dict[str, np.ndarray]:
        return {slip: np.atleast_2d(result) for slip, result in self.slips().items()}

    @property
    def is_fair(self) -> bool:
        if not self.is_suitable or np.abs(self.answer).max() < self.least:
            return False
        right, results = self.answer.reshape(1, -1), np.array([r.ravel() for r in self.mistakes.values()])
        others = np.vstack([results, right.round(), right.round(1)])
        alike = _are_alike(results, others, FROM_OTHERS).sum() - len(results)  # each is like itself
        return not alike and not _are_alike(results, right, FROM_RIGHT).any()

    @property
    def lines(self) -> int:
        return len(self.answer)

    @property
    def has_decimals(self) -> bool:
        return True

    @property
    def form(self) -> str:
        rows, columns = self.answer.shape
        if rows > 1:
            return msg(
                "Type {rows} rows of {columns} numbers, with each row on its own line.",
                rows=rows,
                columns=columns,
            )
        if columns > 1:
            return msg("Type {columns} numbers, with spaces between them.", columns=columns)
        return msg("Type a single number.")

    def read(self, typed: str) -> np.ndarray:
        given = parse_matrix(require_short(typed), YOUR_ANSWER)
        if self.lines == 1 and given.shape == self.answer.T.shape:
            return given.T
        if given.shape != self.answer.shape:
            shapes = msg(
                "The answer's shape must be {shape} (rows × columns), and yours is {given}.",
                shape=" × ".join(map(str, self.answer.shape)),
                given=" × ".join(map(str, given.shape)),
            )
            comma = msg("A comma separates two numbers. Write decimals with a point, as in 0.25.")
            raise InputError(sentences(shapes, comma if re.search(r"\d[,，]\d", typed) else None))
        return given

    def mark(self, typed: str, tolerance: float = DEFAULT_TOLERANCE) -> Marking:
        return mark_numbers(self.read(typed), self.answer, self.mistakes, Tolerance(tolerance), LIKE_MISTAKE)

    def key(self, decimals: int = 4) -> str:
        digits = decimals if self.has_decimals else 0
        return "\n".join("  ".join(f"{value:z.{digits}f}" for value in row) for row in self.answer)


class TextProblem(Problem):
    """Its answer is a short string, which `read` brings into one spelling."""

    @property
    @abstractmethod
    def answer(self) -> str: ...

    @property
    @abstractmethod
    def mistakes(self) -> dict[str, str]:
        """The explanation of each wrong answer that a usual mistake gives."""

    @abstractmethod
    def read(self, typed: str) -> str: ...

    def mark(self, typed: str, tolerance: float = DEFAULT_TOLERANCE) -> Marking:
        given = self.read(typed)
        return Marking(np.array([given != self.answer]), self.mistakes.get(given))

    def key(self, decimals: int = 4) -> str:
        return self.answer
