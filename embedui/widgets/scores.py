"""Scores as the Compare and Evaluate pages show them."""

from collections.abc import Mapping, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.evaluation import intrinsic
from embedcore.evaluation.intrinsic import Pair, Score, Sections
from embedcore.limits import format_bytes
from embedcore.vectors.vectors import Vectors, matrix_bytes
from embedui.frame.literal import plain
from embedui.widgets import markup
from embedui.widgets.pickers import Choice
from embedui.work.keeping import compute_and_keep, kept
from embedui.work.waiting import Request, compute, need

DICTIONARY_NOTE = (
    "`glosses` is a dictionary, so synonyms share lines, and SimLex-999 runs higher than on prose of its "
    "size."
)


def pair_sets() -> dict[str, list[Pair]]:
    return {label: intrinsic.builtin_pairs(name) for name, label in intrinsic.SIMILARITY_SETS.items()}


def need_pair_score(vectors: Vectors, pairs: Sequence[Pair], others: Sequence[Vectors]) -> Score:
    builtin = any(pairs is own for own in pair_sets().values())
    return (compute_and_keep if builtin else compute)(
        "Scoring word pairs", intrinsic.score_pairs, vectors, pairs, list(others)
    )


def need_answers(
    vectors: Vectors, sections: Sections, rule: str, others: Sequence[Vectors]
) -> intrinsic.Answers:
    named = "google" if sections is intrinsic.builtin_analogies() else sections
    content = ("analogies", vectors.digest, named, rule, [other.digest for other in others])
    return need(
        Request(
            "Answering analogies",
            content,
            lambda job: intrinsic.answer_analogies(vectors, sections, rule, others),
        )
    )


def need_analogy_score(vectors: Vectors, sections: Sections, rule: str, others: Sequence[Vectors]) -> Score:
    def score() -> Score:
        return need_answers(vectors, sections, rule, others).score()

    if sections is not intrinsic.builtin_analogies():
        return score()
    return kept(
        ("analogies", rule, [model.digest for model in (vectors, *others)]), score, [vectors, *others]
    )


def score_text(score: Score) -> str:
    if score["score"] is None or score["interval"] is None:
        return "undefined"
    return f"{score['score']:.3f} ({score['interval'][0]:.2f} to {score['interval'][1]:.2f})"


def explain(scores: Mapping[Choice, Sequence[Score]]) -> None:
    """Why scores are undefined, and the warning that goes with any score from a dictionary."""
    for choice, own in scores.items():
        for reason in dict.fromkeys(score["reason"] for score in own if score["reason"]):
            st.caption(f"Undefined for {plain(choice.label)}: {plain(reason)}.")
    if any(choice.id.startswith("glosses:") for choice in scores):
        st.caption(DICTIONARY_NOTE)


def labels(choices: Sequence[Choice]) -> list[str]:
    """Distinct, to head columns with."""
    names = [choice.label for choice in choices]
    return [name if names.count(name) == 1 else f"{name} ({i + 1})" for i, name in enumerate(names)]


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
