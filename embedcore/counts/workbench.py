"""A count matrix with every choice open, and the arithmetic of any one cell."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from embedcore.counts import weighting
from embedcore.counts.cooccurrence import cooccurrence, counting_bytes, distance_weight, word_by_sentence
from embedcore.errors import InputError
from embedcore.limits import require_memory
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import find_word
from embedcore.vectors.origin import Origin
from embedcore.vectors.vectors import Vectors

START, END = "<START>", "<END>"


@dataclass(frozen=True)
class Counting:
    window: int = 2
    weighting: str = "flat"
    basis: int | tuple[str, ...] = 0  # the most frequent n words (0 is all), or these words
    markers: bool = False  # put START and END round every sentence


def with_markers(corpus: Corpus) -> Corpus:
    words, sentences = corpus.vocabulary.words, corpus.sentence_count
    places = np.column_stack([corpus.offsets[:-1], corpus.offsets[1:]]).ravel()
    tokens = np.insert(corpus.tokens, places, np.tile([len(words), len(words) + 1], sentences))
    return Corpus.from_ids(
        tokens, corpus.offsets + 2 * np.arange(sentences + 1), [*words, START, END], corpus.name
    )


@dataclass(frozen=True, eq=False)
class CountTable:
    corpus: Corpus
    counting: Counting
    basis: np.ndarray  # the word of each column
    raw: Vectors

    @classmethod
    def of(cls, corpus: Corpus, counting: Counting) -> "CountTable":
        corpus = with_markers(corpus) if counting.markers else corpus
        vocabulary = corpus.vocabulary.at_least(corpus.vocabulary.usual_min_count)
        if isinstance(counting.basis, int):
            basis = np.arange(len(vocabulary))[: counting.basis or None]
        else:
            found = {word: find_word(vocabulary.index, word) for word in counting.basis}
            if absent := [word for word, number in found.items() if number is None]:
                raise InputError(f"These basis words are not in the vocabulary: {', '.join(absent)}.")
            basis = np.array(list(dict.fromkeys(found.values())))
        require_memory(
            counting_bytes(corpus, len(vocabulary), counting.window), "Counting", "Use a smaller window."
        )
        counts = cooccurrence(corpus, len(vocabulary), counting.window, counting.weighting)
        counts = (
            counts if np.array_equal(basis, np.arange(len(vocabulary))) else counts[:, basis].sorted_indices()
        )
        if not counts.nnz:
            raise InputError("Nothing was counted: no basis word stands within the window of any word.")
        origin = Origin("count", corpus.name, columns=[vocabulary.words[word] for word in basis])
        return cls(corpus, counting, basis, Vectors(vocabulary.words, counts, origin))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.corpus.digest}{self.counting}".encode()).hexdigest()[:24]

    def weighted(self, stage: str, smoothing: float = 1.0, shift: float = 1.0) -> Vectors:
        """`stage` is tfidf, pmi or ppmi. TF-IDF's columns are sentences, not words."""
        if stage == "tfidf":
            return Vectors(self.raw.words, weighting.tfidf(word_by_sentence(self.corpus, len(self.raw))))
        weigh = weighting.pmi if stage == "pmi" else weighting.ppmi
        return Vectors(self.raw.words, weigh(self.raw.matrix, smoothing, shift), self.raw.origin)

    def occurrences(self, rows: Sequence[int]) -> np.ndarray:
        """The positions at which the window adds to one of these rows."""
        return np.flatnonzero(np.isin(self.corpus.tokens, rows))

    def counted_at(self, positions: np.ndarray) -> sparse.csr_array:
        """What the windows at these positions add. At every position, it is the whole matrix."""
        corpus, (size, _), window = self.corpus, self.raw.matrix.shape, self.counting.window
        counts = sparse.csr_array((size, size))
        for offset in (*range(-window, 0), *range(1, window + 1)):
            inside = positions[corpus.sentence_of(positions + offset) == corpus.sentence_of(positions)]
            words, contexts = corpus.tokens[inside], corpus.tokens[inside + offset]
            known = (words < size) & (contexts < size)
            weights = np.full(known.sum(), distance_weight(abs(offset), window, self.counting.weighting))
            counts += sparse.csr_array((weights, (words[known], contexts[known])), shape=(size, size))
        return counts[:, self.basis]

    def pmi_parts(self, row: int, column: int, smoothing: float) -> tuple[float, float, float]:
        """P(w, c), P(w) and P_α(c)."""
        counts = self.raw.matrix
        total = counts.sum(dtype=np.float64)
        context = weighting.context_probabilities(counts, smoothing)[column]
        return (
            float(counts[row, column] / total),
            float(counts[[row]].sum(dtype=np.float64) / total),
            float(context),
        )
