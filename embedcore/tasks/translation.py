"""Using two languages' vectors that share a space."""

import numpy as np

from embedcore.vectors.origin import Origin
from embedcore.vectors.vectors import Vectors


def translate(word: str, source: Vectors, target: Vectors, k: int = 10) -> list[tuple[str, float]]:
    """The words of `target` nearest to a word of `source`. Empty if its vector is zero."""
    cosines = target.cosines_to(source.vector(word))
    return target.best(cosines, k) if cosines.any() else []


def places(cosines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last rank that each sentence's own translation shares. They differ only in a tie."""
    own = cosines.diagonal()[:, None]
    return (cosines > own).sum(1) + 1, (cosines >= own).sum(1)


def retrieved(cosines: np.ndarray, among: int = 1) -> np.ndarray:
    """For each sentence, 1 if its translation is among the first few. A tie earns what a guess would."""
    first, last = places(cosines)
    return np.clip((among - first + 1) / (last - first + 1), 0, 1)


def mutual_translations(source: Vectors, target: Vectors, limit: int) -> list[tuple[int, int, float]]:
    """Among each side's first `limit` words, those that are each other's nearest: rows and cosine."""
    first, second = (side.unit_rows(range(min(limit, len(side)))) for side in (source, target))
    cosines = first @ second.T
    forward, back = cosines.argmax(1), cosines.argmax(0)
    pairs = ((i, int(j), float(cosines[i, j])) for i, j in enumerate(forward) if back[j] == i)
    return [pair for pair in pairs if pair[2] > 0]


def merged(source: Vectors, target: Vectors, languages: tuple[str, str]) -> Vectors:
    """Both languages as one set of vectors, turn about by frequency. A spelling in both is tagged."""
    sides = (source, target)
    order = sorted((row, side) for side in (0, 1) for row in range(len(sides[side])))
    words = []
    for row, side in order:
        word = sides[side].words[row]
        words.append(f"{word} ({languages[side]})" if side and word in source.index else word)
    rows = [row + side * len(source) for row, side in order]
    origin = Origin(
        "bilingual",
        f"{source.origin.source} + {languages[1]}",
        source.origin.settings,
        metadata={"language": [languages[side] for _, side in order]},
    )
    return Vectors(words, np.concatenate([source.matrix, target.matrix])[rows], origin)
