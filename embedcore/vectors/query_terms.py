"""What a query adds up: words, vectors, or a list of either."""

from collections.abc import Iterable

import numpy as np

from embedcore.arguments import FLAT_NUMBERS, LIST, short_repr
from embedcore.errors import InputError

Terms = str | np.ndarray | Iterable[str | np.ndarray | float]


def parse_terms(given: Terms, name: str, dim: int) -> list[str | np.ndarray]:
    listed = list(given) if LIST.accepts(given) else [given]
    # A list of words such as "1990" is no vector.
    is_vector = LIST.accepts(given) and listed and not any(isinstance(term, str) for term in listed)
    if is_vector and FLAT_NUMBERS.accepts(listed):
        return [_vector(listed, name, dim)]
    return [term if isinstance(term, str) else _vector(term, name, dim) for term in listed]


def _vector(term: object, name: str, dim: int) -> np.ndarray:
    if not FLAT_NUMBERS.accepts(term):
        raise InputError(
            "{name} must be a word, a vector or a list of them, not {given}.",
            name=name,
            given=short_repr(term),
        )
    vector = np.asarray(term, np.float64)
    if len(vector) != dim:
        raise InputError(
            "A vector in {name} has dimension {length:,}, but these vectors have dimension {dim:,}.",
            name=name,
            length=len(vector),
            dim=dim,
        )
    if not np.isfinite(vector).all():
        raise InputError("A vector in {name} holds NaN or an infinity.", name=name)
    return vector
