"""A caller's texts, labels and path. Labels may be of any type, and a split's are strings."""

import os
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from embedcore.arguments import LIST, PATH, short_repr
from embedcore.errors import InputError
from embedcore.resources.storage import as_path, check_writable
from embedcore.text.documents import checked_texts, is_missing


def listed(texts: Any) -> list[str]:
    """From a list, a Series or a table of one column. A missing text is empty."""
    if getattr(texts, "ndim", 1) == 2 and texts.shape[1] == 1:
        texts = np.asarray(texts, object)[:, 0]
    texts = texts.tolist() if getattr(texts, "ndim", 0) == 1 else texts  # far quicker than iterating
    if isinstance(texts, list) and set(map(type, texts)) == {str}:
        return texts.copy()
    return [text or "" for text in checked_texts(texts)]


class LabelNames:
    """Gives each label a name, and remembers the way back. 1 and 1.0 are one label, and so are 1 and "1"."""

    def __init__(self) -> None:
        self._names: dict[Any, str] = {}
        self._originals: dict[str, Any] = {}

    def names(self, labels: Iterable[Hashable]) -> list[str | None]:
        """None for a missing label."""
        LIST.require(labels=labels)
        labels = labels.tolist() if hasattr(labels, "tolist") else list(labels)
        try:
            distinct = dict.fromkeys(labels)
        except TypeError:
            unfit = next((label for label in labels if not isinstance(label, Hashable)), labels[0])
            raise InputError("Each text takes one label, not {given}.", given=short_repr(unfit)) from None
        for label in distinct:
            if not is_missing(label):
                label = label.item() if isinstance(label, np.generic) else label
                self._originals.setdefault(self._names.setdefault(label, str(label)), label)
        return list(map(self._names.get, labels))

    def originals(self, names: list[str]) -> list[Any]:
        return [self._originals.get(name, name) for name in names]


def sorted_order(labels: list[Any]) -> np.ndarray:
    """scikit-learn expects classes as `np.unique` gives them, with 2 before 10."""
    try:
        return np.array(sorted(range(len(labels)), key=labels.__getitem__))
    except TypeError:
        return np.arange(len(labels))


def as_array(labels: list[Any]) -> np.ndarray:
    """NumPy would turn tuples into rows, and numbers among strings into strings."""
    kinds = set(map(type, labels))
    is_plain = kinds in ({str}, {bool}) or kinds <= {int, float}
    return np.array(labels) if is_plain else np.fromiter(labels, object, len(labels))


def classifier_path(path: str | os.PathLike[str]) -> Path:
    """Refuses a path that a classifier cannot be saved to."""
    PATH.require(path=path)
    if (target := as_path(path)).suffix.lower() != ".safetensors":
        raise InputError(
            "A classifier's file name must end in .safetensors, unlike {name!r}.", name=target.name
        )
    check_writable(target)
    return target
