"""WordNet's similarities beside learned cosines and human ratings."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.errors import Unsuited
from embedcore.evaluation import intrinsic
from embedcore.messages import msg, sentences
from embedui.figures import charts
from embedui.figures.colours import CENTRE
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import escape, plain
from embedui.frame.language import shown, tr
from embedui.queries import wordnet
from embedui.queries.scores import score_ratings
from embedui.widgets import markup
from embedui.widgets.pickers import pick_vectors
from embedui.widgets.scores import DICTIONARY_NOTE, score_text


def show_similarity() -> None:
    with st.container(horizontal=True):
        name = url.select(tr("Human ratings"), "ratings", intrinsic.SIMILARITY_SETS, width=200)
        ref = pick_vectors(width=300)
    everything, vectors = intrinsic.builtin_pairs(name), ref.vectors()
    trees = await_result(wordnet.measure_benchmark_paths(name))
    both = [
        (pair, tree)
        for pair, tree in zip(everything, trees, strict=True)
        if tree and pair[0] in vectors and pair[1] in vectors
    ]
    if len(both) < intrinsic.MIN_PAIRS:
        raise Unsuited(
            "Only {common} of the {total} rated word pairs are covered by both WordNet and these "
            "vectors. The pairs are English words. Under Vectors, choose vectors of a large English "
            "text.",
            common=len(both),
            total=len(everything),
        )
    pairs = [pair for pair, _ in both]
    ratings, names = np.array([pair[2] for pair in pairs]), [f"{a} – {b}" for a, b, _ in pairs]
    measures = {
        tr("path similarity"): np.array([tree[0] for _, tree in both]),
        tr("Wu-Palmer similarity"): np.array([tree[1] for _, tree in both]),
        tr("cosine similarity"): intrinsic.pair_cosines(vectors, pairs),
    }
    for i, (column, (measure, values)) in enumerate(zip(st.columns(3), measures.items(), strict=True)):
        with column:
            score = await_result(score_ratings(values, ratings))
            if reason := score["reason"]:
                st.write(
                    tr("**{measure}**: ρ is undefined: {reason}.", measure=measure, reason=plain(reason))
                )
            else:
                st.write(tr("**{measure}**: ρ = {score}", measure=measure, score=score_text(score)))
            cloud = go.Scatter(
                x=ratings,
                y=values,
                text=[escape(pair) for pair in names],
                mode="markers",
                marker={"color": CENTRE, "opacity": 0.4},
            )
            markup.chart(
                charts.figure([cloud], tr("human rating"), measure, 220, margin_t=5),
                f"against-{i + 1}",
                title=tr("{measure} against human ratings", measure=measure),
                runs=None if measure == tr("cosine similarity") else [],
            )
    markup.table(
        {tr("pair"): names, tr("human rating"): ratings.tolist()}
        | {measure: values.tolist() for measure, values in measures.items()},
        "pairs",
        digits=2,
        height=180,
        title=tr("Human ratings and WordNet's similarities"),
    )
    about = msg(
        "ρ is Spearman's rank correlation with the human ratings (95% interval in brackets), on the "
        "{covered:,} of {total:,} pairs that all three measures cover. Path similarity is 1 / (1 + "
        "steps between the two closest senses). Wu-Palmer similarity is 2 × the depth of their lowest "
        "common hypernym / the sum of their own depths.",
        covered=len(pairs),
        total=len(everything),
    )
    is_flattered = ref.id.startswith("glosses:") and name == "simlex999"
    st.caption(shown(sentences(about, DICTIONARY_NOTE if is_flattered else None)))
