"""Every model on every benchmark."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.evaluation import intrinsic
from embedcore.evaluation.intrinsic import Pair, Score, Sections
from embedcore.messages import msg, sentences
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.colours import SERIES
from embedui.frame.escaping import escape
from embedui.frame.language import shown, tr
from embedui.queries.scores import need_analogy_score, need_pair_score
from embedui.session.vectors_ref import VectorsRef
from embedui.views.evaluate.common_items import show_common_items
from embedui.views.evaluate.sentences import (
    PAIRS,
)
from embedui.widgets import markup
from embedui.widgets.scores import RULES, explain, labels, score_text


def _chart(scores: Mapping[str, Mapping[str, Score]]) -> None:
    traces = []
    for colour, (label, own) in zip(SERIES, scores.items(), strict=False):
        defined = {
            name: (s["score"], *s["interval"])
            for name, s in own.items()
            if s["score"] is not None and s["interval"]
        }
        if defined:
            value, low, high = np.array(list(defined.values())).T
            whiskers = {"array": high - value, "arrayminus": value - low, "color": "#888"}
            names = [escape(name) for name in defined]
            traces.append(
                go.Bar(x=names, y=value, error_y=whiskers, name=escape(label), marker={"color": colour})
            )
    if traces:
        axis = tr("Spearman's ρ, or accuracy")
        markup.chart(
            charts.figure(traces, "", axis, 290, xaxis_type="category", showlegend=True),
            "scores",
            title=tr("Benchmark scores, with 95% intervals"),
        )


def _cell(score: Score) -> str:
    values = {"score": score_text(score), "covered": score["covered"], "total": score["total"]}
    if built := score["built"]:
        return tr("{score} on {covered:,} of {total:,}, {built:,} by n-grams", built=built, **values)
    return tr("{score} on {covered:,} of {total:,}", **values)


def show_scores(
    models: Mapping[VectorsRef, Vectors],
    others: list[Vectors],
    pair_sets: Mapping[str, list[Pair]],
    analogy_sets: Mapping[str, Sections],
) -> None:
    scores: dict[str, dict[str, Score]] = {}
    known: dict[str, int] = {}
    for label, vectors in zip(labels(list(models)), models.values(), strict=True):
        scores[label] = {name: need_pair_score(vectors, pairs, others) for name, pairs in pair_sets.items()}
        for name, sections in analogy_sets.items():
            scores[label] |= {
                msg("{benchmark}, {rule}", benchmark=name, rule=title): need_analogy_score(
                    vectors, sections, rule, others
                )
                for rule, title in RULES.items()
            }
        known[label] = sum(len(intrinsic.covered_pairs(pairs, [vectors])) for pairs in pair_sets.values())
    first = next(iter(scores.values()))
    _chart(scores)
    columns = {label: list(map(_cell, own.values())) for label, own in scores.items()}
    markup.table({tr("benchmark"): list(first)} | columns, "scores-table", title=tr("Benchmark scores"))
    common = sum(first[name]["covered"] for name in pair_sets) if others else None
    show_common_items(known, common, PAIRS)
    what = msg("Word pairs: the rank correlation of cosine with people's ratings.")
    english = msg("WordSim-353 rewards relatedness (coffee, cup), SimLex-999 only likeness.")
    brackets = msg(
        "Brackets are 95% intervals, by bootstrap for word pairs and Wilson's for analogies. Where they "
        "overlap widely, these scores alone do not say which model is better."
    )
    st.caption(shown(sentences(what, english if "SimLex-999" in pair_sets else None, brackets)))
    explain({choice: list(own.values()) for choice, own in zip(models, scores.values(), strict=True)})
