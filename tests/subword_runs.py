"""A run with n-grams whose numbers are random, so that no test of queries or files needs to train one."""

import numpy as np

from embedcore.vectors.origin import Origin
from embedcore.vectors.subwords import NgramComposition, Subwords, ngrams_of
from embedcore.vectors.vectors import Vectors

WORDS = ["king", "kingdom", "queen", "queens", "man", "woman", "walking", "talking", "café", "tiger", "cat"]


def run_with_ngrams(words=WORDS, shortest=3, longest=4, dim=5, **origin):
    pieces = NgramComposition.of(words, shortest, longest)
    table = np.random.default_rng(0).standard_normal((pieces.shares.shape[1], dim), np.float32)
    subwords = Subwords(pieces.ngrams, pieces.rows, table, shortest, longest)
    origin = {"counts": np.arange(len(words), 0, -1) * 100} | origin
    return Vectors(words, pieces.shares @ table, Origin("fasttext", subwords=subwords, **origin))


def mean_of_ngrams(vectors, word):
    """By the definition, one n-gram at a time."""
    held = vectors.origin.subwords
    seen = [ngram for ngram in ngrams_of(word, held.shortest, held.longest) if ngram in held.ngrams]
    return np.mean([held.table[held.rows[held.ngrams.index(ngram)]] for ngram in seen], axis=0)
