"""The counted methods, each a short chain of stages."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from embedcore.counts import weighting
from embedcore.counts.cooccurrence import cooccurrence, word_by_sentence
from embedcore.counts.svd import factorise
from embedcore.errors import InputError
from embedcore.methods.plan import Plan
from embedcore.vectors.vectors import Matrix, Vectors

Stage = Callable[[Plan], Matrix]


def _builder(stage: Stage, columns_are_words: bool) -> Callable[[Plan, Any], Vectors]:
    def build(plan: Plan, report: Any = None) -> Vectors:
        started = time.perf_counter()
        matrix = stage(plan)
        columns = plan.vocabulary.words[: matrix.shape[1]] if columns_are_words else None
        return plan.vectors(matrix, columns=columns, seconds=time.perf_counter() - started)

    return build


def _identity(plan: Plan) -> Matrix:
    return sparse.eye_array(len(plan.vocabulary), dtype=np.float32, format="csr")


def _counts(plan: Plan) -> Matrix:
    settings = plan.settings
    counts = cooccurrence(plan.corpus, len(plan.vocabulary), settings.window, settings.weighting)
    if not counts.nnz:
        raise InputError(
            "There is nothing to count: no window holds two words of the vocabulary, and windows never "
            "cross sentences. Use running text, not a list of words, or lower the minimum count."
        )
    return counts[:, : settings.basis] if settings.basis else counts


def _tfidf(plan: Plan) -> Matrix:
    return weighting.tfidf(word_by_sentence(plan.corpus, len(plan.vocabulary)))


def _ppmi(plan: Plan) -> Matrix:
    return weighting.ppmi(_counts(plan), plan.settings.smoothing, plan.settings.shift)


def _svd(plan: Plan) -> Matrix:
    settings = plan.settings
    return factorise(_ppmi(plan), settings.dim, settings.seed).vectors(settings.dim, settings.exponent)


one_hot = _builder(_identity, columns_are_words=True)
count = _builder(_counts, columns_are_words=True)
tfidf = _builder(_tfidf, columns_are_words=False)
ppmi = _builder(_ppmi, columns_are_words=True)
svd = _builder(_svd, columns_are_words=False)
