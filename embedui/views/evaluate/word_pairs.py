"""One model's cosines against people's ratings."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.errors import Unsuited
from embedcore.evaluation import intrinsic
from embedcore.evaluation.intrinsic import Pair
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.colours import CENTRE, OUTSIDE
from embedui.frame.escaping import escape
from embedui.frame.language import shown, tr
from embedui.queries.scores import need_pair_score
from embedui.session.vectors_ref import VectorsRef
from embedui.views.evaluate.common_items import show_common_items
from embedui.views.evaluate.own_benchmarks import WORD_PAIRS, pick_set
from embedui.views.evaluate.sentences import (
    PAIRS,
    about_pair_score,
    marked,
)
from embedui.widgets import markup
from embedui.widgets.pickers import select_fitted
from embedui.widgets.scores import explain, labels

MISSES = 12


def _chart(names: np.ndarray, ratings: np.ndarray, cosines: np.ndarray, worst: np.ndarray, run: str) -> None:
    hover = [escape(name) for name in names]
    cloud = go.Scatter(
        x=ratings,
        y=cosines,
        text=hover,
        mode="markers",
        name=tr("a pair"),
        marker={"color": CENTRE, "opacity": 0.45},
    )
    misses = go.Scatter(
        x=ratings[worst],
        y=cosines[worst],
        text=[str(i + 1) for i in range(len(worst))],
        hovertext=[hover[i] for i in worst],
        mode="markers+text",
        name=tr("the worst misses"),
        marker={"color": OUTSIDE, "size": 17},
        textfont={"color": "white", "size": 11},
    )
    markup.chart(
        charts.figure([cloud, misses], tr("human rating"), tr("cosine"), 400),
        "ratings",
        title=tr("Cosines against human ratings"),
        runs=[run],
    )


def show_pairs(
    models: Mapping[VectorsRef, Vectors], others: list[Vectors], pair_sets: Mapping[str, list[Pair]]
) -> None:
    named = dict(zip(models, labels(list(models)), strict=True))
    with st.container(horizontal=True):
        # WordSim-353 has a few obscene pairs, which should not reach a lecture screen unasked.
        usual = next(name for name in pair_sets if name != intrinsic.SIMILARITY_SETS["wordsim353"])
        pairs = pick_set(tr("Ratings"), WORD_PAIRS, pair_sets, usual)
        choice = VectorsRef(
            select_fitted(
                tr("Model"), "model", {choice.id: label for choice, label in named.items()}, width=350
            )
        )
    vectors = models[choice]
    score = need_pair_score(vectors, pairs, others)
    if others:
        known = {
            label: len(intrinsic.covered_pairs(pairs, [models[choice]])) for choice, label in named.items()
        }
        show_common_items(known, score["covered"], PAIRS)
    if score["reason"]:
        raise Unsuited(
            "The score of {model} is undefined: {reason}.", model=named[choice], reason=score["reason"]
        )
    pairs = intrinsic.covered_pairs(pairs, [vectors, *others])
    cosines, ratings = intrinsic.pair_cosines(vectors, pairs), np.array([rating for _, _, rating in pairs])
    worst = intrinsic.worst_misses(cosines, ratings)[:MISSES]
    names = np.array([f"{marked(vectors, first)} – {marked(vectors, second)}" for first, second, _ in pairs])
    left, right = st.columns([3, 2])
    with left:
        _chart(names, ratings, cosines, worst, choice.id)
    with right:
        st.write(shown(about_pair_score(score, len(worst))))
        if len(worst):
            columns = {
                "": list(range(1, len(worst) + 1)),
                tr("pair"): names[worst].tolist(),
                tr("rating"): ratings[worst].tolist(),
                tr("cosine"): cosines[worst].tolist(),
            }
            markup.table(
                columns,
                "misses",
                digits=2,
                title=tr("The pairs where cosine and rating differ most"),
                runs=[choice.id],
            )
    explain({choice: [score]})
