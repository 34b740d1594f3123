"""Refusing an argument of the wrong type, by its name: `STRING.require(first=first, second=second)`.

A kind asks what a value can do, not what it is, so NumPy's scalars and any iterator pass.
"""

import operator
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from embedcore.errors import InputError
from embedcore.messages import Message, msg

SHORT = 40  # characters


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
    if (
        isinstance(value, str | bytes | int | float | list | tuple | None)
        and operator.length_hint(value) <= SHORT
    ):
        return repr(value) if len(repr(value)) <= SHORT else type(value).__name__
    return type(value).__name__


def _does(action: Callable[[Any], object], value: object) -> bool:
    try:
        action(value)
    except (TypeError, ValueError):
        return False
    return True


def is_whole(value: object) -> bool:
    return _does(operator.index, value)


def is_iterable(value: object) -> bool:
    """It takes no item, so an iterator is left whole."""
    return _does(iter, value)


def is_numeric(value: object) -> bool:
    """A number, or an array or list of them."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return True
    return not isinstance(value, str | bytes | None) and _does(partial(np.asarray, dtype=float), value)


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
NUMBERS = Kind(is_numeric, msg("{name} must be an array or a list of numbers, not {given}."))
FLAT_NUMBERS = Kind(lambda value: is_numeric(value) and np.ndim(value) == 1, NUMBERS.refusal)
PATH = Kind(is_path, msg("{name} must be the path of a file, not {given}."))
ITERABLE = Kind(is_iterable, msg("{name} must be a list, not {given}."))
LIST = Kind(  # a string would be taken letter by letter
    lambda value: is_iterable(value) and not isinstance(value, str | bytes), ITERABLE.refusal
)
