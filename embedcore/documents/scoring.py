"""How well document vectors keep a label's documents together: precision among nearest neighbours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd
from scipy import sparse

from embedcore.arguments import LIST, STRING, WHOLE_NUMBER
from embedcore.context.encoder import Encoder
from embedcore.documents.collection import Collection
from embedcore.documents.copies import THRESHOLD, copies_cost, find_copies
from embedcore.documents.representations import (
    REPRESENTATION,
    DocumentVectors,
    Representation,
    embed_documents,
)
from embedcore.errors import InputError, Unsuited
from embedcore.evaluation.intervals import wilson
from embedcore.resources.cost import Cost
from embedcore.text.corpus import Corpus
from embedcore.vectors.linalg import BLOCK_CELLS, nearest_rows
from embedcore.vectors.word_table import matrix_bytes

NEIGHBOURS, QUERIES, PERMUTATIONS = 10, 2000, 199


@dataclass(frozen=True, eq=False)
class LabelScores:
    """All the representations are scored on the same documents."""

    shares: np.ndarray  # (representations, queries): of each query's neighbours, those with its label
    p: list[float]  # of so high a score with the labels shuffled
    chance: float  # the share that random neighbours would give
    k: int
    documents: int  # among which neighbours were sought
    copies: int  # that were left out

    @property
    def scores(self) -> list[float]:
        return self.shares.mean(axis=1).tolist()

    @property
    def intervals(self) -> list[tuple[float, float]]:
        return [wilson(float(own.sum()), len(own)) for own in self.shares]


def scoring_cost(collection: Collection, embedded: Sequence[DocumentVectors], *_: object) -> Cost:
    def of(rows: np.ndarray | sparse.csr_array) -> Cost:
        is_dense = isinstance(rows, np.ndarray)
        a_pair = 2e-8 + 5e-11 * rows.shape[1] if is_dense else 2e-9 + 4e-10 * rows.size / rows.shape[0]
        pairs = min(QUERIES, rows.shape[0]) * rows.shape[0]
        return Cost(pairs * a_pair, 5 * matrix_bytes(rows) + 50 * min(BLOCK_CELLS, pairs) + 2e7)

    return copies_cost(collection).then(*(of(own.rows) for own in embedded))


def score_labels(
    collection: Collection, embedded: Sequence[DocumentVectors], labels: np.ndarray, k: int = NEIGHBOURS
) -> LabelScores:
    """`labels` has a code for each document, and -1 for none."""
    places = reduce(np.intersect1d, [own.places for own in embedded], np.flatnonzero(labels >= 0))
    distinct = np.setdiff1d(places, find_copies(collection, THRESHOLD).redundant)
    # Shuffled, so that ties for a neighbour never follow the order of a file that is sorted by label.
    random = np.random.default_rng(0)
    chosen = random.permutation(distinct)
    codes, sizes = labels[chosen], np.bincount(labels[chosen])
    if np.count_nonzero(sizes) < 2 or sizes.max() < 2:
        raise Unsuited("The score needs two different labels, and two documents that share a label.")
    # With all the documents as neighbours, every representation would score the same.
    k, queries = min(k, max(int(sizes.max()) - 1, 1)), np.arange(min(QUERIES, len(chosen)))
    found = np.array(
        [nearest_rows(own.rows[np.searchsorted(own.places, chosen)], k, queries)[0] for own in embedded]
    )

    def agreement(codes: np.ndarray) -> np.ndarray:
        return (codes[found] == codes[queries, None]).sum(axis=2)

    observed = agreement(codes)
    shuffled = np.array([agreement(random.permutation(codes)).sum(axis=1) for _ in range(PERMUTATIONS)])
    p = (1 + (shuffled >= observed.sum(axis=1)).sum(axis=0)) / (1 + PERMUTATIONS)
    chance = float(sizes @ (sizes - 1) / (len(chosen) * (len(chosen) - 1)))
    return LabelScores(observed / k, p.tolist(), chance, k, len(chosen), len(places) - len(chosen))


def label_codes(collection: Collection, label: str | None) -> np.ndarray:
    """None is the likeliest column."""
    if label is None and not collection.label_columns:
        raise Unsuited("The corpus has no column whose values could be labels.")
    return pd.factorize(collection.values(collection.label_columns[0] if label is None else label))[0]


def _named(vectors: Sequence[Representation]) -> dict[str, Representation]:
    named: dict[str, Representation] = {}
    for number, own in enumerate(vectors, 1):
        REPRESENTATION.require(vectors=own)
        name = own if isinstance(own, str) else own.name if isinstance(own, Encoder) else own.origin.method
        named[f"{name} ({number})" if name in named else name] = own
    return named


def compare_document_vectors(
    corpus: Corpus,
    vectors: Sequence[Representation] | Mapping[str, Representation] = ("counts", "tfidf"),
    label: str | None = None,
    k: int = NEIGHBOURS,
) -> pd.DataFrame:
    """Score how well each kind of document vectors keeps the documents of a label together.

    Args:
        corpus: The documents that have a label and every kind of vector are scored. Copies count once.
        vectors: A list, or a dict by name. Each is "counts", "tfidf", `Vectors` or an encoder.
        label: A column of the corpus. By default it is the one that looks most like labels.
        k: How many nearest neighbours count, by cosine. It is lowered if no label has so many documents.

    Returns:
        A DataFrame with a row for each kind. `precision` is the share of a document's k nearest neighbours
        that have its label, over a sample of up to 2,000, with a 95% interval from `low` to `high`.
        `chance` is that of random neighbours, and `p` comes from shuffling the labels. `left_out` counts
        the documents without a vector.

    >>> import embedcore as ec
    >>> scores = ec.compare_document_vectors(ec.load_corpus("definitions"), label="subject")
    >>> scores.precision.idxmax()
    'tfidf'
    """
    LIST.require(vectors=vectors)
    STRING.or_none().require(label=label)
    WHOLE_NUMBER.require(k=k)
    named = vectors if isinstance(vectors, Mapping) else _named(vectors)
    if not named or k < 1:
        raise InputError("Give at least one kind of vectors, and a k of at least 1.")
    collection = Collection.with_warning(corpus)
    labels = label_codes(collection, label)
    embedded = [embed_documents(collection, own) for own in named.values()]
    scores = score_labels(collection, embedded, labels, int(k))
    low, high = zip(*scores.intervals, strict=True)
    columns = {"precision": scores.scores, "low": low, "high": high, "chance": scores.chance, "p": scores.p}
    left_out = [len(collection) - len(own) for own in embedded]
    return pd.DataFrame(columns | {"left_out": left_out}, pd.Index(list(named), name="vectors"))
