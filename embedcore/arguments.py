"""Type checks that name the argument: `STRING.require(first=first, second=second)`.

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
class TypeCheck:
    accepts: Callable[[Any], bool]
    refusal: Message  # its placeholders are `name` and `given`

    def require(self, **arguments: object) -> None:
        for name, value in arguments.items():
            if not self.accepts(value):
                raise InputError(self.refusal.template, name=name, given=short_repr(value))

    def or_none(self) -> Self:
        return replace(self, accepts=lambda value: value is None or self.accepts(value))


def instance_of(types: Any, refusal: Message) -> TypeCheck:
    return TypeCheck(lambda value: isinstance(value, types), refusal)


def short_repr(value: object) -> str:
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


def is_integer(value: object) -> bool:
    return _does(operator.index, value)


def is_iterable(value: object) -> bool:
    """Whether it can be iterated. No item is taken, so an iterator is not consumed."""
    return _does(iter, value)


def is_numeric(value: object) -> bool:
    """A number, or an array or list of them."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return True
    return not isinstance(value, str | bytes | None) and _does(partial(np.asarray, dtype=float), value)


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike) and isinstance(os.fspath(value), str)


STRING = instance_of(str, msg("{name} must be a string, not {given}."))
WHOLE_NUMBER = TypeCheck(is_integer, msg("{name} must be a whole number, not {given}."))
NUMBER = TypeCheck(
    lambda value: hasattr(value, "__float__") and not isinstance(value, str) and _does(float, value),
    msg("{name} must be a number, not {given}."),
)
FLAG = TypeCheck(
    lambda value: value is None or NUMBER.accepts(value), msg("{name} must be True or False, not {given}.")
)
NUMBERS = TypeCheck(is_numeric, msg("{name} must be an array or a list of numbers, not {given}."))
FLAT_NUMBERS = TypeCheck(lambda value: is_numeric(value) and np.ndim(value) == 1, NUMBERS.refusal)
PATH = TypeCheck(is_path, msg("{name} must be the path of a file, not {given}."))
ITERABLE = TypeCheck(is_iterable, msg("{name} must be a list, not {given}."))
LIST = TypeCheck(  # a string would be taken letter by letter
    lambda value: is_iterable(value) and not isinstance(value, str | bytes), ITERABLE.refusal
)


def listed_strings(name: str, given: Any) -> list[str]:
    """The items of the argument `name`, which must be a list of strings."""
    LIST.require(**{name: given})
    listed = list(given)
    for item in listed:
        if not isinstance(item, str):
            raise InputError(
                "Each of {name} must be a string, not {given}.", name=name, given=short_repr(item)
            )
    return listed
