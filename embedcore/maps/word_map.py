"""The library's way to a map, and from a map to a file."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from embedcore.arguments import FLAG, LIST, NUMBER, PATH, STRING, WHOLE_NUMBER
from embedcore.display import notebook_picture
from embedcore.errors import InputError
from embedcore.maps import word_colours
from embedcore.maps.clusters import MAX_FULLY_LABELLED, regions
from embedcore.maps.map_files import check_map_path, coordinates_tsv, scene_file
from embedcore.maps.projection import Layout, Projection, project_rows
from embedcore.maps.viewer_scene import Scene, map_scene, map_title
from embedcore.maps.worker import WORKER
from embedcore.resources import storage
from embedcore.training.loop import plain_progress
from embedcore.vectors.row_order import leading_rows
from embedcore.vectors.unseen_words import describe_built, with_unseen_rows
from embedcore.vectors.vectors import VECTORS, Vectors


@dataclass(frozen=True, eq=False, repr=False)
class WordMap(Projection):
    """The result of `project`.

    Attributes:
        words: The mapped words.
        points: Their coordinates, (words, dims).
        method: The one that was used: PCA stands in where there are too few distinct points.
        explained: For PCA, each axis's share of the variance; or else None.
        notes: What was left out or replaced, and why.
        rows: Each word's row in `vectors`.
        vectors: The vectors that were mapped.
        colours: From `colour` or `axis`: the `legend` as (colour, text) pairs, and in `shades` each word's
            place in it. Empty if the map is coloured by its regions.
    """

    vectors: Vectors = field(kw_only=True, repr=False)
    colours: Scene = field(kw_only=True, repr=False, default_factory=dict)

    def save(self, path: str | os.PathLike[str], title: str | None = None) -> None:
        """Write the map to a file.

        Args:
            path: Its suffix picks a figure (.svg, .pdf, .png), an interactive map that works offline
                (.html), or coordinates (.tsv).
            title: A figure's heading. None gives the number of words, and "" leaves the heading out.
        """
        PATH.require(path=path)
        STRING.or_none().require(title=title)
        path = check_map_path(path)
        content = self._content(path.suffix.lower(), map_title(self.words) if title is None else title)
        with storage.atomic_write(path) as temporary:
            temporary.write_bytes(content)

    def __repr__(self) -> str:
        return f"<{map_title(self.words)}, by {self.method}>"  # not translated

    def _repr_html_(self) -> str:
        title = map_title(self.words)
        return notebook_picture(self._content(".svg", title), title, self.words)

    def _content(self, suffix: str, title: str) -> bytes:
        if suffix == ".tsv":
            return coordinates_tsv(self)
        named = regions(self.vectors, self) if len(self.words) > MAX_FULLY_LABELLED else {}
        scene = map_scene(self) | named | ({"tinted": False} | self.colours if self.colours else {})
        return scene_file(scene, suffix, title, self.vectors)


def project(
    vectors: Vectors,
    method: str = "umap",
    limit: int | None = 2000,
    dims: int = 2,
    seed: int = 0,
    *,
    words: Sequence[str] | None = None,
    neighbours: int = 15,
    min_dist: float = 0.1,
    metric: str = "cosine",
    progress: bool | None = None,
    colour: Any = None,
    axis: Sequence[str | Sequence[str]] | None = None,
) -> WordMap:
    """Project word vectors to two or three dimensions.

    Args:
        vectors: The vectors to map. A word whose vector is zero is left out.
        method: "umap", "pca" or "tsne". UMAP compiles for about half a minute on first use.
        limit: Map the first so many words, which in a run are the most frequent. A file in alphabetical
            order is sampled evenly instead. None maps every word. t-SNE takes at most 20,000.
        dims: 2 or 3.
        seed: Of UMAP or t-SNE.
        words: Map these words, in place of the first `limit`.
        neighbours: UMAP's number of neighbours, or t-SNE's perplexity, from 2 to 200.
        min_dist: How tightly UMAP may pack points: at least 0, and below 1.
        metric: "cosine" or "euclidean".
        progress: Whether UMAP draws a progress bar. By default it shows in a terminal or a notebook.
        colour: What the saved map is coloured by, with a legend. A mapping or a Series from words to labels,
            numbers or dates; a column with one for each word of the vocabulary or of the map; a mapping
            from names to word lists; the path of a table of words and values; the name of a column that
            came with the vectors; or "frequency" or "cluster". None colours the regions of the map.
        axis: Two words, or two lists of words. Each word is coloured by its cosine with the direction from
            the first to the second.

    Returns:
        A `WordMap`, with `words`, their (words, dims) `points`, `method`, `explained`, `notes` and `save`.

    >>> import embedcore as ec
    >>> vectors = ec.train(ec.load_corpus("animals"), "svd")
    >>> projection = ec.project(vectors, "pca", words=["cat", "dog", "owl"])
    >>> projection.points.shape
    (3, 2)
    >>> projection.save("map.svg")
    """
    VECTORS.require(vectors=vectors)
    STRING.require(method=method, metric=metric)
    WHOLE_NUMBER.or_none().require(limit=limit)
    WHOLE_NUMBER.require(dims=dims, seed=seed, neighbours=neighbours)
    NUMBER.require(min_dist=min_dist)
    LIST.or_none().require(words=words)
    if limit is not None and limit < 1:
        raise InputError("limit must be a whole number of at least 1, not {limit!r}.", limit=limit)
    asked = [] if words is None else list(words)
    chosen = [] if words is None else _spelled(vectors, asked)
    note = describe_built(vectors, chosen)
    vectors = with_unseen_rows(vectors, chosen)
    rows = [vectors.index[word] for word in chosen] or leading_rows(vectors, limit or len(vectors))
    layout = Layout(method, int(dims), int(seed), int(neighbours), float(min_dist), metric)
    colours = _colours(vectors, np.asarray(rows), colour, axis, asked)  # a refusal comes before UMAP
    found = _project(vectors, rows, layout, progress)
    found = replace(found, notes=[*found.notes, note]) if note else found
    return WordMap(*(getattr(found, part.name) for part in fields(found)), vectors=vectors, colours=colours)


def _colours(vectors: Vectors, rows: np.ndarray, colour: Any, axis: Any, asked: list[str]) -> Scene:
    if colour is not None and axis is not None:
        raise InputError("Give colour or axis, but not both: a map has one colouring.")
    kept = rows[vectors.norms[rows] > 0]
    if not len(kept) or (colour is None and axis is None):
        return {}
    if axis is not None:
        return word_colours.by_ends(vectors, kept, axis)
    mapped = ([vectors.words[row] for row in part] for part in (rows, kept))
    return word_colours.colouring(vectors, kept, colour, [*filter(None, [asked]), vectors.words, *mapped])


def _project(vectors: Vectors, rows: list[int], layout: Layout, progress: bool | None) -> Projection:
    FLAG.or_none().require(progress=progress)
    if layout.method != "umap":
        return project_rows(vectors, rows, layout)
    with plain_progress("UMAP", progress) as show:
        return project_rows(vectors, rows, layout, WORKER.embed, lambda now: show(now.fraction, now.note))


def _spelled(vectors: Vectors, words: list[str]) -> list[str]:
    if not words:
        raise InputError("There is nothing to map: words is empty.")
    STRING.require(**{f"words[{place}]": word for place, word in enumerate(words)})
    return list(dict.fromkeys(map(vectors.spelling, words)))
