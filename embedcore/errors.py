"""The exceptions: refused input, data that does not suit an analysis, and cancellation."""

import difflib
from collections.abc import Iterable
from typing import Any

from embedcore.messages import Message, msg, sentences


class InputError(ValueError):
    """A file, word or setting was refused. The text names the cause.

    It takes a template and its values, as `msg` does, or a message.

    >>> import embedcore as ec
    >>> try:
    ...     ec.Vectors(["cat"], [[1.0]])["qq"]
    ... except ec.InputError as error:
    ...     print(error)
    'qq' is not in the vocabulary.
    """

    def __init__(self, template: object = "", /, *more: object, **values: Any) -> None:
        self.message = template if isinstance(template, Message) else msg(str(template), **values)
        super().__init__(self.message, *more)

    def __str__(self) -> str:
        return "".join(self.message)  # a plain str


class Unsuited(InputError):
    """Nothing is at fault, but what was asked has no meaning for this data."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


def unknown_choice(kind: str, given: object, choices: Iterable[str]) -> InputError:
    """`kind` is the name of an argument, or a message."""
    choices = list(choices)
    close = difflib.get_close_matches(str(given), choices, n=1)
    return InputError(
        sentences(
            msg("Unknown {kind} {given!r}.", kind=kind, given=given),
            msg("Did you mean {close!r}?", close=close[0]) if close else None,
            msg("Choose from: {choices}.", choices=choices),
        )
    )
