"""What students are given of a set: its questions, and a key from which each name's numbers follow.

    secret seed → solutions key → numbers key → the set's id

Each arrow is a one-way hash. The app marks, or shows a solution, only for one of the first two.
"""

import base64
import hashlib
import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from functools import cached_property
from typing import Any

from embedcore.arguments import short_repr
from embedcore.classroom.exercises.kinds import draw_problem, require_known
from embedcore.classroom.exercises.names import name_key, one_line
from embedcore.classroom.exercises.problem import MAX_TOLERANCE, MIN_TOLERANCE, Problem
from embedcore.errors import InputError
from embedcore.messages import Message, msg

LINK_FORMAT = 1
MAX_QUESTIONS, MAX_POINTS = 30, 1000
MAX_LINK_BYTES = 4000  # unpacked
IN_LINK = re.compile(r"(?:.*[?&]set=)?([a-z2-7]+)(?:[&#].*|[^\w]*)", re.IGNORECASE)


def derived(key: str) -> str:
    return hashlib.sha256(f"exercises/{key}".encode(errors="replace")).hexdigest()[:32]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


@dataclass(frozen=True)
class Question:
    kind: str
    size: str = "small"
    points: float = 1

    def __post_init__(self) -> None:
        require_known(self.kind, self.size)
        if not (_is_number(self.points) and 0 < self.points <= MAX_POINTS):
            raise InputError(
                "A question's points must be a number above 0 and at most {limit:,}, not {given}.",
                limit=MAX_POINTS,
                given=short_repr(self.points),
            )


@dataclass(frozen=True)
class Handout:
    title: str
    questions: tuple[Question, ...]
    tolerance: float
    key: str = field(repr=False)  # the numbers key
    has_solutions: bool = False  # it came with the solutions key

    def __post_init__(self) -> None:
        if not (isinstance(self.title, str) and (title := one_line(self.title, msg("A title")))):
            raise InputError("A set needs a title, as text.")
        object.__setattr__(self, "title", self.title if isinstance(self.title, Message) else title)
        if not 1 <= len(self.questions) <= MAX_QUESTIONS:
            raise InputError(
                "A set must have 1 to {limit} questions, and this one has {given:,}.",
                limit=MAX_QUESTIONS,
                given=len(self.questions),
            )
        if not (_is_number(self.tolerance) and MIN_TOLERANCE <= self.tolerance <= MAX_TOLERANCE):
            raise InputError(
                "The tolerance must be a number from {low} to {high}, not {given}. For 1%, write 0.01.",
                low=MIN_TOLERANCE,
                high=MAX_TOLERANCE,
                given=short_repr(self.tolerance),
            )

    @property
    def id(self) -> str:
        return derived(self.key)[:16]

    @cached_property
    def question_ids(self) -> list[str]:
        """They hold no position, so a question keeps its numbers and answers when other kinds are edited."""
        seen: Counter[str] = Counter()
        ids = []
        for question in self.questions:
            seen[name := f"{question.kind}/{question.size}"] += 1
            ids.append(f"{name}/{seen[name]}")
        return ids

    @property
    def out_of(self) -> float:
        return round(sum(question.points for question in self.questions), 6)

    def problem(self, name: str, index: int) -> Problem:
        question, seed = self.questions[index], f"set/{self.key}/{self.question_ids[index]}/{name_key(name)}"
        return draw_problem(question.kind, question.size, seed)


def decimals_needed(tolerance: float) -> int:
    """With these, rounding alone loses no mark."""
    return math.ceil(round(-math.log10(tolerance), 6)) + 1


def about_precision(tolerance: float) -> str:
    return msg(
        "Keep at least {decimals} decimals as you work. Each number must be within {percent:g}% of the "
        "answer's largest entry.",
        decimals=decimals_needed(tolerance),
        percent=100 * tolerance,
    )


def write_link(handout: Handout, address: str, solutions_key: str | None = None) -> str:
    """The link holds the whole handout, so it needs nothing to be stored on any server."""
    questions = [astuple(question) for question in handout.questions]
    key = solutions_key or handout.key
    fields = [LINK_FORMAT, handout.title, handout.tolerance, key, bool(solutions_key), questions]
    packed = zlib.compress(json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode(), 9)
    # Base 32 has no punctuation for a chat program to take off the end.
    token = base64.b32encode(packed).decode().rstrip("=").lower()
    return f"{address.rstrip('/')}/exercises?view=homework&set={token}"


def read_link(link: str) -> Handout:
    """From a link, or the value of its parameter `set`."""
    try:
        version, *fields = _unpacked(link)
        if version == LINK_FORMAT:
            return _handout(*fields)
    except (ValueError, TypeError, RecursionError, zlib.error) as error:
        raise InputError(
            "This is not a whole homework link. Copy all of the link that your instructor gave you."
        ) from error
    raise InputError("This homework link needs a newer release of Word Vector Lab.")


def _unpacked(link: str) -> Any:
    if not (found := IN_LINK.fullmatch("".join(link.split()))):
        raise ValueError(link)
    unpacking = zlib.decompressobj()
    data = unpacking.decompress(base64.b32decode(found[1] + "=" * (-len(found[1]) % 8), True), MAX_LINK_BYTES)
    if not unpacking.eof:
        raise ValueError(link)
    return json.loads(data)


def _handout(title: str, tolerance: float, key: str, solutions: bool, questions: Sequence[Any]) -> Handout:
    if not re.fullmatch("[0-9a-f]{32}", key):
        raise ValueError(key)
    listed = tuple(Question(*question) for question in questions)
    return Handout(title, listed, tolerance, derived(key) if solutions else key, bool(solutions))
