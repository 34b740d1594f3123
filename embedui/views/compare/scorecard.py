"""Size, cost and scores, with a column for each representation."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.limits import format_bytes
from embedcore.messages import msg
from embedcore.vectors.table import matrix_bytes
from embedcore.vectors.vectors import Vectors
from embedui.frame.language import tr
from embedui.queries.scores import analogy_sets, need_analogy_score, need_pair_score, pair_sets
from embedui.session.vectors_ref import VectorsRef
from embedui.widgets import markup
from embedui.widgets.scores import explain, labels, note_unscorable, score_text


def _costs(vectors: Vectors) -> dict[str, str]:
    seconds = vectors.origin.seconds
    return {
        msg("words"): f"{len(vectors):,}",
        msg("dimensions"): f"{vectors.dim:,}",
        msg("window, on each side"): str(vectors.origin.settings.get("window", "–")),
        msg("non-zero cells"): f"{vectors.nonzeros:,}",
        msg("memory"): format_bytes(matrix_bytes(vectors.matrix)),
        msg("memory if dense"): format_bytes(vectors.matrix.dtype.itemsize * len(vectors) * vectors.dim),
        msg("build time"): msg("not known") if seconds is None else msg("{time:,.3f} s", time=seconds),
    }


def scorecard(choices: list[VectorsRef], controls: DeltaGenerator) -> None:
    models = [choice.vectors() for choice in choices]
    note_unscorable(dict(zip(choices, models, strict=True)))
    rated, asked = pair_sets(models), analogy_sets(models)
    scores = {
        choice: [
            *(need_pair_score(vectors, pairs, models) for pairs in rated.values()),
            *(need_analogy_score(vectors, sections, "3cosadd", models) for sections in asked.values()),
        ]
        for choice, vectors in zip(choices, models, strict=True)
    }
    names = [msg("{benchmark}: Spearman's ρ", benchmark=name) for name in rated]
    names += [msg("{benchmark}: accuracy", benchmark=name) for name in asked]
    covered = [
        msg("{score}, on {covered:,} of {total:,}", score=name, covered=s["covered"], total=s["total"])
        for name, s in zip(names, scores[choices[0]], strict=True)
    ]
    costs = [_costs(vectors) for vectors in models]
    if any(vectors.origin.subwords for vectors in models):
        for own, subwords in zip(costs, (vectors.origin.subwords for vectors in models), strict=True):
            own[msg("memory for n-grams")] = format_bytes(subwords.nbytes) if subwords else "–"
    columns = {"": [*costs[0], *covered]}
    for label, choice, own in zip(labels(choices), choices, costs, strict=True):
        columns[label] = [*own.values(), *map(score_text, scores[choice])]
    markup.table(columns, "scorecard", title=tr("Costs and scores of each model"))
    st.caption(
        tr(
            "Scores are on the items that all of them cover, with 95% intervals: by bootstrap for ρ, and "
            "Wilson's for accuracy."
        )
    )
    explain(scores)
