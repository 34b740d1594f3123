"""Aligning one set of vectors to another by orthogonal Procrustes (Schönemann, 1966)."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from embedcore.arguments import LIST, short_repr
from embedcore.errors import InputError, Unsuited
from embedcore.messages import msg
from embedcore.vectors.linalg import procrustes_rotation, unit_rows
from embedcore.vectors.origin import Origin
from embedcore.vectors.word_table import WordTable

Pairs = Iterable[tuple[str, str]] | Mapping[str, str]
Finder = Callable[[str], int | None]
CELLS_AT_ONCE = 1_000_000


def listed_pairs(pairs: Any, name: str = "pairs") -> list[tuple[str, str]]:
    """From a list, a mapping, or a table of two columns."""
    LIST.require(**{name: pairs})
    if isinstance(pairs, Mapping):
        pairs = pairs.items()
    elif hasattr(pairs, "itertuples"):
        pairs = pairs.itertuples(index=False, name=None)
    listed = []
    for pair in pairs:
        words = tuple(pair) if LIST.accepts(pair) else ()
        if len(words) != 2 or not all(isinstance(word, str) for word in words):
            raise InputError(
                "Each item of {name} must be two words, not {given}.", name=name, given=short_repr(pair)
            )
        listed.append((words[0], words[1]))
    return listed


def paired_rows(pairs: Iterable[tuple[str, str]], find: Finder, find_other: Finder) -> np.ndarray:
    """(pairs, 2): the rows of each distinct pair whose words are both known."""
    rows = dict.fromkeys((find(word), find_other(translation)) for word, translation in pairs)
    return np.array([pair for pair in rows if None not in pair], np.intp).reshape(-1, 2)


def shared_rows(source: WordTable, target: WordTable) -> np.ndarray:
    """(words, 2): the rows of each word that both have."""
    return paired_rows(((word, word) for word in source.words), source.index.get, target.index.get)


def without_zeros(source: WordTable, target: WordTable, rows: np.ndarray) -> np.ndarray:
    """A pair with a zero vector says nothing about the rotation. Both tables are dense."""
    return rows[source.matrix.any(axis=1)[rows[:, 0]] & target.matrix.any(axis=1)[rows[:, 1]]]


def require_dense(*tables: WordTable) -> None:
    if any(table.is_sparse for table in tables):
        raise Unsuited(
            "Only dense vectors can be aligned by rotation, and these are sparse counts. Use "
            "PPMI + SVD (svd)."
        )


def rotation_between(source: WordTable, target: WordTable, rows: np.ndarray) -> np.ndarray:
    """The Procrustes rotation of the paired rows at length 1. It keeps the source's lengths and cosines."""
    require_dense(source, target)
    if source.dim > target.dim:
        raise InputError(
            "Vectors of {dim:,} dimensions cannot be rotated into {fewer:,} dimensions without changing"
            " their cosines. Align the other way round.",
            dim=source.dim,
            fewer=target.dim,
        )
    product, step = np.zeros((source.dim, target.dim)), max(CELLS_AT_ONCE // target.dim, 1)
    for start in range(0, len(rows), step):
        own, other = rows[start : start + step].T
        x, y = source.matrix[own].astype(np.float64), target.matrix[other].astype(np.float64)
        product += unit_rows(x).T @ unit_rows(y)
    return procrustes_rotation(product)


def apply_rotation(source: WordTable, rotation: np.ndarray) -> tuple[np.ndarray, Origin]:
    """The matrix, and its origin with every table of the same space rotated too."""
    origin, rotation = source.origin, rotation.astype(source.matrix.dtype)
    matrix = source.matrix @ rotation

    def rotated(part: np.ndarray | None) -> Any:
        if part is source.matrix:
            return matrix
        if part is None or part.shape[-1] != len(rotation):  # as U and V, where the matrix joins them
            return None
        return (part @ rotation).astype(part.dtype, copy=False)

    snapshots = origin.snapshots
    frames = rotated(snapshots.frames) if snapshots else None
    return matrix, replace(
        origin,
        centre=rotated(origin.centre),
        outside=rotated(origin.outside),
        columns=None,
        snapshots=replace(snapshots, frames=frames) if snapshots and frames is not None else None,
        subwords=origin.subwords and replace(origin.subwords, table=rotated(origin.subwords.table)),
    )


def align_table(
    source: WordTable, target: WordTable, pairs: Pairs | None, finders: tuple[Finder, Finder]
) -> tuple[np.ndarray, Origin]:
    """Fits a rotation to the shared words or the pairs, and applies it. Warns of unknown or few pairs."""
    from embedcore.io.source import warn  # here, so that training runs without it

    listed = None if pairs is None else listed_pairs(pairs)
    rows = shared_rows(source, target) if listed is None else paired_rows(listed, *finders)
    require_dense(source, target)
    rows = without_zeros(source, target, rows)
    if not len(rows):
        if listed is None:
            raise InputError("The two embeddings share no word. Give pairs of words that mean the same.")
        raise InputError("None of the pairs has its first word in these vectors and its second in the other.")
    rotation = rotation_between(source, target, rows)
    if listed and (unknown := sum(finders[0](a) is None or finders[1](b) is None for a, b in listed)):
        warn(
            msg(
                "{count:,} of the {total:,} word pairs were skipped, as a word is not in the vocabulary.",
                count=unknown,
                total=len(listed),
            )
        )
    if len(rows) < source.dim:
        warn(
            msg(
                "There are fewer word pairs ({count:,}) than dimensions ({dim:,}), so the rotation is "
                "underdetermined.",
                count=len(rows),
                dim=source.dim,
            )
        )
    return apply_rotation(source, rotation)
