"""Translating with a map fitted to a dictionary, scored on words that the fit never saw."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.cost import Cost
from embedcore.errors import Unsuited
from embedcore.evaluation.turning import rotation_cost
from embedcore.messages import msg
from embedcore.vectors.procrustes import paired_rows, require_dense, rotation, without_zeros
from embedcore.vectors.vectors import Vectors

FOLDS, FEWEST_WORDS, MOST_SCORED = 5, 10, 1500
SCORES_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Answers:
    best: list[str]  # for each word, the nearest of the other language
    ranks: np.ndarray  # of its best-placed translation; in a tie, that comes last

    def right(self, among: int = 1) -> np.ndarray:
        return self.ranks <= among


@dataclass(frozen=True, eq=False)
class HeldOut:
    words: list[str]
    translations: list[list[str]]
    usable: int  # pairs with both words in the vectors
    is_swapped: bool  # the dictionary's columns fitted better the other way round
    candidates: int
    unturned: Answers
    turned: Answers  # each word by the map of the fold that left it out
    joint: Answers | None
    turn: np.ndarray  # fitted to all the pairs


def held_out_cost(source: Vectors, target: Vectors, pairs: int, joint: Sequence[Vectors] = ()) -> Cost:
    cells = len(target) * sum(vectors.dim for vectors in (target, *joint[:1]))
    scoring = 3 * min(pairs, MOST_SCORED) * (cells / 4e9 + len(target) / 2e8)
    return (
        rotation_cost(source, target, pairs).times(FOLDS + 1).plus(scoring, 16 * cells + 20 * SCORES_AT_ONCE)
    )


def fitted(source: Vectors, target: Vectors, rows: np.ndarray) -> np.ndarray:
    """A wider source takes the target's turn backwards, which ranks the target's words alike."""
    if source.dim > target.dim:
        return rotation(target, source, rows[:, ::-1]).T
    return rotation(source, target, rows)


def _answers(
    queries: np.ndarray, candidates: np.ndarray, right: list[list[int]], words: list[str]
) -> Answers:
    best, ranks, step = [], [], max(SCORES_AT_ONCE // len(candidates), 1)
    for start in range(0, len(queries), step):
        table = queries[start : start + step].astype(candidates.dtype) @ candidates.T
        for scores, rows in zip(table, right[start : start + step], strict=True):
            top = rows[scores[rows].argmax()]
            rivals = scores >= scores[top]
            rivals[rows] = False
            ranks.append(1 + int(rivals.sum()))
            best.append(words[np.where(rivals, scores, -np.inf).argmax() if rivals.any() else top])
    return Answers(best, np.array(ranks))


def held_out(
    source: Vectors,
    target: Vectors,
    pairs: Sequence[tuple[str, str]],
    joint: Sequence[Vectors] = (),
) -> HeldOut:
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
    if len(right) < FEWEST_WORDS:
        raise Unsuited(
            msg(
                "Holding words out takes {least} that have a vector, and a translation with one. In this "
                "dictionary that is so for {count:,}.",
                least=FEWEST_WORDS,
                count=len(right),
            )
        )
    rng = np.random.default_rng(0)
    scored = np.sort(rng.permutation(sorted(right))[:MOST_SCORED])
    folds, unit = rng.permutation(len(scored)) % FOLDS, source.unit_rows(scored)
    queries = np.zeros((len(scored), target.dim))
    for fold in range(FOLDS):
        hidden = rows[np.isin(rows[:, 0], scored[folds == fold]), 1]
        queries[folds == fold] = unit[folds == fold] @ fitted(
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
        together = _answers(own, other, answers, target.words)
    return HeldOut(
        words,
        [[target.words[row] for row in own] for own in answers],
        len(rows),
        is_swapped,
        len(target),
        _answers(unit @ np.eye(source.dim, target.dim), candidates, answers, target.words),
        _answers(queries, candidates, answers, target.words),
        together,
        fitted(source, target, rows),
    )
