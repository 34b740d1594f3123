"""A dataclass back from JSON, which may have come in anybody's project file."""

import dataclasses
import types
from typing import Any, get_args, get_origin, get_type_hints


def rebuilt(kind: Any, stored: Any) -> Any:
    """Raises TypeError unless all of it has the annotated types."""
    outer, inner = get_origin(kind), get_args(kind)
    if outer is types.UnionType:  # always `X | None`
        return None if stored is None else rebuilt(inner[0], stored)
    if dataclasses.is_dataclass(kind) and isinstance(kind, type) and isinstance(stored, dict):
        hints = get_type_hints(kind)
        return kind(**{name: rebuilt(hints[name], stored[name]) for name in hints if name in stored})
    if kind is not Any and not isinstance(stored, int | float if kind is float else outer or kind):
        raise TypeError(kind)
    if outer is list:
        return [rebuilt(inner[0], item) for item in stored]
    if outer is dict:
        return {name: rebuilt(inner[1], item) for name, item in stored.items()}
    return stored
