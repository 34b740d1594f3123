"""A linear SVM on words and bigrams, each weighted by how much it tells about the class."""

import itertools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.utils.sparsefuncs_fast import inplace_csr_row_normalize_l2

from embedcore.messages import msg
from embedcore.resources.compiling import run_kernel
from embedcore.resources.limits import MemoryMeter
from embedcore.resources.machine import cpu_count
from embedcore.tasks.ngrams import kernels
from embedcore.tasks.ngrams.scanning import Tokens, scan
from embedcore.text.preparation import Preparation
from embedcore.text.scanning import Numbering

COST = 1.0  # the SVM's C
# The weighting was set by cross-validation within training data, which docs/tasks.md names.
PRIOR_TEXTS = 2  # added to each term's own, in the classes' overall shares
BIGRAM_WEIGHT = 0.5  # among many classes, where a bigram mostly repeats what its two words say
MAX_THREADS = 4
DENSE_CELLS = 10_000_000  # up to which many texts are scored faster by dense weights
UNTRAINED_SCORE = -3.0  # of a class with no training text; the margin is at -1
Progress = Callable[[float], None]


def _bigram_keys(ids: np.ndarray, offsets: np.ndarray, words: int) -> np.ndarray:
    """For each token, a number for it and the next; negative at a text's end, and beside an unknown word."""
    keys = ids.astype(np.int64)
    keys *= words
    keys[:-1] += ids[1:]
    keys[:-1][ids[1:] < 0] = -1
    keys[offsets[offsets > 0] - 1] = -1
    return keys


@dataclass(frozen=True, eq=False)
class Terms:
    """The columns of a document-term matrix: the words, and then the bigrams."""

    words: list[str]
    bigrams: np.ndarray  # int64: first word × len(words) + second word

    def __len__(self) -> int:
        return len(self.words) + len(self.bigrams)

    @classmethod
    def with_counts(cls, tokens: Tokens) -> tuple[Self, sparse.csr_array]:
        """Every word, and the bigrams that occur twice or more; and their `log_counts`."""
        occurs = np.bincount(tokens.ids, minlength=len(tokens.words)) > 0
        words = list(itertools.compress(tokens.words, occurs.tolist()))
        ids = (occurs.cumsum(dtype=np.int32) - 1).take(tokens.ids)
        keys = _bigram_keys(ids, tokens.offsets, len(words))
        ordered = np.sort(keys)
        again = ordered[1:].compress(ordered[1:] == ordered[:-1])
        terms = cls(words, again.compress(np.diff(again, prepend=-1) > 0))
        return terms, terms._log_counts(ids, keys, tokens.offsets)

    @cached_property
    def _word_index(self) -> dict[str, int]:
        return dict(zip(self.words, itertools.count()))

    @cached_property
    def _bigram_index(self) -> Numbering:
        (index := Numbering(len(self.bigrams))).numbers(self.bigrams)
        return index

    def log_counts(self, tokens: Tokens) -> sparse.csr_array:
        """(texts, terms): 1 + ln of each count."""
        numbers = map(self._word_index.get, tokens.words, itertools.repeat(-1))
        ids = np.fromiter(numbers, np.int32, len(tokens.words)).take(tokens.ids)
        return self._log_counts(ids, _bigram_keys(ids, tokens.offsets, len(self.words)), tokens.offsets)

    def _log_counts(self, ids: np.ndarray, keys: np.ndarray, offsets: np.ndarray) -> sparse.csr_array:
        found = self._bigram_index.numbers(keys, adds=False)
        counts, columns = np.zeros(2 * len(ids), np.float32), np.empty(2 * len(ids), np.int32)
        places, row_ends = np.full(len(self), -1, np.int32), np.zeros(len(offsets), np.int32)
        rest = (ids, found, len(self.words), places, counts, columns, row_ends)
        filled = run_kernel(kernels.count_terms, offsets, *rest)
        values = np.log(counts[:filled], out=counts[:filled])
        values += 1
        return sparse.csr_array((values, columns[:filled], row_ends), (len(offsets) - 1, len(self)))


def term_weights(counts: sparse.csr_array, labels: np.ndarray, words: int, is_binary: bool) -> np.ndarray:
    """The fourth root of KL(P(class | term) ‖ P(class)).

    Among more than two classes a rare word is often the only evidence, so the IDF is a factor too.
    """
    of_class = sparse.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))
    present = sparse.csr_array((np.ones_like(counts.data), counts.indices, counts.indptr), counts.shape)
    cells = (of_class @ present).tocoo()  # texts, by class and term

    def by_term(values: np.ndarray) -> np.ndarray:
        return np.bincount(cells.col, values, counts.shape[1])

    texts, prior = by_term(cells.data), (np.bincount(cells.row, cells.data) / cells.data.sum())[cells.row]
    seen = (cells.data + PRIOR_TEXTS * prior) / (texts + PRIOR_TEXTS)[cells.col]
    shrunk = PRIOR_TEXTS / (texts + PRIOR_TEXTS)  # what is left of the prior of a class that lacks the term
    divergence = by_term(seen * np.log(seen / prior)) + (1 - by_term(prior)) * shrunk * np.log(shrunk)
    weights = divergence.clip(min=1e-12).astype(np.float32) ** 0.25
    weights[words:] *= texts[words:] > 1
    if not is_binary:
        weights *= 1 + np.log((1 + len(labels)) / (1 + texts))
        weights[words:] *= BIGRAM_WEIGHT
    return weights


def _weighted(counts: sparse.csr_array, weights: np.ndarray, is_binary: bool) -> sparse.csr_array:
    """In place, and with rows of length 1. Two classes go by presence, as in Wang and Manning (2012)."""
    counts.data = weights.take(counts.indices) if is_binary else counts.data * weights.take(counts.indices)
    inplace_csr_row_normalize_l2(counts)
    return counts


def _svm(rows: sparse.csr_array, labels: np.ndarray, label: int) -> tuple[np.ndarray, np.ndarray, float]:
    """The weights that tell a class from the rest, where they are not 0; their terms; and the bias."""
    is_member, w = labels == label, np.zeros(rows.shape[1] + 1, np.float32)
    # A start on the class and a sample of the rest spares a small class one pass over all texts.
    is_early = is_member | (np.random.default_rng(0).random(len(labels)) < 4 * is_member.mean() + 0.05)
    order, signs = np.argsort(~is_early, kind="stable"), np.where(is_member, 1.0, -1.0)
    rest = (rows.data, rows.indices.view(np.uint32), rows.indptr, signs, COST, np.zeros(len(order)), w)
    run_kernel(kernels.descend, order, int(is_early.sum()), *rest)
    used = np.flatnonzero(w[:-1] != 0).astype(np.int32)
    return w[used], used, w[-1] if is_member.any() else UNTRAINED_SCORE


@dataclass(frozen=True, eq=False)
class NgramModel:
    KIND: ClassVar = "ngrams"

    preparation: Preparation
    terms: Terms
    term_weights: np.ndarray  # (terms,)
    weights: sparse.csr_array  # (terms, classes). Two classes share one column, which speaks for the second
    bias: np.ndarray  # for each of those columns

    @classmethod
    def fit(
        cls,
        tokens: Tokens,
        labels: np.ndarray,
        classes: int,
        preparation: Preparation,
        progress: Progress | None = None,
    ) -> Self:
        """One SVM for each class against the rest."""
        terms, counts = Terms.with_counts(tokens)
        weighting = term_weights(counts, labels, len(terms.words), is_binary := classes == 2)
        solve, columns, bias = partial(_svm, _weighted(counts, weighting, is_binary), labels), [], []
        meter = MemoryMeter(msg("This run"), msg("Use fewer classes or fewer texts."))
        pool = ThreadPoolExecutor(min(cpu_count(), MAX_THREADS))
        try:
            for values, used, own in pool.map(solve, [1] if is_binary else range(classes)):
                columns.append((values, used))
                bias.append(own)
                meter.add(24 * len(used))
                if progress:
                    progress(len(bias) / classes)
        finally:
            pool.shutdown(cancel_futures=True)
        ends = np.cumsum([0, *(len(used) for _, used in columns)], dtype=np.int32)
        values, places = map(np.concatenate, zip(*columns, strict=True))
        weights = sparse.csc_array((values, places, ends), (len(terms), len(bias))).tocsr()
        return cls(preparation, terms, weighting, weights, np.array(bias, np.float32))

    @property
    def nbytes(self) -> int:
        return 8 * self.weights.nnz + 50 * len(self.terms) + 150 * len(self.terms.words)

    def scores_of(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        """(texts, classes) scores, and whether each text has a known word."""
        rows = _weighted(self.terms.log_counts(tokens), self.term_weights, is_binary := len(self.bias) == 1)
        if len(self.terms) * len(self.bias) < min(50 * rows.nnz, DENSE_CELLS):
            scores = rows @ self.weights.toarray() + self.bias
        else:
            scores = (rows @ self.weights).toarray() + self.bias
        scores = scores * np.array([-1, 1], np.float32) if is_binary else scores
        return scores, np.diff(rows.indptr) > 0

    def scores(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        return self.scores_of(scan(texts, self.preparation))
