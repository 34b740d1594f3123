"""What a map's colours mean, and the controls that a colouring needs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from embedcore.errors import InputError, Unsuited
from embedcore.maps import colours as scales
from embedcore.maps import word_colours
from embedcore.maps.projection import Projection
from embedcore.maps.quality import MapQuality
from embedcore.maps.viewer_scene import Scene, rows_of
from embedcore.messages import msg
from embedcore.vectors.vectors import Vectors
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries import map_scenes
from embedui.queries.maps import measure_quality, name_regions
from embedui.queries.wordnet import look_up_categories
from embedui.session.vectors_ref import VectorsRef
from embedui.widgets import uploads, word_lists
from embedui.widgets.pickers import known_words

COLOURINGS = {
    "region": msg("Region of the map"),
    "cluster": msg("Cluster of the vectors"),
    "frequency": msg("Frequency"),
    "lists": msg("Your word lists"),
    "axis": msg("An axis between words"),
    "table": msg("A column of your table"),
    "category": msg("WordNet category"),
    "similarity": msg("Similarity to the word"),
    "kept": msg("True neighbours kept"),
    "none": msg("One colour"),
}
LABEL = "label:"  # starts the id of a column of imported metadata
AXES = (("she", "he"), ("她", "他"))  # not translated
FEW = 0.1


@dataclass(frozen=True, eq=False)
class Colouring:
    kind: str
    ends: tuple[list[str], list[str]] = ([], [])  # of an axis
    values: Any = None  # a table's column, as a Series indexed by word
    content: object = None  # names the table and the column


def _has_counts(ref: VectorsRef) -> bool:
    """A continued run has word counts only if its initial vectors do."""
    if ref.spec:
        return not ref.spec.init or _has_counts(VectorsRef(ref.spec.init))
    return (own := ref.imported()) is None or own.origin.counts is not None


def options(ref: VectorsRef) -> dict[str, str]:
    own = ref.imported()
    labels: dict[str, str] = dict(COLOURINGS)
    if not _has_counts(ref):
        labels["frequency"] = msg("Position in the vocabulary")
    for name in () if own is None else own.origin.metadata:
        labels[LABEL + name] = msg("Imported: {name}", name=name)
    return labels


def _ask_axis(ref: VectorsRef, vectors: Vectors) -> Colouring:
    usual = next((pair for pair in AXES if all(word in vectors for word in pair)), None)
    first, last = usual or (ref.examples[0], ref.examples[-1])
    with st.container(horizontal=True, vertical_alignment="bottom", key="map-colouring"):
        asked = [
            word_lists.ask_words(tr("Words at one end of the axis"), "low", first, width=250),
            word_lists.ask_words(tr("Words at the other end"), "high", last, width=250),
        ]
    low, high = (known_words(end.words, vectors) for end in asked)
    if not low or not high:
        raise InputError("An axis needs a word at each end.")
    return Colouring("axis", (low, high))


def _ask_table() -> Colouring:
    with st.container(horizontal=True, vertical_alignment="bottom", key="map-colouring"):
        label = msg("A table with a column of words, and columns of labels, numbers or dates (CSV, Excel)")
        files = uploads.pick_files(label, uploads.picker_key("map-colours"))
        if not files:
            return Colouring("none")
        table = uploads.read(
            msg("Reading the table"), lambda: word_colours.read_word_table(files[0].upload), files, "colours"
        )
        column = url.select(tr("Column to colour by"), "column", {c: shown(c) for c in table}, width=200)
    return Colouring("table", values=table[column], content=(files[0].digest, column))


def ask(kind: str, ref: VectorsRef, vectors: Vectors) -> Colouring:
    """Draws the controls that this kind of colouring has. Until they are in order, the map has one colour."""
    with st.container(), section():  # always there, so that the map below keeps its place and its zoom
        return (
            _ask_axis(ref, vectors)
            if kind == "axis"
            else _ask_table()
            if kind == "table"
            else Colouring(kind)
        )
    return Colouring("none")


def _by_similarity(vectors: Vectors, rows: np.ndarray, word: str | None) -> Scene:
    if word is None:
        raise InputError("Choose a word to colour by similarity to it.")
    cosines = vectors.cosines_to(vectors.vector(word))[rows]
    return scales.by_sign(cosines) | {"legendTitle": msg("Cosine with “{word}”", word=word)}


def _by_neighbours_kept(quality: MapQuality | None, words: int) -> Scene:
    if quality is None:
        raise Unsuited("Colouring by the neighbours kept needs at least four words on the map.")
    stops, edges = [(181, 86, 155), (200, 185, 110), (15, 154, 118)], np.array([0.05, 0.25, 0.45, 0.65, 0.85])
    scene = scales.by_range(
        quality.kept_by_word(words), edges, lambda share: f"{share:.0%}", stops, msg("not measured")
    )
    return scene | {"legendTitle": COLOURINGS["kept"]}


def _by_category(words: list[str]) -> Scene:
    categories = await_result(look_up_categories(words))
    if (known := sum(map(bool, categories))) <= len(words) * FEW:
        st.info(
            tr(
                "WordNet is a dictionary of English. It has a category for {known:,} of these {total:,} "
                "words, and the rest stay grey.",
                known=known,
                total=len(words),
            )
        )
        return scales.by_category(categories, msg("not in WordNet, which has only English words"))
    return scales.by_category(categories, msg("not in WordNet"))


def _by_lists(vectors: Vectors, rows: np.ndarray) -> Scene:
    lists = [(name, word_lists.need_list(identity).words) for identity, name in word_lists.options().items()]
    if not lists:
        raise Unsuited(
            "You have no word lists yet. Select words with Lasso and save them as a list, or upload a list "
            "under Explore, Word lists."
        )
    return await_result(map_scenes.colour_by_lists(vectors, rows, lists))


def colours(colouring: Colouring, vectors: Vectors, projection: Projection, word: str | None) -> Scene:
    """The scene's colours, and the region labels, which every colouring shows."""
    found = await_result(name_regions(vectors, projection))
    if colouring.kind == "region":
        return found
    names = {part: found[part] for part in ("regions", "minor") if part in found}
    return names | _colours(colouring, vectors, projection, word)


def _colours(colouring: Colouring, vectors: Vectors, projection: Projection, word: str | None) -> Scene:
    kind, rows = colouring.kind, rows_of(vectors, projection)
    if kind == "cluster":
        return await_result(map_scenes.colour_by_cluster(vectors, rows))
    if kind == "category":
        return _by_category(projection.words)
    if kind == "lists":
        return _by_lists(vectors, rows)
    if kind == "frequency":
        return word_colours.by_frequency(vectors, rows)
    if kind == "axis":
        return word_colours.by_axis(vectors, rows, *colouring.ends)
    if kind == "table":
        return await_result(map_scenes.colour_by_table(vectors, rows, colouring.values, colouring.content))
    if kind == "similarity":
        return _by_similarity(vectors, rows, word)
    if kind == "kept":
        return _by_neighbours_kept(await_result(measure_quality(vectors, projection)), len(rows))
    if kind.startswith(LABEL):
        return await_result(map_scenes.colour_by_metadata(vectors, rows, kind.removeprefix(LABEL)))
    return {}
