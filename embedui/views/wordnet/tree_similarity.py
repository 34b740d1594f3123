"""WordNet's similarities beside learned cosines and human ratings."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.errors import InputError
from embedcore.evaluation import intrinsic
from embedcore.text import lexicon
from embedui.figures import charts
from embedui.figures.colours import CENTRE
from embedui.frame import url
from embedui.frame.literal import escape
from embedui.widgets import markup
from embedui.widgets.pickers import pick_vectors
from embedui.widgets.scores import DICTIONARY_NOTE, score_text
from embedui.work.keeping import compute_and_keep
from embedui.work.waiting import compute


def against_people() -> None:
    with st.container(horizontal=True):
        name = url.select("Human ratings", "ratings", intrinsic.SIMILARITY_SETS, width=200)
        choice = pick_vectors(width=300)
    everything, vectors = intrinsic.builtin_pairs(name), choice.vectors()
    trees = compute_and_keep(
        "Measuring paths in WordNet", lexicon.tree_similarities, [pair[:2] for pair in everything]
    )
    both = [
        (pair, tree)
        for pair, tree in zip(everything, trees, strict=True)
        if tree and pair[0] in vectors and pair[1] in vectors
    ]
    if len(both) < intrinsic.MIN_PAIRS:
        raise InputError(
            f"WordNet's trees and these vectors have only {len(both)} of the {len(everything)} rated pairs "
            "in common."
        )
    pairs = [pair for pair, _ in both]
    ratings, names = np.array([pair[2] for pair in pairs]), [f"{a} – {b}" for a, b, _ in pairs]
    measures = {
        "path": np.array([tree[0] for _, tree in both]),
        "Wu-Palmer": np.array([tree[1] for _, tree in both]),
        "learned cosine": intrinsic.pair_cosines(vectors, pairs),
    }
    for column, (measure, values) in zip(st.columns(3), measures.items(), strict=True):
        with column:
            score = compute("Scoring", _score, values.tolist(), ratings.tolist())
            st.write(
                f"**{measure}**: ρ = {score_text(score)}" + f": {score['reason']}" * bool(score["reason"])
            )
            cloud = go.Scatter(
                x=ratings,
                y=values,
                text=[escape(pair) for pair in names],
                mode="markers",
                marker={"color": CENTRE, "opacity": 0.4},
            )
            markup.chart(
                charts.figure([cloud], "human rating", measure, 220, margin_t=5), f"against-{measure}"
            )
    markup.table(
        {"pair": names, "human rating": ratings.tolist()}
        | {measure: values.tolist() for measure, values in measures.items()},
        "pairs",
        digits=2,
        height=180,
    )
    st.caption(
        f"On the {len(pairs):,} of {len(everything):,} pairs that all three cover. Path is 1 / (1 + steps) "
        "between the closest "
        "senses; Wu-Palmer also rewards a deep common ancestor. "
        f"{DICTIONARY_NOTE * choice.id.startswith('glosses')}"
    )


def _score(values: list[float], ratings: list[float]) -> intrinsic.Score:
    return intrinsic.score_ratings(np.array(values), np.array(ratings), len(ratings))
