"""The Map page's controls: which words are mapped, and the layout."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from embedcore.errors import InputError
from embedcore.evaluation.comparison import real_neighbours
from embedcore.maps.projection import PROJECTIONS, Layout
from embedcore.messages import msg
from embedcore.resources.limits import limits
from embedcore.vectors.row_order import is_alphabetical, is_by_frequency, leading_rows
from embedcore.vectors.unseen_words import with_unseen_rows
from embedcore.vectors.vectors import Vectors
from embedui.frame import url
from embedui.frame.language import tr
from embedui.session import vectors_ref
from embedui.session.vectors_ref import VectorsRef
from embedui.views.map import lasso
from embedui.widgets.pickers import first_words, known_words
from embedui.widgets.word_lists import AskedWords, ask_words


@dataclass(frozen=True)
class MappedWords:
    rows: np.ndarray
    chosen_by: str  # frequent, first, sample, around, list or lasso


@dataclass(frozen=True)
class Scope:
    kind: str
    count: int
    text: str
    listed: AskedWords

    def with_typed(self, vectors: Vectors) -> Vectors:
        """The vectors, plus a row for each typed word that is built from n-grams."""
        typed = self.listed.words[: limits().map_words] if self.kind == "list" else [self.text]
        vectors_ref.mark_ngram_words(vectors, typed)
        return with_unseen_rows(vectors, typed)

    def words(self, ref: VectorsRef, vectors: Vectors) -> MappedWords:
        most = limits().map_words
        with st.container():  # always there, so that the map below keeps its place
            if (isolated := lasso.isolated_rows(vectors, most)) is not None:
                return MappedWords(isolated, "lasso")
            if self.kind == "all" and len(vectors) > most:
                st.caption(
                    tr(
                        "This server maps at most {most:,} of these {total:,} words. To map them all, run "
                        "the app on your own machine.",
                        most=most,
                        total=len(vectors),
                    )
                )
        if self.kind in ("frequent", "all"):
            count = self.count or most
            rows = np.arange(len(vectors)) if count >= len(vectors) else leading_rows(vectors, count)
            return MappedWords(np.asarray(rows), _leading_kind(vectors))
        if self.kind == "around":
            row = ref.row(vectors, self.text)
            nearest = real_neighbours(vectors, self.text, self.count)
            return MappedWords(np.array([row, *(vectors.index[word] for word, _ in nearest)]), "around")
        if words := first_words(known_words(self.listed.words, vectors, build=False), most):
            return MappedWords(np.array(list(dict.fromkeys(map(vectors.row, words)))), "list")
        raise InputError("Type some words that are in the vocabulary, under Words.")


def _leading_kind(vectors: Vectors) -> str:
    return "frequent" if is_by_frequency(vectors) else "sample" if is_alphabetical(vectors) else "first"


def _leading_label(ref: VectorsRef) -> str:
    """The label of the default scope, which is needed before a run has finished."""
    if (own := ref.imported()) is not None:
        kind = _leading_kind(own)
    else:
        kind = "first" if ref.spec and ref.spec.init else "frequent"
    return {"frequent": tr("Most frequent"), "first": tr("First words"), "sample": tr("An even sample")}[kind]


def scope_controls(ref: VectorsRef) -> Scope:
    scopes = {
        "frequent": _leading_label(ref),
        "all": tr("All words"),
        "around": tr("Around a word"),
        "list": tr("A list"),
    }
    with st.popover(tr("Words")):
        kind = url.switch(tr("Words to map"), "scope", scopes, resets=["isolate", "count"])
        count, text, listed = 0, "", AskedWords()
        if kind == "around":
            text = url.text(
                tr("Word at the centre"), "around", url.get("word", ref.examples[0]), resets=["isolate"]
            )
        if kind == "list":
            listed = ask_words(tr("Words"), "list", ", ".join(ref.examples), resets=["isolate"], height=120)
        elif kind != "all":
            default = 2000 if kind == "frequent" else 100
            count = url.number(
                tr("Number of words"),
                "count",
                default,
                3,
                limits().map_words,
                resets=["isolate"],
                step=default // 2,
            )
    return Scope(kind, count, text, listed)


def offer_all_words(vectors: Vectors, mapped: MappedWords, layout: Layout) -> None:
    """A button, where the map has only the first words and could have all."""
    is_partial = mapped.chosen_by in ("frequent", "first", "sample") and len(mapped.rows) < len(vectors)
    if is_partial and layout.method != "tsne" and len(vectors) <= limits().map_words:
        label = tr("Map all {total:,} words", total=len(vectors))
        st.button(label, width="stretch", on_click=lambda: url.put(scope="all", count=None))


LABEL_SIZES = (8, 32)
ABOUT_PROJECTIONS = msg(
    "Each reduces the word vectors to two or three dimensions. PCA (principal component analysis) is linear, "
    "and keeps the directions of most variance. UMAP (uniform manifold approximation and projection) and "
    "t-SNE (t-distributed stochastic neighbour embedding) keep neighbours together, but distort long "
    "distances."
)
METRICS = {"cosine": msg("Cosine"), "euclidean": msg("Euclidean")}


def label_size() -> int:
    return url.get_number("labels", 18 if url.presenting() else 13, *LABEL_SIZES)


def layout_controls(for_animation: bool) -> Layout:
    method = (
        "pca"
        if for_animation
        else url.switch(tr("Projection"), "method", PROJECTIONS, help=ABOUT_PROJECTIONS)
    )
    dims = url.switch(tr("Dimensions"), "dims", {2: tr("2-D"), 3: tr("3-D")})
    with st.popover(tr("Settings")):
        neighbours = url.slider(
            tr("Perplexity") if method == "tsne" else tr("Neighbours"),
            "neighbours",
            30 if method == "tsne" else 15,
            2,
            100,
            disabled=method == "pca",
            help=tr(
                "About how many neighbours of each word the projection tries to keep near it. Small"
                " values keep local detail, and large values keep the global structure."
            ),
        )
        min_dist = url.slider(
            tr("Minimum distance"),
            "min_dist",
            0.1,
            0.0,
            0.99,
            disabled=method != "umap",
            help=tr("How close together UMAP may place points. Smaller values give tighter clusters."),
        )
        metric = "cosine" if for_animation else url.switch(tr("Metric"), "metric", METRICS)
        seed = url.number(tr("Seed"), "seed", 0, 0, 2**31, disabled=method == "pca")
        url.slider(tr("Label size"), "labels", label_size(), *LABEL_SIZES)
    return Layout(method, dims, seed, neighbours, min_dist, metric)
