"""Jobs for the Documents page: document vectors, their map, searches, selections and copies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from embedcore.context.loading import PretrainedEncoder
from embedcore.counts.retrieval import BLOCK, Hits
from embedcore.documents import copies, scoring
from embedcore.documents.collection import Collection
from embedcore.documents.distinctive import FITTED_ROWS, Describer, cluster_labels
from embedcore.documents.document_map import document_scene
from embedcore.documents.representations import (
    RANK,
    DocumentVectors,
    embed_documents,
    embedding_cost,
    query_cosines,
)
from embedcore.maps.projection import PROJECTIONS, Coordinates, Layout, project_matrix
from embedcore.maps.viewer_scene import Scene
from embedcore.messages import msg
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.text.corpus import Corpus
from embedcore.vectors.vectors import Vectors
from embedui.frame.awaiting import await_result
from embedui.frame.downloads import Download, file_cost
from embedui.jobs import costs
from embedui.jobs.disk_cache import is_public
from embedui.jobs.request import job
from embedui.queries.encoders import ENCODER_CACHE, encoder_cost, pieces_in, report_reading
from embedui.queries.maps import embed_in_job, report_stage
from embedui.queries.table import table_cost

Source = str | Vectors | PretrainedEncoder
FEWER = msg("Use a smaller corpus, or run the app on your own machine.")
LISTED_WORDS, LISTED_VALUES = 12, 4


def _passes(collection: Collection, *_: object) -> Cost:
    """Of a few passes over its tokens and its table."""
    flat = collection.flat
    held = (
        40 * flat.token_count + 400 * (len(collection) + len(flat.vocabulary)) + 3 * collection.store.nbytes
    )
    return NEGLIGIBLE.plus(1e-7 * flat.token_count + 2e-5 * len(collection), held)


def _by_corpus(collection: Collection, *rest: object) -> tuple[object, ...]:
    """The key of a result that depends on the table too."""
    return collection.corpus, *rest


def _reading_cost(corpus: Corpus) -> Cost:
    tokens, sentences = corpus.token_count, corpus.sentence_count
    return table_cost(corpus).plus(2e-7 * tokens + 1e-5 * sentences, 60 * tokens + 300 * sentences)


@job(msg("Reading the documents"), cost=_reading_cost)
def read_collection(corpus: Corpus) -> Collection:
    collection = Collection.of(corpus)
    _ = collection.digest, collection.label_columns, collection.counts  # so that no page has to make them
    return collection


@dataclass(frozen=True, eq=False)
class Embedded:
    """A collection's vectors. Visitors with the same texts share those, but never the collection."""

    collection: Collection
    source: Source
    vectors: DocumentVectors
    digest: str  # of the texts and the source

    @property
    def is_public(self) -> bool:
        return is_public(self.collection.corpus, *[self.source] * isinstance(self.source, Vectors))


@job(
    msg("Making the document vectors"),
    cost=lambda *given: replace(embedding_cost(*given), less_time=FEWER, less_memory=FEWER),
)
def embed(collection: Collection, source: str | Vectors) -> DocumentVectors:
    vectors = embed_documents(collection, source)
    _ = vectors.compact
    return vectors


def _encoding_cost(collection: Collection, model: PretrainedEncoder) -> Cost:
    sizes = collection.store.document_bytes()
    cost = encoder_cost(model, pieces_in(sizes), 20 * model.dim * len(collection) + 4 * sizes.sum())
    return replace(cost, less_time=FEWER, less_memory=FEWER)


@job(lambda _, model: msg("Running {name}", name=model.label), cost=_encoding_cost)
def _encode(collection: Collection, model: PretrainedEncoder) -> DocumentVectors:
    return ENCODER_CACHE.use(model, lambda encoder: embed_documents(collection, encoder, report_reading))


def need_embedded(collection: Collection, source: Source) -> Embedded:
    request = (
        _encode(collection, source) if isinstance(source, PretrainedEncoder) else embed(collection, source)
    )
    return Embedded(collection, source, await_result(request), request.key)


@job(
    lambda _, layout: msg("{method} map", method=PROJECTIONS[layout.method]),
    cost=lambda embedded, layout: replace(
        costs.matrix_map_cost(len(rows := embedded.vectors.compact), rows.shape[1], layout),
        less_time=FEWER,
        less_memory=FEWER,
    ),
    persist=lambda embedded, _: embedded.is_public,
)
def project(embedded: Embedded, layout: Layout) -> Coordinates:
    return project_matrix(embedded.vectors.compact, layout, embed_in_job, report_stage, ordered=False)


@job(msg("Naming the regions"), cost=lambda embedded, *_: _passes(embedded.collection).times(4))
def draw_scene(embedded: Embedded, points: np.ndarray, rows: np.ndarray) -> Scene:
    """Of these rows of the map."""
    return document_scene(Describer(embedded.collection, embedded.vectors.places[rows]), points[rows])


@job(
    msg("Filtering the documents"),
    cost=lambda collection, *_: table_cost(collection.corpus).then(_passes(collection)),
    key=_by_corpus,
)
def filter_documents(collection: Collection, column: str, values: Sequence[str] | str) -> np.ndarray:
    """A mask. One string is looked for inside the column's cells."""
    return (
        collection.containing(column, values)
        if isinstance(values, str)
        else collection.having(column, values)
    )


class Clusters(NamedTuple):
    labels: np.ndarray  # of each row
    names: list[str]


def _clusters_cost(embedded: Embedded, count: int, seed: int) -> Cost:
    rows, dim = embedded.vectors.compact.shape
    return _passes(embedded.collection).plus(1e-8 * min(rows, FITTED_ROWS) * dim * count, 16 * rows * dim)


@job(msg("Finding clusters"), cost=_clusters_cost)
def find_clusters(embedded: Embedded, count: int, seed: int) -> Clusters:
    labels = cluster_labels(embedded.vectors.compact, count, seed)
    return Clusters(labels, Describer(embedded.collection, embedded.vectors.places).cluster_names(labels))


def _search_cost(embedded: Embedded, query: str) -> Cost:
    if isinstance(embedded.source, PretrainedEncoder):
        return encoder_cost(
            embedded.source, pieces_in(np.array([len(query.encode())])), 50 * len(embedded.vectors)
        )
    width = embedded.vectors.rows.shape[1] if embedded.vectors.word_vectors else RANK
    held = 24 * min(BLOCK, len(embedded.collection)) * min(width, 2000)
    return _passes(embedded.collection).plus(held_bytes=held)


@job(msg("Searching the corpus"), cost=_search_cost)
def search(embedded: Embedded, query: str) -> np.ndarray:
    """Each row's cosine."""
    collection, vectors = embedded.collection, embedded.vectors
    if isinstance(embedded.source, PretrainedEncoder):
        return ENCODER_CACHE.use(
            embedded.source, lambda encoder: query_cosines(collection, vectors, query, encoder.text_states)
        )
    return query_cosines(collection, vectors, query)


@job(
    msg("Finding the nearest documents"),
    cost=lambda embedded, *_: NEGLIGIBLE.plus(embedded.vectors.nbytes / 2e9, 50 * len(embedded.vectors)),
)
def find_nearest(embedded: Embedded, row: int, k: int, among: np.ndarray) -> Hits:
    return embedded.vectors.nearest(row, k, among)


class Description(NamedTuple):
    words: dict[str, list]
    values: dict[str, list]


@job(
    msg("Finding the distinctive words"),
    cost=_passes,
    key=_by_corpus,
)
def describe(collection: Collection, places: np.ndarray, members: np.ndarray) -> Description:
    describer = Describer(collection, places)
    found = (
        describer.distinctive_words(members, LISTED_WORDS),
        describer.distinctive_values(members, LISTED_VALUES),
    )
    return Description(*(frame.reset_index().to_dict("list") for frame in found))


make_subset = job(msg("Making the corpus"), cost=_passes, key=_by_corpus)(Collection.subset)
add_column = job(msg("Making the corpus"), cost=_passes, key=_by_corpus)(Collection.with_column)
find_copies = job(msg("Finding near-duplicates"), cost=copies.copies_cost)(copies.find_copies)


@job(
    msg("Scoring the document vectors"),
    cost=lambda embedded, *_: scoring.scoring_cost(embedded[0].collection, [own.vectors for own in embedded]),
)
def score_labels(embedded: Sequence[Embedded], labels: np.ndarray, k: int) -> scoring.LabelScores:
    return scoring.score_labels(embedded[0].collection, [own.vectors for own in embedded], labels, k)


def documents_file(
    name: str, make: Callable[[], bytes], collection: Collection, share: float = 1
) -> Download:
    """A CSV that holds this share of the texts and their rows."""
    return Download(name, make, file_cost(share * (collection.store.nbytes + 100 * len(collection)), 6, 0.15))
