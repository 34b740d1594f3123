"""Size, cost and scores, with a column for each representation."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.evaluation import intrinsic
from embedcore.limits import format_bytes
from embedcore.vectors.table import matrix_bytes
from embedui.widgets import markup
from embedui.widgets.scores import explain, labels, score_text
from embedui.work.choices import Choice
from embedui.work.scores import need_analogy_score, need_pair_score, pair_sets


def scorecard(choices: list[Choice], controls: DeltaGenerator) -> None:
    models = [choice.vectors() for choice in choices]
    scores = {
        choice: [
            *(need_pair_score(vectors, pairs, models) for pairs in pair_sets().values()),
            need_analogy_score(vectors, intrinsic.builtin_analogies(), "3cosadd", models),
        ]
        for choice, vectors in zip(choices, models, strict=True)
    }
    names = [f"{name}: Spearman's ρ" for name in pair_sets()] + ["Google analogies: accuracy"]
    covered = [
        f"{name}, on {s['covered']:,} of {s['total']:,}"
        for name, s in zip(names, scores[choices[0]], strict=True)
    ]
    columns = {
        "": ["words", "dimensions", "non-zero cells", "memory", "memory if dense", "build time", *covered]
    }
    for label, choice, vectors in zip(labels(choices), choices, models, strict=True):
        seconds = vectors.origin.seconds
        columns[label] = [
            f"{len(vectors):,}",
            f"{vectors.dim:,}",
            f"{vectors.nonzeros:,}",
            format_bytes(matrix_bytes(vectors.matrix)),
            format_bytes(4 * len(vectors) * vectors.dim),
            "not known" if seconds is None else f"{seconds:.3f} s",
            *map(score_text, scores[choice]),
        ]
    markup.table(columns, "scorecard")
    st.caption("Scores are on the items that all of them cover, with 95% bootstrap intervals.")
    explain(scores)
