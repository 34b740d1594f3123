"""GloVe's premises on a corpus: ratios of co-occurrence probabilities, the weighting, and a run's fit."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.special import betaincinv

from embedcore.counts.example_words import SEARCHED_WORDS, content_words
from embedcore.errors import Unsuited
from embedcore.methods.base import Plan
from embedcore.methods.glove import cells
from embedcore.text.corpus import BLOCK, Corpus
from embedcore.trace.glove import cell_weight
from embedcore.vectors.vectors import Vectors

EACH_WAY, SHARED, CANDIDATES = 3, 2, 300
TAIL = 0.025
MIN_COUNT = 5  # fewer co-occurrences get no verdict, however rare one of the two words is


def context_counts(corpus: Corpus, word: int, window: int) -> np.ndarray:
    """How often each word of the vocabulary stands within `window` of this one: its row of plain counts.

    A second row sums the squares of each sentence's counts.
    """
    size = len(corpus.vocabulary)
    sums = np.zeros((2, size), np.int64)
    offsets = np.r_[-window:0, 1 : window + 1]
    for start in range(0, corpus.token_count, BLOCK):
        places = start + np.flatnonzero(corpus.tokens[start : start + BLOCK] == word)
        sentences = corpus.sentence_of(places)
        around = places[:, None] + offsets
        inside = (corpus.offsets[sentences, None] <= around) & (around < corpus.offsets[sentences + 1, None])
        owners = np.repeat(sentences.astype(np.int64), inside.sum(axis=1))
        cells, counts = np.unique(owners * size + corpus.tokens[around[inside]], return_counts=True)
        sums += [np.bincount(cells % size, counts**power, size).astype(np.int64) for power in (1, 2)]
    return sums


@dataclass(frozen=True, eq=False)
class Ratios:
    counts: np.ndarray  # (2, vocab): the context counts of each of the two words
    squares: np.ndarray  # (vocab,): the sum of the squares of each sentence's counts
    picked_tail: float = TAIL  # the chance of error at each end of a picked word's interval
    typed: frozenset[int] = frozenset()  # those that were asked for, not picked

    @property
    def totals(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    def probabilities(self, k: int) -> np.ndarray:
        return self.counts[:, k] / self.totals

    def ratio(self, k: int) -> float:
        """Infinite if k is near only the first word, and NaN if it is near neither."""
        first, second = self.probabilities(k)
        with np.errstate(divide="ignore", invalid="ignore"):
            return float(first / second)

    def interval(self, k: int) -> tuple[float, float]:
        """95%, for the ratio: from Clopper and Pearson's for the first word's share of k's two counts.

        Counts in one sentence are not independent, so all are divided by that design effect.
        """
        if not (total := self.counts[:, k].sum()):
            return 0.0, math.inf
        first, second = (self.counts[:, k] * (total / self.squares[k])).tolist()
        tail = TAIL if k in self.typed else self.picked_tail
        low = float(betaincinv(first, second + 1, tail)) if first else 0.0
        high = float(betaincinv(first + 1, second, 1 - tail)) if second else 1.0
        scale = float(self.totals[1] / self.totals[0])
        return scale * low / (1 - low), scale * high / (1 - high) if high < 1 else math.inf

    def lean(self, k: int) -> int:
        """1 if k is significantly likelier near the first word, -1 near the second, and 0 otherwise."""
        if self.counts[:, k].sum() < MIN_COUNT:
            return 0
        low, high = self.interval(k)
        return int(low > 1) - int(high < 1)


@dataclass(frozen=True, eq=False)
class RatioStudy:
    ratios: Ratios
    selected: list[int]  # those that lean most to the first word, some that both share, then the second's
    searched: int  # how many they were chosen from


def study_ratios(corpus: Corpus, first: int, second: int, window: int) -> RatioStudy:
    words = corpus.vocabulary.words
    sums = np.array([context_counts(corpus, word, window) for word in (first, second)])
    ratios = Ratios(sums[:, 0], sums[:, 1].sum(axis=0))
    for word, total in zip((first, second), ratios.totals, strict=True):
        if not total:
            raise Unsuited(
                "{word!r} always stands alone in its sentence, so it has no context words. Type another"
                " word.",
                word=words[word],
            )
    # By their part in either row, so that the rarer word's contexts are not crowded out.
    shares = (ratios.counts / ratios.totals[:, None]).sum(axis=0)
    shares[[first, second]] = 0
    near = [int(k) for k in np.argsort(-shares, kind="stable")[:CANDIDATES] if shares[k]]
    ratios = replace(ratios, picked_tail=_corrected_tail(ratios, near))
    content = set(content_words(words))
    meaningful = [k for k in near if k >= SEARCHED_WORDS or words[k] in content] or near
    leaning = [*_most_associated(ratios, meaningful, 1), *_most_associated(ratios, meaningful, -1)]
    level = [k for k in near if k not in leaning and not ratios.lean(k) and ratios.counts[:, k].all()]
    shared = sorted(level, key=lambda k: -ratios.probabilities(k).min())[:SHARED]
    return RatioStudy(ratios, sorted([*leaning, *shared], key=lambda k: -ratios.ratio(k)), len(near))


def _corrected_tail(ratios: Ratios, searched: list[int]) -> float:
    """Bonferroni's correction, over only the tests with counts enough to pass it (Tarone, 1990)."""
    independent = ratios.counts[:, searched].sum(axis=0) ** 2 / ratios.squares[searched]
    smallest_p = (ratios.totals / ratios.totals.sum())[:, None] ** independent  # one test for each way
    return next(2 * TAIL / m for m in itertools.count(2) if (smallest_p <= 2 * TAIL / m).sum() <= m)


def _most_associated(ratios: Ratios, candidates: list[int], way: int) -> list[int]:
    """The clearest word, then words seen with both if possible, as a ratio of 0 or ∞ has no size."""
    own = [k for k in candidates if way * (ratios.ratio(k) - 1) > 0]
    own.sort(key=lambda k: -way * ratios.interval(k)[way < 0])
    sized = [k for k in own if ratios.lean(k) and ratios.counts[:, k].all()]
    return list(dict.fromkeys([*own[:1], *sized, *own]))[:EACH_WAY]


MEASURED, DRAWN, BATCH = 200_000, 3000, 5000


@dataclass(frozen=True, eq=False)
class CountDistribution:
    """The distribution of the non-zero counts."""

    values: np.ndarray  # each different count, rising
    cells: np.ndarray  # how many cells hold it
    words: int

    def share(self, chosen: np.ndarray, weights: np.ndarray | float = 1) -> float:
        """The part of all the cells' summed weight that the chosen values have."""
        summed = self.cells * weights
        return float(summed[chosen].sum() / summed.sum())


def count_distribution(plan: Plan) -> CountDistribution:
    counts = sparse.coo_array(cells(plan)).data
    # Rounded, as a sum of fractions that should be 1 may fall a hair short.
    values, held = np.unique(counts.round(4), return_counts=True)
    return CountDistribution(values.astype(np.float64), held, len(plan.vocabulary))


@dataclass(frozen=True, eq=False)
class Scatter:
    """A statistic of the counts beside what was learned, for the cells that are drawn."""

    counted: np.ndarray
    learned: np.ndarray
    correlation: float  # over all the measured cells, each weighted as in the loss; NaN if either is level


@dataclass(frozen=True, eq=False)
class GloveFit:
    pairs: list[tuple[str, str]]  # of the cells drawn: the heavier a cell, the likelier
    whole: Scatter  # log X, and w . w̃ + b + b̃
    dots: Scatter  # log X, and w . w̃
    pmi: Scatter  # PMI, and w . w̃
    bias_correlation: float  # of each word's b with the log of its row's total
    cells: int
    measured: int
    worth: float  # Kish's effective sample size


def _correlation(first: np.ndarray, second: np.ndarray, weights: np.ndarray | None = None) -> float:
    if min(np.ptp(first), np.ptp(second)) < 1e-6:
        return np.nan
    (a, both), (_, b) = np.cov(first, second, aweights=weights)
    return float(both / np.sqrt(a * b))


def glove_fit(plan: Plan, vectors: Vectors) -> GloveFit:
    W, contexts, biases = vectors.origin.centre, vectors.origin.outside, vectors.origin.biases
    if W is None or contexts is None or biases is None:
        raise Unsuited(
            "This needs a GloVe model that was trained here, with its word vectors, context "
            "vectors and biases."
        )
    X, rng = sparse.coo_array(cells(plan)), np.random.default_rng(0)
    if X.nnz < 4:
        raise Unsuited("This corpus has too few distinct word pairs to compute a correlation.")
    measured = rng.choice(X.nnz, min(X.nnz, MEASURED), replace=False)
    i, j, x = X.row[measured], X.col[measured], X.data[measured].astype(np.float64)
    batches = np.array_split(np.arange(len(x)), len(x) // BATCH + 1)
    dots = np.concatenate([np.einsum("nd,nd->n", W[i[batch]], contexts[j[batch]]) for batch in batches])
    totals = np.bincount(X.row, X.data, len(W))
    weights = cell_weight(x, plan.used_settings["x_max"])
    drawn = rng.choice(len(x), min(len(x), DRAWN), replace=False, p=weights / weights.sum())

    def cloud(counted: np.ndarray, learned: np.ndarray) -> Scatter:
        return Scatter(counted[drawn], learned[drawn], _correlation(counted, learned, weights))

    return GloveFit(
        [(vectors.words[a], vectors.words[b]) for a, b in zip(i[drawn], j[drawn], strict=True)],
        whole=cloud(np.log(x), dots + biases[0, i] + biases[1, j]),
        dots=cloud(np.log(x), dots),
        pmi=cloud(np.log(x * totals.sum() / (totals[i] * totals[j])), dots),
        bias_correlation=_correlation(np.log(totals[totals > 0]), biases[0, totals > 0]),
        cells=X.nnz,
        measured=len(x),
        worth=float(weights.sum() ** 2 / (weights @ weights)),
    )
