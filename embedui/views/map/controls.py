"""The Map page's controls for its layout."""

import streamlit as st

from embedcore.maps.layout import PROJECTIONS, Layout
from embedcore.messages import msg
from embedui.frame import url
from embedui.frame.language import tr

LABEL_SIZES = (8, 32)
METRICS = {"cosine": msg("Cosine"), "euclidean": msg("Euclidean")}


def label_size() -> int:
    return url.get_number("labels", 18 if url.presenting() else 13, *LABEL_SIZES)


def layout_controls(for_film: bool) -> Layout:
    method = "pca" if for_film else url.switch(tr("Projection"), "method", PROJECTIONS)
    dims = url.switch(tr("Dimensions"), "dims", {2: tr("2-D"), 3: tr("3-D")})
    with st.popover(tr("Layout")):
        neighbours = url.slider(
            tr("Perplexity") if method == "tsne" else tr("Neighbours"),
            "neighbours",
            30 if method == "tsne" else 15,
            2,
            100,
            disabled=method == "pca",
            help=tr("Small values keep fine detail; large ones keep the overall shape."),
        )
        min_dist = url.slider(
            tr("Minimum distance"),
            "min_dist",
            0.1,
            0.0,
            0.99,
            disabled=method != "umap",
            help=tr("How tightly points may pack."),
        )
        metric = "cosine" if for_film else url.switch(tr("Metric"), "metric", METRICS)
        seed = url.number(tr("Seed"), "seed", 0, 0, 2**31, disabled=method == "pca")
        url.slider(tr("Label size"), "labels", label_size(), *LABEL_SIZES)
    return Layout(method, dims, seed, neighbours, min_dist, metric)
