"""The walkthrough's stops, read from its file."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from embedcore.errors import InputError
from embedui.frame.navigation import PAGES

BUILT_IN = Path(__file__).with_name("stops.toml")


@dataclass(frozen=True)
class Stop:
    title: str
    minutes: float
    page: str
    notice: str
    question: str
    answer: dict[str, Any]  # a kind from answers.py, and its arguments
    state: dict[str, Any] = field(default_factory=dict)  # the page's URL parameters


def load_stops() -> list[Stop]:
    """Read at every run, so that an instructor's edit shows on the next click."""
    path = Path(os.environ.get("EMBEDCORE_WALKTHROUGH") or BUILT_IN)
    try:
        entries = tomllib.loads(path.read_text("utf-8-sig")).get("stop")
    except (OSError, ValueError) as error:
        raise InputError(
            f"The walkthrough {path.name} cannot be read: {getattr(error, 'strerror', error)}"
        ) from error
    if not isinstance(entries, list) or not entries:
        raise InputError(f"The walkthrough {path.name} has no [[stop]] tables.")
    return [_stop(entry, f"Stop {number} of {path.name}") for number, entry in enumerate(entries, 1)]


def _stop(entry: Any, where: str) -> Stop:
    try:
        stop = Stop(**entry)
    except TypeError as error:
        raise InputError(f"{where} has a wrong field: {str(error).partition('() ')[2] or error}.") from error
    if str(stop.page) not in PAGES:
        raise InputError(f"{where} names the page {stop.page!r}. Choose from: {', '.join(PAGES)}.")
    if not (
        isinstance(stop.answer, dict)
        and isinstance(stop.state, dict)
        and isinstance(stop.minutes, int | float)
    ):
        raise InputError(f"{where}: answer and state must be tables in braces, and minutes a number.")
    return stop
