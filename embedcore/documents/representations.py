"""A vector for each document: from its word counts, TF-IDF, word vectors or an encoder."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from embedcore.arguments import instance_of
from embedcore.context.encoder import Encoder, Progress
from embedcore.counts import retrieval
from embedcore.counts.svd import truncated_svd, truncated_svd_cost
from embedcore.documents.collection import Collection
from embedcore.errors import Unsuited, unknown_choice
from embedcore.messages import msg, msg_n
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.vectors.linalg import unit_rows
from embedcore.vectors.text_vectors import TextAverager
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import Matrix, dense, matrix_bytes

COUNTS, TFIDF = "counts", "tfidf"
BAGS = {COUNTS: msg("Word counts"), TFIDF: msg("TF-IDF")}
Representation = str | Vectors | Encoder
REPRESENTATION = instance_of(
    Representation, msg("{name} must be Vectors, an encoder, “counts” or “tfidf”, not {given}.")
)
RANK = 100  # sparse rows are compressed to this many dimensions for a map or for clusters
MAX_SPARSE_CELLS = 5_000_000  # sparse word vectors whose means would fill more are compressed first
EMPTY, UNKNOWN, UNSHARED = msg("no words"), msg("no known word"), msg("shares no word with another document")


@dataclass(frozen=True, eq=False)
class DocumentVectors:
    places: np.ndarray  # of the documents that have a vector, rising
    rows: Matrix  # theirs, of length 1
    reason: str  # why a document that has words may have no vector
    notes: list[str] = field(default_factory=list)
    word_vectors: Vectors | None = None  # those that were averaged

    def __len__(self) -> int:
        return len(self.places)

    @property
    def nbytes(self) -> int:
        return matrix_bytes(self.rows) + len(self) * (8 + 4 * RANK * self.is_compressed)

    @property
    def is_compressed(self) -> bool:
        return bool(sparse.issparse(self.rows)) and min(self.rows.shape) > RANK

    @cached_property
    def compact(self) -> np.ndarray:
        """Dense rows of length 1. Sparse ones go through a truncated SVD, as in latent semantic analysis."""
        if not sparse.issparse(self.rows):
            return self.rows
        shared = self.rows
        if self.is_compressed:  # a dimension of one document relates it to no other
            uses = np.bincount(self.rows.indices, minlength=self.rows.shape[1])
            shared = self.rows[:, uses > 1] if (uses > 1).any() else self.rows
        rank = min(RANK, *shared.shape)
        return unit_rows(truncated_svd(shared, rank).vectors(rank, exponent=1))

    def row_of(self, place: int) -> int | None:
        row = int(np.searchsorted(self.places, place))
        return row if row < len(self) and self.places[row] == place else None

    def cosines_to(self, direction: np.ndarray) -> np.ndarray:
        return (self.rows @ unit_rows(direction).astype(np.float32)).clip(-1, 1)

    def nearest(self, row: int, k: int, among: np.ndarray | slice = np.s_[:]) -> retrieval.Hits:
        """Other rows, by their cosine in the full space. They are numbered as they come in `among`."""
        cosines = self.cosines_to(dense(self.rows[[row]])[0])
        cosines[row] = 0
        return retrieval.best_hits(cosines[among], 0, k)

    def left_out(self, collection: Collection) -> tuple[np.ndarray, list[str]]:
        """The places of the documents without a vector, and the reason for each."""
        places = np.setdiff1d(np.arange(len(collection)), self.places, assume_unique=True)
        return places, list(map(self.reason_for, collection.lengths[places].tolist()))

    def reason_for(self, length: int) -> str:
        return self.reason if length else EMPTY


def _with_directions(matrix: Matrix, reason: str, is_kept: np.ndarray | bool = True) -> DocumentVectors:
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    places = np.flatnonzero((lengths > 0) & is_kept)
    if not len(places):
        advice: dict[str, str] = {
            UNKNOWN: msg("No document has a word that these vectors know. Are they for another language?"),
            UNSHARED: msg("No two documents share a word, so their counts cannot relate them."),
        }
        raise Unsuited(advice[reason])
    rows = sparse.diags_array(1 / lengths[places]) @ matrix[places]
    return DocumentVectors(places, rows.astype(np.float32, copy=False), reason)


def _bags_of_words(collection: Collection, weighting: str) -> DocumentVectors:
    if weighting not in BAGS:
        raise unknown_choice(msg("kind of document vectors"), weighting, BAGS)
    counts = collection.counts
    frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
    if weighting == TFIDF:
        idf = np.log1p(len(collection) / frequencies.clip(min=1)).astype(np.float32)
        weights = (1 + np.log(counts.data)) * idf[counts.indices]
        counts = sparse.csr_array((weights, counts.indices, counts.indptr), counts.shape)
    return _with_directions(counts, UNSHARED, counts @ (frequencies > 1) > 0)


def _sparse_cells(collection: Collection, vectors: Vectors) -> float:
    """A bound on the values in the documents' means."""
    rows = TextAverager(vectors, collection.flat.vocabulary.words).rows
    sizes = np.where(rows >= 0, np.diff(vectors.matrix.indptr)[rows], 0)
    return float(np.minimum(collection.counts.sign() @ sizes, vectors.dim).sum())


def _means(collection: Collection, vectors: Vectors) -> DocumentVectors:
    notes = []
    if vectors.is_sparse and _sparse_cells(collection, vectors) > MAX_SPARSE_CELLS:
        note = msg(
            "The {dim:,} sparse dimensions were first compressed to {rank} by SVD.",
            dim=vectors.dim,
            rank=RANK,
        )
        matrix = truncated_svd(vectors.matrix, RANK).vectors(RANK, exponent=1)
        vectors, notes = Vectors(vectors.words, matrix, replace(vectors.origin, columns=None)), [note]
    flat = collection.flat
    means, _ = retrieval.averager_of(flat, vectors).means(flat.tokens, flat.offsets)
    return replace(_with_directions(means, UNKNOWN), notes=list(notes), word_vectors=vectors)


def _encoded(collection: Collection, encoder: Encoder, progress: Progress | None) -> DocumentVectors:
    places, matrix = np.flatnonzero(collection.lengths), np.zeros((len(collection), encoder.dim), np.float32)
    matrix[places], cut = encoder.text_states(collection.texts(places), progress)
    note = msg_n(
        "{count:,} document is too long for the encoder, which reads only its first {most:,} subword tokens.",
        "{count:,} documents are too long for the encoder, which reads only their first {most:,} subword "
        "tokens.",
        cut,
        most=encoder.max_pieces,
    )
    return replace(_with_directions(matrix, UNKNOWN), notes=[note] if cut else [])


def embed_documents(
    collection: Collection, vectors: Representation, progress: Progress | None = None
) -> DocumentVectors:
    REPRESENTATION.require(vectors=vectors)
    if isinstance(vectors, str):
        return _bags_of_words(collection, vectors)
    if isinstance(vectors, Vectors):
        return _means(collection, vectors)
    return _encoded(collection, vectors, progress)


def embedding_cost(collection: Collection, vectors: str | Vectors) -> Cost:
    """With the compact rows."""
    tokens, words, count = collection.flat.token_count, len(collection.flat.vocabulary), len(collection)
    if isinstance(vectors, str):
        return NEGLIGIBLE.then(truncated_svd_cost(count, words, tokens, RANK)).plus(
            1e-7 * tokens, 60 * tokens
        )
    averaging = NEGLIGIBLE.plus(2e-7 * tokens + 1e-5 * words, 60 * tokens + 300 * words)
    if not vectors.is_sparse:
        held = vectors.dim * (24 * count + 12 * words * bool(vectors.origin.subwords))
        return averaging.plus(1e-9 * tokens * vectors.dim, held)
    cells = min(MAX_SPARSE_CELLS, count * vectors.dim)
    steps = (
        truncated_svd_cost(len(vectors), vectors.dim, vectors.matrix.nnz, RANK).plus(
            0, 12 * vectors.matrix.nnz
        ),
        truncated_svd_cost(count, vectors.dim, cells, RANK).plus(0, 50 * cells),
    )
    return averaging.then(*(step.plus(0, averaging.peak_bytes) for step in steps))


def query_cosines(
    collection: Collection,
    embedded: DocumentVectors,
    query: str,
    encode: Callable[[list[str]], tuple[np.ndarray, int]] | None = None,
) -> np.ndarray:
    """Each row's cosine to a query: by `encode`, by the mean of its word vectors, or else by keyword."""
    flat = collection.flat
    if not (words := flat.tokenise(query)):
        raise Unsuited(
            "The query has no words left after the corpus's preprocessing is applied to it. "
            "Type another query."
        )
    if encode:
        return embedded.cosines_to(encode([query])[0][0])
    if embedded.word_vectors:
        return retrieval.meaning_cosines(flat, embedded.word_vectors, words)[embedded.places]
    return retrieval.keyword_cosines(flat, retrieval.keywords_of(words))[embedded.places]
