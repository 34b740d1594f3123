"""Refusing an argument of the wrong type, by its name: `STRING.require(first=first, second=second)`.

A kind asks what a value can do, not what it is, so NumPy's scalars and any iterator pass.
"""

import contextlib
import operator
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from embedcore.errors import InputError
from embedcore.messages import Message, msg


@dataclass(frozen=True)
class Kind:
    accepts: Callable[[Any], bool]
    refusal: Message  # its placeholders are `name` and `given`

    def require(self, **arguments: object) -> None:
        for name, value in arguments.items():
            if not self.accepts(value):
                raise InputError(self.refusal.template, name=name, given=described(value))

    def or_none(self) -> Self:
        return replace(self, accepts=lambda value: value is None or self.accepts(value))


def instance_of(types: Any, refusal: Message) -> Kind:
    return Kind(lambda value: isinstance(value, types), refusal)


def described(value: object) -> str:
    """A short value as it is written in Python, and any other by its type."""
    is_short = isinstance(value, str | bytes | int | float | list | tuple | None) and _is_small(value)
    return repr(value) if is_short and len(repr(value)) <= 40 else type(value).__name__


def _is_small(value: object) -> bool:
    return operator.length_hint(value) <= 40


def _does(action: Callable[[Any], object], value: object) -> bool:
    with contextlib.suppress(TypeError):
        action(value)
        return True
    return False


def is_whole(value: object) -> bool:
    return _does(operator.index, value)


def is_iterable(value: object) -> bool:
    """It takes no item, so an iterator is left whole."""
    return _does(iter, value)


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike) and isinstance(os.fspath(value), str)


STRING = instance_of(str, msg("{name} must be a string, not {given}."))
WHOLE_NUMBER = Kind(is_whole, msg("{name} must be a whole number, not {given}."))
NUMBER = Kind(
    lambda value: hasattr(value, "__float__") and not isinstance(value, str) and _does(float, value),
    msg("{name} must be a number, not {given}."),
)
FLAG = Kind(
    lambda value: value is None or NUMBER.accepts(value), msg("{name} must be True or False, not {given}.")
)
PATH = Kind(is_path, msg("{name} must be the path of a file, not {given}."))
ITERABLE = Kind(is_iterable, msg("{name} must be a list, not {given}."))
LIST = Kind(  # a string would be taken letter by letter
    lambda value: is_iterable(value) and not isinstance(value, str | bytes), ITERABLE.refusal
)
