"""Sparse word × word and word × sentence count matrices."""

from functools import partial

import numpy as np
from scipy import sparse

from embedcore.resources.threads import in_waves
from embedcore.text.corpus import BLOCK, Corpus


def distance_weight(distance: int, window: int, weighting: str) -> float:
    """`linear` is what word2vec's shrinking window amounts to; `harmonic` is GloVe's."""
    return {"flat": 1.0, "linear": (window - distance + 1) / window, "harmonic": 1 / distance}[weighting]


def max_cells(corpus: Corpus, size: int, window: int, rows: int | None = None) -> float:
    """An estimate of the most non-zero cells, as if no pair were repeated before it had to be.

    Real text repeats itself, and fills about half as many. With `rows`, those of the first rows alone.
    """
    lengths = np.diff(corpus.offsets)
    reach = np.clip(lengths - 1, 0, window)
    pairs = 2 * float(reach @ (lengths - (reach + 1) / 2))
    counts = corpus.vocabulary.counts[:size]
    bands = np.log2(counts).astype(int)  # words of like frequency are taken together
    words = np.outer(np.bincount(bands[:rows]), np.bincount(bands))
    shares = np.outer(np.bincount(bands[:rows], counts[:rows]), np.bincount(bands, counts))
    return float(np.minimum(words, pairs * shares / corpus.token_count**2).sum())


def counting_bytes(corpus: Corpus, size: int, window: int, threads: int = 1) -> float:
    """The memory to count and weight: the cells at the end, or fewer copies beside a block's pairs."""
    cells = max_cells(corpus, size, window)
    blocks = min(threads, -(-corpus.token_count // BLOCK))  # at once, each with cells of its own
    return (
        max(26 * cells, (16 + 8 * (blocks > 1)) * cells + 50 * min(corpus.token_count, threads * BLOCK))
        + 60 * size
    )


def cooccurrence(
    corpus: Corpus, size: int, window: int, weighting: str = "flat", threads: int = 1
) -> sparse.csr_array:
    """Cell (w, c) counts c within `window` words of w, for the `size` most frequent words.

    A rarer word keeps its place in the sentence, but is not counted.
    """
    # Sums of like size are merged as they arise, so that no cell is copied more than log(blocks) times.
    sums: list[sparse.csr_array] = []
    count = partial(_count_forwards, corpus, size, window, weighting)
    for part in in_waves(count, range(0, corpus.token_count, BLOCK), threads):
        while sums and sums[-1].nnz <= 1.5 * part.nnz:
            part = part + sums.pop()
        sums.append(part)
    forwards = sum(reversed(sums[:-1]), start=sums[-1])
    return (forwards + forwards.T).tocsr()


def _count_forwards(corpus: Corpus, size: int, window: int, weighting: str, start: int) -> sparse.csr_array:
    """The pairs whose left word lies in one block."""
    words = corpus.tokens[start : start + BLOCK + window]
    sentences = corpus.sentence_of(np.arange(start, start + len(words)))
    known = words < size
    # float32 counts whole numbers exactly only up to 2^24.
    dtype = np.float32 if corpus.vocabulary.counts[0] * 2 * window < 2**24 else np.float64
    counts = sparse.csr_array((size, size), dtype=dtype)
    for distance in range(1, min(window, len(words) - 1) + 1):
        pairs = min(BLOCK, len(words) - distance)
        left, right = slice(0, pairs), slice(distance, distance + pairs)
        counted = known[left] & known[right] & (sentences[left] == sentences[right])
        rows, columns = words[left][counted], words[right][counted]
        weights = np.full(len(rows), distance_weight(distance, window, weighting), dtype)
        counts = counts + sparse.csr_array((weights, (rows, columns)), shape=(size, size))
    return counts


def word_by_sentence(corpus: Corpus, size: int) -> sparse.csr_array:
    ones = np.ones(corpus.token_count, np.float32)
    shape = (corpus.sentence_count, len(corpus.vocabulary))
    counts = sparse.csr_array((ones, corpus.tokens, corpus.offsets), shape=shape).T.tocsr()[:size]
    counts.sum_duplicates()
    return counts
