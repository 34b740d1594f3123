"""The two ways in which work ends early."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """A file, word or setting was refused. The text names the cause."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


def unknown_choice(kind: str, given: object, choices: Iterable[str]) -> InputError:
    choices = list(choices)
    close = difflib.get_close_matches(str(given), choices, n=1)
    hint = f"Did you mean {close[0]!r}? " if close else ""
    return InputError(f"Unknown {kind} {given!r}. {hint}Choose from: {', '.join(choices)}.")
