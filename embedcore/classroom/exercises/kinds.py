"""The kinds of problem, in the order of the lessons, and the drawing of one from a seed."""

import hashlib
from functools import lru_cache

import numpy as np

from embedcore.classroom.exercises import counting, prediction, similarity, trees
from embedcore.classroom.exercises.problem import SIZES, Problem
from embedcore.errors import unknown_choice
from embedcore.messages import msg

_CLASSES: list[type[Problem]] = [
    similarity.Cosine,
    counting.CountMatrix,
    counting.Tfidf,
    counting.Ppmi,
    prediction.Softmax,
    prediction.Loss,
    prediction.CentreGradient,
    prediction.OutsideGradient,
    prediction.SamplingLoss,
    prediction.SamplingGradient,
    prediction.SgdStep,
    prediction.Cbow,
    counting.GloveWeight,
    trees.HuffmanPath,
    trees.PathProbability,
    similarity.Analogy,
]
KINDS = {kind.name: kind for kind in _CLASSES}
TITLES = {kind.name: kind.title for kind in _CLASSES}


def require_known(kind: object, size: object) -> None:
    if kind not in list(KINDS):
        raise unknown_choice(msg("kind of exercise"), kind, KINDS)
    if size not in list(SIZES):
        raise unknown_choice(msg("problem size"), size, SIZES)


@lru_cache(2000)  # about 4 kB each
def draw_problem(kind: str, size: str, seed: str) -> Problem:
    """The first fair problem that this seed gives."""
    require_known(kind, size)
    digest = hashlib.sha256(f"{kind}/{size}/{seed}".encode()).digest()
    rng = np.random.RandomState(np.frombuffer(digest, "<u4"))
    while not (problem := KINDS[kind].draw(rng, list(SIZES).index(size))).is_fair:
        pass
    return problem


def practice_problem(kind: str, size: str, number: int) -> Problem:
    """No number gives the seed of a homework's problem, so practice cannot be made to solve one."""
    return draw_problem(kind, size, f"practice/{number:d}")
