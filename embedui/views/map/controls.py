"""The Map page's controls: which words, and by which layout."""

import base64
import contextlib
import zlib
from dataclasses import dataclass

import numpy as np
import streamlit as st

from embedcore.errors import InputError
from embedcore.limits import limits
from embedcore.maps.layout import METRICS, PROJECTIONS, Layout
from embedcore.vectors.vectors import Vectors
from embedui.frame import url
from embedui.widgets.pickers import known_words, split_words
from embedui.work.choices import Choice

LABEL_SIZES = (8, 32)
SCOPES = {"frequent": "Most frequent", "around": "Around a word", "list": "A typed list"}


def label_size() -> int:
    return url.get_number("labels", 18 if url.presenting() else 13, *LABEL_SIZES)


def layout_controls(only_pca: bool) -> Layout:
    method = "pca" if only_pca else url.switch("Projection", "method", PROJECTIONS)
    dims = url.switch("Dimensions", "dims", {2: "2-D", 3: "3-D"})
    with st.popover("Layout"):
        name = "Perplexity" if method == "tsne" else "Neighbours"
        about = "Small values keep fine detail; large ones keep the overall shape."
        neighbours = url.slider(
            name, "neighbours", 30 if method == "tsne" else 15, 2, 100, disabled=method == "pca", help=about
        )
        min_dist = url.slider(
            "Minimum distance",
            "min_dist",
            0.1,
            0.0,
            0.99,
            disabled=method != "umap",
            help="How tightly points may pack.",
        )
        metric = url.switch("Metric", "metric", METRICS)
        seed = url.number("Seed", "seed", 0, 0, 2**31, disabled=method == "pca")
        url.slider("Label size", "labels", label_size(), *LABEL_SIZES)
    return Layout(method, dims, seed, neighbours, min_dist, metric)


@dataclass(frozen=True)
class Scope:
    """Which words to map."""

    kind: str
    count: int
    text: str

    def rows(self, choice: Choice, vectors: Vectors) -> list[int]:
        if isolated := _isolated_rows(vectors):
            return isolated
        if self.kind == "frequent":
            return list(range(min(self.count, len(vectors))))
        if self.kind == "around":
            row = choice.row(vectors, self.text)
            return [row, *(vectors.index[word] for word, _ in vectors.neighbours(self.text, self.count))]
        if words := known_words(split_words(self.text), vectors):
            return list(dict.fromkeys(map(vectors.row, words)))
        raise InputError("Type some words that are in the vocabulary, under Words.")


def scope_controls(choice: Choice) -> Scope:
    with st.popover("Words"):
        kind = url.switch("Which words", "scope", SCOPES, resets=["isolate", "count"])
        count, text = 0, ""
        if kind == "around":
            text = url.text("The word", "around", url.get("word", choice.examples[0]), resets=["isolate"])
        if kind == "list":
            text = url.text("Words", "list", ", ".join(choice.examples), resets=["isolate"], height=120)
        else:
            default = 2000 if kind == "frequent" else 100
            count = url.number(
                "How many", "count", default, 3, limits().map_words, resets=["isolate"], step=default // 2
            )
    return Scope(kind, count, text)


def isolate(vectors: Vectors, words: list[str]) -> None:
    """Put a lassoed set in the URL, as a compressed bit for each row."""
    chosen = np.zeros(len(vectors), bool)
    chosen[[vectors.index[word] for word in words if word in vectors.index]] = True
    url.put(isolate=base64.urlsafe_b64encode(zlib.compress(np.packbits(chosen).tobytes())).decode())


def _isolated_rows(vectors: Vectors) -> list[int]:
    with contextlib.suppress(ValueError, zlib.error):
        packed = base64.urlsafe_b64decode(url.parameters().get("isolate", ""))
        bits = np.frombuffer(zlib.decompressobj().decompress(packed, len(vectors) // 8 + 1), np.uint8)
        return np.flatnonzero(np.unpackbits(bits)[: len(vectors)])[: limits().map_words].tolist()
    return []
