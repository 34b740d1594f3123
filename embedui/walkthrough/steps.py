"""The walkthrough's lectures, and the steps of each, read from its file."""

import os
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from embedcore.errors import InputError
from embedcore.messages import msg
from embedui.frame.navigation import PAGES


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
        msg("GloVe, hierarchical softmax, subwords, semantic shift and contextual embeddings."),
        Path(__file__).with_name("second_lecture.toml"),
        "EMBEDCORE_WALKTHROUGH_2",
    ),
}


@dataclass(frozen=True)
class Step:
    title: str
    minutes: float
    page: str
    notice: str
    question: str
    answer: dict[str, Any]  # a kind from answers.py, and its arguments
    state: dict[str, Any] = field(default_factory=dict)  # the page's URL parameters
    then: list[dict[str, Any]] = field(default_factory=list)  # changes to them, one for each press of →
    answer_state: dict[str, Any] | None = None  # the changes, or another `page`, that show the answer
    watch: str | list[str] = field(default_factory=list)  # the keys of figures to keep on screen

    @property
    def answer_view(self) -> tuple[str, dict[str, Any]]:
        """The page and parameters on which the answer's numbers can be read."""
        changes = dict(self.answer_state or {})
        page = changes.pop("page", self.page)
        return page, (self.state if page == self.page else {}) | changes


def load_steps(lecture: int = 1) -> list[Step]:
    """Read at every run, so that an instructor's edit shows on the next click."""
    path = LECTURES[lecture].path
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        cause = str(getattr(error, "strerror", error))
        raise InputError(
            "The walkthrough {file} cannot be read: {cause}", file=path.name, cause=cause
        ) from error
    if "step" in tables and "stop" in tables:  # TOML does not keep their order
        raise InputError(
            "The walkthrough {file} has both [[step]] and [[stop]] tables. Use [[step]] for all of them.",
            file=path.name,
        )
    entries = tables.get("step", tables.get("stop"))  # files for release 0.1.0 have [[stop]]
    if not isinstance(entries, list) or not entries:
        raise InputError("The walkthrough {file} has no [[step]] tables.", file=path.name)
    steps = [_step(entry, number=number, file=path.name) for number, entry in enumerate(entries, 1)]
    return list(map(_translatable, steps)) if path == LECTURES[lecture].built_in else steps


def _translatable(step: Step) -> Step:
    """Mark a built-in step's text for translation. An instructor's own is shown as written."""
    return replace(step, title=msg(step.title), notice=msg(step.notice), question=msg(step.question))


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
    for page in (step.page, step.answer_view[0]):
        if str(page) not in PAGES:
            raise InputError(
                "Step {number} of {file} names the page {page!r}. Choose from: {pages}.",
                page=page,
                pages=list(PAGES),
                **where,
            )
    return step
