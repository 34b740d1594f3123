"""The Counts lesson's matrix: its settings, one cell's arithmetic, and the part of it to show."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from embedcore.counts import weighting
from embedcore.counts.cooccurrence import cooccurrence, counting_bytes, distance_weight, word_by_sentence
from embedcore.counts.svd import truncated_svd
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.resources.limits import require_memory
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import find_word
from embedcore.vectors.origin import Origin
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import dense

START, END = "<START>", "<END>"


@dataclass(frozen=True)
class CountOptions:
    window: int = 2
    weighting: str = "flat"
    basis: int | tuple[str, ...] = 0  # the most frequent n words (0 is all), or these words
    markers: bool = False  # put START and END round every sentence
    min_count: int = 0  # 0 is the usual one for so much text
    first: int = 0  # count only so many sentences; 0 is all


def first_sentences(corpus: Corpus, count: int) -> Corpus:
    return corpus.select(np.arange(count), corpus.name) if 0 < count < corpus.sentence_count else corpus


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
    counting: CountOptions
    basis: np.ndarray  # the word of each column
    raw: Vectors
    min_count: int

    @classmethod
    def of(cls, corpus: Corpus, counting: CountOptions) -> "CountTable":
        corpus = first_sentences(corpus, counting.first)
        corpus = with_markers(corpus) if counting.markers else corpus
        min_count = counting.min_count or corpus.vocabulary.default_min_count
        vocabulary = corpus.vocabulary.at_least(min_count)
        if isinstance(counting.basis, int):
            basis = np.arange(len(vocabulary))[: counting.basis or None]
        else:
            found = {word: find_word(vocabulary.index, word) for word in counting.basis}
            if absent := [word for word, number in found.items() if number is None]:
                raise InputError("These context words are not in the vocabulary: {words}.", words=absent)
            basis = np.array(list(dict.fromkeys(found.values())))
        require_memory(
            counting_bytes(corpus, len(vocabulary), counting.window),
            msg("Counting"),
            msg("Use a smaller window."),
        )
        counts = cooccurrence(corpus, len(vocabulary), counting.window, counting.weighting)
        counts = (
            counts if np.array_equal(basis, np.arange(len(vocabulary))) else counts[:, basis].sorted_indices()
        )
        if not counts.nnz:
            raise InputError(
                "Nothing was counted: none of the chosen context words occurs in the window of any word."
            )
        origin = Origin("count", corpus.name, columns=[vocabulary.words[word] for word in basis])
        return cls(corpus, counting, basis, Vectors(vocabulary.words, counts, origin), min_count)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.corpus.digest}{self.counting}".encode()).hexdigest()[:24]

    def context(self, column: int) -> str:
        return self.raw.words[self.basis[column]]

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
        """The counts from the windows centred at these positions. All positions give the whole matrix."""
        corpus, (size, _), window = self.corpus, self.raw.matrix.shape, self.counting.window
        counts = sparse.csr_array((size, size))
        for offset in (*range(-window, 0), *range(1, window + 1)):
            inside = positions[corpus.sentence_of(positions + offset) == corpus.sentence_of(positions)]
            words, contexts = corpus.tokens[inside], corpus.tokens[inside + offset]
            known = (words < size) & (contexts < size)
            weights = np.full(known.sum(), distance_weight(abs(offset), window, self.counting.weighting))
            counts += sparse.csr_array((weights, (words[known], contexts[known])), shape=(size, size))
        return counts[:, self.basis]

    def observed_over_expected(self, row: int, column: int, smoothing: float = 1.0) -> float:
        """P(w, c) / P(w) P_α(c). Only at α = 1 is the divisor what chance gives. NaN where it is 0."""
        joint, word, context = self.pmi_parts(row, column, smoothing)
        return joint / (word * context) if word * context else np.nan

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


OPENING_ROWS, MAX_ROWS, MAX_COLUMNS = 6, 12, 14


def rows_of(vectors: Vectors, words: Sequence[str]) -> list[int]:
    """The row of each known word, once."""
    return list(dict.fromkeys(vectors.row(word) for word in words if word in vectors))


def default_words(vectors: Vectors, examples: Sequence[str]) -> list[str]:
    """The rows shown until words are typed: the corpus's examples, or else fairly frequent words."""
    start = min(len(vectors) // 20, 100)
    rows = rows_of(vectors, examples) or range(start, len(vectors))
    return [vectors.words[row] for row in rows[:OPENING_ROWS]]


def discounted_counts(table: CountTable, rows: Sequence[int]) -> np.ndarray:
    """These rows' counts, discounted by how common each context is."""
    return dense(table.raw.matrix[rows]) / table.corpus.vocabulary.counts[table.basis] ** 0.6


def informative_columns(table: CountTable, rows: Sequence[int]) -> list[int]:
    """The first two contexts, then each row's strongest among the rest."""
    if table.raw.dim <= MAX_COLUMNS:
        return list(range(table.raw.dim))
    strongest = np.argsort(-discounted_counts(table, rows), axis=1, kind="stable")[:, :MAX_COLUMNS]
    return sorted(list(dict.fromkeys([0, 1, *strongest.T.ravel().tolist()]))[:MAX_COLUMNS])


def sentence_columns(tfidf: Vectors, rows: Sequence[int]) -> list[int]:
    """The first few sentences in which each row has any weight."""
    each = max(MAX_COLUMNS // len(rows), 1)
    return sorted({int(j) for row in rows for j in tfidf.matrix[[row]].indices[:each]}) or [0]


ASSIGNMENT_OPTIONS = CountOptions(window=4, markers=True, min_count=1, first=150)
ASSIGNMENT_WORDS = (
    "movie", "book", "mysterious", "story", "fascinating", "good", "interesting", "large", "massive", "huge",
)  # fmt: skip


def assignment_vectors(table: CountTable) -> Vectors:
    """U·S of the raw counts. An axis may point either way, and does as in scikit-learn's TruncatedSVD."""
    points = truncated_svd(table.raw.matrix, 2).vectors(2, exponent=1)
    right = table.raw.matrix.T @ points  # V·S²
    strongest = right[np.abs(right).argmax(axis=0), [0, 1]]
    return Vectors(table.raw.words, np.where(strongest < 0, -points, points))
