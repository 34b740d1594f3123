"""Procrustes alignment of two embeddings: each word's displacement, and translation from a dictionary."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.errors import Unsuited
from embedcore.messages import msg, msg_n
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.vectors.alignment import (
    CELLS_AT_ONCE,
    paired_rows,
    require_dense,
    rotation_between,
    shared_rows,
    without_zeros,
)
from embedcore.vectors.vectors import Vectors

MIN_SHARED_WORDS = 3


@dataclass(frozen=True, eq=False)
class Displacement:
    """Each shared word's cosine with itself, before and after alignment; by frequency if it is known."""

    rows: np.ndarray  # (words, 2): in the first, and in the second
    rotation: np.ndarray  # (first's dim, second's dim)
    before: np.ndarray  # each word's cosine with itself; missing dimensions count as 0
    after: np.ndarray
    is_by_frequency: bool

    def most_moved(self, count: int) -> np.ndarray:
        """Indices by rising cosine: of the `count` most frequent words, or else the lowest of all."""
        among = self.after[:count] if self.is_by_frequency else self.after
        return np.argsort(among, kind="stable")[:count]


def rotation_cost(first: Vectors, second: Vectors, pairs: int) -> Cost:
    narrow, wide = sorted((first.dim, second.dim))
    seconds = pairs * (3e-6 + narrow * wide / 2e9) + narrow**2 * wide / 2e8
    cost = NEGLIGIBLE.plus(seconds, 250 * pairs + 40 * CELLS_AT_ONCE + 80 * narrow * wide)
    advice = msg("Use fewer dimensions.")
    return Cost(cost.seconds, cost.peak_bytes, msg("Aligning these vectors"), advice, advice)


def displacement(first: Vectors, second: Vectors) -> Displacement:
    """How far each shared word lies from itself under the rotation of `first.aligned_to(second)`."""
    require_dense(first, second)
    rows = without_zeros(first, second, shared_rows(first, second))
    if len(rows) < MIN_SHARED_WORDS:
        raise Unsuited(
            msg_n(
                "The two embeddings share {count} word, too few to align them. For two languages, see "
                "With a dictionary on the Bilingual page.",
                "The two embeddings share {count} words, too few to align them. For two languages, see "
                "With a dictionary on the Bilingual page.",
                len(rows),
            )
        )
    ranks = [
        np.argsort(-side.origin.counts, kind="stable").argsort()[own]
        for side, own in zip((first, second), rows.T, strict=True)
        if side.origin.counts is not None
    ]
    rows = rows[np.argsort(sum(ranks), kind="stable")] if ranks else rows
    rotation, before, after = rotation_between(first, second, rows), [], []
    for part in np.array_split(rows, len(rows) * second.dim // CELLS_AT_ONCE + 1):
        own, other = first.unit_rows(part[:, 0]), second.unit_rows(part[:, 1])
        before.append((own * other[:, : first.dim]).sum(axis=1))
        after.append((own @ rotation * other).sum(axis=1))
    return Displacement(
        rows, rotation, np.concatenate(before).clip(-1, 1), np.concatenate(after).clip(-1, 1), bool(ranks)
    )


FOLDS, MIN_DICTIONARY_WORDS, MAX_SCORED = 5, 10, 1500
SCORES_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Translations:
    best: list[str]  # for each word, the nearest of the other language
    ranks: np.ndarray  # of its best-placed translation; in a tie, that comes last

    def right(self, among: int = 1) -> np.ndarray:
        return self.ranks <= among


@dataclass(frozen=True, eq=False)
class TranslationTest:
    words: list[str]
    translations: list[list[str]]
    usable: int  # pairs with both words in the vectors
    is_swapped: bool  # the dictionary's columns fitted better the other way round
    candidates: int
    unaligned: Translations
    aligned: Translations  # each word by the map of the fold that left it out
    joint: Translations | None
    rotation: np.ndarray  # fitted to all the pairs


def translation_cost(source: Vectors, target: Vectors, pairs: int, joint: Sequence[Vectors] = ()) -> Cost:
    cells = len(target) * sum(vectors.dim for vectors in (target, *joint[:1]))
    scoring = 3 * min(pairs, MAX_SCORED) * (cells / 4e9 + len(target) / 2e8)
    return (
        rotation_cost(source, target, pairs).times(FOLDS + 1).plus(scoring, 16 * cells + 20 * SCORES_AT_ONCE)
    )


def fit_rotation(source: Vectors, target: Vectors, rows: np.ndarray) -> np.ndarray:
    """From source to target. A wider source uses the reverse rotation's transpose, which ranks alike."""
    if source.dim > target.dim:
        return rotation_between(target, source, rows[:, ::-1]).T
    return rotation_between(source, target, rows)


def _translate(
    queries: np.ndarray, candidates: np.ndarray, right: list[list[int]], words: list[str]
) -> Translations:
    best, ranks, step = [], [], max(SCORES_AT_ONCE // len(candidates), 1)
    for start in range(0, len(queries), step):
        table = queries[start : start + step].astype(candidates.dtype) @ candidates.T
        for scores, rows in zip(table, right[start : start + step], strict=True):
            top = rows[scores[rows].argmax()]
            rivals = scores >= scores[top]
            rivals[rows] = False
            ranks.append(1 + int(rivals.sum()))
            best.append(words[np.where(rivals, scores, -np.inf).argmax() if rivals.any() else top])
    return Translations(best, np.array(ranks))


def cross_validate_translation(
    source: Vectors,
    target: Vectors,
    pairs: Sequence[tuple[str, str]],
    joint: Sequence[Vectors] = (),
) -> TranslationTest:
    """Each fold is scored by a map fitted without its words, or any pair with one of their translations.

    `joint` is the two languages in one space already. It is scored on the same words and candidates.
    """
    require_dense(source, target)
    rows = paired_rows(pairs, source.find, target.find)
    swapped = paired_rows(((b, a) for a, b in pairs), source.find, target.find)
    rows = swapped if (is_swapped := len(swapped) > len(rows)) else rows
    rows = without_zeros(source, target, rows)
    right: dict[int, list[int]] = defaultdict(list)
    for row, other in rows.tolist():
        right[row].append(other)
    if len(right) < MIN_DICTIONARY_WORDS:
        raise Unsuited(
            msg(
                "The test needs {least} words of the dictionary that have a vector and a translation "
                "with a vector, and this dictionary has {count:,}. Is it for these two languages?",
                least=MIN_DICTIONARY_WORDS,
                count=len(right),
            )
        )
    rng = np.random.default_rng(0)
    scored = np.sort(rng.permutation(sorted(right))[:MAX_SCORED])
    folds, unit = rng.permutation(len(scored)) % FOLDS, source.unit_rows(scored)
    queries = np.zeros((len(scored), target.dim))
    for fold in range(FOLDS):
        hidden = rows[np.isin(rows[:, 0], scored[folds == fold]), 1]
        queries[folds == fold] = unit[folds == fold] @ fit_rotation(
            source, target, rows[~np.isin(rows[:, 1], hidden)]
        )
    words, answers = [source.words[row] for row in scored], [right[row] for row in scored]
    candidates = target.unit_rows(np.arange(len(target)))
    together = None
    if joint:
        own, other = (
            side.unit_rows([side.index[word] for word in given])
            for side, given in zip(joint, (words, target.words), strict=True)
        )
        together = _translate(own, other, answers, target.words)
    return TranslationTest(
        words,
        [[target.words[row] for row in own] for own in answers],
        len(rows),
        is_swapped,
        len(target),
        _translate(unit @ np.eye(source.dim, target.dim), candidates, answers, target.words),
        _translate(queries, candidates, answers, target.words),
        together,
        fit_rotation(source, target, rows),
    )
