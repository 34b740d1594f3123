"""The walkthrough's lectures, and the stops of each, read from its file."""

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
        msg("From dictionaries and counts to skip-gram, and what its vectors can do."),
        Path(__file__).with_name("stops.toml"),
        "EMBEDCORE_WALKTHROUGH",
    ),
    2: Lecture(
        msg("Second lecture"),
        msg("GloVe, hierarchical softmax, subwords, two corpora, and vectors in context."),
        Path(__file__).with_name("second_lecture.toml"),
        "EMBEDCORE_WALKTHROUGH_2",
    ),
}


@dataclass(frozen=True)
class Stop:
    title: str
    minutes: float
    page: str
    notice: str
    question: str
    answer: dict[str, Any]  # a kind from answers.py, and its arguments
    state: dict[str, Any] = field(default_factory=dict)  # the page's URL parameters


def load_stops(lecture: int = 1) -> list[Stop]:
    """Read at every run, so that an instructor's edit shows on the next click."""
    path = LECTURES[lecture].path
    try:
        entries = tomllib.loads(path.read_text("utf-8-sig")).get("stop")
    except (OSError, ValueError) as error:
        cause = str(getattr(error, "strerror", error))
        raise InputError(
            "The walkthrough {file} cannot be read: {cause}", file=path.name, cause=cause
        ) from error
    if not isinstance(entries, list) or not entries:
        raise InputError("The walkthrough {file} has no [[stop]] tables.", file=path.name)
    stops = [_stop(entry, number=number, file=path.name) for number, entry in enumerate(entries, 1)]
    return list(map(_translatable, stops)) if path == LECTURES[lecture].built_in else stops


def _translatable(stop: Stop) -> Stop:
    """Mark a built-in stop's text for translation. An instructor's own is shown as written."""
    return replace(stop, title=msg(stop.title), notice=msg(stop.notice), question=msg(stop.question))


def _stop(entry: Any, **where: object) -> Stop:
    try:
        stop = Stop(**entry)
    except TypeError as error:
        cause = str(error).partition("() ")[2] or str(error)
        raise InputError(
            "Stop {number} of {file} has a wrong field: {cause}.", cause=cause, **where
        ) from error
    if str(stop.page) not in PAGES:
        raise InputError(
            "Stop {number} of {file} names the page {page!r}. Choose from: {pages}.",
            page=stop.page,
            pages=list(PAGES),
            **where,
        )
    if not (
        isinstance(stop.answer, dict)
        and isinstance(stop.state, dict)
        and isinstance(stop.minutes, int | float)
    ):
        raise InputError(
            "Stop {number} of {file}: answer and state must be tables in braces, and minutes a number.",
            **where,
        )
    return stop
