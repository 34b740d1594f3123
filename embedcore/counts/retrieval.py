"""Ranking documents, or a corpus's sentences, for a query: by its words and by its vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from embedcore.counts.weighting import idf, tf
from embedcore.messages import msg
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import find_word
from embedcore.text.word_lists import function_words
from embedcore.vectors.linalg import unit_rows
from embedcore.vectors.queries import NoAnswer, require_structure
from embedcore.vectors.text_vectors import TextAverager
from embedcore.vectors.vectors import Vectors, has_direction, unit_rows_of
from embedcore.vectors.word_table import Matrix, dense

Words = Sequence[str]


def _query_cosines(rows: np.ndarray) -> np.ndarray:
    """The last row's cosine to each of the others; 0 for an empty row."""
    unit = unit_rows(rows)
    return unit[:-1] @ unit[-1]


def bags_of_words(texts: Sequence[Words]) -> tuple[list[str], np.ndarray]:
    """Each text as the sum of its words' one-hot vectors."""
    words = list(dict.fromkeys(word for text in texts for word in text))
    column = {word: j for j, word in enumerate(words)}
    counts = np.zeros((len(texts), len(words)))
    for i, text in enumerate(texts):
        np.add.at(counts[i], [column[word] for word in text], 1)
    return words, counts


def by_counts(documents: Sequence[Words], query: Words) -> np.ndarray:
    return _query_cosines(bags_of_words([*documents, query])[1])


def by_tfidf(documents: Sequence[Words], query: Words) -> np.ndarray:
    counts = bags_of_words([*documents, query])[1]
    return _query_cosines(tf(counts) * idf(np.count_nonzero(counts[:-1], axis=0), len(documents)))


def by_vectors(documents: Sequence[Words], query: Words, vectors: Vectors) -> np.ndarray:
    """Each text as the average of its words' unit vectors.

    A word without a vector gets a one-hot dimension of its own: it matches only itself, and still counts.
    """
    texts = [*documents, query]
    unknown = set(without_vectors(texts, vectors))
    known = [unit_rows_of(vectors, [word for word in text if word not in unknown]) for text in texts]
    _, one_hot = bags_of_words([[word for word in text if word in unknown] for text in texts])
    return _query_cosines(np.hstack([np.array([dense(rows.sum(axis=0)) for rows in known]), one_hot]))


def without_vectors(texts: Sequence[Words], vectors: Vectors) -> list[str]:
    words = dict.fromkeys(word for text in texts for word in text)
    return [word for word in words if not has_direction(vectors, word)]


BLOCK = 4000  # sentences whose vectors are held at once
MAX_SPARSE_WORK = 200_000_000  # numbers added up
Hits = list[tuple[int, float]]  # sentences by number, with their cosines


@dataclass(frozen=True)
class SearchResult:
    words: list[str]  # of the query
    without_vector: list[str]
    stop_words: list[str]  # of the query, which are not keywords
    matches: int  # sentences that contain a keyword
    similar: int  # sentences with a cosine above 0
    similar_missed: int  # those of them that contain no keyword
    by_keyword: Hits
    by_meaning: Hits
    missed: Hits  # the nearest in meaning among those that contain no keyword
    listed_missed: int  # sentences of `by_meaning` that contain no keyword


def require_searchable(vectors: Vectors) -> None:
    require_structure(vectors)
    if not vectors.is_sparse or (counts := vectors.origin.counts) is None:
        return
    if counts @ np.diff(vectors.matrix.indptr) > MAX_SPARSE_WORK:
        raise NoAnswer(
            msg(
                "These vectors have too many dimensions to average for every sentence. Choose dense "
                "vectors, such as PPMI + SVD."
            )
        )


def averager_of(corpus: Corpus, vectors: Vectors) -> TextAverager:
    """An averager of the corpus's words. It builds rare ones from n-grams, so reuse it across queries."""
    return TextAverager(vectors, corpus.vocabulary.words)


def search(
    corpus: Corpus, vectors: Vectors, query: str, k: int, averager: TextAverager | None = None, start: int = 0
) -> SearchResult:
    """Each list has `k` hits after the first `start`. Stop words count only in a query of nothing else."""
    words = corpus.tokenise(query)
    distinct, keywords = list(dict.fromkeys(words)), keywords_of(words)
    keyword, meaning = keyword_cosines(corpus, keywords), meaning_cosines(corpus, vectors, words, averager)
    missed = np.where(keyword > 0, 0, meaning)
    by_meaning = best_hits(meaning, start, k)
    return SearchResult(
        distinct,
        [word for word, row in zip(distinct, TextAverager(vectors, distinct).rows, strict=True) if row < 0],
        [word for word in distinct if word not in keywords],
        int(np.count_nonzero(keyword)),
        int(np.count_nonzero(meaning > 0)),
        int(np.count_nonzero(missed > 0)),
        best_hits(keyword, start, k),
        by_meaning,
        best_hits(missed, start, k),
        sum(not keyword[number] for number, _ in by_meaning),
    )


def keywords_of(words: list[str]) -> list[str]:
    return [word for word in words if word.lower() not in function_words()] or words


def best_hits(cosines: np.ndarray, start: int, k: int) -> Hits:
    """A sentence at a cosine of 0 or less is no answer."""
    ranked = np.argsort(-cosines, kind="stable")[start : start + k]
    return [(int(i), float(cosines[i])) for i in ranked if cosines[i] > 0]


def _cosines(rows: Matrix, direction: np.ndarray, unseen: np.ndarray | float = 0) -> np.ndarray:
    """`unseen` is each row's squared length in dimensions that the direction lacks."""
    lengths = np.sqrt((rows * rows).sum(axis=1) + unseen) * np.linalg.norm(direction)
    return np.divide(rows @ direction, lengths, out=np.zeros(len(lengths)), where=lengths > 0).clip(-1, 1)


def keyword_cosines(corpus: Corpus, words: list[str]) -> np.ndarray:
    """By TF-IDF, smoothed so that any shared word counts."""
    size = len(corpus.vocabulary)
    parts = (np.ones(corpus.token_count, np.float32), corpus.tokens, corpus.offsets)
    counts = sparse.csr_array(parts, shape=(corpus.sentence_count, size), copy=True)
    counts.sum_duplicates()
    idf = np.log(1 + corpus.sentence_count / np.bincount(counts.indices, minlength=size))
    counts.data *= idf[counts.indices]
    ids = [row for word in words if (row := find_word(corpus.vocabulary.index, word)) is not None]
    return _cosines(counts, np.bincount(np.array(ids, int), minlength=size) * idf)


def meaning_cosines(
    corpus: Corpus, vectors: Vectors, words: list[str], averager: TextAverager | None = None
) -> np.ndarray:
    """Between the rows that `Vectors.embed` gives.

    A word without a vector adds a dimension of its own, or "selfie emoji cat" would equal "cat".
    """
    averager, length = averager or averager_of(corpus, vectors), float(np.median(vectors.norms))
    asked, _ = TextAverager(vectors, words).means(np.arange(len(words)), np.array([0, len(words)]))
    direction, cosines = dense(asked)[0], []
    for start in range(0, corpus.sentence_count, BLOCK):
        ends = corpus.offsets[start : start + BLOCK + 1]
        means, known = averager.means(corpus.tokens[ends[0] : ends[-1]], ends - ends[0])
        unseen = (np.diff(ends) - known) * (length / np.maximum(known, 1)) ** 2
        cosines.append(_cosines(means, direction, unseen))
    return np.concatenate(cosines)
