"""A map with a point for each document, and what can be asked of it."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from embedcore.arguments import FLAG, NUMBER, PATH, STRING, WHOLE_NUMBER
from embedcore.context.encoder import Encoder
from embedcore.counts.retrieval import Hits, best_hits
from embedcore.display import notebook_picture
from embedcore.documents.collection import SELECTED, Collection, beside
from embedcore.documents.distinctive import CLUSTERS, Describer, cluster_labels
from embedcore.documents.representations import (
    RANK,
    TFIDF,
    DocumentVectors,
    Representation,
    embed_documents,
    query_cosines,
)
from embedcore.errors import InputError
from embedcore.maps.clusters import named_regions
from embedcore.maps.colours import by_column
from embedcore.maps.map_files import check_map_path, scene_file
from embedcore.maps.projection import Coordinates, Layout, project_matrix
from embedcore.maps.viewer_scene import Scene, axes_title, documents_title
from embedcore.maps.worker import WORKER
from embedcore.messages import msg, msg_n
from embedcore.resources import storage
from embedcore.text.corpus import Corpus
from embedcore.training.loop import plain_progress

SUFFIXES = (".svg", ".pdf", ".png", ".html", ".csv", ".tsv")
LABEL_CHARS = 32


def map_notes(collection: Collection, embedded: DocumentVectors, found: Coordinates) -> list[str]:
    """What was left out or changed on the way to the map."""
    left_out = msg_n(
        "{count:,} document has no vector, and is listed apart from the map.",
        "{count:,} documents have no vector, and are listed apart from the map.",
        len(collection) - len(embedded),
    )
    compressed = msg(
        "The {dim:,} sparse dimensions were first compressed to {rank} by SVD.",
        dim=embedded.rows.shape[1],
        rank=RANK,
    )
    shared = msg_n(
        "{count:,} document shares its point with another, as their vectors are the same.",
        "{count:,} documents share their points with others, as their vectors are the same.",
        found.shared,
    )
    applies = {
        left_out: len(embedded) < len(collection),
        compressed: embedded.is_compressed,
        shared: found.shared > 0,
    }
    return [*filter(None, [collection.note]), *embedded.notes, *found.notes, *filter(applies.get, applies)]


def document_scene(describer: Describer, points: np.ndarray) -> Scene:
    """The describer's documents at these points, with named regions."""
    labels = describer.collection.snippets(describer.places, LABEL_CHARS)
    scene = {"words": labels, "dims": 2, "points": points, "kind": "documents"}
    return scene | named_regions(points, describer.name)


@dataclass(frozen=True, eq=False, repr=False)
class DocumentMap:
    """The result of `project_documents`. Documents are named by their positions in `Corpus.table`.

    Where a method takes `documents`, give their positions, some rows of `table`, or a mask of its rows.

    Attributes:
        points: The coordinates of the rows of `table`, (documents, 2).
        method: The one that was used: PCA stands in where there are too few distinct points.
        notes: What was left out or replaced, and why.
    """

    points: np.ndarray
    method: str
    notes: list[str]
    _collection: Collection
    _embedded: DocumentVectors
    _colour: pd.Series | None
    _axes: str
    _seed: int
    _encoder: Encoder | None

    def _frame(self, places: np.ndarray, own: dict[str, Any]) -> pd.DataFrame:
        collection = self._collection
        columns = {name: collection.values(name).array.take(places) for name in collection.columns}
        return pd.DataFrame(beside(own, columns), collection.positions[places].astype(np.int64))

    @property
    def table(self) -> pd.DataFrame:
        """A row for each mapped document, indexed by position: `x`, `y` and the corpus's columns."""
        return self._frame(self._embedded.places, dict(zip("xy", self.points.T, strict=True)))

    @property
    def left_out(self) -> pd.DataFrame:
        """The documents without a vector, which have no point: each one's `reason`, `text` and columns."""
        places, reasons = self._embedded.left_out(self._collection)
        return self._frame(
            places, {"reason": list(map("".join, reasons)), "text": self._collection.texts(places)}
        )

    @cached_property
    def _describer(self) -> Describer:
        return Describer(self._collection, self._embedded.places)

    def _places(self, documents: Any) -> np.ndarray:
        if isinstance(documents, pd.DataFrame):
            documents = documents.index
        elif isinstance(documents, pd.Series) and pd.api.types.is_bool_dtype(documents):
            documents = documents.index[documents.fillna(False)]
        elif (mask := np.asarray(documents)).dtype == bool and mask.shape == (len(self._embedded),):
            return self._embedded.places[mask]
        return self._collection.places_of(documents)

    def _members(self, documents: Any) -> np.ndarray:
        if not len(members := np.flatnonzero(np.isin(self._embedded.places, self._places(documents)))):
            raise InputError("Select at least one document that is on the map.")
        return members

    def _listed(self, hits: Hits) -> pd.DataFrame:
        places = self._embedded.places[[row for row, _ in hits]]
        own = {"cosine": [cosine for _, cosine in hits], "text": self._collection.texts(places)}
        return self._frame(places, own)

    def search(self, query: str, k: int = 10, start: int = 0) -> pd.DataFrame:
        """Rank the documents for a query: by meaning, or by keyword if the map is of counts or TF-IDF.

        Args:
            query: Any text.
            k: How many to list.
            start: How many of the best to skip, for a later page.

        Returns:
            A DataFrame, indexed by position, of `cosine`, `text` and the corpus's columns.
        """
        STRING.require(query=query)
        _require_counts(k=k, start=start)
        encode = self._encoder.text_states if self._encoder else None
        return self._listed(
            best_hits(query_cosines(self._collection, self._embedded, query, encode), start, k)
        )

    def nearest(self, document: int, k: int = 10) -> pd.DataFrame:
        """A document's nearest others, by the cosine of their vectors and not by the map.

        Args:
            document: Its position.
            k: How many to list.

        Returns:
            A DataFrame as `search` gives.
        """
        _require_counts(document=document, k=k)
        return self._listed(self._embedded.nearest(self._members([document])[0], k))

    def clusters(self, count: int = CLUSTERS) -> pd.Series:
        """Cluster the documents' vectors by k-means.

        Args:
            count: The number of clusters, up to 100.

        Returns:
            For each row of `table`, its cluster's number from 1, the largest, and its distinctive words.
        """
        WHOLE_NUMBER.require(count=count)
        labels = cluster_labels(self._embedded.compact, int(count), self._seed)
        names = pd.Categorical.from_codes(labels, self._describer.cluster_names(labels))
        return pd.Series(names, self._collection.positions[self._embedded.places], name="cluster")

    def distinctive_words(self, documents: Any, k: int = 20) -> pd.DataFrame:
        """The words that set some documents apart from the rest of the map, other than stop words.

        Args:
            documents: The selection.
            k: How many words to list.

        Returns:
            A DataFrame indexed by word: how many of the `documents` have it, their `share`, its
            `share_elsewhere`, and its `keyness`, which is Dunning's log-likelihood ratio.
        """
        _require_counts(k=k)
        return self._describer.distinctive_words(self._members(documents), k)

    def distinctive_values(self, documents: Any, k: int = 20) -> pd.DataFrame:
        """The values of the corpus's categorical columns that set some documents apart.

        Args:
            documents: The selection.
            k: How many values to list.

        Returns:
            A DataFrame as `distinctive_words` gives, indexed by column and value.
        """
        _require_counts(k=k)
        return self._describer.distinctive_values(self._members(documents), k)

    def subset(self, documents: Any, name: str = "selection") -> Corpus:
        """Make a corpus of some documents.

        Args:
            documents: The selection.
            name: The new corpus's name.

        Returns:
            A `Corpus` with the same columns, whose documents are numbered from 0.
        """
        STRING.require(name=name)
        return self._collection.subset(self._places(documents), name)

    def with_column(self, name: str, documents: Any, value: str = SELECTED) -> Corpus:
        """Record a selection in a column, by which `Corpus.part` can then split the corpus for `contrast`.

        Args:
            name: The column. In a new one, the other documents have the value "other".
            documents: The selection.
            value: What the selected documents have in the column.

        Returns:
            A `Corpus` of all the documents. The mapped one is not changed.
        """
        STRING.require(name=name, value=value)
        return self._collection.with_column(name, self._places(documents), value)

    def save(self, path: str | os.PathLike[str], title: str | None = None, documents: Any = None) -> None:
        """Write the map to a file.

        Args:
            path: Its suffix picks a figure (.svg, .pdf, .png), an interactive map that works offline
                (.html), or a table (.csv, .tsv) of every document's position, x, y, text and columns.
            title: A figure's heading. None gives the number of documents, and "" leaves the heading out.
            documents: A selection, which a map highlights, and which is all that a table holds.
        """
        PATH.require(path=path)
        STRING.or_none().require(title=title)
        path, places = check_map_path(path, SUFFIXES), None if documents is None else self._places(documents)
        content = self._content(path.suffix.lower(), title, places)
        with storage.atomic_write(path) as temporary:
            temporary.write_bytes(content)

    def _content(self, suffix: str, title: str | None = None, places: np.ndarray | None = None) -> bytes:
        collection, mapped = self._collection, self._embedded.places
        if suffix in (".csv", ".tsv"):
            places = np.arange(len(collection)) if places is None else places
            return points_csv(collection, mapped, self.points, places, "," if suffix == ".csv" else "\t")
        scene = document_scene(self._describer, self.points) | {"title": self._axes, "notes": self.notes}
        if self._colour is not None:
            scene |= by_column(self._colour.iloc[mapped])
        if places is not None:
            scene["highlighted"] = np.flatnonzero(np.isin(mapped, places))
        return scene_file(scene, suffix, documents_title(len(mapped)) if title is None else title)

    def __repr__(self) -> str:
        return f"<{documents_title(len(self.points))}, by {self.method}>"  # not translated

    def _repr_html_(self) -> str:
        return notebook_picture(self._content(".svg"), documents_title(len(self.points)), [])


def _require_counts(**counts: int) -> None:
    WHOLE_NUMBER.require(**counts)
    for name, value in counts.items():
        if value < 0:
            raise InputError("{name} cannot be negative.", name=name)


def points_csv(
    collection: Collection, mapped: np.ndarray, points: np.ndarray, places: np.ndarray, delimiter: str = ","
) -> bytes:
    """The documents at `places`. One that is not among the `mapped` has empty coordinates."""
    every = np.full((len(collection), 2), np.nan)
    every[mapped] = points
    return collection.csv(places, dict(zip("xy", every[places].round(6).T.tolist(), strict=True)), delimiter)


def _colour_values(collection: Collection, colour: Any) -> pd.Series | None:
    if colour is None:
        return next(map(collection.values, collection.label_columns), None)
    if isinstance(colour, str):
        return collection.values(colour)
    if np.ndim(colour) == 1 and len(colour) == len(collection):  # in order, as `from_frame` takes its rows
        return pd.Series(colour)
    if isinstance(colour, pd.Series | dict):
        values = pd.Series(colour)
        if values.index.is_unique and values.index.isin(collection.positions).all():
            return values.reindex(collection.positions)
    raise InputError(
        "colour must be a column's name, a list with a value for each of the {count:,} documents, or a "
        "Series indexed by their positions.",
        count=len(collection),
    )


def project_documents(
    corpus: Corpus,
    vectors: Representation = TFIDF,
    colour: Any = None,
    *,
    method: str = "umap",
    seed: int = 0,
    neighbours: int = 15,
    min_dist: float = 0.1,
    progress: bool | None = None,
) -> DocumentMap:
    """Project every document of a corpus to two dimensions.

    Args:
        corpus: An empty document, or one with no known word, gets no point, and is listed in `left_out`.
        vectors: Where a document's vector comes from. `Vectors` give the weighted mean of its words', as
            `Vectors.embed` does. An encoder gives the mean of its top layer. "counts" and "tfidf" give its
            bag of words.
        colour: What colours a saved map: a column's name; a value for each document, in order; or values
            for some of them, as a Series or dict by position. By default it is the column that looks most
            like labels, or else the map's regions.
        method: "umap", "pca" or "tsne".
        seed: Of UMAP or t-SNE, and of the clusters.
        neighbours: UMAP's number of neighbours, or t-SNE's perplexity, from 2 to 200.
        min_dist: How tightly UMAP may pack points: at least 0, and below 1.
        progress: Whether an encoder and UMAP draw a progress bar. By default it shows in a terminal or a
            notebook.

    Returns:
        A `DocumentMap`. Its `table` has x, y and the corpus's columns, and `save` writes it to a file.

    >>> import embedcore as ec
    >>> texts = ["The cat purrs.", "The dog barks.", "", "The cat sleeps."]
    >>> documents = ec.project_documents(ec.Corpus.from_texts(texts), "tfidf", method="pca")
    >>> documents.table.index.tolist(), documents.left_out.reason.to_dict()
    ([0, 1, 3], {2: 'no words'})
    >>> documents.save("documents.svg")
    """
    STRING.require(method=method)
    WHOLE_NUMBER.require(seed=seed, neighbours=neighbours)
    NUMBER.require(min_dist=min_dist)
    FLAG.require(progress=progress)
    layout = Layout(method, 2, int(seed), int(neighbours), float(min_dist))
    collection = Collection.of(corpus)
    values = _colour_values(collection, colour)
    encoder = vectors if isinstance(vectors, Encoder) else None
    with plain_progress("encoder", progress if encoder else False) as show:
        embedded = embed_documents(collection, vectors, lambda done: show(done, ""))
    with plain_progress("UMAP", progress if method == "umap" else False) as show:
        found = project_matrix(
            embedded.compact, layout, WORKER.embed, lambda now: show(now.fraction, now.note), ordered=False
        )
    notes = map_notes(collection, embedded, found)
    return DocumentMap(
        found.points,
        found.method,
        notes,
        collection,
        embedded,
        values,
        axes_title(found),
        layout.seed,
        encoder,
    )
