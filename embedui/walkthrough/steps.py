"""The walkthrough's lectures, and the steps of each, read from its file."""

import hashlib
import json
import os
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from embedcore.classroom.members import Member
from embedcore.errors import InputError
from embedcore.messages import msg
from embedui.frame.navigation import PAGES
from embedui.session.membership import current_member

CLASS_LESSON = 0  # as a lecture's number
LESSON, LESSON_FILE = "lesson", "lesson.toml"  # the attachment's kind and id, and its name
TEXTS = ("title", "notice", "question")


@dataclass(frozen=True)
class Lecture:
    title: str
    topics: str
    built_in: Path
    variable: str  # names an instructor's file to use instead

    @property
    def path(self) -> Path:
        return Path(os.environ.get(self.variable) or self.built_in)


LECTURES = {
    1: Lecture(
        msg("First lecture"),
        msg("From WordNet and co-occurrence counts to skip-gram, and what word embeddings can do."),
        Path(__file__).with_name("first_lecture.toml"),
        "EMBEDCORE_WALKTHROUGH",
    ),
    2: Lecture(
        msg("Second lecture"),
        msg("GloVe, hierarchical softmax, subwords, semantic shift, contextual embeddings and debiasing."),
        Path(__file__).with_name("second_lecture.toml"),
        "EMBEDCORE_WALKTHROUGH_2",
    ),
}


@dataclass(frozen=True)
class Step:
    title: str
    minutes: float
    page: str
    notice: str = ""
    question: str = ""
    answer: dict[str, Any] = field(default_factory=dict)  # a kind from answers.py, and its arguments
    state: dict[str, Any] = field(default_factory=dict)  # the page's URL parameters
    then: list[dict[str, Any]] = field(default_factory=list)  # changes to them, one for each press of →
    answer_state: dict[str, Any] | None = None  # the changes, or another `page`, that show the answer
    watch: str | list[str] = field(default_factory=list)  # the keys of figures to keep on screen
    ask: str = ""  # the form in which a class is asked, where its kind of answer has several

    @property
    def id(self) -> str:
        """Of its question and answer, so that it outlasts a reordering."""
        return hashlib.sha256(json.dumps([self.question, self.answer], default=str).encode()).hexdigest()[:16]

    @property
    def answer_view(self) -> tuple[str, dict[str, Any]]:
        """The page and parameters on which the answer's numbers can be read."""
        changes = dict(self.answer_state or {})
        page = changes.pop("page", self.page)
        return page, (self.state if page == self.page else {}) | changes


def load_steps(lecture: int = 1) -> list[Step]:
    """Read at every run, so that an instructor's edit shows on the next click."""
    if lecture == CLASS_LESSON:
        if not (steps := lesson_steps(current_member())):
            raise InputError("This step is part of a class's lesson. Join the class on the Classroom page.")
        return steps
    path = LECTURES[lecture].path
    try:
        steps = read_steps(path.read_text("utf-8-sig"), path.name)
    except (OSError, UnicodeError) as error:
        raise _unreadable(path.name, error) from error
    return list(map(_translatable, steps)) if path == LECTURES[lecture].built_in else steps


def lesson_steps(member: Member | None) -> list[Step]:
    return list(_lesson(member.content(LESSON))) if member and member.attachments(LESSON) else []


@lru_cache(16)
def _lesson(content: bytes) -> list[Step]:
    """A built-in step's text keeps its translation. Images are off, as they tell their host who reads."""
    built_in = (read_steps(about.built_in.read_text("utf-8"), "") for about in LECTURES.values())
    known = {getattr(step, name) for steps in built_in for step in steps for name in TEXTS}

    def shown_as(text: str) -> str:
        return msg(text) if text in known else text.replace("![", "!\\[")

    return [_translatable(step, shown_as) for step in read_steps(content.decode(), LESSON_FILE)]


def _unreadable(file: str, error: Exception) -> InputError:
    cause = str(getattr(error, "strerror", error))
    return InputError("The walkthrough {file} cannot be read: {cause}", file=file, cause=cause)


def read_steps(text: str, file: str) -> list[Step]:
    try:
        tables = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise _unreadable(file, error) from error
    if "step" in tables and "stop" in tables:  # TOML does not keep their order
        raise InputError(
            "The walkthrough {file} has both [[step]] and [[stop]] tables. Use [[step]] for all of them.",
            file=file,
        )
    entries = tables.get("step", tables.get("stop"))  # files for release 0.1.0 have [[stop]]
    if not isinstance(entries, list) or not entries:
        raise InputError("The walkthrough {file} has no [[step]] tables.", file=file)
    return [_step(entry, number=number, file=file) for number, entry in enumerate(entries, 1)]


def _translatable(step: Step, mark: Callable[[str], str] = msg) -> Step:
    """Mark a built-in step's text for translation. An instructor's own is shown as written."""
    return replace(step, title=mark(step.title), notice=mark(step.notice), question=mark(step.question))


def _step(entry: Any, **where: object) -> Step:
    try:
        step = Step(**entry)
    except TypeError as error:
        cause = str(error).partition("() ")[2] or str(error)
        raise InputError(
            "Step {number} of {file} has a wrong field: {cause}.", cause=cause, **where
        ) from error
    tables = [step.answer, step.state, {} if step.answer_state is None else step.answer_state]
    if not (
        isinstance(step.then, list)
        and all(isinstance(table, dict) for table in tables + step.then)
        and isinstance(step.minutes, int | float)
    ):
        raise InputError(
            "Step {number} of {file}: answer, state and answer_state must be tables in braces, then must be "
            "a list of tables, and minutes must be a number.",
            **where,
        )
    if not all(isinstance(getattr(step, name), str) for name in (*TEXTS, "page", "ask")):
        raise InputError(
            "Step {number} of {file}: title, page, notice, question and ask must be text in quotes.", **where
        )
    for page in (step.page, step.answer_view[0]):
        if str(page) not in PAGES:
            raise InputError(
                "Step {number} of {file} names the page {page!r}. Choose from: {pages}.",
                page=page,
                pages=list(PAGES),
                **where,
            )
    return step
