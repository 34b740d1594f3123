"""How far words moved in a run that went on from earlier vectors."""

from dataclasses import dataclass

import numpy as np

from embedcore.vectors.vectors import Vectors


@dataclass(frozen=True)
class Movement:
    new: list[str]  # in the order of the later vectors
    moved: int  # known words whose vector changed at all
    kept: int
    furthest: list[tuple[str, float]]  # with the cosine between before and after, the lowest first


def movement(before: Vectors, after: Vectors, k: int) -> Movement:
    known = [word for word in after.words if word in before.index]
    earlier, later = (np.array([vectors.index[word] for word in known], int) for vectors in (before, after))
    changed = np.flatnonzero(
        (before.matrix[earlier].astype(after.matrix.dtype) != after.matrix[later]).any(1)
    )
    cosines = (before.unit_rows(earlier[changed]) * after.unit_rows(later[changed])).sum(1).clip(-1, 1)
    furthest = [(known[changed[i]], float(cosines[i])) for i in np.argsort(cosines, kind="stable")[:k]]
    new = [word for word in after.words if word not in before.index]
    return Movement(new, len(changed), len(known) - len(changed), furthest)
