"""Weightings that stop frequent words from swamping a matrix of counts."""

import numpy as np
from scipy import sparse


def idf(document_frequency: np.ndarray, documents: int) -> np.ndarray:
    """log₁₀(N / df), and 0 for a word in no document."""
    return np.log10(documents / np.where(document_frequency > 0, document_frequency, documents))


def tf(counts: np.ndarray) -> np.ndarray:
    """1 + log₁₀ count, and 0 for an absent word."""
    return np.where(counts > 0, 1 + np.log10(np.maximum(counts, 1)), 0)


def tfidf(counts: sparse.csr_array) -> sparse.csr_array:
    """Weight a word × document matrix of counts."""
    frequency = np.diff(counts.indptr)
    return _with_values(counts, tf(counts.data) * np.repeat(idf(frequency, counts.shape[1]), frequency))


def pmi(counts: sparse.csr_array, smoothing: float = 1.0, shift: float = 1.0) -> sparse.csr_array:
    """log₂ P(w,c) / (P(w) P_α(c)) − log₂ k, in the cells that were seen. The rest, at −∞, are left 0."""
    return _with_values(counts, _pmi_values(counts, smoothing, shift))


def ppmi(counts: sparse.csr_array, smoothing: float = 1.0, shift: float = 1.0) -> sparse.csr_array:
    return _with_values(counts, np.maximum(_pmi_values(counts, smoothing, shift), 0))


def context_probabilities(counts: sparse.csr_array, smoothing: float) -> np.ndarray:
    """P_α(c) ∝ count(c)^α, which lessens PMI's bias towards rare contexts."""
    weights = counts.sum(axis=0, dtype=np.float64) ** smoothing
    return weights / (weights.sum() or 1)


def _pmi_values(counts: sparse.csr_array, smoothing: float, shift: float) -> np.ndarray:
    expected = np.repeat(counts.sum(axis=1, dtype=np.float64), np.diff(counts.indptr))
    expected *= (shift * context_probabilities(counts, smoothing))[counts.indices]
    return np.log2(np.divide(counts.data, expected, out=expected), out=expected)


def _with_values(counts: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    structure = (values.astype(np.float32), counts.indices.copy(), counts.indptr.copy())
    weighted = sparse.csr_array(structure, shape=counts.shape)
    weighted.eliminate_zeros()
    return weighted
